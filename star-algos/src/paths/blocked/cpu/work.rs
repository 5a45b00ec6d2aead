//! The tasks of a solve, on matrices that all threads share.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::slice_from_raw_parts_mut;
use std::sync::{Mutex, PoisonError, RwLock};

use star_core::Element;

use super::kernels::Line;
use super::schedule::{Cuts, Task};
use super::{Band, Kernels, PivotRows, Update};
use crate::paths::blocked::Algebra;
use crate::paths::{Matrix, Result, Value};

/// What the tasks read and write. The rows of predecessors are empty unless the solve is traced.
pub(super) struct Work<'a, T> {
    pub algebra: &'a Algebra<T>,
    pub kernels: &'a Kernels<T>,
    pub cuts: Cuts,
    pub entries: Shared<'a, T>,
    pub before: Shared<'a, u32>,
    pub panels: Shared<'a, T>,
    pub panels_before: Shared<'a, u32>,
    pub history: RwLock<Vec<Line<T>>>,
    pub cycles: Mutex<&'a mut Vec<T>>,
}

impl<T: Value> Work<'_, T> {
    /// # Safety
    /// The task is an unfinished one of a schedule with these cuts, and no other schedule's are running.
    pub unsafe fn run(&self, round: usize, task: Task) {
        let &Self { algebra, kernels, cuts, .. } = self;
        let (pivots, panel, columns) = (cuts.pivots(round), cuts.panel(round), cuts.size);
        let strip = |index: usize| panel.start + index..panel.start + index + 1;
        // SAFETY: each task borrows only what `Task` says, and the schedule keeps the others off that.
        unsafe {
            let pivot_rows = || {
                let (entries, before) = (self.entries.read(&pivots), self.before.read(&pivots));
                PivotRows { algebra, kernels, pivots: pivots.clone(), columns, entries, before }
            };
            match task {
                Task::History => {
                    let mut cycles = self.cycles.lock().unwrap_or_else(PoisonError::into_inner);
                    let history = pivot_rows().history(self.panels.write(&strip(0)), &mut cycles);
                    *self.history.write().unwrap_or_else(PoisonError::into_inner) = history;
                }
                Task::Strip(index) => pivot_rows().close_strip(
                    index,
                    &self.history.read().unwrap_or_else(PoisonError::into_inner),
                    self.panels.write(&strip(index)),
                    self.panels_before.write(&strip(index)),
                ),
                Task::Band(index) => {
                    let (zero, depth, rows) = (algebra.zero, pivots.len(), cuts.rows(index));
                    let (panel, panel_before) =
                        (self.panels.read(&panel), self.panels_before.read(&panel));
                    let update = Update { kernels, zero, depth, columns, panel, panel_before };
                    let (entries, before) = (self.entries.write(&rows), self.before.write(&rows));
                    let band = Band { first_row: rows.start, entries, before };
                    update.advance(band, self.entries.stride, &pivots);
                }
            }
        }
    }
}

/// A matrix of which threads borrow some rows at a time.
pub(super) struct Shared<'a, E> {
    entries: *mut [E],
    stride: usize,
    borrowed: PhantomData<&'a mut [E]>,
}

// SAFETY: it gives threads only what parts of a mutable slice would.
unsafe impl<E: Send + Sync> Sync for Shared<'_, E> {}

impl<'a, E: Element> Shared<'a, E> {
    pub fn of(matrix: &'a mut Matrix<E>) -> Result<Self> {
        Ok(Self { stride: matrix.stride(), entries: matrix.host_mut()?, borrowed: PhantomData })
    }

    /// Any number of rows without entries.
    pub fn empty() -> Self {
        Self { stride: 0, entries: &mut [], borrowed: PhantomData }
    }

    /// # Safety
    /// No thread writes these rows while the slice is in use.
    unsafe fn read(&self, rows: &Range<usize>) -> &[E] {
        // SAFETY: passed on from the caller.
        unsafe { &*self.rows(rows) }
    }

    /// # Safety
    /// Nothing else reads or writes these rows while the slice is in use.
    unsafe fn write(&self, rows: &Range<usize>) -> &'a mut [E] {
        // SAFETY: passed on from the caller.
        unsafe { &mut *self.rows(rows) }
    }

    fn rows(&self, rows: &Range<usize>) -> *mut [E] {
        assert!(rows.end * self.stride <= self.entries.len());
        let first = self.entries.cast::<E>().wrapping_add(rows.start * self.stride);
        slice_from_raw_parts_mut(first, rows.len() * self.stride)
    }
}
