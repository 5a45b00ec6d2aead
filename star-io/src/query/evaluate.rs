//! Running a plan on a device.

use star_core::{Device, Slice};

use super::Aggregate;
use super::column::Column;
use super::condition::{Logic, Relation};
use super::domain::Domain;
use super::load::Loaded;
use super::plan::{Plan, SourceId, Test};
use super::value::Value;
use crate::error::Result;

/// A plan with its sources on a device.
pub(super) struct Evaluator<'a> {
    device: &'a Device,
    plan: &'a Plan<'a>,
    loaded: &'a Loaded<'a>,
    pub columns: Vec<Column>,
}

impl<'a> Evaluator<'a> {
    pub fn new(plan: &'a Plan<'a>, loaded: &'a Loaded<'a>, device: &'a Device) -> Result<Self> {
        let columns = loaded.keys.iter().map(|keys| Column::upload(keys, plan.survey.rows, device));
        Ok(Self { device, plan, loaded, columns: columns.collect::<Result<_>>()? })
    }

    fn domain(&self, source: SourceId) -> &Domain<'a> {
        &self.loaded.domains[&self.plan.sources[source].group]
    }

    fn uniform(&self, selected: bool) -> Slice {
        let rows = self.plan.survey.rows;
        if selected { Slice::ones(self.device, rows) } else { Slice::zeros(self.device, rows) }
    }

    /// The rows in which `logic` has the value `truth`.
    ///
    /// Asking for true or for false, and never negating an answer, gives SQL's three-valued logic
    /// with one slice per term: an unknown row is simply in neither answer.
    pub fn rows_where(&self, logic: &Logic<Test<'_>>, truth: bool) -> Result<Slice> {
        match logic {
            Logic::All(terms) => self.combine(terms, truth, truth),
            Logic::Any(terms) => self.combine(terms, truth, !truth),
            Logic::Not(inner) => self.rows_where(inner, !truth),
            Logic::Is(inner, value) => {
                self.rows_where(inner, *value).map(|rows| if truth { rows } else { !rows })
            }
            Logic::Test(test) => self.test(test, truth),
        }
    }

    /// The rows in which `every` term, or else some term, has the value `truth`.
    fn combine(&self, terms: &[Logic<Test<'_>>], truth: bool, every: bool) -> Result<Slice> {
        let Some((first, others)) = terms.split_first() else { return Ok(self.uniform(every)) };
        let mut rows = self.rows_where(first, truth)?;
        for term in others {
            let more = self.rows_where(term, truth)?;
            if every { rows &= more } else { rows |= more }
        }
        Ok(rows)
    }

    fn test(&self, test: &Test<'_>, truth: bool) -> Result<Slice> {
        let asked = |relation: &Relation| if truth { *relation } else { relation.negated() };
        let or_others = |column: &Column, found: Slice| {
            if truth { found } else { column.present.and_not(&found) }
        };
        Ok(match test {
            Test::Always(value) => self.uniform(*value == Some(truth)),
            Test::IsNull(source) if truth => !&self.columns[*source].present,
            Test::IsNull(source) => self.columns[*source].present.clone(),
            Test::Compare(source, relation, constant) => self.columns[*source]
                .compare(asked(relation), &self.domain(*source).bound(constant)),
            Test::CompareColumns(left, relation, right) => {
                self.columns[*left].compare_column(asked(relation), &self.columns[*right])
            }
            Test::In(source, constants) => {
                let (column, domain) = (&self.columns[*source], self.domain(*source));
                or_others(
                    column,
                    column.is_in(constants.iter().map(|constant| domain.bound(constant))),
                )
            }
            Test::Like(source, pattern) => {
                let Domain::Text(dictionary) = self.domain(*source) else {
                    unreachable!("the plan reads a column as text for a pattern");
                };
                let column = &self.columns[*source];
                or_others(
                    column,
                    column.is_among(&dictionary.select(|word| pattern.matches(word)))?,
                )
            }
        })
    }

    /// An aggregate over those of `rows` that are not null.
    pub fn aggregate(&self, aggregate: Aggregate, source: SourceId, rows: &Slice) -> Result<Value> {
        let column = &self.columns[source];
        let rows = rows & &column.present;
        if !rows.any().get()? {
            return Ok(Value::Null);
        }
        let limbs = match aggregate {
            Aggregate::Min => column.extreme(false, &rows)?,
            Aggregate::Max => column.extreme(true, &rows)?,
            Aggregate::Sum => column.sum(&rows)?,
        };
        Ok(self.domain(source).value(&limbs))
    }
}
