//! The cases of `star bench procs` under criterion.

mod harness;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    harness::run("procs")
}
