//! Graphs with exact weights, and the associative algorithms on them.

mod edge_list;
mod error;
mod weight;

pub use edge_list::{Direction, Edge, Graph};
pub use error::{Error, Result};
pub use weight::Weight;
