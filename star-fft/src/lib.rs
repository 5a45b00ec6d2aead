//! Fourier transforms of star-machine.
//!
//! Depend on the `star-machine` crate instead: only its re-exports are stable.

// What a user calls.
pub mod associative;
mod borrowed;
mod float;
mod frequencies;
mod plan;
mod real_plan;
mod transform;

// From a call to a job.
mod engines;
mod host;
mod operand;
mod planned;
mod strides;

// What runs a job.
mod cpu;
mod engine;
mod roots;

pub use borrowed::{Input, Output};
pub use engine::Direction;
pub use float::Float;
pub use frequencies::{frequencies, real_frequencies};
pub use num_complex::Complex;
pub use plan::Plan;
pub use real_plan::RealPlan;
pub use transform::{Scaling, Transform};

#[cold]
fn invalid(message: impl Into<String>) -> star_core::Error {
    star_core::ErrorKind::InvalidArgument(message.into()).into()
}
