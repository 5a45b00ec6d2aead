//! Algorithms of star-machine.
//!
//! Depend on the `star-machine` crate instead: only its re-exports are stable.

mod arcs;
pub mod graph;
#[doc(hidden)]
pub mod offsets;
pub mod paths;
