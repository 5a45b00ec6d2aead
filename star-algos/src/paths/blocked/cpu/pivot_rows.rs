//! The first two phases of a round: Warshall-Floyd on the pivot rows, a strip at a time.

use std::ops::Range;

use super::kernels::{Kernels, Line, Steps};
use super::{DEPTH, gather, strip_columns, witness};
use crate::paths::Value;
use crate::paths::blocked::{Algebra, NO_VERTEX};

pub(super) struct PivotRows<'a, T> {
    pub algebra: &'a Algebra<T>,
    pub kernels: &'a Kernels<T>,
    /// They start at a multiple of `DEPTH`, and so of the strips' width.
    pub pivots: Range<usize>,
    pub columns: usize,
    pub entries: &'a [T],
    /// Empty unless the solve is traced.
    pub before: &'a [u32],
}

impl<T: Value> PivotRows<'_, T> {
    /// Puts some columns of the rows' new entries in their strip, with their predecessors.
    pub fn close_strip(
        &self,
        index: usize,
        history: &[Line<T>],
        strip: &mut [T],
        before: &mut [u32],
    ) {
        self.load(index, strip, before);
        let strip = &mut strip[..history.len() * self.kernels.width];
        match before {
            [] => self.eliminate(strip, history, 0..history.len()),
            _ => self.eliminate_traced(strip, history, before),
        }
    }

    fn eliminate(&self, strip: &mut [T], history: &[Line<T>], pivots: Range<usize>) {
        // SAFETY: the kernels are those of this processor.
        unsafe { (self.kernels.eliminate)(Steps { strip, history, pivots }) }
    }

    /// An entry takes the predecessor that its witness's row had at the witness's own step.
    fn eliminate_traced(&self, strip: &mut [T], history: &[Line<T>], before: &mut [u32]) {
        let width = self.kernels.width;
        let (mut witnesses, mut at_own_step) =
            (vec![witness::none(); strip.len()], before.to_vec());
        for pivot in 0..history.len() {
            let row = pivot * width..(pivot + 1) * width;
            witness::follow(&witnesses[row.clone()], &at_own_step, &mut before[row.clone()]);
            at_own_step[row.clone()].copy_from_slice(&before[row]);
            let step = Steps { strip, history, pivots: pivot..pivot + 1 };
            // SAFETY: the kernels are those of this processor.
            unsafe { (self.kernels.traced_eliminate)(step, &mut witnesses) }
        }
        for (witnesses, before) in witnesses.chunks(width).zip(before.chunks_mut(width)) {
            witness::follow(witnesses, &at_own_step, before);
        }
    }

    /// Solves the diagonal block, and appends the pivots to `cycles`. Each of its strips needs only the
    /// steps up to its own last pivot.
    pub fn history(&self, scratch: &mut [T], cycles: &mut Vec<T>) -> Vec<Line<T>> {
        let (width, depth) = (self.kernels.width, self.pivots.len());
        let mut history = vec![[self.algebra.zero; DEPTH]; depth];
        let strip = &mut scratch[..depth * width];
        for first in (0..depth).step_by(width) {
            let index = (self.pivots.start + first) / width;
            self.gather(self.entries, index, strip);
            self.eliminate(strip, &history, 0..first);
            for pivot in first..depth.min(first + width) {
                let column = &mut history[pivot];
                let rows = strip.chunks(width);
                column.iter_mut().zip(rows).for_each(|(entry, row)| *entry = row[pivot - first]);
                cycles.push(column[pivot]);
                column[pivot] = (self.algebra.star)(column[pivot]);
                self.eliminate(strip, &history, pivot..pivot + 1);
            }
        }
        history
    }

    fn load(&self, index: usize, strip: &mut [T], before: &mut [u32]) {
        let is_traced = !before.is_empty();
        self.gather(self.entries, index, strip);
        if is_traced {
            self.gather(self.before, index, before);
        }
        let columns = strip_columns(index, self.kernels, self.columns);
        if !self.pivots.contains(&columns.start) {
            return;
        }
        // A selective semiring gives the same values from the old entries, whose predecessors must stay.
        if !is_traced {
            strip.fill(self.algebra.zero);
        }
        for (place, column) in columns.enumerate() {
            let diagonal = (column - self.pivots.start) * self.kernels.width + place;
            strip[diagonal] = self.algebra.one;
            if is_traced {
                before[diagonal] = NO_VERTEX;
            }
        }
    }

    fn gather<E: Copy>(&self, rows: &[E], index: usize, strip: &mut [E]) {
        let columns = strip_columns(index, self.kernels, self.columns);
        gather(rows, rows.len() / self.pivots.len(), columns, strip, self.kernels.width);
    }
}
