//! The panels of several rounds, for rows that pass through a GPU's memory.
//!
//! A few rows make a short kernel, much of which is its start, its end and its pass over the entries.
//! So only the pivot columns go through the rounds one by one, which gives all the left panels. The
//! other columns then take them all in one *deep* update.

use std::ops::Range;

use star_core::Device;
use star_core::backend::Gpu;

use super::source::{DEEP_UPDATE, HISTORY, PANELS, UPDATE, round_prelude};
use super::{Kernel, Round, Tuning, compile};
use crate::paths::blocked::{Algebra, Panels, runs};
use crate::paths::{Matrix, Result, Value};

pub(in crate::paths::blocked) struct GpuPanels<T> {
    tuning: Tuning,
    /// `history`, `panels` and `update`; and the deep one, if it gives the same digits.
    kernels: Vec<Kernel>,
    /// With the addresses of the buffers below, and those of the first panels.
    round: Round,
    /// The first pivot of those panels.
    first_pivot: usize,
    /// The history, the left panels and the right ones.
    _lines: Matrix<T>,
    cycles: Matrix<T>,
}

impl<T: Value> GpuPanels<T> {
    pub fn new(
        device: &Device,
        gpu: &dyn Gpu,
        algebra: Algebra<T>,
        size: usize,
        [most_rows, most_pivots]: [usize; 2],
    ) -> Result<Self> {
        let tuning = Tuning::for_size::<T>(size);
        let (depth, slots) = (tuning.depth, most_pivots.div_ceil(tuning.depth));
        let [left_lines, lines] = [most_rows, size].map(|len| len.next_multiple_of(tuning.tile()));
        let mut all_lines = Matrix::zeroed(device, depth + slots * (left_lines + lines), depth)?;
        let mut cycles = Matrix::zeroed(device, 1, size)?;
        let (history, line_bytes) = (all_lines.address_mut()?, depth * size_of::<T>());
        let round = Round {
            stride: Matrix::<T>::stride_of(size),
            columns: size,
            history,
            left: history + depth * line_bytes,
            right: history + (depth + slots * left_lines) * line_bytes,
            lines,
            left_lines,
            cycles: cycles.address_mut()?,
            ..Round::default()
        };
        let files =
            &[HISTORY, PANELS, UPDATE, DEEP_UPDATE][..3 + usize::from(algebra.is_selective())];
        let kernels = compile(gpu, &round_prelude(&algebra, tuning, false), files)?;
        Ok(Self { tuning, kernels, round, first_pivot: 0, _lines: all_lines, cycles })
    }

    /// The round that starts with `pivots`, for the rows at `address`.
    fn round(&self, rows: &Range<usize>, address: usize, pivots: Range<usize>) -> Round {
        let (whole, depth) = (self.round, self.tuning.depth);
        let (slot, line_bytes) =
            ((pivots.start - self.first_pivot) / depth, depth * size_of::<T>());
        let left = whole.left + slot * whole.left_lines * line_bytes;
        Round {
            entries: address.wrapping_sub(rows.start * whole.stride * size_of::<T>()),
            left: left.wrapping_sub(rows.start * line_bytes),
            right: whole.right + slot * whole.lines * line_bytes,
            top: rows.start,
            rows: rows.end,
            first: pivots.start,
            count: pivots.len().min(depth),
            rounds: pivots.len().div_ceil(depth),
            ..whole
        }
    }
}

impl<T: Value> Panels<T> for GpuPanels<T> {
    unsafe fn advance(
        &mut self,
        rows: Range<usize>,
        address: usize,
        pivots: Range<usize>,
    ) -> Result<()> {
        if pivots.start == rows.start {
            self.first_pivot = pivots.start;
        }
        let (kernels, tuning, Round { columns, lines, .. }) =
            (&self.kernels, self.tuning, self.round);
        let round = |pivots| self.round(&rows, address, pivots);
        let first_own = if pivots.contains(&rows.start) { rows.start } else { pivots.end };
        let mut singly = pivots.clone();
        // SAFETY: the caller vouches for the rows and the pivots, and `new` made lines for them all.
        unsafe {
            if let Some(deep) = kernels.get(3).filter(|_| first_own - pivots.start > tuning.depth) {
                let (others, from) = (pivots.start..first_own, pivots.start);
                let width = others.len().next_multiple_of(tuning.tile());
                for pivots in runs(others.clone(), tuning.depth) {
                    Round { from, ..round(pivots) }.run(kernels, tuning, width)?;
                }
                Round { from: from + width, ..round(others) }.update(
                    deep,
                    tuning,
                    lines - width,
                )?;
                singly.start = first_own;
            }
            runs(singly, tuning.depth)
                .try_for_each(|pivots| round(pivots).run(kernels, tuning, columns))
        }
    }

    fn cycles(&self) -> Result<Vec<T>> {
        self.cycles.to_vec()
    }
}
