//! The cases of `star bench programs` under criterion.

mod harness;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    harness::run("programs")
}
