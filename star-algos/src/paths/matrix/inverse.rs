//! Inversion: blocked Gauss-Jordan elimination with partial pivoting.

use rayon::prelude::*;

use super::{Axis, Matrix, ensure_square};
use crate::paths::blocked::{Engine, Native, Progress};
use crate::paths::semiring::lanes::Op;
use crate::paths::{Error, ErrorKind, Float, Real, Result, Semiring, Value};

/// The random vectors on which an inverse is tried.
pub(crate) const PROBES: usize = 32;
/// An inverse whose relative error is more than this has hardly a digit right.
const MOST_ERROR: f64 = 1.0 / 16.0;
/// A residual may be this many roundings for each row. Pivoting mostly leaves less than one.
const MOST_GROWTH: f64 = 16.0;

impl<T: Float> Matrix<T> {
    /// The inverse, in new memory. It is [`Singular`](ErrorKind::Singular) if the result would have no
    /// correct digit.
    ///
    /// ```
    /// # use star_algos::paths::{Error, Matrix};
    /// # let device = star_core::Device::cpu();
    /// let matrix = Matrix::from_values(&device, 2, 2, &[0.0, 2.0, 4.0, 0.0])?;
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

/// Partial pivoting lets the entries of some rare matrices grow until no digit is left. With the
/// columns in another order they do not, so a result that fails its test gets that second try.
pub(super) fn invert<T: Value>(matrix: &Matrix<T>, progress: Progress<'_>) -> Result<Matrix<T>> {
    let draw = |column: u32| [column, ((noise(column.into()) + 0.5) * f64::from(column)) as u32];
    let shuffle: Vec<_> = (0..matrix.rows as u32).map(draw).collect();
    for shuffle in [&[][..], &shuffle] {
        let inverse = match eliminate(matrix, shuffle, progress) {
            Err(error) if matches!(error.kind(), ErrorKind::Singular { .. }) => continue,
            outcome => outcome?,
        };
        if inverse.is_finite()?
            && is_sound::<T>([matrix.rows; 2], |x| times(matrix, x), |x| times(&inverse, x))?
        {
            return Ok(inverse);
        }
    }
    Err(ErrorKind::Singular { number_type: T::NAME }.into())
}

/// The inverse, found with these pairs of columns exchanged.
fn eliminate<T: Value>(
    matrix: &Matrix<T>,
    shuffle: &[[u32; 2]],
    progress: Progress<'_>,
) -> Result<Matrix<T>> {
    let (device, n) = (matrix.device(), matrix.rows);
    let singular = || Error::from(ErrorKind::Singular { number_type: T::NAME });
    let mut inverse = matrix.duplicate()?;
    inverse.negate()?;
    inverse.exchange(Axis::Columns, shuffle)?;
    let mut exchanges = Vec::with_capacity(n);
    let mut engine = Engine::new(device, T::algebra(Native::Elimination), &mut inverse, false)?;
    engine.run_exchanging(&mut inverse, progress, |inverse, pivots| {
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
    let undone = |pairs: &[[u32; 2]]| pairs.iter().copied().rev().collect::<Vec<_>>();
    inverse.exchange(Axis::Columns, &undone(&exchanges))?;
    inverse.exchange(Axis::Rows, &undone(shuffle))?;
    Ok(inverse)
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

/// A matrix times [`PROBES`] vectors, which lie side by side.
fn times<T: Value>(factor: &Matrix<T>, vectors: &[f64]) -> Result<Vec<f64>> {
    let rounded: Vec<_> = vectors.iter().map(|&entry| T::from_f64(entry)).collect();
    let vectors = Matrix::from_values(factor.device(), factor.rows, PROBES, &rounded)?;
    let product = factor.multiply(T::algebra(Native::Elimination), &vectors)?;
    Ok(product.to_vec()?.into_iter().map(T::to_f64).collect())
}

/// Tries an inverse on random vectors, by which the two functions multiply the matrix and it. Neither
/// test changes if the columns of the matrix are scaled. A residual may be that of summing so many `terms`.
pub(crate) fn is_sound<T: Value>(
    [n, terms]: [usize; 2],
    matrix: impl Fn(&[f64]) -> Result<Vec<f64>>,
    inverse: impl Fn(&[f64]) -> Result<Vec<f64>>,
) -> Result<bool> {
    let residual = |vectors: &[f64], solutions: &[f64]| -> Result<Vec<f64>> {
        Ok(vectors.iter().zip(matrix(solutions)?).map(|(entry, back)| entry - back).collect())
    };
    let size = |vectors: &[f64]| vectors.iter().map(|entry| entry.abs()).sum::<f64>();

    let probes: Vec<_> = (0..(n * PROBES) as u64).map(noise).collect();
    let solutions = inverse(&probes)?;
    let first = residual(&probes, &solutions)?;
    // With random factors the terms of a product no longer cancel, so this is what they are rounded by.
    let scrambled: Vec<_> =
        solutions.iter().zip(probes.iter().rev()).map(|(entry, factor)| entry * factor).collect();
    let rounding = T::EPSILON * (size(&matrix(&scrambled)?) + size(&probes));
    let is_stable = size(&first) <= MOST_GROWTH * terms as f64 * rounding;

    // A second pass shows the greatest eigenvalue of the residual: 1 or more if the matrix is singular.
    let scale = size(&first).max(f64::MIN_POSITIVE);
    let again: Vec<_> = first.iter().map(|entry| entry / scale).collect();
    Ok(is_stable && size(&residual(&again, &inverse(&again)?)?) <= MOST_ERROR)
}

/// A number from -0.5 to 0.5 that has nothing to do with its neighbours'.
fn noise(index: u64) -> f64 {
    let mix = |bits: u64, _| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..3).fold(index + 1, mix) as f64 / u64::MAX as f64 - 0.5
}
