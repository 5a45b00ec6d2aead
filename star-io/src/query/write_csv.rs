//! An answer as CSV.

use std::borrow::Cow;
use std::io::{self, Write};

use super::Answer;
use crate::cell;

/// How to write CSV.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CsvFormat {
    /// The byte between cells; a comma by default.
    pub delimiter: u8,
    /// Whether to leave out the apostrophe that stops a spreadsheet from running text as a formula.
    pub raw: bool,
}

impl Default for CsvFormat {
    fn default() -> Self {
        Self { delimiter: b',', raw: false }
    }
}

impl Answer<'_> {
    /// Writes the rows that the query asked for, each cell as the file has it. A query that
    /// [lists no rows](Self::lists_rows) gives one row of its count and aggregates.
    pub fn write_csv(&self, out: impl Write, format: CsvFormat) -> io::Result<()> {
        let mut writer = Writer {
            csv: csv::WriterBuilder::new().delimiter(format.delimiter).from_writer(out),
            format,
        };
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
        writer.csv.flush()
    }
}

struct Writer<W: Write> {
    csv: csv::Writer<W>,
    format: CsvFormat,
}

impl<W: Write> Writer<W> {
    fn record<'a>(&mut self, cells: impl Iterator<Item = Cow<'a, str>>) -> io::Result<()> {
        let guarded = cells.map(|text| match text {
            _ if !self.format.raw && runs_as_formula(&text) => {
                Cow::Owned(format!("'{text}").into_bytes())
            }
            Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
            Cow::Owned(text) => Cow::Owned(text.into_bytes()),
        });
        // The csv crate's own conversion hides the error's kind, and with it a closed pipe.
        self.csv.write_record(guarded).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}

fn runs_as_formula(text: &str) -> bool {
    let bare = text.trim();
    let starts_formula = bare.len() > 1 && bare.starts_with(['=', '+', '-', '@']);
    (starts_formula || text.starts_with(['\t', '\r'])) && !cell::is_number(bare)
}
