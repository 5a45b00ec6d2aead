//! A condition as a STAR program.

use star_core::{Device, Slice};

use super::column::Column;
use super::condition::{Logic, Relation};
use super::search::Search;

/// A table's sources on a device. It reads nothing back, so it may be captured.
pub(super) struct Evaluator<'a> {
    pub device: &'a Device,
    pub rows: usize,
    pub columns: &'a [Column],
}

impl Evaluator<'_> {
    fn uniform(&self, selected: bool) -> Slice {
        let Self { device, rows, .. } = *self;
        if selected { Slice::ones(device, rows) } else { Slice::zeros(device, rows) }
    }

    /// The rows in which `logic` has the value `truth`.
    ///
    /// Asking for true or for false, and never negating an answer, gives SQL's three-valued logic
    /// with one slice per term: an unknown row is simply in neither answer.
    pub fn rows_where(&self, logic: &Logic<Search>, truth: bool) -> Slice {
        match logic {
            Logic::All(terms) => self.combine(terms, truth, truth),
            Logic::Any(terms) => self.combine(terms, truth, !truth),
            Logic::Not(inner) => self.rows_where(inner, !truth),
            Logic::Is(inner, value) if truth => self.rows_where(inner, *value),
            Logic::Is(inner, value) => !self.rows_where(inner, *value),
            Logic::Test(search) => self.search(search, truth),
        }
    }

    /// The rows in which `every` term, or else some term, has the value `truth`.
    fn combine(&self, terms: &[Logic<Search>], truth: bool, every: bool) -> Slice {
        let Some((first, others)) = terms.split_first() else { return self.uniform(every) };
        let mut rows = self.rows_where(first, truth);
        for term in others {
            let more = self.rows_where(term, truth);
            if every { rows &= more } else { rows |= more }
        }
        rows
    }

    fn search(&self, search: &Search, truth: bool) -> Slice {
        let asked = |relation: &Relation| if truth { *relation } else { relation.negated() };
        let column = |source: &usize| &self.columns[*source];
        match search {
            Search::Always(value) => self.uniform(*value == Some(truth)),
            Search::IsNull(source) if truth => !&column(source).present,
            Search::IsNull(source) => column(source).present.clone(),
            Search::Compare(source, relation, bound) => {
                column(source).compare(asked(relation), bound)
            }
            Search::CompareColumns(left, relation, right) => {
                column(left).compare_column(asked(relation), column(right))
            }
            Search::In(source, set) if truth => column(source).is_in(set),
            Search::In(source, set) => column(source).present.and_not(&column(source).is_in(set)),
        }
    }
}
