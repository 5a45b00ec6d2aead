//! An answer as CSV.

use std::borrow::Cow;
use std::io::{self, Write};

use super::Answer;
use crate::csv_writer::{CsvFormat, CsvWriter};

impl Answer<'_> {
    /// Writes the rows that the query asked for, each cell as the file has it. A query that
    /// [lists no rows](Self::lists_rows) gives one row of its count and aggregates.
    pub fn write_csv(&self, out: impl Write, format: CsvFormat) -> io::Result<()> {
        let mut writer = CsvWriter::new(out, format)?;
        if self.lists_rows() {
            if self.table.has_header() {
                writer.record(self.table.columns().iter().map(Cow::from))?;
            }
            self.for_each_row(|cells| writer.record(cells.iter().map(|cell| cell.text())))?;
        } else {
            let totals = [("rows", self.rows()), ("count", self.count)]
                .map(|(name, n)| (name.to_owned(), n.to_string()));
            let aggregates = self
                .aggregates
                .iter()
                .map(|(kind, name, value)| (format!("{}({name})", kind.name()), value.to_string()));
            let (names, values): (Vec<_>, Vec<_>) = totals.into_iter().chain(aggregates).unzip();
            writer.record(names.iter().map(Cow::from))?;
            writer.record(values.iter().map(Cow::from))?;
        }
        writer.finish()
    }
}
