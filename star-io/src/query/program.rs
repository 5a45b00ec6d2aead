//! A whole query as one program: its condition, its count and its aggregates.

use star_core::{Device, DeviceKind, Program, Scalar, Slice, data};

use super::Aggregate;
use super::column::Column;
use super::condition::Logic;
use super::domain::Domain;
use super::evaluate::Evaluator;
use super::plan::SourceId;
use super::search::Search;
use super::value::Value;
use crate::error::Result;

/// The largest query that is captured, in comparisons. The steps of a larger one run one by one.
///
/// NVRTC takes about 50 ms for each comparison, where single steps share kernels with every query.
fn max_captured_size(device: &Device) -> usize {
    if device.info().kind == DeviceKind::Cpu { 1024 } else { 32 }
}

/// All that a device does for a query, but for ranking its top rows.
pub(super) struct Listing {
    pub rows: usize,
    pub condition: Logic<Search>,
    pub aggregates: Vec<(Aggregate, SourceId)>,
}

/// What a query found, still on its device.
#[derive(Clone)]
pub(super) struct Outcome {
    pub matches: Slice,
    pub count: Scalar<usize>,
    pub totals: Vec<Total>,
}

/// An aggregate over the matching rows that are not null.
#[derive(Clone)]
pub(super) struct Total {
    has_rows: Scalar<bool>,
    /// Lowest first.
    limbs: Vec<Scalar<i128>>,
}

data!(Outcome { matches, count, totals });
data!(Total { has_rows, limbs });

impl Listing {
    pub fn run(&self, device: &Device, columns: &Vec<Column>) -> Result<Outcome> {
        if self.size(columns) > max_captured_size(device) {
            return Ok(self.outcome(device, columns));
        }
        let program = Program::capture(device, columns, |columns| self.outcome(device, columns))?;
        Ok(program.run(columns)?)
    }

    fn size(&self, columns: &[Column]) -> usize {
        let searched = self.condition.tests().map(|search| search.size(columns));
        let aggregated = self.aggregates.iter().map(|&(_, source)| columns[source].limb_count());
        searched.chain(aggregated).sum()
    }

    fn outcome(&self, device: &Device, columns: &[Column]) -> Outcome {
        let matches =
            Evaluator { device, rows: self.rows, columns }.rows_where(&self.condition, true);
        let total = |&(kind, source): &(Aggregate, SourceId)| {
            let column = &columns[source];
            let rows = &matches & &column.present;
            let limbs = match kind {
                Aggregate::Min => column.extreme(false, &rows),
                Aggregate::Max => column.extreme(true, &rows),
                Aggregate::Sum => column.sum(&rows),
            };
            Total { has_rows: rows.any(), limbs }
        };
        let totals = self.aggregates.iter().map(total).collect();
        Outcome { count: matches.count(), matches, totals }
    }
}

impl Total {
    /// Its value, if its keys have the meaning of `domain`.
    pub fn value(&self, domain: &Domain<'_>) -> Result<Value> {
        if !self.has_rows.get()? {
            return Ok(Value::Null);
        }
        let limbs = self.limbs.iter().map(Scalar::get).collect::<Result<Vec<_>, _>>()?;
        Ok(domain.value(&limbs))
    }
}
