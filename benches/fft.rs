//! The cases of `star bench fft` under criterion.

mod harness;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    harness::run("fft")
}
