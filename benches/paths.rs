//! The cases of `star bench paths` under criterion.

mod harness;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    harness::run("paths")
}
