//! `star paths` and `star graph`: questions about a graph file.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use star_machine::io::{GraphAnswer, GraphFile, GraphQuery, Method, Semiring};

use crate::failure::{Failure, tell};
use crate::global::{self, GlobalArgs};
use crate::graph_input::GraphInput;
use crate::output;

const PATHS_EXAMPLES: &str = "\
Examples:
  star paths samples/ferries.csv
  star paths samples/ferries.csv --from Aldery --to \"Gull Rock\"
  star paths samples/rivers.txt --semiring closure -o downstream.npy";

/// The arguments of `star paths`.
#[derive(Debug, Args)]
#[command(after_help = PATHS_EXAMPLES)]
pub struct PathsArgs {
    /// Find only the paths from this vertex
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    from: Option<String>,

    /// Find only a path to this vertex
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true, requires = "from")]
    to: Option<String>,

    /// What to find: the least sum of weights, or whether there is a path
    #[arg(long, value_name = "shortest|closure", default_value = "shortest")]
    semiring: Semiring,

    #[command(flatten)]
    job: JobArgs,
}

/// The questions of `star graph`.
#[derive(Debug, Subcommand)]
pub enum GraphCommand {
    /// Find a lightest spanning forest, ignoring direction
    #[command(after_help = "Example:\n  star graph mst samples/ferries.csv -o forest.csv")]
    Mst(JobArgs),
    /// Count the triangles, ignoring direction, loops and repeats
    #[command(after_help = "Example:\n  star graph triangles samples/ferries.csv")]
    Triangles(JobArgs),
    /// Count the weak and the strong components
    #[command(after_help = "Example:\n  star graph components samples/rivers.txt -o groups.csv")]
    Components(JobArgs),
}

/// What every question about a graph takes.
#[derive(Debug, Args)]
pub struct JobArgs {
    /// The engine that does the work
    #[arg(long, value_name = "auto|associative", default_value = "auto")]
    method: Method,

    /// Put no apostrophe before a name in CSV that a spreadsheet would run as a formula
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    input: GraphInput,
}

#[derive(Clone, Copy)]
enum Format {
    Delimited(u8),
    Json,
    Npy,
}

/// The formats of the distances to all vertices.
const ARRAY_FORMATS: &[(&str, Format)] = &[
    ("npy", Format::Npy),
    ("csv", Format::Delimited(b',')),
    ("tsv", Format::Delimited(b'\t')),
    ("json", Format::Json),
];

/// The formats of any other result.
const FORMATS: &[(&str, Format)] = ARRAY_FORMATS.split_at(1).1;

/// Runs `star paths`.
pub fn run_paths(args: PathsArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let (query, formats) = match (&args.from, &args.to) {
        (Some(from), Some(to)) => (GraphQuery::path(args.semiring, from, to), FORMATS),
        (Some(from), None) => (GraphQuery::paths_from(args.semiring, from), ARRAY_FORMATS),
        (None, _) => (GraphQuery::all_pairs(args.semiring), ARRAY_FORMATS),
    };
    answer(query, args.job, formats, global)
}

/// Runs `star graph`.
pub fn run(command: GraphCommand, global: &GlobalArgs) -> Result<(), Failure> {
    let (query, job) = match command {
        GraphCommand::Mst(job) => (GraphQuery::spanning_forest(), job),
        GraphCommand::Triangles(job) => (GraphQuery::triangles(), job),
        GraphCommand::Components(job) => (GraphQuery::components(), job),
    };
    answer(query, job, FORMATS, global)
}

fn answer(
    query: GraphQuery,
    job: JobArgs,
    formats: &[(&str, Format)],
    global: &GlobalArgs,
) -> Result<(), Failure> {
    let destination = global.output_as(formats)?;
    global.protect_input(&job.input.graph)?;
    if let Some((path, Format::Npy)) = &destination {
        global::protect(&job.input.graph, &names_path(path))?;
    }
    // A device that was named is opened first, so that its absence shows before a long read.
    let named_device = global.named_device()?;

    let progress = output::spinner(&job.input.graph);
    let file = job.input.read(global)?;
    // A note may explain a failure, such as a vertex that was taken for a header.
    progress.suspend(|| file.notes().iter().for_each(|note| tell("note", note)));
    progress.set_message("solving");
    let query = query.method(job.method);
    let device = named_device.map_or_else(|| global.auto_device(query.repays_gpu(&file)), Ok)?;
    let answer = query.run(&file, &device)?;
    if let Some((path, format)) = destination {
        progress.set_message(format!("writing {}", path.display()));
        save(&answer, &file, &path, format, job.raw)?;
    }
    drop(progress);
    output::print(
        |out| if global.json { answer.write_json(out) } else { writeln!(out, "{answer}") },
    )
}

fn save(
    answer: &GraphAnswer<'_>,
    file: &GraphFile,
    path: &Path,
    format: Format,
    raw: bool,
) -> Result<(), Failure> {
    match format {
        Format::Delimited(delimiter) => output::write_file(path, |out| {
            answer.write_csv(out, output::csv_format(delimiter, raw))
        }),
        Format::Json => output::write_file(path, |out| answer.write_json(out)),
        Format::Npy => {
            let names = output::prepare_file(&names_path(path), |out| file.write_names(out))?;
            output::write_file(path, |out| answer.write_npy(out))?;
            names.publish()
        }
    }
}

/// The file that names the rows of the array at `path`.
fn names_path(path: &Path) -> PathBuf {
    path.with_extension("names.txt")
}
