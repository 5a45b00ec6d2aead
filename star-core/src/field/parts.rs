//! Reading and writing rows, columns and bands, and updating the selected rows.

use std::ops::RangeBounds;

use super::{Field, Table};
use crate::args::{Span, ensure_writable};
use crate::element::sealed::Wrapper;
use crate::isa::{Gate, Procedure};
use crate::movement::{extended, section_at, set_section};
use crate::position::Position;
use crate::value::{Input, Shape, Value};
use crate::{Index, Integer, Operand, Result, Row, Rows, Slice};

/// # Rows, columns and bands
///
/// Columns and bands of columns are read without a copy. Later writes to the table do not show in
/// them, and they keep its memory in use until they are dropped or [duplicated](Self::duplicate).
impl<T: Row> Field<T> {
    /// One row: a [`Scalar`](crate::Scalar), or a table's [`Word`](crate::Word).
    #[doc(alias = "ROW")]
    #[track_caller]
    pub fn row(&self, row: impl Index) -> T::OnDevice {
        let shape = Shape::bits(self.width().min(T::WIDTH));
        let read = || self.0.read_row("row", row.position(self.device())?);
        Wrapper::wrap(self.0.derive("row", shape, read))
    }

    /// Writes one row.
    #[track_caller]
    pub fn set_row(&mut self, row: impl Index, number: impl Operand<T>) {
        self.0.modify("set_row", |table| {
            let row = row.position(table.device())?.below("row", table.rows())?;
            Self::make_room(table, number.input())?;
            table.write_row(row.input(), number.input())
        });
    }

    /// One bit column.
    #[doc(alias = "COL")]
    #[track_caller]
    pub fn column(&self, column: impl Index) -> Slice {
        self.mark("column", || {
            self.0.view_at(&column.position(self.device())?.below("column", self.width())?, 1)
        })
    }

    /// Writes one bit column.
    #[track_caller]
    pub fn set_column(&mut self, column: impl Index, bits: &Slice) {
        self.0.modify("set_column", |table| {
            let column = column.position(table.device())?.below("column", table.columns())?;
            replace_columns(table, &column, &bits.0)
        });
    }

    /// Any range of columns.
    #[track_caller]
    pub fn columns(&self, range: impl RangeBounds<usize>) -> Table {
        let span = Span::new(&range, self.width());
        self.derive("columns", span.len(), || self.0.view(span.checked("column")?))
    }

    /// Overwrites the columns from `start` on with those of `source`.
    #[track_caller]
    pub fn set_columns(&mut self, start: impl Index, source: &Table) {
        self.0.modify("set_columns", |table| {
            source.check()?;
            let start = start.position(table.device())?;
            replace_columns(
                table,
                &start.starting("column", source.width(), table.columns())?,
                &source.0,
            )
        });
    }

    /// The columns `band * width..(band + 1) * width`.
    #[doc(alias = "TCOPY1")]
    #[track_caller]
    pub fn band(&self, band: impl Index, width: usize) -> Table {
        self.derive("band", width, || {
            self.0.view_at(&band.position(self.device())?.band(width, self.width())?, width)
        })
    }

    /// Overwrites a band of columns as wide as `source`.
    #[doc(alias = "TCOPY2")]
    #[track_caller]
    pub fn set_band(&mut self, band: impl Index, source: &Table) {
        self.0.modify("set_band", |table| {
            source.check()?;
            let start = band.position(table.device())?.band(source.width(), table.columns())?;
            replace_columns(table, &start, &source.0)
        });
    }

    /// The rows `band * height..(band + 1) * height`.
    #[doc(alias = "TCOPY3")]
    #[track_caller]
    pub fn row_band(&self, band: impl Index, height: usize) -> Self {
        let start = || band.position(self.device())?.band(height, self.len());
        let read = || section_at(&self.0, &start()?, height);
        Self::wrap(self.0.derive("row_band", Shape { rows: height, ..self.0.shape() }, read))
    }

    /// Overwrites a band of rows as long as `source`.
    #[doc(alias = "TCOPY4")]
    #[track_caller]
    pub fn set_row_band(&mut self, band: impl Index, source: &Self) {
        self.0.modify("set_row_band", |table| {
            source.check()?;
            let start = band.position(table.device())?.band(source.len(), table.rows())?;
            source.write_into(start, table)
        });
    }

    /// Overwrites the rows from `start` on with those of `source`.
    #[track_caller]
    pub fn set_section(&mut self, start: impl Index, source: &Self) {
        self.0.modify("set_section", |table| {
            source.write_into(start.position(table.device())?, table)
        });
    }

    fn write_into(&self, start: Position, table: &mut Value) -> Result<()> {
        Self::make_room(table, self.as_input())?;
        set_section(table, start, &extended(&self.0, table.columns(), self.is_signed())?)
    }

    /// Widens a field to hold `source`. A table must already have its width.
    #[inline]
    fn make_room(table: &mut Value, source: Input<'_>) -> Result<()> {
        if Self::IS_TABLE {
            return ensure_writable(source, table.columns());
        }
        if source.width > table.columns() {
            source.check()?;
            *table = extended(table, source.width, source.signed)?;
        }
        Ok(())
    }
}

/// # Updating the selected rows
impl<T: Row> Field<T> {
    /// Gives the selected rows the value of `source`.
    #[doc(alias = "TMERGE", alias = "WMERGE")]
    #[track_caller]
    pub fn merge(&mut self, source: impl Operand<T>, rows: impl Rows) {
        self.apply("merge", Gate::Replace, source.input(), rows.input());
    }

    /// Sets the selected rows to zero.
    #[doc(alias = "CLEAR")]
    #[track_caller]
    pub fn clear(&mut self, rows: impl Rows) {
        self.apply("clear", Gate::Replace, Input::ZEROS, rows.input());
    }

    #[track_caller]
    #[inline]
    fn apply(&mut self, operation: &'static str, gate: Gate, source: Input<'_>, rows: Input<'_>) {
        self.0.modify(operation, |table| {
            Self::make_room(table, source)?;
            table.apply(gate, source, rows)
        });
    }
}

/// # Bitwise updates
impl<T: Integer> Field<T> {
    /// ORs `source` into the selected rows. With a word, this is Warshall's whole inner loop.
    #[track_caller]
    pub fn or_assign(&mut self, source: impl Operand<T>, rows: impl Rows) {
        self.apply("or_assign", Gate::Or, source.input(), rows.input());
    }

    /// ANDs `source` into the selected rows.
    #[track_caller]
    pub fn and_assign(&mut self, source: impl Operand<T>, rows: impl Rows) {
        self.apply("and_assign", Gate::And, source.input(), rows.input());
    }

    /// XORs `source` into the selected rows.
    #[track_caller]
    pub fn xor_assign(&mut self, source: impl Operand<T>, rows: impl Rows) {
        self.apply("xor_assign", Gate::Xor, source.input(), rows.input());
    }
}

fn replace_columns(table: &mut Value, first: &Position, source: &Value) -> Result<()> {
    let replace = Procedure::Logic(Gate::Replace);
    table.update_at((first, source.columns()), replace, source.input(), Input::ONES)
}
