//! The algebraic path problem: the best, or the sum, of all paths between each pair of vertices.

#[allow(dead_code, reason = "the engines that use it are to come")]
mod potentials;

pub use crate::graph::{Error, Result};
