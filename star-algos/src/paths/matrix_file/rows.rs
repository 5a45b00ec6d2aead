//! Bands of rows, in the type of a solve.
//!
//! A row of the graph is a line of the file, or one entry of each line, or for an undirected graph
//! the sum of both. The second way takes a read for each line, so it wants bands of many rows.

use std::ops::Range;

use rayon::prelude::*;

use super::decimal::Scale;
use super::file::LineReader;
use super::number::{Number, with_number};
use super::{DenseGraph, Result};
use crate::graph::Direction;
use crate::paths::problem::Entry;
use crate::paths::sparse;
use crate::paths::vectors::on_vectors;

/// The most entries that one read takes from a line on its way across the rows.
const TILE_ROWS: usize = 1024;
/// The lines that are turned together, so that a row gets a run of entries at a time.
const TILE_LINES: usize = 16;

/// The matrix of a graph, as a semiring has it.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'g, T> {
    pub graph: &'g DenseGraph,
    /// Whether every edge counts as 1, even if it has a weight.
    pub ignores_weights: bool,
    /// An integer counts units of `10^-decimals`.
    pub decimals: u32,
    /// The entry for no arc.
    pub absent: T,
    /// The sum of the two arcs that an undirected graph may have from one vertex to another.
    pub add: fn(T, T) -> T,
}

impl DenseGraph {
    /// Whether a row takes an entry from each line of the file.
    pub(crate) fn is_read_across(&self) -> bool {
        self.file.layout.column_major || self.direction() == Direction::Undirected
    }
}

impl<T: Entry> Rows<'_, T> {
    /// Writes the rows from `top` on into `band`, where they lie `stride` apart. The work is cut into
    /// as many `tasks`, and one stays on this thread.
    pub fn fill(&self, top: usize, stride: usize, band: &mut [T], tasks: usize) -> Result<()> {
        let (n, file) = (self.graph.vertex_count(), &self.graph.file);
        if self.is_undirected() || !file.layout.column_major {
            let height = band.len().div_ceil(stride).div_ceil(tasks).max(1);
            band.par_chunks_mut(height * stride).enumerate().try_for_each(|(task, part)| {
                let mut reader = file.reader();
                let mut rows = (top + task * height..).zip(part.chunks_mut(stride));
                rows.try_for_each(|(row, target)| self.read(&mut reader, row, 0..n, target))
            })?;
        }
        if self.graph.is_read_across() {
            for (index, part) in band.chunks_mut(TILE_ROWS * stride).enumerate() {
                self.fill_across(top + index * TILE_ROWS, stride, part, tasks)?;
            }
        }
        file.ensure_unchanged()
    }

    fn is_undirected(&self) -> bool {
        self.graph.direction() == Direction::Undirected
    }

    /// Gives each task a strip of the band's columns, which are lines of the file.
    fn fill_across(&self, top: usize, stride: usize, band: &mut [T], tasks: usize) -> Result<()> {
        let n = self.graph.vertex_count();
        let width = n.div_ceil(tasks).next_multiple_of(TILE_LINES);
        let mut strips: Vec<Vec<&mut [T]>> = (0..n.div_ceil(width)).map(|_| Vec::new()).collect();
        for row in band.chunks_mut(stride) {
            let parts = row[..n].chunks_mut(width);
            strips.iter_mut().zip(parts).for_each(|(strip, part)| strip.push(part));
        }
        let strips = strips.par_iter_mut().enumerate();
        strips.try_for_each(|(index, strip)| self.fill_strip(top, index * width, strip))
    }

    fn fill_strip(&self, top: usize, left: usize, strip: &mut [&mut [T]]) -> Result<()> {
        let (rows, width) = (top..top + strip.len(), strip[0].len());
        let (mut reader, is_undirected) = (self.graph.file.reader(), self.is_undirected());
        // The gap keeps the lines from sharing a set of the cache.
        let pitch = rows.len() + TILE_LINES;
        let mut tile = vec![self.absent; TILE_LINES * pitch];
        for first in (0..width).step_by(TILE_LINES) {
            let columns = first..width.min(first + TILE_LINES);
            for (column, target) in columns.clone().zip(tile.chunks_mut(pitch)) {
                let line = left + column;
                self.read(&mut reader, line, rows.clone(), target)?;
                // A loop is one arc, and its row has it already.
                if is_undirected && rows.contains(&line) {
                    target[line - top] = self.absent;
                }
            }
            for (row, entries) in strip.iter_mut().enumerate() {
                for (line, entry) in entries[columns.clone()].iter_mut().enumerate() {
                    let arc = tile[line * pitch + row];
                    *entry = if is_undirected { (self.add)(*entry, arc) } else { arc };
                }
            }
        }
        Ok(())
    }

    /// Puts the entries of `line` at `indices` into the front of `target`.
    fn read(
        &self,
        reader: &mut LineReader<'_>,
        line: usize,
        indices: Range<usize>,
        target: &mut [T],
    ) -> Result<()> {
        with_number!(self.graph.file.layout, N => {
            let entries = reader.read::<N>(line, indices.clone())?;
            self.convert(entries, false, target);
            if indices.contains(&line) {
                let index = line - indices.start;
                self.convert(&entries[index..=index], true, &mut target[index..]);
            }
        });
        Ok(())
    }

    fn convert<N: Number>(&self, entries: &[N], is_diagonal: bool, target: &mut [T]) {
        let scale = Scale::new(self.decimals);
        let exact = |units: i64| T::holding(sparse::Number::Exact(units.into())).0;
        // A weight has no negative zero.
        let real = |entry: N| T::holding(sparse::Number::Real(entry.real() + 0.0)).0;
        if self.ignores_weights || !self.graph.is_weighted {
            self.map(entries, is_diagonal, target, |_| T::UNIT);
        } else if T::IS_FLOAT {
            self.map(entries, is_diagonal, target, real);
        } else if N::may_round(self.graph.heaviest, &scale) {
            self.map(entries, is_diagonal, target, move |entry| exact(entry.rounded_units(&scale)));
        } else {
            self.map(entries, is_diagonal, target, |entry| exact(entry.units(&scale)));
        }
    }

    /// Weighing a zero in the place of an absent arc leaves the loop without a branch.
    fn map<N: Number>(
        &self,
        entries: &[N],
        is_diagonal: bool,
        target: &mut [T],
        weigh: impl Fn(N) -> T,
    ) {
        let (is_edge, absent) = (self.graph.edge_test::<N>(is_diagonal), self.absent);
        on_vectors(
            self.graph.file.simd,
            #[inline(always)]
            move || {
                for (target, &entry) in target.iter_mut().zip(entries) {
                    let weight = weigh(if is_edge(entry) { entry } else { N::zeroed() });
                    *target = if is_edge(entry) { weight } else { absent };
                }
            },
        );
    }
}
