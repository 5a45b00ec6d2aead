//! The input of every case: the start of one endless sequence of uniform noise.

use std::cell::RefCell;

use star_machine::fft::{Complex, Float};
use star_machine::{Array, Device};

use super::case::{Precision, Problem};
use super::libraries::Phast;
use crate::Result;
use crate::random::{Stream, fill};

const STREAM: Stream = Stream(14);

/// A precision that every library takes.
pub(super) trait Real: Float + Phast + star_bench_rustfft::Planner {
    const PRECISION: Precision;

    /// A number of the noise, from -1 to 1.
    fn noise(index: u64) -> Self;
}

macro_rules! real {
    ($type:ty, $precision:ident) => {
        impl Real for $type {
            const PRECISION: Precision = Precision::$precision;

            #[inline]
            fn noise(index: u64) -> Self {
                STREAM.at(index).cast_signed() as Self / i64::MAX as Self
            }
        }
    };
}
real!(f32, F32);
real!(f64, F64);

/// The point of a problem's signal at a row of the batch and a column.
#[inline]
pub(super) fn point<T: Real>(problem: &Problem, row: usize, column: usize) -> Complex<f64> {
    let part = |offset: usize| T::noise((row * problem.input_pitch() + offset) as u64).into();
    if problem.is_real {
        Complex::new(part(column), 0.0)
    } else {
        Complex::new(part(2 * column), part(2 * column + 1))
    }
}

/// The noise on a device, which all cases and libraries share.
pub(super) struct Noise<T> {
    device: Device,
    values: RefCell<Option<Array<T>>>,
}

impl<T: Real> Noise<T> {
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), values: RefCell::new(None) }
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    /// At least `len` numbers of it. They are made again only if there were too few.
    pub fn at_least(&self, len: usize) -> Result<Array<T>> {
        if let Some(values) = self.values.borrow().as_ref().filter(|values| values.len() >= len) {
            return Ok(values.clone());
        }
        self.discard();
        let mut on_host = bytemuck::zeroed_vec(len);
        fill(&mut on_host, T::noise);
        let values = Array::from_values(&self.device, &on_host)?;
        Ok(self.values.borrow_mut().insert(values).clone())
    }

    /// For when a library may have written to it, which must not make the next one look wrong.
    pub fn discard(&self) {
        self.values.take();
    }
}
