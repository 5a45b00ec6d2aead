//! The third phase of a round: one thread adds the product of the panels to a few rows.

use std::ops::Range;

use super::kernels::{FETCHED_BYTES, Kernels, Tile};
use super::vector::copies;
use super::{Band, DEPTH, gather, strip_columns, witness};
use crate::paths::Value;

/// So many strips serve all rows of a task from the second cache before the next are read.
const STRIPS_AT_ONCE: usize = 16;
/// The entries of the largest tile.
const MOST_IN_TILE: usize = 6 * 128;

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
    /// Takes some rows through a round.
    pub fn advance(&self, band: Band<'_, T>, stride: usize, pivots: &Range<usize>) {
        let Band { first_row, entries, before } = band;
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

    pub fn left_panel(&self, rows: &[T], stride: usize, pivots: &Range<usize>) -> Vec<T> {
        let lines = (rows.len() / stride).next_multiple_of(self.kernels.height);
        let mut factors = vec![self.zero; lines * DEPTH * copies::<T>()];
        for (line, row) in factors.chunks_mut(DEPTH * copies::<T>()).zip(rows.chunks(stride)) {
            let places = line.chunks_exact_mut(copies::<T>());
            places.zip(&row[pivots.clone()]).for_each(|(place, &entry)| place.fill(entry));
        }
        factors
    }

    pub fn add_product(&self, factors: &[T], entries: &mut [T], stride: usize, before: &mut [u32]) {
        let (&Kernels { width, height, traced_height, .. }, rows) =
            (self.kernels, entries.len() / stride);
        let height = if before.is_empty() { height } else { traced_height };
        let (strips, before_stride) = (self.columns.div_ceil(width), before.len() / rows);
        let (mut spare, mut witnesses) = ([self.zero; MOST_IN_TILE], [self.zero; MOST_IN_TILE]);
        for first in (0..strips).step_by(STRIPS_AT_ONCE) {
            let end = strips.min(first + STRIPS_AT_ONCE);
            for (bands_below, top) in
                (0..rows.div_ceil(height)).rev().zip((0..rows).step_by(height))
            {
                let (band, left) =
                    (top..rows.min(top + height), &factors[top * DEPTH * copies::<T>()..]);
                let after_band =
                    if bands_below > 0 { band.end * stride + first * width } else { end * width };
                for index in first..end {
                    let (columns, strip) = (
                        strip_columns(index, self.kernels, self.columns),
                        self.strip(self.panel, index),
                    );
                    let next =
                        if index + 1 < end { top * stride + columns.end } else { after_band };
                    let ahead = [
                        entries.as_ptr().wrapping_add(next),
                        self.later_part(index, bands_below).unwrap_or(strip).as_ptr(),
                    ];
                    let target = &mut entries[top * stride + columns.start..band.end * stride];
                    if band.len() == height && columns.len() == width {
                        self.run(Tile { left, strip, target, stride, ahead }, &mut witnesses);
                    } else {
                        gather(target, stride, 0..columns.len(), &mut spare, width);
                        self.run(
                            Tile { left, strip, target: &mut spare, stride: width, ahead },
                            &mut witnesses,
                        );
                        gather(&spare, width, 0..columns.len(), target, stride);
                    }
                    if !before.is_empty() {
                        for (row, witnesses) in band.clone().zip(witnesses.chunks(width)) {
                            let row = &mut before[row * before_stride..][columns.clone()];
                            witness::follow(witnesses, self.strip(self.panel_before, index), row);
                        }
                    }
                }
            }
        }
    }

    /// A part of the strip that will take this one's place. The last bands each fetch one.
    fn later_part(&self, index: usize, part: usize) -> Option<&[T]> {
        let len = DEPTH * self.kernels.width;
        let later = self.panel.get((index + STRIPS_AT_ONCE) * len..)?.get(..len)?;
        later.chunks(FETCHED_BYTES / size_of::<T>()).nth(part)
    }

    fn run(&self, tile: Tile<'_, T>, witnesses: &mut [T]) {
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
