//! Passes over the entries of a matrix on a GPU: the kernels of entries.cu.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::NoUninit;
use star_core::Array;
use star_core::backend::Gpu;

use super::launch;
use super::source::{self, bits_of};
use crate::paths::matrix::{Axis, Rewrite, RowSurvey, SURVEY_WORDS};
use crate::paths::{Matrix, Result, Value};

const THREADS: usize = 256;

/// Launches `entry`, whose parameter is a structure of these words.
///
/// # Safety
/// The kernel must be safe to run with them.
unsafe fn run<T: Value, const N: usize>(
    gpu: &dyn Gpu,
    entry: &str,
    blocks: usize,
    words: [usize; N],
) -> Result<()>
where
    [usize; N]: NoUninit,
{
    // SAFETY: passed on from the caller.
    unsafe {
        launch(&gpu.kernels(&[(&source::entries::<T>(), entry)])?[0], [blocks, 1], THREADS, &words)
    }
}

fn word<T: Value>(value: T) -> usize {
    bits_of(value) as usize
}

fn address_of<E: star_core::Element>(array: &Array<E>) -> Result<usize> {
    Ok(array.lend(|view| view.as_cuda().map_or(0, |span| span.address as usize))?)
}

pub(in crate::paths) fn survey<T: Value>(
    gpu: &dyn Gpu,
    matrix: &Matrix<T>,
    absent: T,
) -> Result<Vec<RowSurvey<T>>> {
    let (rows, columns) = (matrix.rows(), matrix.columns());
    let results = Array::<u64>::zeros(matrix.device(), rows * SURVEY_WORDS);
    let [absent, least, greatest] = [absent, T::LEAST, T::GREATEST].map(word);
    let job = [
        matrix.address()?,
        matrix.stride(),
        rows,
        columns,
        absent,
        least,
        greatest,
        address_of(&results)?,
    ];
    // SAFETY: it reads the matrix, and writes a record for each row to an array that is ours alone.
    unsafe { run::<T, _>(gpu, "survey", rows, job)? };
    Ok(results.to_vec()?.as_chunks().0.iter().map(RowSurvey::from_words).collect())
}

pub(in crate::paths) fn rewrite<T: Value>(
    gpu: &dyn Gpu,
    matrix: &mut Matrix<T>,
    rule: &Rewrite<T>,
) -> Result<()> {
    let (rows, columns) = (matrix.rows(), matrix.columns());
    let potentials =
        rule.potentials.as_ref().map(|all| Array::from_values(matrix.device(), all)).transpose()?;
    let job = [
        matrix.address_mut()?,
        matrix.stride(),
        rows,
        columns,
        word(rule.absent),
        word(rule.new_absent),
        rule.negates.into(),
        word(rule.offset),
        word(rule.least),
        word(rule.greatest),
        potentials.as_ref().map_or(Ok(0), address_of)?,
    ];
    // SAFETY: it keeps within the padded rows, and there is a potential for each row and column.
    unsafe { run::<T, _>(gpu, "rewrite", rows, job) }
}

pub(in crate::paths) fn exchange<T: Value>(
    gpu: &dyn Gpu,
    matrix: &mut Matrix<T>,
    axis: Axis,
    pairs: &[[u32; 2]],
) -> Result<()> {
    let (n, stride) = (matrix.rows(), matrix.stride());
    assert!(matrix.columns() == n && pairs.as_flattened().iter().all(|&line| (line as usize) < n));
    let (line_step, place_step) = if axis == Axis::Rows { (stride, 1) } else { (1, stride) };
    let on_device = Array::from_values(matrix.device(), pairs.as_flattened())?;
    let job =
        [matrix.address_mut()?, line_step, place_step, n, pairs.len(), address_of(&on_device)?];
    // SAFETY: the pairs are lines of the matrix, as asserted.
    unsafe { run::<T, _>(gpu, "exchange", n.div_ceil(THREADS), job) }
}

pub(in crate::paths) fn add_identity<T: Value>(
    gpu: &dyn Gpu,
    matrix: &mut Matrix<T>,
) -> Result<()> {
    let n = matrix.rows().min(matrix.columns());
    // SAFETY: it keeps to the diagonal.
    unsafe {
        run::<T, _>(
            gpu,
            "add_identity",
            n.div_ceil(THREADS),
            [matrix.address_mut()?, matrix.stride(), n, n],
        )
    }
}

/// Part of a matrix.
pub(in crate::paths) struct Block<'a, T> {
    address: usize,
    shape: [usize; 2],
    steps: [usize; 2],
    matrix: PhantomData<&'a Matrix<T>>,
}

impl<'a, T: Value> Block<'a, T> {
    pub fn of(matrix: &'a Matrix<T>, rows: Range<usize>, columns: Range<usize>) -> Result<Self> {
        assert!(rows.end <= matrix.rows() && columns.end <= matrix.columns());
        let address =
            matrix.address()? + (rows.start * matrix.stride() + columns.start) * size_of::<T>();
        Ok(Self {
            address,
            shape: [rows.len(), columns.len()],
            steps: [matrix.stride(), 1],
            matrix: PhantomData,
        })
    }

    pub fn transposed(mut self) -> Self {
        self.shape.reverse();
        self.steps.reverse();
        self
    }
}

/// Copies a block to the first rows of `target`, and fills what is left of those with `fill`.
pub(in crate::paths) fn copy<T: Value>(
    gpu: &dyn Gpu,
    block: Block<'_, T>,
    target: &mut Matrix<T>,
    fill: T,
) -> Result<()> {
    let Block { address, shape: [rows, filled], steps: [row_step, column_step], .. } = block;
    let columns = target.columns();
    assert!(rows <= target.rows() && filled <= columns);
    let job = [
        target.address_mut()?,
        target.stride(),
        rows,
        columns,
        address,
        row_step,
        column_step,
        filled,
        word(fill),
    ];
    // SAFETY: the block lies within its matrix, and fits the target.
    unsafe { run::<T, _>(gpu, "copy", (rows * columns).div_ceil(THREADS), job) }
}
