//! The graph algorithms. Their peers work on the host, so they run beside the CPU device only.

mod closure;
mod oracle;
mod sample;
mod trees;
mod updates;

pub(super) use closure::warshall;
pub(super) use trees::{dijkstra, prim};
pub(super) use updates::{closure_update, paths_update};

use super::case::{Case, Data, Job};
use crate::{Bench, Result};

pub(super) const PETGRAPH: &str = "petgraph";
/// Our static algorithm on the graph as an update leaves it.
pub(super) const RECOMPUTE: &str = "star-recompute";

/// Refuses a graph for which there is not the memory. Our solvers check their own tables too, but
/// only once the graph has been made.
fn admit(bench: &Bench, case: Case) -> Result<()> {
    let vertices = case.size as u128;
    let pairs = vertices * vertices;
    let arcs = if case.data == Data::Dense { pairs } else { 2 * sample::DEGREE as u128 * vertices };
    let (tables, arc_bytes) = match case.job {
        Job::Dijkstra | Job::Prim | Job::Warshall => (2, 64),
        _ => (4, 160),
    };
    // A matrix for a peer or an oracle, and each library's list of arcs.
    let on_host =
        pairs * u128::from(case.bits.div_ceil(8).next_power_of_two() + 1) + arcs * arc_bytes;
    bench.admit(tables * pairs * u128::from(case.bits + 1) / 8, on_host)
}
