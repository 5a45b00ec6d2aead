//! Shortest paths from one source while arcs change, after Ramalingam and Reps.

use star_core::control::{for_ones, when};
use star_core::{Field, Index, Operand, Slice, Word};

use super::{Network, Paths, only, spread_from};

/// Shortest paths from one source, with the graph in which they run.
///
/// A change opens the vertices that it affects. [`settle`](super::settle), or with negative weights
/// [`bellman_ford`](super::bellman_ford), then finishes the paths.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UpdatablePaths {
    /// The graph.
    pub forward: Network,
    /// The graph with its arcs reversed.
    pub backward: Network,
    /// The paths in `forward`.
    pub paths: Paths,
}

star_core::data!(UpdatablePaths { forward, backward, paths });

impl UpdatablePaths {
    /// Starts from paths that are final.
    pub fn new(forward: Network, backward: Network, paths: Paths) -> Self {
        Self { forward, backward, paths }
    }

    /// Inserts an arc, or lowers its weight, in O(h + log n) steps.
    pub fn add_arc(&mut self, tail: impl Index, head: impl Index, weight: &Word) {
        self.set_weight(&tail, &head, weight);
        self.paths.open.set_bit(&tail, self.paths.distance.ne(&self.forward.no_path).bit(&tail));
    }

    /// Deletes an arc if `weight` is `no_arc`, or raises its weight. That takes O((h + log n) k)
    /// steps, if the paths to `k` vertices ran through it.
    pub fn remove_arc(
        &mut self,
        tail: impl Index + Operand<usize>,
        head: impl Index,
        weight: &Word,
    ) {
        self.set_weight(&tail, &head, weight);
        let Self { backward, paths, .. } = self;
        let cut_off = below_arc(&paths.parent, tail, head);
        paths.distance.merge(&backward.no_path, &cut_off);
        paths.parent.merge(backward.vertex_count(), &cut_off);
        let known = paths.distance.ne(&backward.no_path);

        // Each of them starts again from its best arc out of the rest of the tree.
        for_ones(cut_off, paths, |paths, v| {
            let weights = backward.weights_from(v);
            let mut through = paths.distance.wrapping_add(&weights, ..);
            through.wrapping_sub_assign(&backward.zero, ..);
            let best = through.min_rows(weights.ne(&backward.no_arc) & &known).first();
            when(best.is_some(), paths, |paths| {
                paths.distance.set_row(v, through.row(&best));
                paths.parent.set_row(v, best.unwrap());
                paths.open.set_bit(v, true);
            });
        });
    }

    pub(crate) fn set_weight(&mut self, tail: impl Index, head: impl Index, weight: &Word) {
        self.forward.set_weight(&tail, &head, weight);
        self.backward.set_weight(&head, &tail, weight);
    }
}

/// The vertices whose path in a tree uses an arc. Going by the tree, not by equal distances, means
/// that a cycle of weight zero cannot hold itself up.
fn below_arc(parent: &Field<usize>, tail: impl Operand<usize>, head: impl Index) -> Slice {
    let top = parent.eq(tail) & only(parent.device(), parent.len(), head);
    spread_from(top, |v| parent.eq(v))
}
