//! Components and triangles.

use star_core::control::{for_range, while_some};
use star_core::{Field, Scalar, Slice, Table};

use super::{depth_first, no_parents, only};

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
    while_some(
        &mut state,
        |(_, unlabelled)| root(unlabelled),
        |(label, unlabelled), root| {
            let open = only(device, n, root);
            let mut search = (&*unlabelled ^ &open, open);
            while_some(
                &mut search,
                |(_, open)| open.step(),
                |(unseen, open), u| {
                    let found = arcs.column(u) & &*unseen;
                    *unseen ^= &found;
                    *open |= found;
                },
            );
            label.merge(root, &*unlabelled ^ &search.0);
            *unlabelled = search.0;
        },
    );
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
