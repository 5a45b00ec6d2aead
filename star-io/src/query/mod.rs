//! SQL conditions and aggregates on a table, evaluated by the associative procedures.
//!
//! A query is parsed (`parse`), fitted to the table's columns (`plan`), given integer keys for
//! those columns (`load`) and its constants (`search`), and run on their bit slices
//! (`evaluate`) as one `program`.

mod answer;
mod bind;
mod column;
mod condition;
mod dictionary;
mod domain;
mod evaluate;
mod like;
mod limb;
mod load;
mod parse;
mod plan;
mod program;
mod search;
mod tokens;
mod value;
mod write_csv;
mod write_json;

use std::fmt;

use star_core::Device;

pub use answer::Answer;
pub use value::Value;

use self::column::Column;
use self::condition::{Logic, Predicate};
use self::load::Loaded;
use self::plan::{Plan, Test};
use self::program::{Listing, Outcome};
use self::search::Search;
use crate::error::Result;
use crate::table::CsvTable;

/// Below this many rows a CPU finishes a search in the time that a GPU takes to launch one.
const GPU_MIN_ROWS: usize = 1 << 20;

/// The rows times searches that a CPU does in the half second that a GPU takes to start.
const GPU_MIN_WORK: usize = 1 << 33;

/// A condition and aggregates, to be run on a [`CsvTable`]. The default lists every row.
///
/// ```
/// # use star_core::Device;
/// # use star_io::{CsvTable, Query, ReadOptions};
/// let csv = "peak;height\nTarn;612,5\nCrag;1003,25\nKnoll;87,0\n";
/// let table = CsvTable::from_reader("peaks.csv", csv.as_bytes(), &ReadOptions::default())?;
/// let lower = Query::default().filter("height < 1000")?.top(1, "height");
/// assert_eq!(lower.run(&Device::cpu(), &table)?.top(), Some(&[0][..]));
/// # Ok::<(), star_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Query {
    conditions: Vec<Logic<Predicate>>,
    count: bool,
    aggregates: Vec<(Aggregate, String)>,
    top: Option<(usize, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aggregate {
    Min,
    Max,
    Sum,
}

impl Aggregate {
    fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Max => "max",
            Self::Sum => "sum",
        }
    }
}

impl Query {
    /// Keeps only the rows in which a SQL condition is true, such as `price < 5 and kind in
    /// ('rope', 'lamp')`. Several conditions must all be true.
    pub fn filter(mut self, condition: &str) -> Result<Self> {
        self.conditions.push(parse::parse(condition)?);
        Ok(self)
    }

    /// Asks for the number of matching rows in place of the rows.
    pub fn count(mut self) -> Self {
        self.count = true;
        self
    }

    /// Asks for the least value of `column` in the matching rows.
    pub fn min(self, column: &str) -> Self {
        self.with(Aggregate::Min, column)
    }

    /// Asks for the greatest value of `column` in the matching rows.
    pub fn max(self, column: &str) -> Self {
        self.with(Aggregate::Max, column)
    }

    /// Asks for the exact sum of `column` in the matching rows.
    pub fn sum(self, column: &str) -> Self {
        self.with(Aggregate::Sum, column)
    }

    /// Asks for the `k` matching rows with the greatest `column`. Ties go to earlier rows, and
    /// rows where it is null are left out.
    pub fn top(mut self, k: usize, column: &str) -> Self {
        self.top = Some((k, column.to_owned()));
        self
    }

    fn with(mut self, aggregate: Aggregate, column: &str) -> Self {
        let wanted = (aggregate, column.to_owned());
        if !self.aggregates.contains(&wanted) {
            self.aggregates.push(wanted);
        }
        self
    }

    /// The names of the columns that it uses, with repeats.
    fn columns(&self) -> impl Iterator<Item = &str> {
        let tested = self.conditions.iter().flat_map(Logic::tests).flat_map(Predicate::columns);
        let aggregated = self.aggregates.iter().map(|(_, name)| name.as_str());
        tested.chain(aggregated).chain(self.top.iter().map(|(_, name)| name.as_str()))
    }

    /// Answers the query on `device`, which receives only the columns that the query uses.
    pub fn run<'t>(&self, device: &Device, table: &'t CsvTable) -> Result<Answer<'t>> {
        self.prepare(table)?.run(device)
    }

    /// Does the part of [`run`](Self::run) that needs no device, so that one can be chosen after.
    #[doc(hidden)]
    pub fn prepare<'t>(&self, table: &'t CsvTable) -> Result<PreparedQuery<'_, 't>> {
        let plan = Plan::new(self, table)?;
        let loaded = load::load(&plan, table)?;
        Ok(PreparedQuery { query: self, table, plan, loaded })
    }
}

/// A [`Query`] with the columns that it uses parsed and ready for a device.
#[doc(hidden)]
pub struct PreparedQuery<'q, 't> {
    query: &'q Query,
    table: &'t CsvTable,
    plan: Plan<'q>,
    loaded: Loaded<'t>,
}

impl<'t> PreparedQuery<'_, 't> {
    /// Whether the work is large enough to repay starting a GPU.
    pub fn repays_gpu(&self) -> bool {
        let searches = self.plan.condition.tests().map(|test| match test {
            Test::In(_, constants) => constants.len(),
            _ => 1,
        });
        let (rows, searches) =
            (self.plan.survey.rows, searches.sum::<usize>() + self.plan.aggregated.len());
        rows >= GPU_MIN_ROWS && rows.saturating_mul(searches) >= GPU_MIN_WORK
    }

    /// Answers the query on `device`.
    pub fn run(&self, device: &Device) -> Result<Answer<'t>> {
        let Self { query, table, plan, loaded } = self;
        let columns = loaded.keys.iter().map(|keys| Column::upload(keys, plan.survey.rows, device));
        let columns = &columns.collect::<Result<Vec<_>>>()?;
        let domain = |source: usize| &loaded.domains[&plan.sources[source].group];
        let search = &mut |test| Search::new(test, domain, device).map(Logic::Test);
        let kinds = query.aggregates.iter().map(|(kind, _)| *kind);
        let listing = Listing {
            rows: plan.survey.rows,
            condition: plan.condition.expand(search)?,
            aggregates: kinds.zip(plan.aggregated.iter().copied()).collect(),
        };
        let Outcome { matches, count, totals } = listing.run(device, columns)?;

        let values =
            totals.iter().zip(&plan.aggregated).map(|(total, &of)| total.value(domain(of)));
        let aggregates = query
            .aggregates
            .iter()
            .zip(values)
            .map(|((kind, name), value)| Ok((*kind, name.clone(), value?)));
        let top = plan.top.map(|(k, source)| columns[source].top(k, &matches));
        Ok(Answer {
            table,
            chunks: plan.survey.chunks.clone(),
            device: device.info().name.clone(),
            notes: plan.survey.notes.clone(),
            count: count.get()?,
            matches: matches.to_bitvec()?,
            top: top.transpose()?,
            aggregates: aggregates.collect::<Result<_>>()?,
            summarizes: query.count || !query.aggregates.is_empty(),
        })
    }
}

impl fmt::Debug for PreparedQuery<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut about = f.debug_struct("PreparedQuery");
        about
            .field("table", self.table)
            .field("rows", &self.plan.survey.rows)
            .finish_non_exhaustive()
    }
}
