//! Fourier transforms of star-machine.
//!
//! Depend on the `star-machine` crate instead: only its re-exports are stable.

pub mod associative;
mod engine;
mod float;
mod roots;

pub use engine::Direction;
pub use float::Float;
pub use num_complex::Complex;
