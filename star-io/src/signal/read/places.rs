//! The CSV files that we write, in which each row gives its place in an array.

use super::table::number;
use super::wrong;
use crate::error::{ErrorKind, Result, quoted};
use crate::npy::MAX_AXES;
use crate::options::DecimalMark;
use crate::signal::samples::{count, locate};
use crate::table::{Cell, CsvTable};

/// The names of the columns that hold a value.
pub(in crate::signal) const PARTS: [&str; 2] = ["real", "imag"];

/// What a column of indices counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::signal) enum Place {
    Bin,
    Sample,
    Batch,
}

impl Place {
    /// The name of the column for `axis`, among `rank` of them.
    pub fn column(self, axis: usize, rank: usize) -> String {
        let name = match self {
            Self::Bin => "bin",
            Self::Sample => "sample",
            Self::Batch => "batch",
        };
        if rank == 1 { name.to_owned() } else { format!("{name}_{axis}") }
    }

    /// The name of the column with the frequencies of the bins on `axis`.
    pub fn frequency_column(axis: usize, rank: usize) -> String {
        Self::Bin.column(axis, rank).replace("bin", "frequency")
    }
}

/// Which bins an axis of a spectrum has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::signal) enum Span {
    Whole,
    /// Those that a real transform keeps, of which none has a negative frequency.
    Half,
}

/// The columns of such a file.
pub(super) struct Places {
    /// The column of each axis, and what it counts.
    axes: Vec<(usize, Place)>,
    /// The column of real parts, and perhaps that of imaginary ones.
    pub parts: Vec<usize>,
}

impl Places {
    /// The columns of `table`, if it has our header.
    pub fn of(table: &CsvTable) -> Option<Self> {
        let names = table.columns();
        let position =
            |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        let find_axis = |axis, rank| {
            let found = |place: Place| Some((position(&place.column(axis, rank))?, place));
            [Place::Bin, Place::Sample, Place::Batch].into_iter().find_map(found)
        };
        let axes: Vec<_> = match find_axis(0, 1) {
            Some(only) => vec![only],
            None => (0..MAX_AXES).map_while(|axis| find_axis(axis, MAX_AXES)).collect(),
        };
        let parts: Vec<_> = PARTS.into_iter().map_while(position).collect();
        // Beside other columns, `real` alone may mean anything: `sample,real,predicted`.
        let has_values = parts.len() == 2 || parts.len() == 1 && names.len() == axes.len() + 1;
        let is_ours = has_values && axes.iter().any(|axis| axis.1 != Place::Batch);
        is_ours.then_some(Self { axes, parts })
    }

    /// In the array's order, but with a halved axis last, where a real transform has it.
    pub fn transformed_axes(&self, spans: &[(usize, Span)]) -> Vec<usize> {
        let mut axes: Vec<_> =
            (0..self.axes.len()).filter(|&axis| self.axes[axis].1 != Place::Batch).collect();
        axes.sort_by_key(|&axis| spans.contains(&(axis, Span::Half)));
        axes
    }

    /// The span of each axis that has frequencies, by the sign of its last one.
    pub fn spans(&self, table: &CsvTable) -> Vec<(usize, Span)> {
        let (rank, mut rows) = (self.axes.len(), table.all_rows());
        let last = std::iter::from_fn(|| Some(rows.next_checked()?.0)).last();
        let mut rows = table.rows(last.map_or(0..0, |offset| offset..offset + 1));
        let Some((_, cells)) = rows.next_checked() else { return Vec::new() };
        let span = |axis| {
            let text = cells[table.find(&Place::frequency_column(axis, rank)).ok()?].bare();
            let frequency =
                number(text, DecimalMark::Point).or(number(text, DecimalMark::Comma))?;
            (frequency != 0.0)
                .then_some((axis, if frequency < 0.0 { Span::Whole } else { Span::Half }))
        };
        (0..rank).filter(|&axis| self.axes[axis].1 == Place::Bin).filter_map(span).collect()
    }

    /// The shape of the array, which the `rows` rows must fill in order. Sorting or filtering them
    /// in a spreadsheet would otherwise give another signal.
    pub fn shape(&self, table: &CsvTable, rows: usize) -> Result<Vec<usize>> {
        let index_in = |cell: Cell<'_>| {
            let index = number(cell.bare(), DecimalMark::Point);
            index.filter(|index| index.fract() == 0.0 && *index >= 0.0).map(|index| index as usize)
        };
        let (mut shape, mut cursor) = (vec![1; self.axes.len()], table.all_rows());
        while let Some((_, cells)) = cursor.next_checked() {
            for (length, &(column, _)) in shape.iter_mut().zip(&self.axes) {
                *length = index_in(cells[column]).unwrap_or(0).saturating_add(1).max(*length);
            }
        }

        let remedy = "the rows must be complete and in order, unless --column names the signal";
        let (mut due, mut cursor) = (vec![0; shape.len()], table.all_rows());
        for row in 0..rows {
            let Some((offset, cells)) = cursor.next_checked() else { break };
            locate(row, &shape, &mut due);
            let mut columns = self.axes.iter().map(|axis| axis.0).zip(&due);
            if let Some((column, due)) =
                columns.find(|&(column, &due)| index_in(cells[column]) != Some(due))
            {
                let (found, name) =
                    (quoted(cells[column].bare()), quoted(&table.columns()[column]));
                let cause = format!("column {name} has {found} in place of {due}; {remedy}");
                return Err(table.text.error_at(offset, ErrorKind::Content, cause));
            }
        }
        if count(&shape) != rows {
            return Err(wrong(format!("{rows} rows do not make the shape {shape:?}; {remedy}")));
        }
        Ok(shape)
    }
}
