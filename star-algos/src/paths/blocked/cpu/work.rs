//! The tasks of a solve, on matrices that all threads share.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::slice_from_raw_parts_mut;
use std::sync::{Mutex, PoisonError, RwLock};

use star_core::backend::Cores;
use star_core::{Element, Error, ErrorKind};

use super::board::Board;
use super::kernels::Line;
use super::schedule::{Cuts, Schedule, Task, rounds_before};
use super::tasks::with_helpers;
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
    /// Takes the rows through the rounds of `pivots`, which start at a multiple of `DEPTH`, and makes the
    /// panels from `first_own` on. `lead` joins in through a function that works up to a pivot. Once it
    /// returns, so do the other threads.
    pub fn share(
        self,
        cores: &dyn Cores,
        pivots: &Range<usize>,
        first_own: usize,
        lead: impl FnOnce(&dyn Fn(usize) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let rounds = rounds_before(pivots.start)..rounds_before(pivots.end);
        let board = Board::new(Schedule::new(self.cuts, rounds.clone(), rounds_before(first_own)));
        // SAFETY: the board gives the tasks of one schedule with these cuts, and no other has the work.
        let run = |round, task| unsafe { self.run(round, task) };
        let help = || _ = board.join().work_until(rounds.end, run);
        with_helpers(cores, self.cuts.bands(), &help, || {
            let shift = board.join();
            lead(&|pivot| {
                // Only a panic makes a helper leave early, and the caller gets that instead.
                let is_done = shift.work_until(rounds_before(pivot), run);
                is_done.then_some(()).ok_or_else(|| Error::from(ErrorKind::Interrupted).into())
            })
        })
    }

    /// # Safety
    /// The task is an unfinished one of a schedule with these cuts, and no other schedule's are running.
    unsafe fn run(&self, round: usize, task: Task) {
        let &Self { algebra, kernels, cuts, .. } = self;
        let (pivots, panel, columns) = (cuts.pivots(round), cuts.panel(round), cuts.size);
        let strip = |index: usize| panel.start + index..panel.start + index + 1;
        // SAFETY: each task borrows only what `Task` says, and the schedule keeps the others off that.
        unsafe {
            let pivot_rows = || {
                let rows = cuts.pivot_rows(round);
                let (entries, before) = (self.entries.read(&rows), self.before.read(&rows));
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
                    let band = Band { first_row: cuts.first_row + rows.start, entries, before };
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
        let stride = matrix.stride();
        Ok(Self::new(matrix.host_mut()?, stride))
    }

    pub fn new(entries: &'a mut [E], stride: usize) -> Self {
        Self { entries, stride, borrowed: PhantomData }
    }

    /// Any number of rows without entries.
    pub fn empty() -> Self {
        Self::new(&mut [], 0)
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
