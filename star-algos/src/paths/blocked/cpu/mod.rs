//! The engine on the host's cores.

pub(in crate::paths) mod bits;
mod kernels;
mod pivot_rows;
mod update;
mod vector;
mod witness;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use rayon::prelude::*;
use star_core::{Element, Simd};

pub(crate) use kernels::Kernels;
use pivot_rows::PivotRows;
use update::{TASK_ROWS, Update};

use super::{Algebra, NO_VERTEX, Rounds, in_rounds};
use crate::paths::{Matrix, Result, Value};

/// The pivots in a round. More would not leave a strip in the first cache, and would lengthen the
/// first phase, which one thread runs; fewer would pass over the matrix more often.
pub(super) const DEPTH: usize = 128;

pub(super) struct Solve<T> {
    algebra: Algebra<T>,
    kernels: Kernels<T>,
    /// The right panel, with a strip in each row.
    panel: Matrix<T>,
    /// The predecessors of the matrix, and those of the panel.
    trace: Option<(Matrix<u32>, Matrix<u32>)>,
    cycles: Vec<T>,
}

impl<T: Value> Solve<T> {
    pub fn new(
        simd: Simd,
        algebra: Algebra<T>,
        matrix: &Matrix<T>,
        is_traced: bool,
    ) -> Result<Self> {
        let kernels = (algebra.cpu)(simd);
        let trace = || Ok((tails(matrix, algebra.zero)?, panel_for(matrix, &kernels)?));
        let trace: Option<Result<_>> = is_traced.then(trace);
        let panel = panel_for(matrix, &kernels)?;
        Ok(Self { algebra, kernels, panel, trace: trace.transpose()?, cycles: Vec::new() })
    }
}

impl<T: Value> Rounds<T> for Solve<T> {
    fn depth(&self) -> usize {
        DEPTH
    }

    fn round(&mut self, matrix: &mut Matrix<T>, pivots: Range<usize>) -> Result<()> {
        let Self { algebra, kernels, panel, trace, cycles } = self;
        let (device, n, stride) = (matrix.device().clone(), matrix.rows(), matrix.stride());
        let (entries, panel) = (matrix.host_mut()?, panel.host_mut()?);
        let (before_stride, before, panel_before) = match trace {
            Some((before, panel)) => (before.stride(), before.host_mut()?, panel.host_mut()?),
            None => (0, &mut [][..], &mut [][..]),
        };
        device.on_threads(|| {
            let rows = PivotRows {
                algebra,
                kernels,
                pivots: pivots.clone(),
                columns: n,
                entries: &entries[pivots.start * stride..pivots.end * stride],
                before: &before[pivots.start * before_stride..pivots.end * before_stride],
            };
            rows.close(panel, panel_before, cycles);

            let (zero, depth) = (algebra.zero, pivots.len());
            let update = Update { kernels, zero, depth, columns: n, panel, panel_before };
            let tasks = with_traces(entries, TASK_ROWS * stride, before, TASK_ROWS * before_stride);
            tasks.enumerate().with_max_len(1).for_each(|(task, (entries, before))| {
                update.advance(task * TASK_ROWS, &pivots, entries, stride, before);
            });
        });
        Ok(())
    }

    fn cycles(&self) -> Result<Vec<T>> {
        Ok(self.cycles.clone())
    }

    fn into_predecessors(self: Box<Self>) -> Option<Matrix<u32>> {
        self.trace.map(|(before, _)| before)
    }
}

pub(super) fn multiply<T: Value>(
    simd: Simd,
    algebra: Algebra<T>,
    left: &Matrix<T>,
    right: &Matrix<T>,
    target: &mut Matrix<T>,
) -> Result<()> {
    let (kernels, zero) = (&(algebra.cpu)(simd), algebra.zero);
    let (device, columns, stride) = (left.device(), right.columns(), right.stride());
    let mut panel = panel_for(right, kernels)?;
    let (panel, target) = (panel.host_mut()?, target.host_mut()?);
    let (left_rows, right_rows) = (left.host()?, right.host()?);
    in_rounds(device, left.columns(), DEPTH, target.len(), None, |pivots| {
        device.on_threads(|| {
            let rows = &right_rows[pivots.start * stride..pivots.end * stride];
            let strips = panel.par_chunks_mut(DEPTH * kernels.width).enumerate();
            strips.for_each(|(index, strip)| {
                gather(rows, stride, strip_columns(index, kernels, columns), strip, kernels.width);
            });
            let update =
                Update { kernels, zero, depth: pivots.len(), columns, panel, panel_before: &[] };
            let factors = left_rows.par_chunks(TASK_ROWS * left.stride());
            target.par_chunks_mut(TASK_ROWS * stride).zip(factors).for_each(|(target, factors)| {
                let factors = update.left_panel(factors, left.stride(), &pivots);
                update.add_product(&factors, target, stride, &mut []);
            });
        });
        Ok(())
    })
}

fn panel_for<T: Value, E: Element>(matrix: &Matrix<T>, kernels: &Kernels<T>) -> Result<Matrix<E>> {
    let strips = matrix.columns().div_ceil(kernels.width);
    Matrix::zeroed(matrix.device(), strips, DEPTH * kernels.width)
}

/// The predecessors on paths of one arc.
fn tails<T: Value>(matrix: &Matrix<T>, zero: T) -> Result<Matrix<u32>> {
    let (n, weights) = (matrix.rows(), matrix.host()?);
    Matrix::from_rows(matrix.device(), n, n, |tail, before| {
        for (before, &weight) in before.iter_mut().zip(&weights[tail * matrix.stride()..]) {
            *before = if weight == zero { NO_VERTEX } else { tail as u32 };
        }
    })
}

fn strip_columns<T>(index: usize, kernels: &Kernels<T>, columns: usize) -> Range<usize> {
    index * kernels.width..columns.min((index + 1) * kernels.width)
}

/// Copies some columns of `rows` to the start of each row of `block`.
fn gather<E: Copy>(
    rows: &[E],
    stride: usize,
    columns: Range<usize>,
    block: &mut [E],
    width: usize,
) {
    for (line, row) in block.chunks_mut(width).zip(rows.chunks(stride)) {
        line[..columns.len()].copy_from_slice(&row[columns.clone()]);
    }
}

/// Chunks of entries, each with its chunk of predecessors, which is empty if the solve has none.
fn with_traces<'a, T: Send>(
    entries: &'a mut [T],
    chunk: usize,
    before: &'a mut [u32],
    before_chunk: usize,
) -> impl IndexedParallelIterator<Item = (&'a mut [T], &'a mut [u32])> {
    let mut traces = before.chunks_mut(before_chunk.max(1));
    let pairs = entries.chunks_mut(chunk).map(|part| (part, traces.next().unwrap_or_default()));
    pairs.collect::<Vec<_>>().into_par_iter()
}
