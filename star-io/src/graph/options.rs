//! Settings for reading a graph.

use std::str::FromStr;

use star_algos::paths::Goal;

use crate::error::Error;
use crate::options::{ReadOptions, unknown};

/// How to read a graph. Whatever is left unset is detected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GraphOptions {
    /// How to read the text, and the limit on memory.
    pub text: ReadOptions,
    /// The format of the file.
    pub format: Option<GraphFormat>,
    /// Whether every arc also leads back.
    pub undirected: bool,
    /// Whether every arc weighs 1, whatever the file says.
    pub unweighted: bool,
    /// The column of weights in an edge list or a CSV file, by name or by position from 1.
    pub weight: Option<String>,
    /// What an entry of zero means. A dense matrix with zeros off its diagonal needs this; a
    /// listed zero is otherwise an edge.
    pub zeros: Option<Zeros>,
    /// What the weights are read for. It decides which are allowed, and what the zeros and the
    /// infinities of a dense matrix mean. A query for a goal that reads those otherwise is refused.
    pub goal: Goal,
}

/// A format of graph files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GraphFormat {
    /// Matrix Market, as coordinates or as an array.
    MatrixMarket,
    /// The `.gr` files of the DIMACS challenge on shortest paths.
    Dimacs,
    /// An arc on each line, with spaces or tabs between its fields, as SNAP and LDBC have them.
    EdgeList,
    /// An arc in each row of a CSV or TSV table.
    Csv,
    /// A square NumPy array.
    Npy,
}

impl FromStr for GraphFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().replace(['-', '_', '.'], "").as_str() {
            "mtx" | "mm" | "matrixmarket" => Ok(Self::MatrixMarket),
            "gr" | "dimacs" => Ok(Self::Dimacs),
            "edges" | "edgelist" | "snap" | "ldbc" => Ok(Self::EdgeList),
            "csv" | "tsv" => Ok(Self::Csv),
            "npy" => Ok(Self::Npy),
            _ => Err(unknown(text, "mtx, dimacs, edges, csv or npy")),
        }
    }
}

/// What an entry of zero means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Zeros {
    /// An arc that costs nothing.
    Edge,
    /// No arc.
    Absent,
}

impl FromStr for Zeros {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "edge" => Ok(Self::Edge),
            "absent" => Ok(Self::Absent),
            _ => Err(unknown(text, "edge or absent")),
        }
    }
}

impl GraphOptions {
    /// Whether the file's weights matter, if only to tell which arcs are absent.
    pub(super) fn reads_weights(&self) -> bool {
        !self.unweighted || self.zeros == Some(Zeros::Absent)
    }
}
