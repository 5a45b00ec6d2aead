//! `star paths` and `star graph`: questions about a graph file.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use star_machine::io::{GraphMethod, GraphQuery};
use star_machine::paths::Goal;
use star_machine::paths::Precision;

use crate::cards::{Cards, Seat};
use crate::failure::{Failure, tell};
use crate::global::{GlobalArgs, parse_precision};
use crate::graph_input::GraphInput;
use crate::graph_output::{self, Files, Shape};
use crate::output;
use crate::ring::RingArgs;
use crate::words::Words;

const PATHS_EXAMPLES: &str = "\
Examples:
  star paths samples/ferries.csv -o distances.png
  star paths samples/ferries.csv --from Aldery --to \"Gull Rock\"
  star paths samples/ferries.csv --semiring minimax -o legs.npy --predecessors before.npy
  star paths samples/rivers.txt --semiring closure -o downstream.csv
  star paths samples/lifts.gr --stages 2 --checkpoint saved -o distances.npy";

const SEMIRINGS: &str = "\
What to find:
  shortest  the least sum of weights
  longest   the greatest sum of weights, in a graph with no cycle
  widest    the greatest weight of a path's lightest arc
  minimax   the least weight of a path's heaviest arc
  reliable  the greatest product of weights from 0 to 1
  closure   whether there is a path
  inverse   the inverse of the matrix
";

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

    #[arg(long, value_name = "NAME", default_value = "shortest", help = SEMIRINGS, hide_possible_values = true)]
    #[arg(value_parser = Words(str::parse::<Goal>, "shortest longest widest minimax reliable closure inverse"))]
    semiring: Goal,

    /// The engine that does the work: auto, blocked, sparse, ring or associative
    #[arg(long, value_name = "NAME", default_value = "auto", hide_possible_values = true)]
    #[arg(value_parser = Words(str::parse::<GraphMethod>, "auto blocked sparse ring associative"))]
    method: GraphMethod,

    /// Compute with real weights in this type; not for closure [default: exactly if they are short decimals, else f64]
    #[arg(long, value_name = "f32|f64", hide_possible_values = true)]
    #[arg(value_parser = Words(parse_precision, "f32 f64"))]
    precision: Option<Precision>,

    /// Write the vertex before each target on its best path to FILE: .npy, .csv or .tsv
    #[arg(long, value_name = "FILE", conflicts_with = "to")]
    predecessors: Option<PathBuf>,

    #[command(flatten)]
    job: JobArgs,

    #[command(flatten)]
    ring: RingArgs,
}

/// The questions of `star graph`.
#[derive(Debug, Subcommand)]
pub enum GraphCommand {
    /// Find a lightest spanning forest, ignoring direction
    #[command(after_help = "Example:\n  star graph mst samples/ferries.csv -o forest.csv")]
    Mst(GraphArgs),
    /// Count the triangles, ignoring direction, loops and repeats
    #[command(after_help = "Example:\n  star graph triangles samples/ferries.csv")]
    Triangles(GraphArgs),
    /// Count the weak and the strong components
    #[command(after_help = "Example:\n  star graph components samples/rivers.txt -o groups.csv")]
    Components(GraphArgs),
}

/// The arguments of each question of `star graph`.
#[derive(Debug, Args)]
pub struct GraphArgs {
    /// The engine that does the work: auto, sparse or associative
    #[arg(long, value_name = "NAME", default_value = "auto", hide_possible_values = true)]
    #[arg(value_parser = Words(str::parse::<GraphMethod>, "auto sparse associative"))]
    method: GraphMethod,

    #[command(flatten)]
    job: JobArgs,
}

/// What every question about a graph takes.
#[derive(Debug, Args)]
struct JobArgs {
    /// Put no apostrophe before a name in CSV that a spreadsheet would run as a formula
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    input: GraphInput,
}

impl PathsArgs {
    /// Whether the ring can answer, so that several ranks can share the work.
    #[cfg(feature = "mpi")]
    pub fn suits_ranks(&self) -> bool {
        self.from.is_none() && matches!(self.method, GraphMethod::Auto | GraphMethod::Ring)
    }

    /// The job that these arguments describe.
    pub fn into_job(self, global: &GlobalArgs) -> Result<Job, Failure> {
        let Self { from, to, semiring, method, precision, predecessors, job, ring } = self;
        let (query, shape) = match (&from, &to) {
            (Some(from), Some(to)) => (GraphQuery::path(semiring, from, to), Shape::Other),
            (Some(from), None) => (GraphQuery::paths_from(semiring, from), Shape::Vector),
            (None, _) => (GraphQuery::all_pairs(semiring), Shape::Matrix),
        };
        let query = precision.into_iter().fold(query.method(method), GraphQuery::precision);
        let query = ring.settings().into_iter().fold(query, GraphQuery::ring);
        let query = if predecessors.is_some() { query.with_predecessors() } else { query };
        let files = Files::new(global, shape, predecessors, &job.input.graph, job.raw)?;
        Ok(Job { query, semiring, input: job.input, files, stages: ring.stages.unwrap_or(1) })
    }
}

/// Runs `star graph`.
pub fn run(command: GraphCommand, global: &GlobalArgs) -> Result<(), Failure> {
    let (query, GraphArgs { method, job }) = match command {
        GraphCommand::Mst(args) => (GraphQuery::spanning_forest(), args),
        GraphCommand::Triangles(args) => (GraphQuery::triangles(), args),
        GraphCommand::Components(args) => (GraphQuery::components(), args),
    };
    let files = Files::new(global, Shape::Other, None, &job.input.graph, job.raw)?;
    let (query, semiring) = (query.method(method), Goal::default());
    Job { query, semiring, input: job.input, files, stages: 1 }.run(global)
}

/// A question, with the file that it is about and the files for its answer.
pub struct Job {
    pub query: GraphQuery,
    pub semiring: Goal,
    pub input: GraphInput,
    pub files: Files,
    /// The most GPUs that it can use.
    pub stages: usize,
}

impl Job {
    /// Does all of it in this process.
    pub fn run(self, global: &GlobalArgs) -> Result<(), Failure> {
        self.query.check().map_err(Failure::of_input)?;
        let cards = Cards::start(global, Seat::ALONE, self.stages)?;

        let progress = output::spinner(&self.input.graph);
        let note = |note: &str| progress.suspend(|| tell("note", note));
        let file = self.input.read(&self.query, self.semiring, global)?;
        // A note may explain a failure, such as a vertex that was taken for a header.
        file.notes().iter().for_each(|text| note(text));
        progress.set_message("solving");
        let mut query = self.query.prepare(&file)?.progress(output::as_bar(&progress)).notes(note);
        let devices = cards.choose(|| Ok(query.repays_gpu()))?;
        let answer = devices.run(query)?;
        self.files.save(&answer, &file, &progress)?;
        progress.finish_and_clear();
        graph_output::print(&answer, global)
    }
}
