//! The third phase of a round: one thread adds the product of the panels to a few rows.

use std::ops::Range;

use super::kernels::{Kernels, Line, Tile};
use super::{DEPTH, gather, strip_columns, witness};
use crate::paths::Value;

/// The rows of a task: a multiple of each tile's height, and few enough to share out evenly.
pub(super) const TASK_ROWS: usize = 24;
/// So much of the right panel serves all rows of a task from the second cache before the next is read.
const PANEL_BYTES_AT_ONCE: usize = 128 << 10;
/// The entries of the largest tile.
const MOST_IN_TILE: usize = 6 * 128;

/// A task's part of the left panel.
type Factors<T> = [Line<T>; TASK_ROWS];

pub(super) struct Update<'a, T> {
    pub kernels: &'a Kernels<T>,
    pub zero: T,
    /// The pivots in the panels.
    pub depth: usize,
    pub columns: usize,
    pub panel: &'a [T],
    /// Empty unless the solve is traced.
    pub panel_before: &'a [u32],
}

impl<T: Value> Update<'_, T> {
    /// Takes the rows from `first_row` on through a round.
    pub fn advance(
        &self,
        first_row: usize,
        pivots: &Range<usize>,
        entries: &mut [T],
        stride: usize,
        before: &mut [u32],
    ) {
        let rows = entries.len() / stride;
        let is_pivot = |row: &usize| pivots.contains(&(first_row + row));
        if !(0..rows).all(|row| is_pivot(&row)) {
            let factors = self.left_panel(entries, stride, pivots);
            if before.is_empty() {
                entries.chunks_mut(stride).for_each(|row| row[pivots.clone()].fill(self.zero));
            }
            self.add_product(&factors, entries, stride, before);
        }
        for row in (0..rows).filter(is_pivot) {
            let pivot = first_row + row - pivots.start;
            self.copy_row(self.panel, pivot, &mut entries[row * stride..]);
            let before_stride = before.len() / rows;
            self.copy_row(self.panel_before, pivot, &mut before[row * before_stride..]);
        }
    }

    pub fn left_panel(&self, rows: &[T], stride: usize, pivots: &Range<usize>) -> Factors<T> {
        let mut factors = [[self.zero; DEPTH]; TASK_ROWS];
        gather(rows, stride, pivots.clone(), factors.as_flattened_mut(), DEPTH);
        factors
    }

    pub fn add_product(
        &self,
        factors: &Factors<T>,
        entries: &mut [T],
        stride: usize,
        before: &mut [u32],
    ) {
        let (kernels, rows) = (self.kernels, entries.len() / stride);
        let height = if before.is_empty() { kernels.height } else { kernels.traced_height };
        let strips = self.columns.div_ceil(kernels.width);
        let at_once = PANEL_BYTES_AT_ONCE / (kernels.width * size_of::<Line<T>>());
        let (mut spare, mut witnesses) = ([self.zero; MOST_IN_TILE], [self.zero; MOST_IN_TILE]);
        let before_stride = before.len() / rows;
        for first_strip in (0..strips).step_by(at_once) {
            for top in (0..rows).step_by(height) {
                let tile_rows = height.min(rows - top);
                let band = &mut entries[top * stride..(top + tile_rows) * stride];
                for index in first_strip..strips.min(first_strip + at_once) {
                    let columns = strip_columns(index, kernels, self.columns);
                    let mut run = |target: &mut [T], stride| {
                        self.tile(&factors[top..], index, target, stride, &mut witnesses)
                    };
                    if tile_rows == height && columns.len() == kernels.width {
                        run(&mut band[columns.start..], stride);
                    } else {
                        gather(band, stride, columns.clone(), &mut spare, kernels.width);
                        run(&mut spare, kernels.width);
                        gather(
                            &spare,
                            kernels.width,
                            0..columns.len(),
                            &mut band[columns.start..],
                            stride,
                        );
                    }
                    if !before.is_empty() {
                        let band = before.chunks_mut(before_stride).skip(top).take(tile_rows);
                        for (row, witnesses) in band.zip(witnesses.chunks(kernels.width)) {
                            witness::follow(
                                witnesses,
                                self.strip(self.panel_before, index),
                                &mut row[columns.clone()],
                            );
                        }
                    }
                }
            }
        }
    }

    fn tile(
        &self,
        left: &[Line<T>],
        index: usize,
        target: &mut [T],
        stride: usize,
        witnesses: &mut [T],
    ) {
        let tile = Tile { left, strip: self.strip(self.panel, index), target, stride };
        // SAFETY: the kernels are those of this processor.
        unsafe {
            match self.panel_before {
                [] => (self.kernels.tile)(tile),
                _ => (self.kernels.traced_tile)(tile, witnesses),
            }
        }
    }

    fn strip<'p, E>(&self, panel: &'p [E], index: usize) -> &'p [E] {
        &panel[index * DEPTH * self.kernels.width..][..self.depth * self.kernels.width]
    }

    fn copy_row<E: Copy>(&self, panel: &[E], pivot: usize, row: &mut [E]) {
        let width = self.kernels.width;
        for (index, strip) in panel.chunks(DEPTH * width).enumerate() {
            let columns = strip_columns(index, self.kernels, self.columns);
            row[columns.clone()].copy_from_slice(&strip[pivot * width..][..columns.len()]);
        }
    }
}
