//! What can go wrong with a graph.

use std::convert::Infallible;

use super::{Graph, Weight};

/// The result of building or solving a graph.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a graph could not be built or solved.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A weight is not a decimal number. NaN and the infinities are not.
    #[error("the weight `{0}` is not a finite number")]
    InvalidWeight(String),
    /// A weight has a digit more than [`Weight::MAX_PLACES`] places from the point.
    #[error("the weight `{0}` has digits over {max} places from the point", max = Weight::MAX_PLACES)]
    WeightOutOfRange(String),
    /// A vertex number is not below the number of vertices.
    #[error("vertex {vertex} is out of range: there are {vertices}")]
    NoSuchVertex {
        /// The number that was given.
        vertex: usize,
        /// How many vertices there are.
        vertices: usize,
    },
    /// An edge that was to be removed is not in the graph.
    #[error("there is no such edge from vertex {from} to vertex {to}")]
    NoSuchEdge {
        /// Its first end.
        from: usize,
        /// Its second end.
        to: usize,
    },
    /// A graph would have more than [`Graph::MAX_VERTICES`].
    #[error("a graph may have {max} vertices, not {0}", max = Graph::MAX_VERTICES)]
    TooManyVertices(usize),
    /// A matrix does not have an entry for each pair of vertices.
    #[error("a matrix for {vertices} vertices cannot have {entries} entries")]
    NotSquare {
        /// The rows and columns that it should have.
        vertices: usize,
        /// The entries that it has.
        entries: usize,
    },
    /// Distances have no lower bound. Each vertex listed has an arc to the next, and the last to
    /// the first.
    #[error("negative cycle through the vertices {0:?}")]
    NegativeCycle(Vec<usize>),
    /// A job was refused before it allocated anything.
    #[error("the job needs {needed} bytes on {device}, and {available} are available")]
    OutOfMemory {
        /// The device, or `the host`.
        device: String,
        /// The most that the job would hold at once.
        needed: u128,
        /// What is left there.
        available: usize,
    },
    /// The device failed, or was interrupted.
    #[error(transparent)]
    Device(#[from] star_core::Error),
}

// Lets an integer stand wherever a weight may fail to convert.
impl From<Infallible> for Error {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}
