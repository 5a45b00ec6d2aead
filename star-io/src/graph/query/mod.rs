//! Questions about a graph file, and their answers in the file's own names.
//!
//! An engine (`algebraic`, `associative` or `sparse`) turns a [`Question`] into `Findings`, which
//! say nothing of how they were found, and `Work`, which says only that. The writers know only those.

mod algebraic;
mod answer;
mod associative;
mod explain;
mod method;
mod prepared;
mod ring;
mod sparse;
mod write_csv;
mod write_json;
mod write_npy;
mod write_png;
mod write_text;

use star_algos::graph::Job;
use star_algos::paths::Goal;
use star_algos::paths::{Precision, Ring};
use star_core::Device;

pub use answer::GraphAnswer;
pub use method::GraphMethod;
pub use prepared::PreparedGraphQuery;

use self::explain::explain;
use super::GraphFile;
use crate::error::{Result, counted};

/// A question about a [`GraphFile`].
///
/// ```
/// # use star_core::Device;
/// # use star_algos::paths::Goal;
/// # use star_io::{GraphFile, GraphOptions, GraphQuery};
/// let arcs = "quay mill 0.1\nmill ford 0.2\nquay ford 0.5\n";
/// let file = GraphFile::from_reader("roads.txt", arcs.as_bytes(), &GraphOptions::default())?;
/// let answer = GraphQuery::path(Goal::Shortest, "quay", "ford").run(&Device::cpu(), &file)?;
/// assert!(answer.to_string().contains("distance: 0.3\npath: quay -> mill -> ford"));
/// # Ok::<(), star_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GraphQuery {
    question: Question<String>,
    method: GraphMethod,
    precision: Option<Precision>,
    has_predecessors: bool,
    ring: Option<Ring>,
}

/// What is asked, about vertices that `V` names or numbers.
#[derive(Clone, Copy, Debug)]
enum Question<V> {
    AllPairs(Goal),
    From(Goal, V),
    Between(Goal, V, V),
    Structure(Structure),
}

/// A question that is not about paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Structure {
    Forest,
    Triangles,
    Components,
}

impl GraphQuery {
    fn new(question: Question<String>) -> Self {
        Self {
            question,
            method: GraphMethod::Auto,
            precision: None,
            has_predecessors: false,
            ring: None,
        }
    }

    /// Asks for the values of the best paths between all pairs of vertices, or for an inverse.
    pub fn all_pairs(goal: Goal) -> Self {
        Self::new(Question::AllPairs(goal))
    }

    /// Asks for the values of the best paths from the vertex called `from`.
    pub fn paths_from(goal: Goal, from: &str) -> Self {
        Self::new(Question::From(goal, from.to_owned()))
    }

    /// Asks for a best path between two vertices. For a closure, that has the fewest arcs.
    pub fn path(goal: Goal, from: &str, to: &str) -> Self {
        Self::new(Question::Between(goal, from.to_owned(), to.to_owned()))
    }

    /// Asks for a lightest spanning forest, ignoring direction.
    pub fn spanning_forest() -> Self {
        Self::new(Question::Structure(Structure::Forest))
    }

    /// Asks for the number of triangles, ignoring direction, loops and repeats.
    pub fn triangles() -> Self {
        Self::new(Question::Structure(Structure::Triangles))
    }

    /// Asks for the weak and the strong components.
    pub fn components() -> Self {
        Self::new(Question::Structure(Structure::Components))
    }

    /// Chooses the engine.
    pub fn method(self, method: GraphMethod) -> Self {
        Self { method, ..self }
    }

    /// Computes with real weights in this type, even if they could be solved exactly. A closure refuses it.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision: Some(precision), ..self }
    }

    /// Also finds the vertex before each target on its best path, for the answer to write.
    pub fn with_predecessors(self) -> Self {
        Self { has_predecessors: true, ..self }
    }

    /// Sets up the ring, for all pairs by [`GraphMethod::Ring`] or [`GraphMethod::Auto`]. On a CPU, what the
    /// file's limit on memory leaves takes the place of [`Ring::host_memory_limit`].
    pub fn ring(self, ring: Ring) -> Self {
        Self { ring: Some(ring), ..self }
    }

    /// Answers the query on `device`, or on the CPU if the method runs only there. A job that
    /// memory cannot hold is refused before it starts.
    pub fn run<'g>(&self, device: &Device, file: &'g GraphFile) -> Result<GraphAnswer<'g>> {
        self.prepare(file)?.run(device)
    }
}

impl GraphFile {
    /// Refuses a job whose `bytes` on the host do not fit beside the graph and the findings.
    fn admit(&self, bytes: u128) -> Result<()> {
        let vertices = counted(self.vertex_count(), "vertex");
        let bytes = (bytes + self.findings_bytes() as u128).try_into().unwrap_or(usize::MAX);
        self.budget.remainder().claim(bytes, &format!("the job on {vertices}"))
    }

    /// The most bytes that would be [admitted](Self::admit).
    fn room(&self) -> usize {
        self.budget.left().saturating_sub(self.findings_bytes())
    }

    fn findings_bytes(&self) -> usize {
        /// The most that findings hold: labels of two kinds, a forest's edge, or a value and a parent.
        const BYTES_PER_VERTEX: usize = 48;
        self.vertex_count().saturating_mul(BYTES_PER_VERTEX)
    }
}

impl Question<String> {
    fn find_vertices(&self, file: &GraphFile) -> Result<Question<usize>> {
        Ok(match self {
            Self::AllPairs(goal) => Question::AllPairs(*goal),
            Self::From(goal, from) => Question::From(*goal, file.find(from)?),
            Self::Between(goal, from, to) => {
                Question::Between(*goal, file.find(from)?, file.find(to)?)
            }
            Self::Structure(structure) => Question::Structure(*structure),
        })
    }
}

impl<V> Question<V> {
    fn goal(&self) -> Option<Goal> {
        match *self {
            Self::AllPairs(goal) | Self::From(goal, _) | Self::Between(goal, ..) => Some(goal),
            Self::Structure(_) => None,
        }
    }

    fn uses_weights(&self) -> bool {
        match self {
            Self::Structure(structure) => *structure == Structure::Forest,
            _ => self.goal() != Some(Goal::Closure),
        }
    }

    fn uses_direction(&self) -> bool {
        !matches!(self, Self::Structure(Structure::Forest | Structure::Triangles))
    }
}

impl Structure {
    fn jobs(self) -> &'static [Job] {
        match self {
            Self::Forest => &[Job::SpanningForest],
            Self::Triangles => &[Job::Triangles],
            Self::Components => &[Job::WeakComponents, Job::StrongComponents],
        }
    }
}
