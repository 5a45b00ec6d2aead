//! Paths by passes over the arcs, made for many sources at once in the lanes of vectors.

use super::algebra::{Algebra, Cost};
use super::rows::Row;
use crate::arcs::{Adjacency, Arcs};
use crate::paths::Result;
use crate::paths::vectors::on_vectors;

/// The sources of one sweep: one or two cache lines for each vertex.
pub(crate) const SOURCES: usize = 16;
/// The vertices whose costs are turned into pieces of rows at a time, in the first cache.
const RUN: usize = 128;

/// Bellman-Ford is given up after this many passes, which take about as long as Dijkstra would.
const MOST_PASSES: usize = 32;
/// A vertex costs Dijkstra about as much as this many arcs.
const ARCS_FOR_A_VERTEX: usize = 16;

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
    /// Whether a vertex has costs that its arcs have not passed on. The others are passed over.
    has_news: Vec<bool>,
}

impl<C: Cost> Lanes<C> {
    pub fn new(vertices: usize) -> Self {
        let costs = vec![[C::INFINITE; SOURCES]; vertices.next_multiple_of(RUN)];
        Self { costs, has_news: vec![false; vertices] }
    }

    /// Fills up to [`SOURCES`] rows.
    pub fn fill<A: Algebra<Cost = C>>(&mut self, sweep: Sweep<C>, rows: &mut [Row]) -> Result<()> {
        self.start::<A>(rows);
        on_vectors(
            rows[0].simd,
            #[inline(always)]
            || self.sweep::<A>(sweep),
        );
        self.write(rows)
    }

    /// Fills as many by Bellman-Ford, unless their paths have so many arcs that it is too slow.
    pub fn fill_in_passes<A: Algebra<Cost = C>>(
        mut self,
        arcs: &Adjacency<C>,
        rows: &mut [Row],
    ) -> Result<Option<Self>> {
        self.start::<A>(rows);
        let has_settled = on_vectors(
            rows[0].simd,
            #[inline(always)]
            || self.settle::<A>(arcs),
        );
        has_settled.then(|| self.write(rows).map(|()| self)).transpose()
    }

    fn start<A: Algebra<Cost = C>>(&mut self, rows: &[Row]) {
        for (lane, row) in rows.iter().enumerate() {
            (self.costs[row.source][lane], self.has_news[row.source]) = (A::empty(), true);
        }
    }

    /// Passes go up and down by turns, so that a path gains many arcs in one.
    #[inline(always)]
    fn settle<A: Algebra<Cost = C>>(&mut self, arcs: &Adjacency<C>) -> bool {
        let Self { costs, has_news } = self;
        let n = has_news.len();
        let most_work = MOST_PASSES * (arcs.arc_count() + ARCS_FOR_A_VERTEX * n);
        let (mut work, mut goes_up) = (0, true);
        while work < most_work && has_news.contains(&true) {
            for tail in (0..n).map(|step| if goes_up { step } else { n - 1 - step }) {
                if std::mem::take(&mut has_news[tail]) {
                    let paths = costs[tail];
                    for (head, arc) in arcs.leaving(tail) {
                        has_news[head] |= relax::<A>(&mut costs[head], &paths, arc);
                    }
                    work += arcs.heads(tail).len();
                }
            }
            (work, goes_up) = (work + n, !goes_up);
        }
        !has_news.contains(&true)
    }

    #[inline(always)]
    fn sweep<A: Algebra<Cost = C>>(&mut self, Sweep { order, up, down }: Sweep<C>) {
        let Self { costs, has_news } = self;
        for &tail in order {
            if std::mem::take(&mut has_news[tail]) {
                let paths = costs[tail];
                for (head, arc) in up.leaving(tail) {
                    relax::<A>(&mut costs[head], &paths, arc);
                    has_news[head] = true;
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

/// Says whether any lane has gained.
#[inline(always)]
fn relax<A: Algebra>(
    known: &mut [A::Cost; SOURCES],
    paths: &[A::Cost; SOURCES],
    arc: A::Cost,
) -> bool {
    let mut has_gained = false;
    for lane in 0..SOURCES {
        let offer = A::extend(paths[lane], arc);
        has_gained |= offer < known[lane];
        known[lane] = if offer < known[lane] { offer } else { known[lane] };
    }
    has_gained
}
