//! Which rows belong to which transform.

use star_core::{Array, Device, Result};

use super::collect;
use crate::invalid;
use crate::transform::{ensure_axes, ensure_shape};

/// A row-major shape, with one or two axes to transform.
#[derive(Debug)]
pub(super) struct Geometry {
    pub shape: Vec<usize>,
    /// In rising order.
    pub axes: Vec<usize>,
    /// The number of elements.
    pub len: usize,
    /// The lengths of one transform. With a single axis, the height is 1.
    pub height: usize,
    pub width: usize,
}

/// The gathers that bring the rows of each transform together, and that put them back.
#[derive(Debug)]
pub(super) struct Regrouping {
    pub together: Array<usize>,
    pub back: Array<usize>,
}

impl Geometry {
    pub fn new(shape: &[usize], axes: &[usize]) -> Result<Self> {
        ensure_shape(shape)?;
        ensure_axes(axes, shape.len())?;
        let len = shape.iter().try_fold(1_usize, |len, &axis| len.checked_mul(axis));
        let len = len.ok_or_else(|| {
            invalid(format!("the shape {shape:?} has more elements than any memory holds"))
        })?;
        let length = |axis: usize| match shape[axis] {
            length if length.is_power_of_two() => Ok(length),
            length => Err(invalid(format!(
                "axis {axis} has length {length}, but the associative FFT needs a power of two"
            ))),
        };
        let mut axes = axes.to_vec();
        axes.sort_unstable();
        let (height, width) = match axes[..] {
            [only] => (1, length(only)?),
            [first, second] => (length(first)?, length(second)?),
            _ => {
                let count = axes.len();
                return Err(invalid(format!(
                    "the associative FFT transforms one or two axes, not {count}"
                )));
            }
        };
        Ok(Self { shape: shape.to_vec(), axes, len, height, width })
    }

    /// The elements of one transform.
    pub fn points(&self) -> usize {
        self.height * self.width
    }

    pub fn stages(&self) -> usize {
        self.points().ilog2() as usize
    }

    /// `None` if the rows of each transform are together as they are.
    pub fn regrouping(&self, device: &Device) -> Result<Option<Regrouping>> {
        let batch = (0..self.shape.len()).filter(|axis| !self.axes.contains(axis));
        let order = batch.chain(self.axes.iter().copied()).filter(|&axis| self.shape[axis] > 1);
        let order: Vec<usize> = order.collect();
        if order.is_sorted() {
            return Ok(None);
        }
        let stride = |axis: usize| self.shape[axis + 1..].iter().product::<usize>();
        let digits: Vec<_> = order.iter().map(|&axis| (self.shape[axis], stride(axis))).collect();
        let source = |row: usize| {
            let take = |(source, rest), &(len, stride)| (source + rest % len * stride, rest / len);
            digits.iter().rfold((0, row), take).0
        };
        let mut rows = collect((0..self.len).map(source))?;
        let together = Array::from_values(device, &rows)?;
        (0..self.len).for_each(|row| rows[source(row)] = row);
        Ok(Some(Regrouping { together, back: Array::from_values(device, &rows)? }))
    }
}
