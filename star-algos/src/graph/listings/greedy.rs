//! Prim's and Dijkstra's algorithms: a tree grows by the vertex that is nearest to it.

use star_core::control::{for_ones, while_some};
use star_core::{Comparison, Field, Index, Scalar, Slice, Table};

use super::{Network, Paths, infinities, no_parents, only};

/// A forest, and how far from it the vertices outside it are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tree {
    /// The vertex to which each is joined.
    pub parent: Field<usize>,
    /// The weight of the edge that joins it, which is infinite for a root.
    pub gap: Table,
    outside: Slice,
}

star_core::data!(Tree { parent, gap, outside });

impl Tree {
    fn empty(network: &Network) -> Self {
        let (device, n) = (network.device(), network.vertex_count());
        let gap = infinities(device, n, network.no_arc.len());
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
pub fn prim(network: &Network) -> Tree {
    let mut tree = Tree::empty(network);
    let nearest = |tree: &mut Tree| tree.gap.min_rows(&tree.outside).first();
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
    let (mut tree, open) = (Tree::empty(network), only(device, n, source));
    tree.gap.clear(&open);
    let mut ball = (tree, open, infinities(device, n, network.zero.len()), network.zero.clone());
    while_some(
        &mut ball,
        |(tree, open, ..)| tree.gap.min_rows(&*open).first(),
        |(tree, open, distance, radius), nearest| {
            let growth = tree.gap.row(nearest);
            let touched = tree.gap.compare(Comparison::Equal, &growth, &*open);
            *radius = radius.wrapping_add(&growth);
            tree.gap.wrapping_sub_assign(&growth, &*open);
            distance.merge(&*radius, &touched);
            tree.outside ^= &touched;
            *open ^= &touched;
            for_ones(touched, &mut (tree, open), |(tree, open), u| {
                **open |= tree.reach_out(network, u);
            });
        },
    );
    let (tree, open, distance, _) = ball;
    Paths { distance, parent: tree.parent, open }
}
