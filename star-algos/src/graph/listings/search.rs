//! Breadth-first and depth-first search.

use star_core::control::{for_ones, if_else, while_loop, while_some};
use star_core::{Field, Index, Scalar, Slice, Table};

use super::{counters, no_parents, only};

/// What a breadth-first search finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Levels {
    /// The fewest arcs from the source to each vertex that was seen.
    pub level: Field<usize>,
    /// The least vertex of the level before that has an arc to each.
    pub parent: Field<usize>,
    /// The vertices that the source does not reach.
    pub unseen: Slice,
}

star_core::data!(Levels { level, parent, unseen });

/// Breadth-first search, in O(n log n) steps.
pub fn breadth_first(arcs: &Table, source: impl Index) -> Levels {
    let (device, n) = (arcs.device(), arcs.len());
    let frontier = only(device, n, source);
    let levels =
        Levels { level: counters(device, n, n), parent: no_parents(device, n), unseen: !&frontier };
    let mut search = (levels, frontier);
    while_loop(
        &mut search,
        |(_, frontier)| frontier.any(),
        |(levels, frontier)| {
            let farther = levels.unseen.clone();
            levels.level.wrapping_add_assign(1, &farther);
            for_ones(frontier.clone(), levels, |levels, u| {
                let found = arcs.column(u) & &levels.unseen;
                levels.parent.merge(u, &found);
                levels.unseen ^= found;
            });
            *frontier = farther ^ &levels.unseen;
        },
    );
    search.0
}

/// What a depth-first search finds. Its clock starts at 1, and a time of 0 means never.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Times {
    /// When the search came to each vertex.
    pub entered: Field<usize>,
    /// When it had finished with it.
    pub left: Field<usize>,
    /// The vertex from which it came.
    pub parent: Field<usize>,
    unseen: Slice,
    /// The path from the root to the current vertex.
    stack: Slice,
    clock: Scalar<usize>,
}

star_core::data!(Times { entered, left, parent, unseen, stack, clock });

impl Times {
    fn enter(&mut self, v: &Scalar<usize>) {
        self.clock += 1;
        self.entered.set_row(v, self.clock.narrow(self.entered.width()));
        self.unseen.set_bit(v, false);
        self.stack.set_bit(v, true);
    }

    fn leave(&mut self, v: &Scalar<usize>) {
        self.clock += 1;
        self.left.set_row(v, self.clock.narrow(self.left.width()));
        self.stack.set_bit(v, false);
    }
}

/// Depth-first search from each of `roots` in turn, least vertex first, in O(n log n) steps.
pub fn depth_first(arcs: &Table, roots: &Slice) -> Times {
    let (device, n) = (arcs.device(), arcs.len());
    let mut times = Times {
        entered: counters(device, n, 2 * n),
        left: counters(device, n, 2 * n),
        parent: no_parents(device, n),
        unseen: Slice::ones(device, n),
        stack: Slice::zeros(device, n),
        clock: Scalar::new(device, 0),
    };
    let next_root = |times: &mut Times| (roots & &times.unseen).first();
    let deepest = |times: &mut Times| times.entered.max_rows(&times.stack).first();
    while_some(&mut times, next_root, |times, root| {
        times.enter(root);
        while_some(times, deepest, |times, u| {
            let child = (arcs.column(u) & &times.unseen).first();
            let descend = |times: &mut Times| {
                times.parent.set_row(&child, u);
                times.enter(&child.unwrap());
            };
            if_else(child.is_some(), times, descend, |times| times.leave(u));
        });
    });
    times
}
