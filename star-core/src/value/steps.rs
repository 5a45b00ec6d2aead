//! Row-wise instructions and reductions, with their shapes checked.
//!
//! The common ones are inlined, so that their constant inputs fold away: on a small slice, this
//! front end costs more than the kernel.

use std::ops::Range;

use super::{Input, Shape, Value};
use crate::isa::{Comparison, FOUND_BIT, Gate, Op, Procedure};
use crate::position::Position;
use crate::{Device, Result};

/// The rows of a device on which a row-wise step works.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a> {
    device: &'a Device,
    rows: usize,
}

impl<'a> Lanes<'a> {
    #[inline(always)]
    pub fn new(device: &'a Device, rows: usize) -> Self {
        Self { device, rows }
    }

    #[inline(always)]
    fn ensure(self, [a, b, c, selected]: &[Input<'_>; 4]) -> Result<()> {
        a.ensure_rows(self.rows)?;
        b.ensure_rows(self.rows)?;
        c.ensure_rows(self.rows)?;
        selected.ensure_rows(self.rows)
    }

    fn shape(self, columns: usize) -> Shape {
        Shape { rows: self.rows, columns }
    }

    /// The first `flags` slices of a procedure that writes no planes. It sweeps as many planes as
    /// the widest operand has, so that no key is truncated.
    #[inline(always)]
    pub fn search(
        self,
        procedure: Procedure,
        [a, b, c]: [Input<'_>; 3],
        selected: Input<'_>,
        flags: usize,
    ) -> Result<Value> {
        let width = a.width.max(b.width).max(c.width);
        self.search_planes(procedure, width, [a, b, c, selected], flags)
    }

    /// As [`search`](Self::search), over a given number of planes.
    #[inline(always)]
    pub fn search_planes(
        self,
        procedure: Procedure,
        width: usize,
        inputs: [Input<'_>; 4],
        flags: usize,
    ) -> Result<Value> {
        self.ensure(&inputs)?;
        let op = Op::Sweep { procedure, width, signed: inputs[0].signed };
        Value::issue(self.device, op, inputs, self.shape(flags))
    }

    #[inline(always)]
    pub fn compare(
        self,
        comparison: Comparison,
        a: Input<'_>,
        b: Input<'_>,
        selected: Input<'_>,
    ) -> Result<Value> {
        self.search(Procedure::Compare(comparison), [a, b, Input::ZEROS], selected, 1)
    }

    /// The selected rows in which `a` lies in a range of signed or unsigned numbers, as `a` is.
    pub fn within(
        self,
        a: Input<'_>,
        [low, high]: [i128; 2],
        selected: Input<'_>,
    ) -> Result<Value> {
        let [low, high] = [low, high].map(|bound| Input::number(bound, a.signed));
        self.search(Procedure::Between, [a, low, high], selected, 1)
    }

    /// The `width` planes that a procedure writes.
    #[inline(always)]
    pub fn compute(
        self,
        procedure: Procedure,
        width: usize,
        [a, b]: [Input<'_>; 2],
        selected: Input<'_>,
    ) -> Result<Value> {
        let inputs = [a, b, Input::ZEROS, selected];
        self.ensure(&inputs)?;
        let op = Op::Sweep { procedure, width, signed: a.signed };
        Value::issue(self.device, op, inputs, self.shape(width))
    }

    /// The `width` planes that a procedure writes in all rows, and its first flag.
    pub fn compute_with_flag(
        self,
        procedure: Procedure,
        width: usize,
        [a, b]: [Input<'_>; 2],
    ) -> Result<[Value; 2]> {
        let inputs = [a, b, Input::ZEROS, Input::ONES];
        self.ensure(&inputs)?;
        let op = Op::Sweep { procedure, width, signed: a.signed };
        Value::issue_pair(self.device, op, inputs, [self.shape(width), self.shape(1)])
    }

    /// A gate on two slices.
    #[inline(always)]
    pub fn gate(self, gate: Gate, a: Input<'_>, b: Input<'_>) -> Result<Value> {
        self.compute(Procedure::Logic(gate), 1, [a, b], Input::ONES)
    }

    /// A table that holds `source`, extended or cut to `width` columns.
    #[inline(always)]
    pub fn fill(self, width: usize, source: Input<'_>) -> Result<Value> {
        self.compute(Procedure::Logic(Gate::Or), width, [source, Input::ZEROS], Input::ONES)
    }

    /// The sum of the selected values, as a word of `bits` bits that are known to hold it.
    #[inline(always)]
    pub fn sum(self, values: Input<'_>, selected: Input<'_>, bits: usize) -> Result<Value> {
        self.ensure(&[values, Input::ZEROS, Input::ZEROS, selected])?;
        Value::issue(self.device, Op::Sum, [values, selected], Shape::bits(bits))
    }

    /// The extreme of the selected values, as a finding.
    pub fn extreme(self, largest: bool, values: Input<'_>, selected: Input<'_>) -> Result<Value> {
        self.ensure(&[values, Input::ZEROS, Input::ZEROS, selected])?;
        Value::issue(self.device, Op::Extreme { largest }, [values, selected], Shape::FINDING)
    }

    /// The given bits of each row's number.
    pub fn row_numbers(self, bits: Range<usize>) -> Result<Value> {
        Value::issue(
            self.device,
            Op::RowNumbers,
            [Input::count(bits.start)],
            self.shape(bits.len()),
        )
    }

    /// The columns that the highest row number needs.
    pub fn row_number_width(self) -> usize {
        Input::count(self.rows.saturating_sub(1)).width
    }
}

impl Value {
    #[inline(always)]
    pub(crate) fn lanes(&self) -> Lanes<'_> {
        Lanes::new(self.device(), self.rows())
    }

    /// This value as an unsigned number in each row.
    #[inline(always)]
    pub(crate) fn input(&self) -> Input<'_> {
        Input::table(self, false)
    }

    /// Replaces some columns by what a procedure makes of them and `b`.
    #[inline(always)]
    pub(crate) fn update_columns(
        &mut self,
        columns: Range<usize>,
        procedure: Procedure,
        b: Input<'_>,
        selected: Input<'_>,
    ) -> Result<()> {
        self.update_at((&Position::Host(columns.start), columns.len()), procedure, b, selected)
    }

    /// As [`update_columns`](Self::update_columns), for `width` columns from `first` on.
    #[inline(always)]
    pub(crate) fn update_at(
        &mut self,
        (first, width): (&Position, usize),
        procedure: Procedure,
        b: Input<'_>,
        selected: Input<'_>,
    ) -> Result<()> {
        let inputs = [Input::target(width, b.signed), b, Input::ZEROS, selected];
        self.lanes().ensure(&inputs)?;
        let op = Op::Sweep { procedure, width, signed: b.signed };
        self.issue_in_place((first, width), op, inputs)
    }

    /// Replaces the selected rows by a gate of them and `b`.
    #[inline(always)]
    pub(crate) fn apply(&mut self, gate: Gate, b: Input<'_>, selected: Input<'_>) -> Result<()> {
        self.update_columns(0..self.columns(), Procedure::Logic(gate), b, selected)
    }

    /// The number of ones in a slice.
    #[inline(always)]
    pub(crate) fn count(&self) -> Result<Self> {
        self.lanes().sum(self.input(), Input::ONES, usize::BITS as usize)
    }

    /// The position of the first one in a slice, or else its length, as a finding.
    #[inline(always)]
    pub(crate) fn first(&self) -> Result<Self> {
        Self::issue(self.device(), Op::First, [self.input()], Shape::FINDING)
    }

    /// The position in a finding.
    pub(crate) fn position(&self) -> Input<'_> {
        Input::part_of_word(self, 0..FOUND_BIT, false)
    }

    /// The value in a finding among `values`.
    pub(crate) fn found_among(&self, values: Input<'_>) -> Input<'_> {
        Input::part_of_word(self, 0..values.width, values.signed)
    }
}
