//! Breadth-first search from 64 sources at once, for arcs that all cost the same.
//!
//! A vertex has a word with a bit for each source, so one OR takes an arc for them all. Levels are
//! kept as bit slices of such words, and become numbers only when a row is written.

use std::mem::take;

use star_core::Simd;

use super::algebra::{Algebra, Cost};
use super::rows::Row;
use crate::arcs::Adjacency;
use crate::paths::Result;
use crate::paths::blocked::NO_VERTEX;
use crate::paths::vectors::on_vectors;

/// The sources of one search.
pub(crate) const SOURCES: usize = u64::BITS as usize;
/// The vertices whose levels are put together at a time, in the first cache.
const RUN: usize = 256;

pub(super) struct Breadth {
    /// The sources that have reached each vertex.
    seen: Vec<u64>,
    /// The sources that reach it by one more arc.
    offers: Vec<u64>,
    /// A bit for each vertex that has offers.
    offered: Vec<u64>,
    /// Each vertex that was first reached in the last step, and from which sources.
    frontier: Vec<(u32, u64)>,
    /// For each bit of the level, the lowest first, the sources for which a vertex has it. A source
    /// is on level 1, and what it does not reach on level 0.
    slices: Vec<Vec<u64>>,
}

impl Breadth {
    pub fn new(vertices: usize) -> Self {
        let words = || vec![0; vertices.next_multiple_of(RUN)];
        let offered = vec![0; vertices.div_ceil(64)];
        Self { seen: words(), offers: words(), offered, frontier: Vec::new(), slices: Vec::new() }
    }

    /// Fills up to [`SOURCES`] rows, for arcs of the cost `step`.
    pub fn fill<A: Algebra>(
        &mut self,
        arcs: &Adjacency<A::Cost>,
        step: A::Cost,
        rows: &mut [Row<'_>],
    ) -> Result<()> {
        self.seen.fill(0);
        self.slices.clear();
        for (lane, row) in rows.iter_mut().enumerate() {
            self.offer(row.source, 1 << lane);
            row.predecessors.fill(NO_VERTEX);
        }
        let mut costs = vec![A::Cost::INFINITE];
        while self.advance(costs.len()) {
            costs.push(costs[1..].last().map_or(A::empty(), |&last| A::extend(last, step)));
            let frontier = take(&mut self.frontier);
            for &(tail, sources) in &frontier {
                if rows[0].predecessors.is_empty() {
                    arcs.heads(tail as usize).iter().for_each(|&h| self.offer(h as usize, sources));
                } else {
                    self.offer_as_predecessor(tail, arcs.heads(tail as usize), sources, rows);
                }
            }
            self.frontier = frontier;
        }
        self.write(&costs, rows)
    }

    #[inline(always)]
    fn offer(&mut self, vertex: usize, sources: u64) {
        self.offers[vertex] |= sources;
        self.offered[vertex / 64] |= 1 << (vertex % 64);
    }

    fn offer_as_predecessor(&mut self, tail: u32, heads: &[u32], sources: u64, rows: &mut [Row]) {
        for head in heads.iter().map(|&head| head as usize) {
            let first = sources & !(self.seen[head] | self.offers[head]);
            ones(first).for_each(|lane| rows[lane].predecessors[head] = tail);
            self.offer(head, sources);
        }
    }

    /// Makes the offers that are news the frontier of `level`, and says whether there are any.
    fn advance(&mut self, level: usize) -> bool {
        self.frontier.clear();
        for (word, offered) in self.offered.iter_mut().enumerate() {
            for vertex in ones(take(offered)).map(|bit| word * 64 + bit) {
                let first = take(&mut self.offers[vertex]) & !self.seen[vertex];
                if first != 0 {
                    self.seen[vertex] |= first;
                    self.frontier.push((vertex as u32, first));
                }
            }
        }
        if self.frontier.is_empty() {
            return false;
        }
        if level.is_power_of_two() {
            self.slices.push(vec![0; self.seen.len()]);
        }
        for bit in ones(level as u64) {
            let slice = &mut self.slices[bit];
            self.frontier.iter().for_each(|&(vertex, first)| slice[vertex as usize] |= first);
        }
        true
    }

    /// Gives each vertex the cost of its level.
    fn write<C: Cost>(&self, costs: &[C], rows: &mut [Row]) -> Result<()> {
        let (mut levels, mut run) = ([0; RUN], [C::INFINITE; RUN]);
        for start in (0..self.seen.len()).step_by(RUN) {
            for (lane, row) in rows.iter_mut().enumerate() {
                self.read_levels(start, lane, row.simd, &mut levels);
                run.iter_mut()
                    .zip(&levels)
                    .for_each(|(cost, &level)| *cost = costs[level as usize]);
                row.store(start, &run)?;
            }
        }
        Ok(())
    }

    fn read_levels(&self, start: usize, lane: usize, simd: Simd, levels: &mut [u64; RUN]) {
        on_vectors(
            simd,
            #[inline(always)]
            || {
                for (part, target) in levels.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                    let mut in_registers = [0; 32];
                    for slice in self.slices.iter().rev() {
                        let words = &slice[start + part * 32..][..32];
                        for (level, sources) in in_registers.iter_mut().zip(words) {
                            *level = *level << 1 | sources >> lane & 1;
                        }
                    }
                    *target = in_registers;
                }
            },
        );
    }
}

/// The places of the ones in a word.
#[inline(always)]
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}
