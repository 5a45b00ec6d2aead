//! The algorithms as STAR programs: plain functions that run at once, or inside a capture.
//!
//! They take a graph of `n` vertices in one of two forms, which a [`Solver`](super::Solver) lends:
//!
//! - A table of arcs has `n` rows and `n` columns. Column `u` marks the heads of the arcs that leave
//!   `u`.
//! - A [`Network`] has a band of `h` columns in place of each of those, with the arcs' weights.
//!
//! Row `v` of every result belongs to vertex `v`, and a `parent` of `n` means none.
//!
//! ```
//! # use star_algos::graph::{Direction, Error, Graph, Solver, listings};
//! # let device = star_core::Device::cpu();
//! let graph = Graph::from_edges(3, Direction::Directed, [(0, 1, 0.5), (1, 2, 2.0), (0, 2, 3.0)])?;
//! let solver = Solver::new(&device, &graph);
//! let paths = listings::dijkstra(solver.network()?, 0);
//! assert_eq!(paths.parent.to_vec()?, [3, 0, 1]);
//! assert_eq!(solver.scale().read(&paths.distance)?[2], Some("2.5".parse()?));
//! # Ok::<(), Error>(())
//! ```

mod all_pairs;
mod closure;
mod closure_updates;
mod greedy;
mod network;
mod path_updates;
mod relaxation;
mod search;
mod structure;

use star_core::control::while_some;
use star_core::{Device, Field, Index, Scalar, Slice, Table, Word};

pub use super::tables::Scale;
pub(crate) use all_pairs::{Totals, totals};
pub use all_pairs::{bellman_ford_from_all, floyd};
pub use closure::{closure, warshall};
pub use closure_updates::Reach;
pub use greedy::{SpanningForest, dijkstra, prim};
pub use network::Network;
pub use path_updates::UpdatablePaths;
pub use relaxation::{Paths, bellman_ford, settle};
pub use search::{Levels, Times, breadth_first, depth_first};
pub use structure::{strong_components, triangles, weak_components};

/// `vertex` alone, of `n`.
fn only(device: &Device, n: usize, vertex: impl Index) -> Slice {
    let mut vertices = Slice::zeros(device, n);
    vertices.set_bit(vertex, true);
    vertices
}

/// A zero for each of `n` vertices, with room to count to `limit`.
fn counters(device: &Device, n: usize, limit: usize) -> Field<usize> {
    Field::zeros(device, n, limit.max(1).ilog2() as usize + 1)
}

/// The parents of `n` vertices that have none.
fn no_parents(device: &Device, n: usize) -> Field<usize> {
    Field::spread(n, &Slice::ones(device, n))
}

/// `start`, and all that `next` leads to from there.
fn spread_from(start: Slice, next: impl Fn(&Scalar<usize>) -> Slice + Sync) -> Slice {
    let mut search = (start.clone(), start);
    let take_one = |(_, open): &mut (Slice, Slice)| open.step();
    while_some(&mut search, take_one, |(found, open), u| {
        let new = next(u).and_not(found);
        *found |= &new;
        *open |= new;
    });
    search.0
}

/// A table of ones.
pub(crate) fn ones(device: &Device, len: usize, width: usize) -> Table {
    let mut table = Table::zeros(device, len, width);
    table.or_assign(Word::ones(device, width), ..);
    table
}
