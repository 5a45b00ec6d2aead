//! Components and triangles.

use star_core::control::{for_range, while_some};
use star_core::{Field, Scalar, Slice, Table};

use super::{depth_first, no_parents, only, spread_from};

/// Labels each vertex with the least one of its component, in O(n log n) steps. The table must have
/// every arc both ways.
pub fn weak_components(edges: &Table) -> Field<usize> {
    flood(edges, Slice::first)
}

/// Labels each vertex with one of its strong component, after Kosaraju, in O(n log n) steps.
/// `reversed` is the transpose of `arcs`.
pub fn strong_components(arcs: &Table, reversed: &Table) -> Field<usize> {
    let left = depth_first(arcs, &Slice::ones(arcs.device(), arcs.len())).left;
    flood(reversed, |unlabelled| left.max_rows(unlabelled).first())
}

/// Lets one root after another label all that it reaches among the vertices with no label.
fn flood(arcs: &Table, root: impl Fn(&Slice) -> Scalar<Option<usize>> + Sync) -> Field<usize> {
    let (device, n) = (arcs.device(), arcs.len());
    let mut state = (no_parents(device, n), Slice::ones(device, n));
    let next_root = |(_, unlabelled): &mut (_, Slice)| root(unlabelled);
    while_some(&mut state, next_root, |(label, unlabelled), root| {
        let reached = spread_from(only(device, n, root), |u| arcs.column(u) & &*unlabelled);
        label.merge(root, &reached);
        *unlabelled ^= reached;
    });
    state.0
}

/// Counts triangles with one AND and one count for each edge. The table must have every arc both
/// ways. Loops play no part.
pub fn triangles(edges: &Table) -> Scalar<usize> {
    let (device, n) = (edges.device(), edges.len());
    let mut state = (Scalar::new(device, 0), Slice::ones(device, n));
    for_range(0..n, &mut state, |(total, later), u| {
        later.set_bit(u, false);
        while_some(
            &mut (total, edges.column(u) & &*later),
            |(_, neighbours)| neighbours.step(),
            |(total, neighbours), v| **total += (edges.column(v) & &*neighbours).count(),
        );
    });
    state.0
}
