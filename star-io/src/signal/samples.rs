//! An array of real or complex floats on the host.

use rayon::prelude::*;
use star_algos::paths::Precision;
use star_fft::Complex;

use crate::budget::Budget;
use crate::error::Result;

/// Shorter runs of numbers are not worth a task.
pub(super) const TASK_LEN: usize = 1 << 14;

/// The type of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Form {
    pub precision: Precision,
    pub is_complex: bool,
}

impl Form {
    pub fn real(precision: Precision) -> Self {
        Self { precision, is_complex: false }
    }

    pub fn complex(precision: Precision) -> Self {
        Self { precision, is_complex: true }
    }

    pub fn is_single(self) -> bool {
        self.precision == Precision::F32
    }

    pub fn epsilon(self) -> f64 {
        if self.is_single() { f32::EPSILON.into() } else { f64::EPSILON }
    }

    pub fn precision_name(self) -> &'static str {
        if self.is_single() { "f32" } else { "f64" }
    }

    /// The floats in a sample.
    pub fn parts(self) -> usize {
        1 + usize::from(self.is_complex)
    }

    /// The memory of an array of this shape.
    pub fn bytes(self, shape: &[usize]) -> usize {
        count(shape).saturating_mul(self.parts() * if self.is_single() { 4 } else { 8 })
    }
}

/// The floats of an array, row after row. A complex sample is its real and its imaginary part.
#[derive(Clone)]
pub(super) enum Floats {
    Single(Vec<f32>),
    Double(Vec<f64>),
}

#[derive(Clone)]
pub(super) struct Samples {
    pub shape: Vec<usize>,
    pub form: Form,
    pub floats: Floats,
}

impl Samples {
    /// The array with `sample(offset)` at each offset, whose memory is claimed for `purpose`. A
    /// real one keeps the real parts.
    pub fn collect(
        shape: &[usize],
        form: Form,
        (budget, purpose): (&Budget, &str),
        sample: impl Fn(usize) -> Complex<f64> + Sync,
    ) -> Result<Self> {
        let len = count(shape).saturating_mul(form.parts());
        let floats = (0..len).into_par_iter().with_min_len(TASK_LEN).map(|index| match index % 2 {
            _ if !form.is_complex => sample(index).re,
            0 => sample(index / 2).re,
            _ => sample(index / 2).im,
        });
        let floats = if form.is_single() {
            let mut singles = budget.vec(len, purpose)?;
            singles.par_extend(floats.map(|float| float as f32));
            Floats::Single(singles)
        } else {
            let mut doubles = budget.vec(len, purpose)?;
            doubles.par_extend(floats);
            Floats::Double(doubles)
        };
        Ok(Self { shape: shape.to_vec(), form, floats })
    }

    /// An array of zeros, whose memory is claimed for `purpose`.
    pub fn zeros(shape: &[usize], form: Form, (budget, purpose): (&Budget, &str)) -> Result<Self> {
        let len = count(shape).saturating_mul(form.parts());
        let floats = match form.is_single() {
            true => Floats::Single(budget.zeros(len, purpose)?),
            false => Floats::Double(budget.zeros(len, purpose)?),
        };
        Ok(Self { shape: shape.to_vec(), form, floats })
    }

    pub fn len(&self) -> usize {
        count(&self.shape)
    }

    pub fn at(&self, offset: usize) -> Complex<f64> {
        let float = |index: usize| match &self.floats {
            Floats::Single(singles) => singles[index].into(),
            Floats::Double(doubles) => doubles[index],
        };
        match self.form.is_complex {
            true => Complex::new(float(2 * offset), float(2 * offset + 1)),
            false => float(offset).into(),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.floats {
            Floats::Single(singles) => bytemuck::cast_slice(singles),
            Floats::Double(doubles) => bytemuck::cast_slice(doubles),
        }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.floats {
            Floats::Single(singles) => bytemuck::cast_slice_mut(singles),
            Floats::Double(doubles) => bytemuck::cast_slice_mut(doubles),
        }
    }

    pub fn offsets(&self) -> impl IndexedParallelIterator<Item = usize> + use<> {
        (0..self.len()).into_par_iter().with_min_len(TASK_LEN)
    }

    /// The offset of the first sample that is NaN or infinite.
    pub fn first_not_finite(&self) -> Option<usize> {
        self.offsets().filter(|&offset| !self.at(offset).is_finite()).min()
    }

    /// The greatest `measure` of a sample, and at least 0.
    pub fn greatest(&self, measure: impl Fn(Complex<f64>) -> f64 + Sync) -> f64 {
        self.offsets().map(|offset| measure(self.at(offset))).reduce(|| 0.0, f64::max)
    }
}

/// The samples in an array of this shape, or `usize::MAX` if there are more.
pub(super) fn count(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count, &length| count.saturating_mul(length))
}

/// The coordinates of `offset` in an array of this shape, from the last axis to the first.
pub(super) fn coordinates(mut offset: usize, shape: &[usize]) -> impl Iterator<Item = usize> {
    shape.iter().rev().map(move |&length| {
        // Dividing is slow, and the first axis never needs it.
        let (rest, here) =
            if offset < length { (0, offset) } else { (offset / length, offset % length) };
        offset = rest;
        here
    })
}

/// Sets `index` to the place of `offset` in an array of this shape.
pub(super) fn locate(offset: usize, shape: &[usize], index: &mut [usize]) {
    index.iter_mut().rev().zip(coordinates(offset, shape)).for_each(|(i, here)| *i = here);
}

/// The place of `offset` in an array of this shape.
pub(super) fn index_of(offset: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    locate(offset, shape, &mut index);
    index
}

/// A shape as people say it: `309`, or `480 by 640`.
pub(super) fn spoken(shape: &[usize]) -> String {
    shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" by ")
}
