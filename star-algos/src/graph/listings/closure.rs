//! The transitive closure: column `u` marks the vertices that `u` reaches, and row `v` those that
//! reach `v`.

use std::ops::ControlFlow;

use star_core::control::{break_if, for_range, if_else, when, while_some};
use star_core::{Device, Field, Index, Scalar, Slice, Table, Word};

use super::{ones, only};

/// Warshall's algorithm, in place, by `n` ORs of a word into a table: whoever reaches `k` reaches all
/// that `k` does.
pub fn warshall(reach: &mut Table) {
    for_range(0..reach.len(), reach, |reach, k| reach.or_assign(reach.row(k), reach.column(k)));
}

/// The closure of a table of arcs in which every vertex also reaches itself.
pub fn closure(arcs: &Table) -> Table {
    let mut reach = identity(arcs.device(), arcs.len());
    reach.or_assign(arcs, ..);
    warshall(&mut reach);
    reach
}

/// Ones where the numbers of the row and the column agree in every bit.
fn identity(device: &Device, n: usize) -> Table {
    let (numbers, mut table) = (Field::row_numbers(device, n), ones(device, n, n));
    for bit in 0..numbers.width() {
        for alike in [numbers.column(bit), !numbers.column(bit)] {
            table.and_assign(Word::from(alike.clone()), alike);
        }
    }
    table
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
    /// Starts from the [`closure`] of `arcs`.
    pub fn new(arcs: Table) -> Self {
        Self { closure: closure(&arcs), arcs }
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
