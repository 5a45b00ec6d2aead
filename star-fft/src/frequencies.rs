//! The frequency of each bin.

use star_core::{Result, Site};

use crate::invalid;

/// The frequency of each bin of `len` samples that are `spacing` apart, in cycles for each unit of
/// that spacing. The negative ones come last, as in `numpy.fft.fftfreq`.
///
/// ```
/// # use star_fft as fft;
/// assert_eq!(fft::frequencies(4, 0.5)?, [0.0, 0.5, -1.0, -0.5]);
/// # Ok::<(), star_core::Error>(())
/// ```
#[track_caller]
pub fn frequencies(len: usize, spacing: f64) -> Result<Vec<f64>> {
    let cycles = |bin| if bin < len.div_ceil(2) { bin as f64 } else { -((len - bin) as f64) };
    Site::of("frequencies").run(|| axis(len, spacing, len, cycles))
}

/// As [`frequencies`], for the `len / 2 + 1` bins of a real signal. None is negative.
#[track_caller]
pub fn real_frequencies(len: usize, spacing: f64) -> Result<Vec<f64>> {
    Site::of("real_frequencies").run(|| axis(len, spacing, len / 2 + 1, |bin| bin as f64))
}

fn axis(len: usize, spacing: f64, bins: usize, cycles: impl Fn(usize) -> f64) -> Result<Vec<f64>> {
    if len == 0 {
        return Err(invalid("a signal of length 0 has no frequencies"));
    }
    let duration = len as f64 * spacing;
    if !(spacing.is_normal() && duration.is_finite()) {
        return Err(invalid(format!(
            "{len} samples that are {spacing:?} apart have no frequencies"
        )));
    }
    let mut axis = star_core::zeroed_vec(bins)?;
    axis.iter_mut().enumerate().for_each(|(bin, frequency)| *frequency = cycles(bin) / duration);
    Ok(axis)
}
