//! Between floating point on the host and fixed point on a device.

use num_complex::Complex;
use star_core::{Device, Field, Result};

use super::butterfly::full_scale;
use super::{Signal, collect};
use crate::invalid;

/// The integer `top` stands for `peak`. The two stay apart, since their ratio may not fit an `f64`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    peak: f64,
    top: f64,
}

impl Scale {
    /// The scale that makes the largest part the largest input of a transform of that width.
    pub fn fitting(values: &[Complex<f64>], bits: usize) -> Result<Self> {
        if let Some(i) = values.iter().position(|value| !value.is_finite()) {
            let value = values[i];
            return Err(invalid(format!("element {i} is {value}, which fixed point cannot hold")));
        }
        let parts = values.iter().flat_map(|value| [value.re.abs(), value.im.abs()]);
        let peak = parts.fold(0.0, f64::max);
        Ok(Self { peak: if peak > 0.0 { peak } else { 1.0 }, top: f64::from(full_scale(bits) - 1) })
    }

    pub fn load(self, device: &Device, values: &[Complex<f64>]) -> Result<Signal> {
        let field = |part: fn(&Complex<f64>) -> f64| {
            let fixed = |value| (part(value) / self.peak * self.top).round_ties_even() as i32;
            Field::from_values(device, &collect(values.iter().map(fixed))?)
        };
        Ok(Signal { re: field(|value| value.re)?, im: field(|value| value.im)? })
    }

    /// The values that a signal stands for, times `gain`.
    pub fn read(self, signal: &Signal, gain: f64) -> Result<Vec<Complex<f64>>> {
        let float = |part: i32| f64::from(part) * gain / self.top * self.peak;
        let parts = signal.re.to_vec()?.into_iter().zip(signal.im.to_vec()?);
        collect(parts.map(|(re, im)| Complex::new(float(re), float(im))))
    }
}
