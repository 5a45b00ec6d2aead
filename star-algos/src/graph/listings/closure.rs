//! The transitive closure: column `u` marks the vertices that `u` reaches, and row `v` those that
//! reach `v`. Every vertex reaches itself.

use std::ops::ControlFlow;

use star_core::control::{break_if, for_range, if_else, when, while_some};
use star_core::{Index, Scalar, Slice, Table};

use super::only;

/// Warshall's closure of a table of arcs, in place, by `n` ORs of a word into a table.
pub fn warshall(reach: &mut Table) {
    for_range(0..reach.len(), reach, |reach, k| {
        let mut from_k = reach.column(k);
        from_k.set_bit(k, true);
        let mut to_k = reach.row(k);
        to_k.set_bit(k, true);
        reach.or_assign(to_k, from_k);
    });
}

/// A table of arcs with its closure, kept up to date after Italiano. The graph may have cycles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reach {
    /// The arcs.
    pub arcs: Table,
    /// Their closure.
    pub closure: Table,
}

star_core::data!(Reach { arcs, closure });

impl Reach {
    /// Starts from the closure that [`warshall`] finds.
    pub fn new(arcs: Table) -> Self {
        let mut closure = arcs.duplicate();
        warshall(&mut closure);
        Self { arcs, closure }
    }

    /// Inserts an arc: whoever reaches its tail but not its head gains all that the head reaches.
    pub fn insert_arc(&mut self, tail: impl Index, head: impl Index) {
        self.set_arc(&tail, &head, true);
        let gainers = self.closure.row(&tail).and_not(&self.closure.row(&head));
        self.closure.or_assign(gainers, self.closure.column(&head));
    }

    /// Deletes an arc. Whoever still reaches its head has lost nothing, so the repair spreads
    /// backwards from the tail only through the vertices that do not.
    pub fn delete_arc(&mut self, tail: impl Index, head: impl Index + Sync) {
        self.set_arc(&tail, &head, false);
        let doubtful = Slice::from(self.closure.row(&tail));
        let suspects = only(self.arcs.device(), self.arcs.len(), tail);
        while_some(
            &mut (self, doubtful, suspects),
            |(.., suspects)| suspects.step(),
            |(reach, doubtful, suspects), u| {
                let reached = reach.search(u, &head, doubtful);
                doubtful.set_bit(u, false);
                when(!reached.bit(&head), &mut (reach, suspects), |(reach, suspects)| {
                    reach.closure.set_column(u, &reached);
                    **suspects |= Slice::from(reach.arcs.row(u)) & &*doubtful;
                });
            },
        );
    }

    /// All that `start` reaches, or some of it with `goal`. A vertex whose column of the closure is
    /// not `doubtful` yields that in one step, so those go first.
    fn search(&self, start: &Scalar<usize>, goal: impl Index + Sync, doubtful: &Slice) -> Slice {
        let start = only(self.arcs.device(), self.arcs.len(), start);
        let mut search = (start.clone(), start);
        while_some(
            &mut search,
            |(_, open)| open.first(),
            |search, any| {
                break_if(search.0.bit(&goal), search)?;
                let trusted = search.1.and_not(doubtful).first();
                if_else(
                    trusted.is_some(),
                    search,
                    |(reached, open)| {
                        *reached |= self.closure.column(&trusted);
                        *open &= !self.closure.column(&trusted);
                    },
                    |(reached, open)| {
                        open.set_bit(any, false);
                        *open |= self.arcs.column(any).and_not(reached);
                        *reached |= self.arcs.column(any);
                    },
                );
                ControlFlow::Continue(())
            },
        );
        search.0
    }

    fn set_arc(&mut self, tail: impl Index, head: impl Index, present: bool) {
        let mut heads = self.arcs.column(&tail);
        heads.set_bit(head, present);
        self.arcs.set_column(&tail, &heads);
    }
}
