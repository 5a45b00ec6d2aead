//! The panels of several rounds, for rows that pass by in host memory.

use std::ops::Range;

use star_core::backend::Cores;
use star_core::{Device, Simd};

use super::tasks::{Band, for_each_band, heights};
use super::{DEPTH, Kernels, PivotRows, Update, for_each_strip};
use crate::paths::blocked::{Algebra, Panels, runs};
use crate::paths::{Matrix, Result, Value};

pub(in crate::paths::blocked) struct HostPanels<'a, T> {
    cores: &'a dyn Cores,
    algebra: Algebra<T>,
    kernels: Kernels<T>,
    size: usize,
    /// A right panel in each row. Consecutive rounds take them in turn.
    slots: Matrix<T>,
    cycles: Vec<T>,
}

impl<'a, T: Value> HostPanels<'a, T> {
    pub fn new(
        device: &Device,
        (simd, cores): (Simd, &'a dyn Cores),
        algebra: Algebra<T>,
        size: usize,
        most_pivots: usize,
    ) -> Result<Self> {
        let kernels = (algebra.cpu)(simd);
        let panel = size.next_multiple_of(kernels.width) * DEPTH;
        let slots = Matrix::zeroed(device, most_pivots.div_ceil(DEPTH), panel)?;
        Ok(Self { cores, algebra, kernels, size, slots, cycles: vec![algebra.zero; size] })
    }

    fn slot(&self, round: &Range<usize>) -> Range<usize> {
        let (index, len) = (round.start / DEPTH % self.slots.rows(), self.slots.stride());
        index * len..(index + 1) * len
    }

    fn close(&mut self, round: Range<usize>, entries: &[T]) -> Result<()> {
        let (slot, mut cycles) = (self.slot(&round), Vec::new());
        let (algebra, kernels, pivots) = (&self.algebra, &self.kernels, round.clone());
        let rows = PivotRows { algebra, kernels, pivots, columns: self.size, entries, before: &[] };
        let panel = &mut self.slots.host_mut()?[slot];
        let history = rows.history(panel, &mut cycles);
        for_each_strip(self.cores, kernels, panel, |index, strip| {
            rows.close_strip(index, &history, strip, &mut []);
        });
        self.cycles[round].copy_from_slice(&cycles);
        Ok(())
    }

    /// Rows do not depend on each other, so a thread takes its own through all the rounds.
    fn update(&self, rows: &Range<usize>, entries: &mut [T], pivots: Range<usize>) -> Result<()> {
        if pivots.is_empty() {
            return Ok(());
        }
        let (stride, slots) = (entries.len() / rows.len(), self.slots.host()?);
        // Each task reads all the panels, so a thread that waits for no other takes its rows at once.
        let is_alone = self.cores.count() == 1;
        let heights = if is_alone { vec![rows.len()] } else { heights(self.cores, rows.len()) };
        for_each_band(self.cores, rows.len(), &heights, entries, |top, entries| {
            for round in runs(pivots.clone(), DEPTH) {
                let update = Update {
                    kernels: &self.kernels,
                    zero: self.algebra.zero,
                    depth: round.len(),
                    columns: self.size,
                    panel: &slots[self.slot(&round)],
                    panel_before: &[],
                };
                let band = Band { first_row: rows.start + top, entries, before: &mut [] };
                update.advance(band, stride, &round);
            }
        });
        Ok(())
    }
}

impl<T: Value> Panels<T> for HostPanels<'_, T> {
    unsafe fn advance(
        &mut self,
        rows: Range<usize>,
        address: usize,
        pivots: Range<usize>,
    ) -> Result<()> {
        let stride = Matrix::<T>::stride_of(self.size);
        // SAFETY: the caller gives that many padded rows for our use alone.
        let entries =
            unsafe { std::slice::from_raw_parts_mut(address as *mut T, rows.len() * stride) };
        let first_own = if pivots.contains(&rows.start) { rows.start } else { pivots.end };
        self.update(&rows, entries, pivots.start..first_own)?;
        for round in runs(first_own..pivots.end, DEPTH) {
            let own = &entries[(round.start - rows.start) * stride..][..round.len() * stride];
            self.close(round.clone(), own)?;
            self.update(&rows, entries, round)?;
        }
        Ok(())
    }

    fn cycles(&self) -> Result<Vec<T>> {
        Ok(self.cycles.clone())
    }
}
