//! The algebraic path problem: the best, or the sum, of all paths between each pair of vertices.

pub use crate::graph::{Error, Result};
