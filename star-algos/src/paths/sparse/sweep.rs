//! Paths by a fixed sequence of arcs, taken for many sources at once in the lanes of vectors.

use super::adjacency::Adjacency;
use super::algebra::{Algebra, Cost};
use super::rows::Row;
use super::team::on_vectors;
use crate::paths::Result;
use crate::paths::potentials::Arcs;

/// The sources of one sweep: one or two cache lines for each vertex.
pub(crate) const SOURCES: usize = 16;
/// The vertices whose costs are turned into pieces of rows at a time, in the first cache.
const RUN: usize = 128;

/// An order of the vertices in which some best path between any two only climbs, then only descends.
#[derive(Clone, Copy)]
pub(super) struct Sweep<'a, C> {
    pub order: &'a [usize],
    /// The arcs from each vertex to later ones.
    pub up: &'a Adjacency<C>,
    /// The arcs into each vertex from later ones, listed by their tails. An acyclic graph has none.
    pub down: Option<&'a Adjacency<C>>,
}

/// The costs from each source to each vertex.
pub(super) struct Lanes<C> {
    costs: Vec<[C; SOURCES]>,
    /// Whether a source has climbed to a vertex. Most are passed over on the way up.
    is_reached: Vec<bool>,
}

impl<C: Cost> Lanes<C> {
    pub fn new(vertices: usize) -> Self {
        let costs = vec![[C::INFINITE; SOURCES]; vertices.next_multiple_of(RUN)];
        Self { costs, is_reached: vec![false; vertices] }
    }

    /// Fills up to [`SOURCES`] rows.
    pub fn fill<A: Algebra<Cost = C>>(&mut self, sweep: Sweep<C>, rows: &mut [Row]) -> Result<()> {
        on_vectors(
            rows[0].simd,
            #[inline(always)]
            || self.sweep::<A>(sweep, rows),
        );
        self.write(rows)
    }

    #[inline(always)]
    fn sweep<A: Algebra<Cost = C>>(&mut self, Sweep { order, up, down }: Sweep<C>, rows: &[Row]) {
        let Self { costs, is_reached } = self;
        for (lane, row) in rows.iter().enumerate() {
            (costs[row.source][lane], is_reached[row.source]) = (A::empty(), true);
        }
        for &tail in order {
            if std::mem::take(&mut is_reached[tail]) {
                let paths = costs[tail];
                for (head, arc) in up.leaving(tail) {
                    relax::<A>(&mut costs[head], &paths, arc);
                    is_reached[head] = true;
                }
            }
        }
        if let Some(down) = down {
            for &head in order.iter().rev() {
                let mut known = costs[head];
                for (tail, arc) in down.leaving(head) {
                    relax::<A>(&mut known, &costs[tail], arc);
                }
                costs[head] = known;
            }
        }
    }

    /// Turns lanes into rows, and leaves them ready for the next sweep.
    fn write(&mut self, rows: &mut [Row]) -> Result<()> {
        let mut run = [C::INFINITE; RUN];
        for (part, vertices) in self.costs.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
            for (lane, row) in rows.iter_mut().enumerate() {
                run.iter_mut().zip(&*vertices).for_each(|(cost, lanes)| *cost = lanes[lane]);
                row.store(part * RUN, &run)?;
            }
            vertices.fill([C::INFINITE; SOURCES]);
        }
        Ok(())
    }
}

#[inline(always)]
fn relax<A: Algebra>(known: &mut [A::Cost; SOURCES], paths: &[A::Cost; SOURCES], arc: A::Cost) {
    for lane in 0..SOURCES {
        known[lane] = A::relax(known[lane], paths[lane], arc);
    }
}
