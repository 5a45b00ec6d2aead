//! The algebraic path problem: the best, or the sum, of all paths between each pair of vertices.

mod potentials;
mod problem;
mod sparse;

pub use crate::graph::{Error, Result};
pub use problem::{Goal, Method, Plan, Precision, Problem, Solution, Tree};
