//! What a question about a graph found.

use std::fmt;
use std::time::Duration;

use star_algos::graph::{self, Direction, Edge, Weight};

use super::{Method, Question};
use crate::graph::{GraphFile, WeightSource};

/// What a [`GraphQuery`](crate::GraphQuery) found. It prints as a short text for a person.
///
/// For the values themselves, give [`GraphFile::graph`] to a [`Solver`](graph::Solver).
pub struct GraphAnswer<'g> {
    pub(super) file: &'g GraphFile,
    pub(super) question: Question<usize>,
    pub(super) findings: Findings,
    /// Never `Auto`.
    pub(super) method: Method,
    pub(super) device: String,
    pub(super) solve_time: Duration,
}

/// The value of the best path to each vertex that has one.
pub(super) type Distances = Vec<Option<Weight>>;

/// The result of any engine.
pub(super) enum Findings {
    Pairs(Pairs),
    Distances(Distances),
    /// Each vertex of the path with its distance from the first, or nothing if there is no path.
    Path(Vec<(usize, Weight)>),
    Forest {
        weight: Weight,
        edges: Vec<Edge>,
    },
    Triangles(u64),
    Components {
        weak: Partition,
        strong: Partition,
    },
}

/// The paths between ordered pairs of distinct vertices.
pub(super) struct Pairs {
    pub reachable: u64,
    pub sum: Weight,
    pub max: Option<Weight>,
    /// Fetches the distances from one vertex. All of them at once might not fit the host.
    pub row: Box<dyn Fn(usize) -> graph::Result<Distances> + Send + Sync>,
}

/// The vertices in groups.
pub(super) struct Partition {
    /// For each vertex, the first vertex of its group.
    pub leaders: Vec<usize>,
    pub count: usize,
}

impl Partition {
    /// The groups of vertices that share a label. Labels are below the number of vertices.
    pub fn new(mut labels: Vec<usize>) -> Self {
        let mut firsts = vec![None; labels.len()];
        for (vertex, label) in labels.iter_mut().enumerate() {
            *label = *firsts[*label].get_or_insert(vertex);
        }
        Self { leaders: labels, count: firsts.iter().flatten().count() }
    }
}

impl GraphAnswer<'_> {
    /// The weights that the answer rests on.
    pub(super) fn weights(&self) -> &WeightSource {
        if self.question.uses_weights() { self.file.weights() } else { &WeightSource::Unweighted }
    }

    /// Whether the answer rests on arcs that lead one way.
    pub(super) fn is_directed(&self) -> bool {
        self.question.uses_direction() && self.file.graph().direction() == Direction::Directed
    }
}

impl fmt::Debug for GraphAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut about = f.debug_struct("GraphAnswer");
        about.field("file", self.file).field("question", &self.question).finish_non_exhaustive()
    }
}
