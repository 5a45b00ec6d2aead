//! Procedures that relate the rows to one another: extremes, ranks and sums.

use super::Field;
use crate::element::sealed::Wrapper;
use crate::error::ensure_fits;
use crate::isa::{FOUND_BIT, Gate};
use crate::position::Position;
use crate::value::{Input, Lanes, Shape, Value};
use crate::{Comparison, Element, Index, Integer, Result, Row, Rows, Scalar, Slice};

/// The most columns that one reduction takes.
const REDUCED_WIDTH: usize = 64;

/// # Extremes and ranks
impl<T: Row> Field<T> {
    /// Every selected row that holds the least value among them.
    #[doc(alias = "MIN")]
    #[track_caller]
    pub fn min_rows(&self, rows: impl Rows) -> Slice {
        self.mark("min_rows", || self.extreme_rows(false, rows.input()))
    }

    /// Every selected row that holds the greatest value among them.
    #[doc(alias = "MAX")]
    #[track_caller]
    pub fn max_rows(&self, rows: impl Rows) -> Slice {
        self.mark("max_rows", || self.extreme_rows(true, rows.input()))
    }

    /// The `k` selected rows with the greatest values, or all if there are fewer. Of equal rows
    /// the earlier ones are taken.
    #[track_caller]
    pub fn top_k(&self, k: impl Index, rows: impl Rows) -> Slice {
        self.mark("top_k", || self.first_k(true, k.position(self.device())?, rows.input()))
    }

    /// As [`top_k`](Self::top_k), with the least values.
    #[track_caller]
    pub fn bottom_k(&self, k: impl Index, rows: impl Rows) -> Slice {
        self.mark("bottom_k", || self.first_k(false, k.position(self.device())?, rows.input()))
    }

    /// Runs `body` on the selected rows that have a place in the order: all but NaNs.
    #[inline]
    fn ordered<R>(&self, rows: Input<'_>, body: impl FnOnce(Input<'_>) -> Result<R>) -> Result<R> {
        match Self::floats() {
            Some(floats) => body(floats.numbers(self.lanes(), self.as_input(), rows)?.input()),
            None => body(rows),
        }
    }

    fn extreme(&self, largest: bool, rows: Input<'_>) -> Result<Value> {
        self.ordered(rows, |rows| self.lanes().extreme(largest, self.as_input(), rows))
    }

    fn extreme_rows(&self, largest: bool, rows: Input<'_>) -> Result<Value> {
        if Self::IS_FLOAT {
            // If there is no number, no row equals the zero that stands for the extreme.
            let extreme = self.extreme(largest, rows)?;
            return self.passing(Comparison::Equal, extreme.found_among(self.as_input()), rows);
        }
        // From the top, each band of columns keeps the rows that are extreme in it.
        let narrow = |band: usize, rows: Input<'_>| {
            let values = self.as_input().bits(band * REDUCED_WIDTH..(band + 1) * REDUCED_WIDTH);
            let extreme = self.lanes().extreme(largest, values, rows)?;
            self.lanes().compare(Comparison::Equal, values, extreme.found_among(values), rows)
        };
        let top = self.width().saturating_sub(1) / REDUCED_WIDTH;
        (0..top).try_rfold(narrow(top, rows)?, |kept, band| narrow(band, kept.input()))
    }

    /// Ranks the selected rows by value, as far as it takes to find the one of rank `k`.
    fn rank(&self, largest: bool, k: Position, rows: Input<'_>) -> Result<Ranking<'_>> {
        let mut ranking = self.ordered(rows, |rows| Ranking::new(self.lanes(), k, rows))?;
        // `-0.0` ties with `0.0`, so the ones of its key are left out.
        let negative_zeros = Self::floats()
            .map(|floats| floats.negative_zeros(self.lanes(), self.as_input()))
            .transpose()?;
        for column in (0..self.width()).rev() {
            let is_sign = self.is_signed() && column + 1 == self.width();
            let plane = self.as_input().bits(column..column + 1);
            let without = |zeros: &Value| self.lanes().gate(Gate::AndNot, plane, zeros.input());
            let cleared = negative_zeros.as_ref().map(without).transpose()?;
            ranking.split(cleared.as_ref().map_or(plane, Value::input), largest != is_sign)?;
        }
        Ok(ranking)
    }

    fn first_k(&self, largest: bool, k: Position, rows: Input<'_>) -> Result<Value> {
        let mut ranking = self.rank(largest, k, rows)?;
        for bit in (0..self.lanes().row_number_width()).rev() {
            ranking.split(self.lanes().row_numbers(bit..bit + 1)?.input(), false)?;
        }
        Ok(ranking.finish()?.before)
    }
}

impl<T: Element> Field<T> {
    /// The least value in the selected rows.
    #[track_caller]
    pub fn min(&self, rows: impl Rows) -> Scalar<Option<T>> {
        self.find("min", || self.extreme(false, rows.input()))
    }

    /// The greatest value in the selected rows.
    #[track_caller]
    pub fn max(&self, rows: impl Rows) -> Scalar<Option<T>> {
        self.find("max", || self.extreme(true, rows.input()))
    }

    /// The value at place `k`, from 0, if the selected rows were sorted.
    #[track_caller]
    pub fn kth_smallest(&self, k: impl Index, rows: impl Rows) -> Scalar<Option<T>> {
        self.find("kth_smallest", || {
            let ranking = self.rank(false, k.position(self.device())?, rows.input())?.finish()?;
            self.lanes().extreme(false, self.as_input(), ranking.tied.input())
        })
    }

    #[track_caller]
    #[inline]
    fn find(
        &self,
        operation: &'static str,
        body: impl FnOnce() -> Result<Value>,
    ) -> Scalar<Option<T>> {
        let finding = self.0.derive(operation, Shape::FINDING, body);
        Scalar::part_of(finding, 0..self.width().min(FOUND_BIT))
    }
}

impl<T: Integer> Field<T> {
    /// The exact sum of the selected rows. A table may have at most 64 columns.
    #[track_caller]
    pub fn sum(&self, rows: impl Rows) -> Scalar<T::Sum> {
        Scalar::wrap(self.0.derive("sum", Shape::bits(128), || {
            ensure_fits(self.width(), REDUCED_WIDTH)?;
            self.lanes().sum(self.as_input(), rows.input(), 128)
        }))
    }
}

/// A radix selection of the row of rank `k`, with every decision taken on the device.
struct Ranking<'a> {
    lanes: Lanes<'a>,
    k: Position,
    /// The rows known to come before it: at most `k`.
    before: Value,
    /// The rows that agree with it in all planes so far.
    tied: Value,
}

impl<'a> Ranking<'a> {
    fn new(lanes: Lanes<'a>, k: Position, rows: Input<'_>) -> Result<Self> {
        Ok(Self { lanes, k, before: lanes.fill(1, Input::ZEROS)?, tied: lanes.fill(1, rows)? })
    }

    /// Orders the tied rows by one more plane, and keeps the side that has rank `k` in it.
    fn split(&mut self, plane: Input<'_>, ones_first: bool) -> Result<()> {
        let gate = if ones_first { Gate::And } else { Gate::AndNot };
        let mut leading = self.lanes.gate(gate, self.tied.input(), plane)?;
        let count = self.lanes.gate(Gate::Or, self.before.input(), leading.input())?.count()?;
        let (count, k) = (Input::word(&count, false), self.k.input());
        let one_lane = Lanes::new(self.tied.device(), 1);
        let all_before = one_lane.compare(Comparison::LessOrEqual, count, k, Input::ONES)?;
        let if_all_before = Input::word(&all_before, false);
        self.before.apply(Gate::Or, leading.input(), if_all_before)?;
        leading.apply(Gate::Xor, self.tied.input(), if_all_before)?;
        self.tied = leading;
        Ok(())
    }

    /// With `k` rows or fewer, none has that rank: this moves the last of them out of `tied`.
    fn finish(mut self) -> Result<Self> {
        self.split(Input::ONES, true).map(|()| self)
    }
}
