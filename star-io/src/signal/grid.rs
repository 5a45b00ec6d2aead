//! Where the bins of a transform lie, and their values when only half of them are stored.

use rayon::prelude::*;
use star_fft::Complex;

use super::samples::{Samples, locate};

/// A bound on the rounding error of a bin, in epsilons.
pub(super) const ROUNDING: f64 = 16.0;

/// The shape of a signal and of its full spectrum, and the axes that are transformed.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub shape: Vec<usize>,
    /// In the order given. A real transform halves the last.
    pub axes: Vec<usize>,
}

impl Grid {
    /// Those of the transformed axes.
    pub fn lengths(&self) -> impl ExactSizeIterator<Item = usize> {
        self.axes.iter().map(|&axis| self.shape[axis])
    }

    pub fn halved_axis(&self) -> usize {
        self.axes[self.axes.len() - 1]
    }

    /// The shape of a real signal's spectrum, without the bins that mirror others.
    pub fn half_shape(&self) -> Vec<usize> {
        let mut shape = self.shape.clone();
        shape[self.halved_axis()] = shape[self.halved_axis()] / 2 + 1;
        shape
    }

    pub fn is_transformed(&self, axis: usize) -> bool {
        self.axes.contains(&axis)
    }

    /// The axes that are transformed, and those of the batch, each in the array's order.
    pub fn split_axes(&self) -> (Vec<usize>, Vec<usize>) {
        (0..self.shape.len()).partition(|&axis| self.is_transformed(axis))
    }

    /// Whether `index` is bin 0 on every transformed axis: the sum of a signal.
    pub fn is_origin(&self, index: &[usize]) -> bool {
        self.axes.iter().all(|&axis| index[axis] == 0)
    }

    /// The coordinate on `axis` of the bin with the opposite frequency.
    pub fn opposite(&self, index: &[usize], axis: usize) -> usize {
        let here = index[axis];
        if here > 0 && self.is_transformed(axis) { self.shape[axis] - here } else { here }
    }

    /// Of a bin and its opposite, whether this is the one that a real signal's peaks leave out.
    pub fn is_in_mirror_half(&self, index: &[usize]) -> bool {
        let sides =
            self.axes.iter().rev().map(|&axis| index[axis].cmp(&self.opposite(index, axis)));
        sides.reduce(std::cmp::Ordering::then).is_some_and(|side| side.is_gt())
    }

    /// Whether a full `spectrum` is a real signal's, but for rounding.
    pub fn is_mirrored(&self, spectrum: &Samples) -> bool {
        let error = ROUNDING * spectrum.form.epsilon() * spectrum.greatest(magnitude);
        let mirrors = |index: &mut Vec<usize>, offset| {
            locate(offset, &self.shape, index);
            self.axes.iter().for_each(|&axis| index[axis] = self.opposite(index, axis));
            magnitude(spectrum.at(offset) - self.value(spectrum, index).conj()) <= error
        };
        spectrum.offsets().map_with(self.shape.clone(), mirrors).all(|mirrors| mirrors)
    }

    /// The frequency of `bin` at `rate`, with numpy's signs: `rfftfreq` on the halved axis of a real
    /// signal, and else `fftfreq`.
    pub fn frequency(&self, axis: usize, bin: usize, is_halved: bool, rate: f64) -> f64 {
        let length = self.shape[axis];
        let is_positive = 2 * bin < length || is_halved && axis == self.halved_axis();
        let cycles = if is_positive { bin as f64 } else { -((length - bin) as f64) };
        cycles * rate / length as f64
    }

    /// The value at `index` of an array that `stored` holds in full, or in its half shape.
    pub fn value(&self, stored: &Samples, index: &[usize]) -> Complex<f64> {
        let offset = |coordinate: &dyn Fn(usize) -> usize| {
            (0..index.len()).fold(0, |offset, axis| offset * stored.shape[axis] + coordinate(axis))
        };
        if index[self.halved_axis()] < stored.shape[self.halved_axis()] {
            stored.at(offset(&|axis| index[axis]))
        } else {
            stored.at(offset(&|axis| self.opposite(index, axis))).conj()
        }
    }
}

/// The absolute value. Squaring is quicker than `norm`, which is kept for where that overflows.
pub(super) fn magnitude(value: Complex<f64>) -> f64 {
    let square = value.norm_sqr();
    if square.is_normal() { square.sqrt() } else { value.norm() }
}
