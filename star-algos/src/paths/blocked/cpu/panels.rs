//! The panels of several rounds, for rows that pass by in host memory.

use std::ops::Range;
use std::sync::{Mutex, RwLock};

use star_core::backend::Cores;
use star_core::{Device, Simd};

use super::schedule::{Cuts, rounds_before};
use super::tasks::even_height;
use super::work::{Shared, Work};
use super::{DEPTH, Kernels};
use crate::paths::blocked::{Algebra, Panels};
use crate::paths::{Matrix, Result, Value};

pub(in crate::paths::blocked) struct HostPanels<'a, T> {
    cores: &'a dyn Cores,
    algebra: Algebra<T>,
    kernels: Kernels<T>,
    size: usize,
    /// How many right panels there are. Consecutive rounds take them in turn.
    count: usize,
    /// Those, with a strip in each row.
    panels: Matrix<T>,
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
        let (kernels, count) = ((algebra.cpu)(simd), rounds_before(most_pivots));
        let strips = size.div_ceil(kernels.width);
        let panels = Matrix::zeroed(device, count * strips, DEPTH * kernels.width)?;
        Ok(Self { cores, algebra, kernels, size, count, panels, cycles: vec![algebra.zero; size] })
    }

    fn cuts(&self, rows: &Range<usize>) -> Cuts {
        let &Self { cores, size, count: panels, .. } = self;
        let (first_row, row_count) = (rows.start, rows.len());
        // Each task reads a whole panel, so a thread that waits for no other takes its rows at once.
        let height = if cores.count() == 1 { row_count } else { even_height(cores, row_count) };
        let strips = size.div_ceil(self.kernels.width);
        Cuts { size, first_row, row_count, strips, panels, height }
    }
}

impl<T: Value> Panels<T> for HostPanels<'_, T> {
    unsafe fn advance(
        &mut self,
        rows: Range<usize>,
        address: usize,
        pivots: Range<usize>,
    ) -> Result<()> {
        if pivots.is_empty() {
            return Ok(());
        }
        let stride = Matrix::<T>::stride_of(self.size);
        // SAFETY: the caller gives that many padded rows for our use alone.
        let entries =
            unsafe { std::slice::from_raw_parts_mut(address as *mut T, rows.len() * stride) };
        let first_own = if pivots.contains(&rows.start) { rows.start } else { pivots.end };
        let mut cycles = Vec::new();
        let work = Work {
            algebra: &self.algebra,
            kernels: &self.kernels,
            cuts: self.cuts(&rows),
            entries: Shared::new(entries, stride),
            before: Shared::empty(),
            panels: Shared::of(&mut self.panels)?,
            panels_before: Shared::empty(),
            history: RwLock::default(),
            cycles: Mutex::new(&mut cycles),
        };
        work.share(self.cores, &pivots, first_own, |work_until| work_until(pivots.end))?;
        self.cycles[first_own..pivots.end].copy_from_slice(&cycles);
        Ok(())
    }

    fn cycles(&self) -> Result<Vec<T>> {
        Ok(self.cycles.clone())
    }
}
