//! The algebraic path problem: the best, or the sum, of all paths between each pair of vertices.
//!
//! A [`Matrix`] is solved by blocked Warshall-Floyd over any [`Semiring`], on the CPU or a GPU. One
//! that is too large for that flows through a [`Ring`].

mod blocked;
mod closure;
mod matrix;
#[doc(hidden)]
pub mod matrix_file;
mod order;
mod potentials;
mod problem;
mod ring;
mod semiring;
mod sparse;
mod vectors;

pub use closure::transitive_closure;
pub use matrix::{Matrix, Routes};
pub use problem::{Goal, Method, Plan, Precision, Problem, Solution, Tree};
#[doc(hidden)]
pub use ring::Ranks;
pub use ring::{Ring, RingLayout, RingMatrix};
pub use semiring::{
    Float, Integer, Lanes, Longest, Minimax, Real, Reliable, Selective, Semiring, Shortest, Value,
    Widest,
};

pub use crate::graph::{Error, ErrorKind, Result};
