//! Fourier transforms of any size, on either device.
//!
//! Sign, order and scaling are numpy's: the forward transform multiplies by `exp(-2 pi i j k / n)`,
//! bin 0 comes first and the negative frequencies last, and the inverse is divided by `n`.
//!
//! | Item | What it is |
//! |---|---|
//! | [`Transform`] | A shape, its transformed axes and a [`Scaling`] |
//! | [`Plan`], [`RealPlan`] | A transform prepared for one device, of its arrays or of any [`Input`] |
//! | [`convolve`], [`correlate`], [`Convolution`] | As in `scipy.signal` |
//! | [`shift()`], [`unshift`], [`frequencies()`] | The order of the bins |
//! | [`associative`] | The transform in fixed point on bit slices |
//!
//! Use this as `star_machine::fft`: only that crate's re-exports are stable.

// What a user calls.
pub mod associative;
mod borrowed;
mod convolution;
mod float;
mod frequencies;
mod plan;
mod real_plan;
mod shift;
mod transform;
mod values;

// From a call to a job.
mod engines;
mod host;
mod operand;
mod planned;
mod strides;

// What runs a job.
mod cpu;
mod cuda;
mod elementwise;
mod engine;
mod roots;

pub use borrowed::{Input, Output};
pub use convolution::{Convolution, Mode, Sample, convolve, correlate};
pub use engine::Direction;
pub use float::Float;
pub use frequencies::{frequencies, real_frequencies};
pub use num_complex::Complex;
pub use plan::Plan;
pub use real_plan::RealPlan;
pub use shift::{shift, unshift};
pub use transform::{Scaling, Transform};
pub use values::Values;

#[cold]
fn invalid(message: impl Into<String>) -> star_core::Error {
    star_core::ErrorKind::InvalidArgument(message.into()).into()
}
