//! The `star` command.

fn main() {}
