//! Random graphs, as sorted lists of arcs.

use rayon::prelude::*;
use star_machine::graph::{Direction, Graph};

use crate::Result;
use crate::programs::case::{Case, Data};
use crate::random::Stream;

/// The edges for each vertex of a sparse graph. Random arcs then leave 96% of the vertices in one
/// strong component.
pub(super) const DEGREE: usize = 4;

const TAILS: Stream = Stream(1);
const HEADS: Stream = Stream(2);
const WEIGHTS: Stream = Stream(3);
const ORDER: Stream = Stream(4);
const DISTRICT: Stream = Stream(5);

/// Tail, head and weight. No weight is zero.
pub(super) type Arc = (u32, u32, u32);

/// A graph without loops or repeats. An undirected edge is two arcs.
pub(super) struct Sample {
    pub vertices: usize,
    pub arcs: Vec<Arc>,
    direction: Direction,
}

impl Sample {
    /// A graph in which every vertex reaches every other.
    pub fn weighted(case: Case, direction: Direction) -> Self {
        let n = case.size;
        let weight = |from: usize, to: usize| {
            let is_mirror = direction == Direction::Undirected && from > to;
            let pair = if is_mirror { to * n + from } else { from * n + to };
            1 + WEIGHTS.below(case.largest() as usize, pair) as u32
        };
        if case.data == Data::Dense {
            let arc = |pair: usize| (pair / n, pair % n, weight(pair / n, pair % n));
            return Self::new(n, direction, (0..n * n).into_par_iter().map(arc));
        }
        let order = shuffled(n);
        let ring = (0..n).map(|place| (order[place], order[(place + 1) % n]));
        let mut ends = Vec::from_iter(ring.chain(random_ends(n, DEGREE - 1)));
        if direction == Direction::Undirected {
            ends = ends.into_iter().flat_map(|(from, to)| [(from, to), (to, from)]).collect();
        }
        Self::new(n, direction, ends.into_par_iter().map(|(from, to)| (from, to, weight(from, to))))
    }

    /// Arcs between random vertices, all of weight 1.
    pub fn unweighted(n: usize) -> Self {
        Self::directed(n, random_ends(n, DEGREE))
    }

    /// As [`unweighted`](Self::unweighted), but the arcs of `size` random vertices stay among them,
    /// and lead to the first. Gives those vertices too.
    pub fn with_district(n: usize, size: usize) -> (Self, Vec<usize>) {
        let district = &shuffled(n)[..size];
        let confine = |(index, (from, to))| match district.contains(&from) {
            true => (from, district[DISTRICT.below(size, n + index)]),
            false => (from, to),
        };
        let to_first = (1..size).map(|i| (district[i], district[DISTRICT.below(i, i)]));
        let ends = random_ends(n, DEGREE).enumerate().map(confine).chain(to_first);
        (Self::directed(n, ends), district.to_vec())
    }

    fn directed(n: usize, ends: impl Iterator<Item = (usize, usize)>) -> Self {
        let arcs = Vec::from_iter(ends.map(|(from, to)| (from, to, 1)));
        Self::new(n, Direction::Directed, arcs.into_par_iter())
    }

    fn new(
        vertices: usize,
        direction: Direction,
        arcs: impl ParallelIterator<Item = (usize, usize, u32)>,
    ) -> Self {
        let mut arcs: Vec<_> = arcs.map(|(from, to, w)| (from as u32, to as u32, w)).collect();
        arcs.retain(|&(from, to, _)| from != to);
        arcs.par_sort_unstable();
        arcs.dedup();
        Self { vertices, arcs, direction }
    }

    /// A directed graph with this arc added, or removed if it has it.
    pub fn toggled(&self, arc: Arc) -> Self {
        let mut arcs = self.arcs.clone();
        match arcs.binary_search(&arc) {
            Ok(place) => _ = arcs.remove(place),
            Err(place) => arcs.insert(place, arc),
        }
        Self { arcs, ..*self }
    }

    /// The head and weight of each arc that leaves a vertex.
    pub fn leaving(&self, tail: usize) -> impl Iterator<Item = (usize, u32)> {
        let start = self.arcs.partition_point(|arc| (arc.0 as usize) < tail);
        let arcs = self.arcs[start..].iter().take_while(move |arc| arc.0 as usize == tail);
        arcs.map(|&(_, head, weight)| (head as usize, weight))
    }

    pub fn weight(&self, tail: usize, head: usize) -> Option<u32> {
        let ends = |arc: &Arc| (arc.0 as usize, arc.1 as usize);
        self.arcs.binary_search_by_key(&(tail, head), ends).ok().map(|place| self.arcs[place].2)
    }

    /// Each edge once.
    pub fn edges(&self) -> impl Iterator<Item = Arc> {
        let is_directed = self.direction == Direction::Directed;
        self.arcs.iter().copied().filter(move |&(from, to, _)| is_directed || from < to)
    }

    pub fn to_graph(&self) -> Result<Graph> {
        let edges = self.edges().map(|(from, to, weight)| (from as usize, to as usize, weight));
        Ok(Graph::from_edges(self.vertices, self.direction, edges)?)
    }
}

fn random_ends(n: usize, degree: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..degree * n).map(move |arc| (TAILS.below(n, arc), HEADS.below(n, arc)))
}

fn shuffled(n: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..n);
    order.sort_by_key(|&vertex| ORDER.at(vertex as u64));
    order
}
