//! Writing CSV in which a user's text stays text.

use std::borrow::Cow;
use std::io::{self, Write};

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

pub(crate) struct CsvWriter<W: Write> {
    csv: csv::Writer<W>,
    format: CsvFormat,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(out: W, format: CsvFormat) -> Self {
        Self { csv: csv::WriterBuilder::new().delimiter(format.delimiter).from_writer(out), format }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }

    pub fn record<'a>(&mut self, cells: impl IntoIterator<Item = Cow<'a, str>>) -> io::Result<()> {
        let guarded = cells.into_iter().map(|text| match text {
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
