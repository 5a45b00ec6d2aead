//! The engine on the host's cores.

pub(in crate::paths) mod bits;
mod board;
mod kernels;
mod panels;
mod pivot_rows;
mod schedule;
mod solve;
mod tasks;
mod update;
mod vector;
mod witness;
mod work;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use star_core::Simd;
use star_core::backend::Cores;

pub(crate) use kernels::Kernels;
pub(super) use panels::HostPanels;
use pivot_rows::PivotRows;
pub(super) use solve::Solve;
use tasks::{Band, for_each_band, heights};
use update::Update;

use super::{Algebra, in_rounds};
use crate::paths::{Matrix, Result, Value};

/// The pivots in a round. More would not leave a strip in the first cache, and would lengthen the
/// first phase, which one thread runs; fewer would pass over the matrix more often.
pub(super) const DEPTH: usize = 128;

pub(super) fn multiply<T: Value>(
    simd: Simd,
    cores: &dyn Cores,
    algebra: Algebra<T>,
    left: &Matrix<T>,
    right: &Matrix<T>,
    target: &mut Matrix<T>,
) -> Result<()> {
    let (kernels, zero) = (&(algebra.cpu)(simd), algebra.zero);
    let (device, columns, stride) = (left.device(), right.columns(), right.stride());
    let mut panel = Matrix::zeroed(device, columns.div_ceil(kernels.width), DEPTH * kernels.width)?;
    let (panel, target) = (panel.host_mut()?, target.host_mut()?);
    let (left_rows, right_rows) = (left.host()?, right.host()?);
    in_rounds(device, left.columns(), DEPTH, target.len(), None, |pivots| {
        let rows = &right_rows[pivots.start * stride..pivots.end * stride];
        for_each_strip(cores, kernels, panel, |index, strip| {
            gather(rows, stride, strip_columns(index, kernels, columns), strip, kernels.width);
        });
        let update =
            Update { kernels, zero, depth: pivots.len(), columns, panel, panel_before: &[] };
        for_each_band(cores, left.rows(), &heights(cores, left.rows()), target, |top, band| {
            let factors = &left_rows[top * left.stride()..][..band.len() / stride * left.stride()];
            let factors = update.left_panel(factors, left.stride(), &pivots);
            update.add_product(&factors, band, stride, &mut []);
        });
        Ok(())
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

/// Works on each strip of a panel, given its number.
fn for_each_strip<T: Value>(
    cores: &dyn Cores,
    kernels: &Kernels<T>,
    panel: &mut [T],
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    let strips = panel.len() / (DEPTH * kernels.width);
    for_each_band(cores, strips, &vec![1; strips], panel, work);
}
