//! Inversion: blocked Gauss-Jordan elimination with partial pivoting.

use rayon::prelude::*;

use super::{Axis, Matrix, ensure_square};
use crate::paths::blocked::{Engine, Native, Progress};
use crate::paths::semiring::lanes::Op;
use crate::paths::{Error, Float, Real, Result, Semiring, Value};

/// The random vectors on which an inverse is tried.
const PROBES: usize = 32;
/// An inverse whose relative error is more than this has hardly a digit right.
const MOST_ERROR: f64 = 1.0 / 16.0;

impl<T: Float> Matrix<T> {
    /// The inverse, in new memory. It is [`Singular`](Error::Singular) if the result would have no
    /// correct digit.
    ///
    /// ```
    /// # use star_algos::paths::{Error, Matrix};
    /// # let device = star_core::Device::cpu();
    /// let matrix = Matrix::from_slice(&device, 2, 2, &[0.0, 2.0, 4.0, 0.0])?;
    /// assert_eq!(matrix.inverse()?.to_vec()?, [0.0, 0.25, 0.5, 0.0]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn inverse(&self) -> Result<Self> {
        self.inverse_with(None)
    }

    pub(crate) fn inverse_with(&self, progress: Progress<'_>) -> Result<Self> {
        ensure_square(self.rows, self.columns)?;
        self.admit(T::NOUGHT, &Real::DOMAIN)?;
        invert(self, progress)
    }
}

pub(super) fn invert<T: Value>(matrix: &Matrix<T>, progress: Progress<'_>) -> Result<Matrix<T>> {
    let (device, n) = (matrix.device(), matrix.rows);
    let singular = || Error::Singular { number_type: T::NAME };
    let mut inverse = matrix.duplicate()?;
    inverse.negate()?;
    let mut exchanges = Vec::with_capacity(n);
    let mut engine = Engine::new(device, T::algebra(Native::Elimination), &mut inverse, false)?;
    engine.run(&mut inverse, progress, |inverse, pivots| {
        let mut panel = inverse.read_block(pivots.start..n, pivots.clone())?;
        let chosen =
            device.on_threads(|| choose_rows(&mut panel, pivots.len())).ok_or_else(singular)?;
        exchanges.extend(
            pivots
                .clone()
                .zip(chosen)
                .map(|(pivot, row)| [pivot as u32, (pivots.start + row) as u32]),
        );
        inverse.exchange(Axis::Rows, &exchanges[pivots])
    })?;
    exchanges.reverse();
    inverse.exchange(Axis::Columns, &exchanges)?;
    let is_sound = inverse.is_finite()? && relative_error(matrix, &inverse)? <= MOST_ERROR;
    if is_sound { Ok(inverse) } else { Err(singular()) }
}

/// Eliminates in a copy of the pivot columns, to learn which row to exchange with each pivot's. It
/// gives nothing if a column is left with only zeros.
fn choose_rows<T: Value>(panel: &mut [T], width: usize) -> Option<Vec<usize>> {
    /// Fewer rows do not repay a task.
    const TASK_ROWS: usize = 512;
    let mut chosen = Vec::with_capacity(width);
    for column in 0..width {
        let rows = &mut panel[column * width..];
        let sizes = rows.chunks(width).map(|row| row[column].to_f64().abs()).enumerate();
        // Of equal ones the first, which saves an exchange.
        let (best, _) =
            sizes.rev().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 > 0.0)?;
        chosen.push(column + best);
        (column..width).for_each(|place| rows.swap(place, best * width + place));
        let (pivot_row, others) = rows.split_at_mut(width);
        others.par_chunks_mut(width).with_min_len(TASK_ROWS).for_each(|row| {
            let factor = T::apply(Op::Div, row[column], pivot_row[column]);
            for (entry, &above) in row[column..].iter_mut().zip(&pivot_row[column..]) {
                *entry = T::apply(Op::Sub, *entry, T::apply(Op::Mul, factor, above));
            }
        });
    }
    Some(chosen)
}

/// Estimates the greatest eigenvalue of `I - inverse * matrix`, which is 1 or more for a singular
/// matrix. Unlike a norm, it does not change when rows or columns are scaled.
fn relative_error<T: Value>(matrix: &Matrix<T>, inverse: &Matrix<T>) -> Result<f64> {
    let residual = |vectors: Vec<f64>| -> Result<Vec<f64>> {
        let rounded: Vec<_> = vectors.into_iter().map(T::from_f64).collect();
        let probes = Matrix::from_slice(matrix.device(), matrix.rows, PROBES, &rounded)?;
        let algebra = T::algebra(Native::Elimination);
        let back = inverse.multiply(algebra, &matrix.multiply(algebra, &probes)?)?.to_vec()?;
        Ok(rounded.iter().zip(back).map(|(probe, back)| probe.to_f64() - back.to_f64()).collect())
    };
    let size = |vectors: &[f64]| vectors.iter().map(|entry| entry.abs()).sum::<f64>();
    let first = residual((0..(matrix.rows * PROBES) as u64).map(noise).collect())?;
    let first_size = size(&first);
    if first_size == 0.0 {
        return Ok(0.0);
    }
    Ok(size(&residual(first.iter().map(|entry| entry / first_size).collect())?))
}

/// A number from -0.5 to 0.5 that has nothing to do with its neighbours'.
fn noise(index: u64) -> f64 {
    let mix = |bits: u64, _| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..3).fold(index + 1, mix) as f64 / u64::MAX as f64 - 0.5
}
