//! The `star` command: arguments in, text out.

mod bench;
mod cards;
#[cfg(feature = "mpi")]
mod cluster;
mod completions;
mod cores;
mod devices;
mod draft;
mod failure;
mod fft;
mod global;
mod graph;
mod graph_input;
mod graph_output;
mod launcher;
#[cfg(test)]
mod listing;
mod output;
mod query;
mod ring;
mod text_input;
mod words;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use star_machine::Launch;

use crate::failure::Failure;
use crate::global::GlobalArgs;

/// Associative computing on bit slices, on CPU and CUDA
#[derive(Debug, Parser)]
#[command(
    name = "star",
    version,
    after_help = "Examples:
  star query samples/trails.csv --where \"length_km < 4 and dogs\"
  star paths samples/ferries.csv -o distances.png
  star fft samples/synthetic_sunspots.csv --column spots
  star bench --quick"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List the devices, and what CUDA lacks
    #[command(after_help = "Examples:\n  star devices\n  star devices --json")]
    Devices,
    /// Search a CSV table with a SQL condition
    Query(Box<query::QueryArgs>),
    /// Find the best paths in a graph, which vertices reach which, or a matrix's inverse
    Paths(Box<graph::PathsArgs>),
    /// Find a graph's spanning forest, triangles or components
    #[command(
        subcommand,
        after_help = "Examples:
  star graph mst samples/ferries.csv
  star graph components samples/rivers.txt --json"
    )]
    Graph(Box<graph::GraphCommand>),
    /// Find the spectrum of a signal, a sound or a picture, and its peaks
    Fft(Box<fft::FftArgs>),
    /// Time the library beside others on this machine
    Bench(Box<bench::BenchArgs>),
    /// Print the script with which a shell completes these commands
    Completions(completions::CompletionsArgs),
}

fn main() -> ExitCode {
    output::survive_file_size_limit();
    // The ranks that `star bench` starts join each other themselves.
    let is_benchmark = std::env::args_os().any(|word| word == "--as-rank");
    let is_alone = is_benchmark || std::env::var_os("STAR_ALONE").is_some_and(|value| value == "1");
    match Launch::detect() {
        Some(launch) if launch.size > 1 && !is_alone => launcher::run_as_rank(launch),
        _ => run(Cli::parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS),
    }
}

fn run(cli: Cli) -> Result<(), Failure> {
    cli.global.start_threads()?;
    cores::note_idle(cores::own().as_slice());
    match cli.command {
        Command::Devices => devices::run(&cli.global),
        Command::Query(args) => query::run(*args, &cli.global),
        Command::Paths(args) => args.into_job(&cli.global)?.run(&cli.global),
        Command::Graph(command) => graph::run(*command, &cli.global),
        Command::Fft(args) => fft::run(*args, &cli.global),
        Command::Bench(args) => bench::run(*args, &cli.global),
        Command::Completions(args) => completions::run(args, &cli.global),
    }
}
