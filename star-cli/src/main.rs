//! The `star` command: arguments in, text out.

mod bench;
mod failure;
mod global;
mod output;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::failure::Failure;
use crate::global::GlobalArgs;

/// Associative computing on bit slices, on CPU and CUDA
#[derive(Debug, Parser)]
#[command(name = "star", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Time the library beside others on this machine
    Bench(bench::BenchArgs),
}

fn main() -> ExitCode {
    run(Cli::parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(cli: Cli) -> Result<(), Failure> {
    match cli.command {
        Command::Bench(args) => bench::run(args, &cli.global),
    }
}
