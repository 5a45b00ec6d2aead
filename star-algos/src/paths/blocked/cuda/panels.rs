//! The panels of several rounds, for rows that pass through a GPU's memory.

use std::ops::Range;

use star_core::Device;
use star_core::backend::Gpu;

use super::{Kernel, Round, Tuning, compile, source};
use crate::paths::blocked::{Algebra, Panels, runs};
use crate::paths::{Matrix, Result, Value};

pub(in crate::paths::blocked) struct GpuPanels<T> {
    tuning: Tuning,
    /// `history`, `panels` and `update`.
    kernels: Vec<Kernel>,
    /// With the addresses of the buffers below, and that of the first right panel.
    round: Round,
    /// Consecutive rounds take so many right panels in turn.
    slots: usize,
    /// The history, the left panel and the right ones.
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
        let mut all_lines = Matrix::zeroed(device, depth + left_lines + slots * lines, depth)?;
        let mut cycles = Matrix::zeroed(device, 1, size)?;
        let (history, line_bytes) = (all_lines.address_mut()?, depth * size_of::<T>());
        let round = Round {
            stride: Matrix::<T>::stride_of(size),
            columns: size,
            history,
            left: history + depth * line_bytes,
            right: history + (depth + left_lines) * line_bytes,
            lines,
            cycles: cycles.address_mut()?,
            ..Round::default()
        };
        let prelude = source::round_prelude(&algebra, tuning, false);
        let kernels = compile(gpu, &prelude, &[source::HISTORY, source::PANELS, source::UPDATE])?;
        Ok(Self { tuning, kernels, round, slots, _lines: all_lines, cycles })
    }
}

impl<T: Value> Panels<T> for GpuPanels<T> {
    unsafe fn advance(
        &mut self,
        rows: Range<usize>,
        address: usize,
        pivots: Range<usize>,
    ) -> Result<()> {
        let (depth, whole) = (self.tuning.depth, self.round);
        let above =
            |start: usize, line: usize| start.wrapping_sub(rows.start * line * size_of::<T>());
        runs(pivots, depth).try_for_each(|pivots| {
            let slot = pivots.start / depth % self.slots;
            let round = Round {
                entries: above(address, whole.stride),
                left: above(whole.left, depth),
                right: whole.right + slot * whole.lines * depth * size_of::<T>(),
                top: rows.start,
                rows: rows.end,
                first: pivots.start,
                count: pivots.len(),
                ..whole
            };
            // SAFETY: the caller vouches for the rows, and `new` made lines for them and each column.
            unsafe { round.run(&self.kernels, self.tuning) }
        })
    }

    fn cycles(&self) -> Result<Vec<T>> {
        self.cycles.to_vec()
    }
}
