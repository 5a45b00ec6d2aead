//! Shortest paths between all pairs. Row `v` of band `u` is the distance from `u` to `v`.

use std::ops::ControlFlow;

use star_core::control::{break_if, for_ones, for_range, when};
use star_core::{Comparison, Field, Scalar, Slice, Table, Word};

use super::{Network, counters};

/// Floyd's distances, in O((h + log n) n^2) steps. There may be no negative cycle.
pub fn floyd(network: &Network) -> Table {
    let (n, width) = (network.vertex_count(), network.zero.len());
    let mut matrix = direct_paths(network);
    for_range(0..n, &mut matrix, |matrix, k| {
        let from_k = matrix.band(k, width).duplicate();
        for_range(0..n, matrix, |matrix, i| {
            let to_k = matrix.band(i, width).row(k);
            when(to_k.compare(Comparison::NotEqual, &network.no_path), matrix, |matrix| {
                let mut from_i = matrix.band(i, width);
                let _ = shorten(network, &mut from_i, &to_k, &from_k);
                matrix.set_band(i, &from_i);
            });
        });
    });
    matrix
}

/// Up to `rounds` rounds of Bellman-Ford for all pairs at once, each in O((h + log n) (m + n)) steps
/// for `m` arcs. It gives the distances, and whether they are final. There may be no negative cycle.
///
/// Two rounds more than the most arcs on a shortest path are enough, so on a sparse graph this is far
/// quicker than [`floyd`].
pub fn bellman_ford_from_all(network: &Network, rounds: usize) -> (Table, Scalar<bool>) {
    let n = network.vertex_count();
    let mut state = (direct_paths(network), Slice::ones(network.device(), n));
    for_range(0..rounds, &mut state, |state, round| {
        break_if(state.1.none(), state)?;
        for_range(0..n, state, |(matrix, changed), u| {
            let (from_u, shorter) = through_neighbours(network, matrix, u, changed);
            when(&shorter, matrix, |matrix| matrix.set_band(u, &from_u));
            // Every other vertex has one turn before `u` has its next. To them its arcs are news too.
            changed.set_bit(u, shorter | round.eq(0));
        });
        ControlFlow::Continue(())
    });
    (state.0, state.1.none())
}

/// The distances from `u` once it has tried its arcs to the vertices `among`, and whether any fell.
fn through_neighbours(
    network: &Network,
    matrix: &Table,
    u: &Scalar<usize>,
    among: &Slice,
) -> (Table, Scalar<bool>) {
    let (weights, width) = (network.weights_from(u), network.zero.len());
    let (heads, weights) = (weights.ne(&network.no_arc) & among, weights.widen(width));
    let mut state = (matrix.band(u, width), Slice::zeros(network.device(), matrix.len()));
    for_ones(heads, &mut state, |(from_u, shorter), v| {
        *shorter |= shorten(network, from_u, &weights.row(v), &matrix.band(v, width));
    });
    (state.0, state.1.any())
}

/// The distances along at most one arc.
fn direct_paths(network: &Network) -> Table {
    let (device, n, width) = (network.device(), network.vertex_count(), network.zero.len());
    let mut matrix = Table::zeros(device, n, n * width);
    for_range(0..n, &mut matrix, |matrix, u| {
        let weights = network.weights_from(u);
        let mut from_u = network.no_paths();
        from_u.merge(weights.widen(width), weights.ne(&network.no_arc));
        from_u.set_row(u, &network.zero);
        matrix.set_band(u, &from_u);
    });
    matrix
}

/// Takes the paths that go `first` to some vertex and `onward` from there, where they are shorter
/// than `distance`, and says where that is.
fn shorten(network: &Network, distance: &mut Table, first: &Word, onward: &Table) -> Slice {
    let through = network.extend(onward, first);
    let shorter = through.compare(Comparison::Less, &*distance, onward.ne(&network.no_path));
    distance.merge(&through, &shorter);
    shorter
}

/// For each vertex, what the distances to it from the others come to.
#[derive(Clone)]
pub(crate) struct Totals {
    pub count: Field<usize>,
    pub sum: Table,
    pub greatest: Table,
}

star_core::data!(Totals { count, sum, greatest });

/// Adds up a matrix of distances that are `width` bits wide.
pub(crate) fn totals(matrix: &Table, width: usize) -> Totals {
    let (device, n) = (matrix.device(), matrix.len());
    let (no_path, count) = (Word::ones(device, width), counters(device, n, n));
    let sum = Table::zeros(device, n, width + count.width());
    let mut totals = Totals { count, sum, greatest: Table::zeros(device, n, width) };
    for_range(0..n, &mut totals, |totals, u| {
        let from_u = matrix.band(u, width);
        let mut reached = from_u.ne(&no_path);
        reached.set_bit(u, false);
        totals.count.wrapping_add_assign(1, &reached);
        totals.sum.wrapping_add_assign(&from_u, &reached);
        let farther = from_u.compare(Comparison::Greater, &totals.greatest, &reached);
        totals.greatest.merge(&from_u, farther);
    });
    totals
}
