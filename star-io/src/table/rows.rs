//! Walking the data rows of a table, one chunk of the file at a time.

use std::ops::Range;

use super::CsvTable;
use super::records::{Cell, Fault, Records, is_blank, used};
use crate::error::{Error, ErrorKind, counted};

/// A run of whole rows, which one thread reads.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub bytes: Range<usize>,
    pub rows: Range<usize>,
}

/// A cursor over the data rows that start in a range of bytes.
pub(crate) struct Rows<'a> {
    records: Records<'a>,
    end: usize,
    columns: usize,
    cells: Vec<Cell<'a>>,
    /// Where the first comment line among the rows starts.
    pub(super) first_comment: Option<usize>,
    /// Where the first blank line among the rows starts.
    pub(super) first_blank: Option<usize>,
}

/// A data row: where it starts, and one cell per column.
pub(crate) type Row<'r, 'a> = (usize, &'r [Cell<'a>]);

impl CsvTable {
    pub(crate) fn rows(&self, bytes: Range<usize>) -> Rows<'_> {
        let body = &self.text.content[..self.layout.body.end];
        Rows {
            records: Records::new(body, bytes.start, self.layout.syntax),
            end: bytes.end,
            columns: self.columns().len(),
            cells: Vec::new(),
            first_comment: None,
            first_blank: None,
        }
    }

    pub(crate) fn all_rows(&self) -> Rows<'_> {
        self.rows(self.layout.body.clone())
    }

    pub(super) fn explain(&self, fault: Fault) -> Error {
        self.text.error_at(fault.offset, ErrorKind::Content, fault.cause)
    }
}

impl<'a> Rows<'a> {
    /// The next row of a range that a survey has already checked.
    #[inline]
    pub fn next_checked(&mut self) -> Option<Row<'_, 'a>> {
        self.try_next().expect("the survey read these rows without a fault")
    }

    /// The next row, or none at the end or at a malformed one, which a survey will report.
    pub fn next_sound(&mut self) -> Option<Row<'_, 'a>> {
        self.try_next().ok().flatten()
    }

    #[inline]
    pub(super) fn try_next(&mut self) -> Result<Option<Row<'_, 'a>>, Fault> {
        while self.records.offset < self.end {
            let offset = self.records.offset;
            self.records.read(&mut self.cells)?;
            let found = self.cells.len();
            if is_blank(&self.cells) {
                self.first_blank.get_or_insert(offset);
                continue;
            }
            if found == self.columns || found > self.columns && used(&self.cells) <= self.columns {
                return Ok(Some((offset, &self.cells[..self.columns])));
            }
            if found == 1 && self.cells[0].starts_comment() {
                self.first_comment.get_or_insert(offset);
            } else if used(&self.cells) > 0 {
                return Err(Fault { offset, cause: ragged(found, self.columns) });
            }
        }
        Ok(None)
    }

    /// Where the record after the last one read starts.
    pub(super) fn offset(&self) -> usize {
        self.records.offset
    }
}

fn ragged(found: usize, columns: usize) -> String {
    let remedy = if found < columns {
        "the file may be truncated, or have a title or a footer that needs --skip or --skip-footer"
    } else {
        "put quotes around a cell that holds the delimiter, or pass --delimiter or --skip"
    };
    format!(
        "the row has {} and the table has {}; {remedy}",
        counted(found, "cell"),
        counted(columns, "column")
    )
}
