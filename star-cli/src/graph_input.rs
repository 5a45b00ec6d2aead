//! The file and the flags of every command that reads a graph.

use std::path::PathBuf;

use clap::Args;
use star_machine::io::{GraphFile, GraphFormat, GraphOptions, GraphQuery, Zeros};
use star_machine::paths::Goal;

use crate::failure::Failure;
use crate::global::GlobalArgs;
use crate::text_input::TextArgs;
use crate::words::Words;

/// A graph file, and how to read it.
#[derive(Debug, Args)]
pub struct GraphInput {
    /// A Matrix Market, DIMACS, edge list, CSV or .npy file, gzipped or not, or - for standard input
    pub graph: PathBuf,

    /// Let every arc also lead back
    #[arg(long)]
    undirected: bool,

    /// Let every arc weigh 1
    #[arg(long)]
    unweighted: bool,

    /// The column of weights, by name or number [default: weight, cost, distance, length, or the third]
    #[arg(long, value_name = "COL", conflicts_with = "unweighted")]
    weight: Option<String>,

    /// What an entry of zero means; a dense matrix with zeros off its diagonal needs this
    #[arg(long, value_name = "edge|absent", hide_possible_values = true)]
    #[arg(value_parser = Words(str::parse::<Zeros>, "edge absent"))]
    zeros: Option<Zeros>,

    #[command(flatten)]
    text: TextArgs,

    /// The format of the file: mtx, dimacs, edges, csv or npy
    #[arg(long, value_name = "NAME", hide_possible_values = true)]
    #[arg(value_parser = Words(str::parse::<GraphFormat>, "mtx dimacs edges csv npy"))]
    format: Option<GraphFormat>,
}

impl GraphInput {
    /// Reads as much of the graph as `query` needs, with weights for `semiring`.
    pub fn read(
        self,
        query: &GraphQuery,
        semiring: Goal,
        global: &GlobalArgs,
    ) -> Result<GraphFile, Failure> {
        let (path, options) = self.into_options(semiring, global);
        GraphFile::open_for(query, path, &options).map_err(Failure::of_input)
    }

    /// The file, and the reader's options that the flags stand for.
    pub fn into_options(self, semiring: Goal, global: &GlobalArgs) -> (PathBuf, GraphOptions) {
        let mut options = GraphOptions::default();
        options.text = self.text.into_options(global);
        options.format = self.format;
        options.undirected = self.undirected;
        options.unweighted = self.unweighted;
        options.weight = self.weight;
        options.zeros = self.zeros;
        options.goal = semiring;
        (self.graph, options)
    }
}
