//! Sparse undirected graphs that resemble those people have.

use star_machine::graph::{Direction, Graph};

use super::case::Family;
use crate::Result;
use crate::random::Stream;

const CHANCE: Stream = Stream(10);
const LENGTHS: Stream = Stream(11);
const SHORTCUTS: Stream = Stream(12);

/// The edges from each vertex of a small world to those that follow it on the ring.
const NEIGHBOURS: usize = 5;

pub(super) fn generate(family: Family, n: usize) -> Result<Graph> {
    let edges = match family {
        Family::Road => roads(n),
        Family::SmallWorld => small_world(n),
    };
    Ok(Graph::from_edges(n, Direction::Undirected, edges)?)
}

/// A square grid with lengths from 1 to 1,000, and one street in five missing.
fn roads(n: usize) -> Vec<(usize, usize, u32)> {
    let side = n.isqrt();
    let east = (1..n).filter(|to| to % side != 0).map(|to| (to - 1, to));
    let south = (side..n).map(|to| (to - side, to));
    let streets = east.chain(south).enumerate().filter(|&(street, _)| CHANCE.below(5, street) != 0);
    streets.map(|(street, (from, to))| (from, to, 1 + LENGTHS.below(1000, street) as u32)).collect()
}

/// A ring without weights, in which one edge in ten leads to a random vertex instead.
fn small_world(n: usize) -> Vec<(usize, usize, u32)> {
    let edge = |edge: usize| {
        let from = edge / NEIGHBOURS;
        let is_shortcut = CHANCE.below(10, edge) == 0;
        let ahead = if is_shortcut { SHORTCUTS.below(n, edge) } else { 1 + edge % NEIGHBOURS };
        (from, (from + ahead) % n, 1)
    };
    (0..NEIGHBOURS * n).map(edge).collect()
}
