//! Writing CSV in which a user's text stays text.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use crate::cell;
use crate::options::ascii_delimiter;

/// How to write CSV.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CsvFormat {
    /// The character between cells; a comma by default. It must be ASCII, and no quote or line end.
    pub delimiter: char,
    /// Whether to leave out the apostrophe that stops a spreadsheet from running text as a formula.
    pub raw: bool,
}

impl Default for CsvFormat {
    fn default() -> Self {
        Self { delimiter: ',', raw: false }
    }
}

pub(crate) struct CsvWriter<W: Write> {
    csv: csv::Writer<W>,
    format: CsvFormat,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(out: W, format: CsvFormat) -> io::Result<Self> {
        let delimiter = ascii_delimiter(format.delimiter)
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
        Ok(Self { csv: csv::WriterBuilder::new().delimiter(delimiter).from_writer(out), format })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }

    pub fn record<'a>(&mut self, cells: impl IntoIterator<Item = Cow<'a, str>>) -> io::Result<()> {
        cells.into_iter().try_for_each(|text| self.text(&text))?;
        self.end_record()
    }

    /// Writes a text, and then numbers of our own, which need no apostrophe.
    pub fn numbers(
        &mut self,
        label: Cow<'_, str>,
        numbers: impl IntoIterator<Item = impl Display>,
    ) -> io::Result<()> {
        self.text(&label)?;
        self.only_numbers(numbers)
    }

    /// Writes numbers of our own, and ends the row.
    pub fn only_numbers(
        &mut self,
        numbers: impl IntoIterator<Item = impl Display>,
    ) -> io::Result<()> {
        let mut digits = Vec::new();
        for number in numbers {
            digits.clear();
            write!(digits, "{number}")?;
            self.csv.write_field(&digits).map_err(into_io)?;
        }
        self.end_record()
    }

    fn text(&mut self, text: &str) -> io::Result<()> {
        let guarded = (!self.format.raw && runs_as_formula(text)).then(|| format!("'{text}"));
        self.csv.write_field(guarded.as_deref().unwrap_or(text)).map_err(into_io)
    }

    fn end_record(&mut self) -> io::Result<()> {
        self.csv.write_record(None::<&str>).map_err(into_io)
    }
}

/// The csv crate's own conversion hides the error's kind, and with it a closed pipe.
fn into_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn runs_as_formula(text: &str) -> bool {
    let bare = text.trim();
    let starts_formula = bare.len() > 1 && bare.starts_with(['=', '+', '-', '@']);
    (starts_formula || text.starts_with(['\t', '\r'])) && !cell::is_number(bare)
}
