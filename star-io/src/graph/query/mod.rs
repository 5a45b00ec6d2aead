//! Questions about a graph file, and their answers in the file's own names.
//!
//! An engine (`associative`) turns a [`Question`] into `Findings`, which say nothing of how they
//! were found. The writers know only those.

mod answer;
mod associative;
mod write_json;
mod write_table;
mod write_text;

use std::str::FromStr;
use std::time::Instant;

use star_algos::graph;
use star_core::Device;

pub use answer::GraphAnswer;

use super::GraphFile;
use crate::error::{Error, ErrorKind, Result};
use crate::options::unknown;

/// A question about a [`GraphFile`].
///
/// ```
/// use star_core::Device;
/// use star_io::{GraphFile, GraphOptions, GraphQuery, Semiring};
///
/// let arcs = "quay mill 0.1\nmill ford 0.2\nquay ford 0.5\n";
/// let file = GraphFile::from_reader("roads.txt", arcs.as_bytes(), &GraphOptions::default())?;
/// let answer = GraphQuery::path(Semiring::Shortest, "quay", "ford").run(&file, &Device::cpu())?;
/// assert!(answer.to_string().ends_with("distance: 0.3\npath: quay -> mill -> ford"));
/// # Ok::<(), star_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GraphQuery {
    question: Question<String>,
    method: Method,
}

/// What is asked, about vertices that `V` names or numbers.
#[derive(Clone, Copy, Debug)]
enum Question<V> {
    AllPairs(Semiring),
    From(Semiring, V),
    Between(Semiring, V, V),
    SpanningForest,
    Triangles,
    Components,
}

/// How arcs make the value of a path, and paths that of a pair of vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Semiring {
    /// The least sum of weights.
    #[default]
    Shortest,
    /// 1 if there is any path. Weights play no part.
    Closure,
}

/// The engine that answers a [`GraphQuery`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The one that suits the job.
    #[default]
    Auto,
    /// STAR programs on bit slices.
    Associative,
}

impl GraphQuery {
    fn new(question: Question<String>) -> Self {
        Self { question, method: Method::Auto }
    }

    /// Asks for the distances between all pairs of vertices.
    pub fn all_pairs(semiring: Semiring) -> Self {
        Self::new(Question::AllPairs(semiring))
    }

    /// Asks for the distances from the vertex called `from`.
    pub fn paths_from(semiring: Semiring, from: &str) -> Self {
        Self::new(Question::From(semiring, from.to_owned()))
    }

    /// Asks for a best path between two vertices. For a closure, that has the fewest arcs.
    pub fn path(semiring: Semiring, from: &str, to: &str) -> Self {
        Self::new(Question::Between(semiring, from.to_owned(), to.to_owned()))
    }

    /// Asks for a lightest spanning forest, ignoring direction.
    pub fn spanning_forest() -> Self {
        Self::new(Question::SpanningForest)
    }

    /// Asks for the number of triangles, ignoring direction, loops and repeats.
    pub fn triangles() -> Self {
        Self::new(Question::Triangles)
    }

    /// Asks for the weak and the strong components.
    pub fn components() -> Self {
        Self::new(Question::Components)
    }

    /// Chooses the engine.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Whether the work on `file` is large enough to repay starting a GPU.
    pub fn repays_gpu(&self, file: &GraphFile) -> bool {
        match self.method {
            Method::Auto | Method::Associative => {
                associative::repays_gpu(&self.question, file.graph())
            }
        }
    }

    /// Answers the query on `device`. A job that memory cannot hold is refused before it starts.
    pub fn run<'g>(&self, file: &'g GraphFile, device: &Device) -> Result<GraphAnswer<'g>> {
        let start = Instant::now();
        let question = self.question.find_vertices(file)?;
        let (method, findings) = match self.method {
            Method::Auto | Method::Associative => {
                (Method::Associative, associative::solve(question, file, device))
            }
        };
        let findings = findings.map_err(|error| error.or_in_file(&file.name))?;
        let (device, solve_time) = (device.info().name.clone(), start.elapsed());
        Ok(GraphAnswer { file, question, findings, method, device, solve_time })
    }
}

impl Question<String> {
    fn find_vertices(&self, file: &GraphFile) -> Result<Question<usize>> {
        Ok(match self {
            Self::AllPairs(semiring) => Question::AllPairs(*semiring),
            Self::From(semiring, from) => Question::From(*semiring, file.find(from)?),
            Self::Between(semiring, from, to) => {
                Question::Between(*semiring, file.find(from)?, file.find(to)?)
            }
            Self::SpanningForest => Question::SpanningForest,
            Self::Triangles => Question::Triangles,
            Self::Components => Question::Components,
        })
    }
}

impl<V> Question<V> {
    fn semiring(&self) -> Option<Semiring> {
        match *self {
            Self::AllPairs(semiring) | Self::From(semiring, _) | Self::Between(semiring, ..) => {
                Some(semiring)
            }
            Self::SpanningForest | Self::Triangles | Self::Components => None,
        }
    }

    fn uses_weights(&self) -> bool {
        matches!(self, Self::SpanningForest) || self.semiring() == Some(Semiring::Shortest)
    }

    fn uses_direction(&self) -> bool {
        !matches!(self, Self::SpanningForest | Self::Triangles)
    }
}

impl Semiring {
    fn name(self) -> &'static str {
        match self {
            Self::Shortest => "shortest",
            Self::Closure => "closure",
        }
    }

    /// What a table of floats holds for a pair with no path.
    fn no_path(self) -> f64 {
        match self {
            Self::Shortest => f64::INFINITY,
            Self::Closure => 0.0,
        }
    }
}

impl FromStr for Semiring {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name(text, &[Self::Shortest, Self::Closure], Self::name)
    }
}

impl Method {
    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Associative => "associative",
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name(text, &[Self::Auto, Self::Associative], Self::name)
    }
}

fn by_name<T: Copy>(text: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
    let found = all.iter().copied().find(|&known| text.eq_ignore_ascii_case(name(known)));
    let names = || all.iter().copied().map(name).collect::<Vec<_>>().join(" or ");
    found.ok_or_else(|| unknown(text, &names()))
}

/// A solver's error, with the vertices of a negative cycle by their names.
fn explain(error: graph::Error, file: &GraphFile) -> Error {
    let graph::Error::NegativeCycle(cycle) = error else { return error.into() };
    let names: Vec<_> = cycle.iter().chain(cycle.first()).map(|&v| file.shown_name(v)).collect();
    let is_edge = cycle.len() == 2 && file.graph().direction() == graph::Direction::Undirected;
    let why = if is_edge { " (an undirected edge leads there and back)" } else { "" };
    let cause = format!("no path is shortest on the negative cycle {}{why}", names.join(" -> "));
    Error::new(ErrorKind::NegativeCycle, cause)
}
