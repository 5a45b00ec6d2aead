//! Shortest paths by correcting distances until no arc improves them.

use std::ops::ControlFlow;

use star_core::control::{break_if, for_ones, for_range, when, while_some};
use star_core::{Comparison, Field, Scalar, Slice, Table};

use super::{Network, no_parents};

/// The shortest paths found so far. They are final when no vertex is open.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Paths {
    /// The length of the path to each vertex: all ones if there is none.
    pub distance: Table,
    /// The vertex before the last on that path.
    pub parent: Field<usize>,
    /// The vertices whose arcs may still shorten a path.
    pub open: Slice,
}

star_core::data!(Paths { distance, parent, open });

impl Paths {
    /// The paths of no arcs, from each of `sources` to itself.
    pub fn new(network: &Network, sources: Slice) -> Self {
        let (device, n) = (network.device(), network.vertex_count());
        let mut distance = network.no_paths();
        distance.merge(&network.zero, &sources);
        Self { distance, parent: no_parents(device, n), open: sources }
    }

    /// Closes `u`, and opens the vertices to which its arcs give a shorter path.
    fn relax(&mut self, network: &Network, u: &Scalar<usize>) {
        let weights = network.weights_from(u);
        let through = network.extend(&weights, &self.distance.row(u));
        let shorter =
            through.compare(Comparison::Less, &self.distance, weights.ne(&network.no_arc));
        self.distance.merge(&through, &shorter);
        self.parent.merge(u, &shorter);
        self.open.set_bit(u, false);
        self.open |= shorter;
    }
}

/// Up to `rounds` rounds of Bellman-Ford, each in O((h + log n) k) steps for `k` open vertices.
///
/// A vertex is open after `n` rounds only if the sources reach a negative cycle, and then `parent`
/// has such a cycle. No distance overflows meanwhile.
pub fn bellman_ford(network: &Network, paths: &mut Paths, rounds: usize) {
    // No simple path is this short, so what lies below is left open and sinks no further.
    let floor = network.zero.section(1..);
    for_range(0..rounds, paths, |paths, _| {
        break_if(paths.open.none(), paths)?;
        for_ones(paths.open.clone(), paths, |paths, u| {
            let afloat = paths.distance.row(u).compare(Comparison::GreaterOrEqual, &floor);
            when(afloat, paths, |paths| paths.relax(network, u));
        });
        ControlFlow::Continue(())
    });
}

/// Finishes `paths` in Dijkstra's order, in O((h + log n) k) steps if `k` vertices are open or
/// become so. No weight may be negative.
pub fn settle(network: &Network, paths: &mut Paths) {
    let nearest = |paths: &mut Paths| paths.distance.min_rows(&paths.open).first();
    while_some(paths, nearest, |paths, u| paths.relax(network, u));
}
