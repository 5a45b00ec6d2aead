//! RustFFT, compiled for `f32` and `f64`.
//!
//! All of its algorithms are generic, and so are compiled in the crate that makes a planner. Here
//! that happens once, and not again after each change to star-machine.

use std::sync::Arc;

pub use realfft::RealToComplex;
pub use rustfft::Fft;

/// A precision in which RustFFT plans.
pub trait Planner: rustfft::FftNum {
    /// The forward transform of that many complex numbers.
    fn plan_complex(len: usize) -> Arc<dyn Fft<Self>>;

    /// The transform of that many real numbers.
    fn plan_real(len: usize) -> Arc<dyn RealToComplex<Self>>;
}

macro_rules! planner {
    ($type:ty) => {
        impl Planner for $type {
            #[inline(never)]
            fn plan_complex(len: usize) -> Arc<dyn Fft<Self>> {
                rustfft::FftPlanner::new().plan_fft_forward(len)
            }

            #[inline(never)]
            fn plan_real(len: usize) -> Arc<dyn RealToComplex<Self>> {
                realfft::RealFftPlanner::new().plan_fft_forward(len)
            }
        }
    };
}

planner!(f32);
planner!(f64);
