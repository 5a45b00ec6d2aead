//! The transitive closure while arcs change, after Italiano.

use std::ops::ControlFlow;

use star_core::control::{break_if, if_else, when, while_some};
use star_core::{Index, Scalar, Slice, Table, Word};

use super::{closure, only};

/// A row is dearer to read than a column, so a repair goes by rows only if that is this many times
/// fewer vertices.
const ROW_COST: usize = 8;

/// A table of arcs with its closure, kept up to date. The graph may have cycles.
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
    /// Starts from the [`closure`](fn@closure) of `arcs`.
    pub fn new(arcs: Table) -> Self {
        Self { closure: closure(&arcs), arcs }
    }

    /// Inserts an arc: whoever reaches its tail but not its head gains all that the head reaches.
    pub fn insert_arc(&mut self, tail: impl Index, head: impl Index) {
        self.set_arc(&tail, &head, true);
        let gainers = self.closure.row(&tail).and_not(&self.closure.row(&head));
        self.closure.or_assign(gainers, self.closure.column(&head));
    }

    /// Deletes an arc. The repair works on the vertices that reach its tail, or on those that its
    /// head reaches if they are far fewer.
    pub fn delete_arc(&mut self, tail: impl Index + Sync, head: impl Index + Sync) {
        self.set_arc(&tail, &head, false);
        let (before, after) = (self.closure.row(&tail).count(), self.closure.column(&head).count());
        if_else(
            before.gt(after * ROW_COST),
            self,
            |reach| reach.repair(Sense::Against, &head, &tail),
            |reach| reach.repair(Sense::Along, &tail, &head),
        );
    }

    /// Whoever still reaches the `far` end of a deleted arc has lost nothing. So the repair spreads
    /// back from the `near` end only through the vertices that do not.
    fn repair(&mut self, sense: Sense, near: impl Index, far: impl Index + Sync) {
        let doubtful = sense.inward(&self.closure, &near);
        let suspects = only(self.arcs.device(), self.arcs.len(), near);
        let next_suspect = |(.., suspects): &mut (_, _, Slice)| suspects.step();
        while_some(
            &mut (self, doubtful, suspects),
            next_suspect,
            |(reach, doubtful, suspects), u| {
                let reached = reach.search(sense, u, &far, doubtful);
                doubtful.set_bit(u, false);
                when(!reached.bit(&far), &mut (reach, suspects), |(reach, suspects)| {
                    sense.set_outward(&mut reach.closure, u, &reached);
                    **suspects |= sense.inward(&reach.arcs, u) & &*doubtful;
                });
            },
        );
    }

    /// All that `start` reaches, or some of it with `goal`. For a vertex that is not `doubtful` the
    /// closure tells that in one step, so those go first.
    fn search(
        &self,
        sense: Sense,
        start: impl Index,
        goal: impl Index + Sync,
        doubtful: &Slice,
    ) -> Slice {
        let start = only(self.arcs.device(), self.arcs.len(), start);
        let mut search = (start.clone(), start);
        let first_open = |(_, open): &mut (_, Slice)| open.first();
        while_some(&mut search, first_open, |search, u| {
            break_if(search.0.bit(&goal), search)?;
            let trusted = search.1.and_not(doubtful).first();
            let look_up = |(reached, open): &mut (Slice, Slice)| {
                let all = sense.outward(&self.closure, &trusted);
                *open = open.and_not(&all);
                *reached |= all;
            };
            if_else(trusted.is_some(), search, look_up, |(reached, open)| {
                let next = sense.outward(&self.arcs, u);
                open.set_bit(u, false);
                *open |= next.and_not(reached);
                *reached |= next;
            });
            ControlFlow::Continue(())
        });
        search.0
    }

    fn set_arc(&mut self, tail: impl Index, head: impl Index, present: bool) {
        let mut heads = self.arcs.column(&tail);
        heads.set_bit(head, present);
        self.arcs.set_column(&tail, &heads);
    }
}

/// Which way a repair reads the arcs. Against them, rows and columns change places.
#[derive(Clone, Copy)]
enum Sense {
    Along,
    Against,
}

impl Sense {
    /// The vertices to which a table leads from `vertex`.
    fn outward(self, table: &Table, vertex: impl Index) -> Slice {
        match self {
            Self::Along => table.column(vertex),
            Self::Against => table.row(vertex).into(),
        }
    }

    /// The vertices from which a table leads to `vertex`.
    fn inward(self, table: &Table, vertex: impl Index) -> Slice {
        match self {
            Self::Along => Self::Against.outward(table, vertex),
            Self::Against => Self::Along.outward(table, vertex),
        }
    }

    fn set_outward(self, table: &mut Table, vertex: &Scalar<usize>, vertices: &Slice) {
        match self {
            Self::Along => table.set_column(vertex, vertices),
            Self::Against => table.set_row(vertex, Word::from(vertices.clone())),
        }
    }
}
