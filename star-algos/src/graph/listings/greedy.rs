//! Prim's and Dijkstra's algorithms: a tree grows by the vertex that is nearest to it.

use std::ops::ControlFlow;

use star_core::control::{break_if, for_ones, repeat, while_some};
use star_core::{Comparison, Field, Index, Scalar, Slice, Table, Word};

use super::{Network, Paths, no_parents, only};

/// A forest, and how far from it the vertices outside it are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpanningForest {
    /// The vertex to which each is joined.
    pub parent: Field<usize>,
    /// The weight of the edge that joins it, which is infinite for a root.
    pub gap: Table,
    outside: Slice,
}

star_core::data!(SpanningForest { parent, gap, outside });

impl SpanningForest {
    fn empty(network: &Network) -> Self {
        let (device, n) = (network.device(), network.vertex_count());
        let gap = Table::spread(&network.no_arc, &Slice::ones(device, n));
        Self { parent: no_parents(device, n), gap, outside: Slice::ones(device, n) }
    }

    /// Lets the arcs that leave `u` narrow the gaps, and gives the vertices for which they did.
    fn reach_out(&mut self, network: &Network, u: &Scalar<usize>) -> Slice {
        let weights = network.weights_from(u);
        let nearer = weights.compare(Comparison::Less, &self.gap, &self.outside);
        self.gap.merge(&weights, &nearer);
        self.parent.merge(u, &nearer);
        nearer
    }
}

/// The Prim-Dijkstra minimum spanning forest of an undirected network, in O((h + log n) n) steps.
pub fn prim(network: &Network) -> SpanningForest {
    let mut tree = SpanningForest::empty(network);
    let nearest = |tree: &mut SpanningForest| tree.gap.min_rows(&tree.outside).first();
    while_some(&mut tree, nearest, |tree, u| {
        tree.outside.set_bit(u, false);
        let _ = tree.reach_out(network, u);
    });
    tree
}

/// Dijkstra's shortest paths and their tree, in O((h + log n) n) steps. No weight may be negative.
///
/// A ball grows around the source, and each vertex next to it keeps only its gap from the surface.
/// No gap exceeds a weight, so the search is as narrow as the weights however long the paths are.
pub fn dijkstra(network: &Network, source: impl Index) -> Paths {
    let (device, n) = (network.device(), network.vertex_count());
    let (mut tree, open) = (SpanningForest::empty(network), only(device, n, source));
    tree.gap.clear(&open);
    let distance = network.no_paths();
    let mut ball = Ball { tree, open, distance, radius: network.zero.clone() };
    let reach_out = |ball: &mut Ball, u: &_| ball.open |= ball.tree.reach_out(network, u);
    repeat(&mut ball, |ball| {
        let mut touched = ball.tree.gap.min_rows(&ball.open);
        let first = touched.first();
        break_if(!first.is_some(), ball)?;
        ball.grow(&ball.tree.gap.row(&first), &touched);
        // Often there is only the first, which then costs no second search.
        touched.set_bit(&first, false);
        reach_out(ball, &first.unwrap());
        for_ones(touched, ball, reach_out);
        ControlFlow::Continue(())
    });
    Paths { distance: ball.distance, parent: ball.tree.parent, open: ball.open }
}

/// The vertices within `radius` of a source.
struct Ball {
    tree: SpanningForest,
    /// The vertices outside it whose gap is finite.
    open: Slice,
    distance: Table,
    radius: Word,
}

star_core::data!(Ball { tree, open, distance, radius });

impl Ball {
    fn grow(&mut self, by: &Word, touched: &Slice) {
        self.radius = self.radius.wrapping_add(by);
        self.distance.merge(&self.radius, touched);
        self.tree.gap.wrapping_sub_assign(by, &self.open);
        self.tree.outside ^= touched;
        self.open ^= touched;
    }
}
