//! Searches: procedures that mark the rows which relate so to a key, or to another table.

use super::Field;
use super::floats::Floats;
use crate::isa::{Gate, HAMMING_BITS, Procedure};
use crate::value::{Input, Shape, Value};
use crate::{Comparison, Element, Integer, Operand, Result, Row, Rows, Slice};

/// # Search
///
/// A search reads columns only until every row is decided, and marks no row that is not selected.
impl<T: Row> Field<T> {
    /// The selected rows that compare so with `key`.
    #[doc(alias = "MATCH", alias = "LESS", alias = "GREAT")]
    #[doc(alias = "HIT", alias = "SETMIN", alias = "SETMAX")]
    #[track_caller]
    pub fn compare(&self, comparison: Comparison, key: impl Operand<T>, rows: impl Rows) -> Slice {
        self.mark("compare", || self.passing(comparison, key.input(), rows.input()))
    }

    /// The rows equal to `key`.
    #[track_caller]
    pub fn eq(&self, key: impl Operand<T>) -> Slice {
        self.mark("eq", || self.passing(Comparison::Equal, key.input(), Input::ONES))
    }

    /// The rows not equal to `key`.
    #[track_caller]
    pub fn ne(&self, key: impl Operand<T>) -> Slice {
        self.mark("ne", || self.passing(Comparison::NotEqual, key.input(), Input::ONES))
    }

    /// The rows less than `key`.
    #[track_caller]
    pub fn lt(&self, key: impl Operand<T>) -> Slice {
        self.mark("lt", || self.passing(Comparison::Less, key.input(), Input::ONES))
    }

    /// The rows less than or equal to `key`.
    #[track_caller]
    pub fn le(&self, key: impl Operand<T>) -> Slice {
        self.mark("le", || self.passing(Comparison::LessOrEqual, key.input(), Input::ONES))
    }

    /// The rows greater than `key`.
    #[track_caller]
    pub fn gt(&self, key: impl Operand<T>) -> Slice {
        self.mark("gt", || self.passing(Comparison::Greater, key.input(), Input::ONES))
    }

    /// The rows greater than or equal to `key`.
    #[track_caller]
    pub fn ge(&self, key: impl Operand<T>) -> Slice {
        self.mark("ge", || self.passing(Comparison::GreaterOrEqual, key.input(), Input::ONES))
    }

    /// The rows greater than `key`, and those less than it. Integers take one pass for both.
    #[doc(alias = "GEL")]
    #[track_caller]
    pub fn greater_and_less(&self, key: impl Operand<T>) -> (Slice, Slice) {
        let key = key.input();
        let [greater, less] =
            self.0.derive_pair("greater_and_less", [Shape::bits(self.len()); 2], || {
                if Self::IS_FLOAT {
                    let passing = |comparison| self.passing(comparison, key, Input::ONES);
                    return Ok([passing(Comparison::Greater)?, passing(Comparison::Less)?]);
                }
                let (compare, operands) = (Procedure::Compare(Comparison::Greater), self.with(key));
                let both = self.lanes().search(compare, operands, Input::ONES, 2)?;
                Ok([both.view(0..1)?, both.view(1..2)?])
            });
        (Slice(greater), Slice(less))
    }

    /// The selected rows from `low` to `high`, both included.
    #[track_caller]
    pub fn between(&self, low: impl Operand<T>, high: impl Operand<T>, rows: impl Rows) -> Slice {
        let (low, high, rows) = (low.input(), high.input(), rows.input());
        self.mark("between", || {
            if Self::IS_FLOAT {
                let high_enough = self.passing(Comparison::GreaterOrEqual, low, rows)?;
                return self.passing(Comparison::LessOrEqual, high, high_enough.input());
            }
            self.lanes().search(Procedure::Between, [self.as_input(), low, high], rows, 1)
        })
    }

    #[inline]
    pub(super) fn passing(
        &self,
        comparison: Comparison,
        key: Input<'_>,
        rows: Input<'_>,
    ) -> Result<Value> {
        match Self::floats() {
            Some(floats) => floats.compare(self.lanes(), comparison, [self.as_input(), key], rows),
            None => self.lanes().compare(comparison, self.as_input(), key, rows),
        }
    }

    #[inline]
    pub(super) fn floats() -> Option<Floats> {
        Self::IS_FLOAT.then(|| Floats::of_width(T::WIDTH))
    }

    fn with<'a>(&'a self, key: Input<'a>) -> [Input<'a>; 3] {
        [self.as_input(), key, Input::ZEROS]
    }
}

impl<T: Element> Field<T> {
    /// The selected rows that equal a member of `set`. Each run of consecutive members is one pass.
    #[track_caller]
    pub fn is_in(&self, set: &[T], rows: impl Rows) -> Slice {
        let equals = |key| Self::floats().map_or(Some([key, key]), |floats| floats.equals(key));
        let mut runs: Vec<[i128; 2]> = set.iter().filter_map(|x| equals(x.to_key())).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let joins = next[0] <= run[1] + 1;
            run[1] = if joins { next[1] } else { run[1] };
            joins
        });
        self.mark("is_in", || {
            let mut members = self.lanes().gate(Gate::And, Input::ZEROS, rows.input())?;
            for run in runs {
                let (values, key) = (self.as_input(), Input::number(run[0], self.is_signed()));
                let found = match run[0] == run[1] {
                    true => self.lanes().compare(Comparison::Equal, values, key, rows.input()),
                    false => self.lanes().within(values, run, rows.input()),
                }?;
                members.apply(Gate::Or, found.input(), Input::ONES)?;
            }
            Ok(members)
        })
    }
}

/// # Search by bit pattern
impl<T: Integer> Field<T> {
    /// The selected rows that agree with `pattern` in every bit that is set in `care`.
    #[track_caller]
    pub fn matches(
        &self,
        pattern: impl Operand<T>,
        care: impl Operand<T>,
        rows: impl Rows,
    ) -> Slice {
        let operands = [self.as_input(), pattern.input(), care.input()];
        self.mark("matches", || self.lanes().search(Procedure::Match, operands, rows.input(), 1))
    }

    /// In how many bits each row differs from `key`: `(row ^ key).count_ones()`.
    #[track_caller]
    pub fn hamming_distance(&self, key: impl Operand<T>) -> Field<usize> {
        let (planes, width) = self.hamming_widths(key.input());
        self.derive("hamming_distance", width, || self.hamming(key.input(), planes, width))
    }

    /// All of the selected rows whose Hamming distance from `key` is least.
    #[track_caller]
    pub fn nearest_rows(&self, key: impl Operand<T>, rows: impl Rows) -> Slice {
        self.hamming_distance(key).min_rows(rows)
    }

    /// The planes in which a row and `key` may differ, and the width of a count of them.
    fn hamming_widths(&self, key: Input<'_>) -> (usize, usize) {
        let planes = if self.is_signed() { T::WIDTH } else { self.width().max(key.width) };
        (planes, Input::count(planes).width.max(1))
    }

    fn hamming(&self, key: Input<'_>, planes: usize, width: usize) -> Result<Value> {
        const BAND: usize = (1 << HAMMING_BITS) - 1;
        let count_band = |start: usize| {
            let band = start..planes.min(start + BAND);
            let [a, b] = [self.as_input(), key].map(|operand| operand.bits(band.clone()));
            let inputs = [a, b, Input::ZEROS, Input::ONES];
            self.lanes().search_planes(
                Procedure::Hamming,
                band.len(),
                inputs,
                width.min(HAMMING_BITS),
            )
        };
        let mut total = crate::movement::extended(&count_band(0)?, width, false)?;
        for start in (BAND..planes).step_by(BAND) {
            let add = Procedure::Add { subtract: false, keep_others: true };
            total.update_columns(0..width, add, count_band(start)?.input(), Input::ONES)?;
        }
        Ok(total)
    }
}
