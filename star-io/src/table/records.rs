//! Splitting text into records and cells, without copying.
//!
//! General CSV parsers copy each cell, let an unclosed quote swallow the rest of the file, and
//! split a quoted cell that has padding before it. This one does none of these.

use std::borrow::Cow;

use star_core::size_in_words as size;

use super::cell_ends::CellEnds;
use crate::text::{MAX_LINE_BYTES, next_line};

/// Far above any real table; it bounds the memory of one record's cells.
const MAX_CELLS: usize = 1 << 20;

/// The memory that reading a record of `cells` cells takes, in a vector that grows by doubling.
pub(super) fn record_bytes(cells: usize) -> usize {
    cells.min(MAX_CELLS).next_power_of_two() * size_of::<Cell<'_>>()
}

/// How cells are separated and quoted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Syntax {
    /// An ASCII character. A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    pub quotes: bool,
    pub comments: Comments,
}

/// Which lines that start with `#` or `%` read as blank, however many cells they have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comments {
    None,
    /// Those whose mark stands apart, so that `#rust,#go` is data and `#,name` a header.
    Spaced,
    /// All of them, and the rest of any line from a mark after its second cell.
    All,
}

/// One cell, without its padding and its enclosing quotes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell<'a> {
    inner: &'a str,
    quoted: bool,
}

impl<'a> Cell<'a> {
    /// The cell's text. Space inside quotes is part of it.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        if self.quoted && self.inner.contains('"') {
            return self.inner.replace("\"\"", "\"").into();
        }
        self.inner.into()
    }

    /// The cell as a number, a date or a null is read from it: with no space around it.
    pub fn bare(self) -> &'a str {
        if self.quoted { self.inner.trim() } else { self.inner }
    }

    pub(super) fn is_empty(self) -> bool {
        self.inner.is_empty()
    }

    pub(super) fn starts_comment(self) -> bool {
        !self.quoted && self.inner.starts_with('#')
    }
}

/// Whether `cells` came from a line with nothing but space on it.
pub(super) fn is_blank(cells: &[Cell<'_>]) -> bool {
    matches!(cells, [Cell { inner: "", quoted: false }])
}

/// The number of cells up to the last one that holds something.
pub(super) fn used(cells: &[Cell<'_>]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// A malformed record. It has an offset and no line, since counting lines takes a pass.
#[derive(Debug)]
pub(super) struct Fault {
    pub offset: usize,
    pub cause: String,
}

/// A cursor over the records of a text.
pub(super) struct Records<'a> {
    text: &'a str,
    syntax: Syntax,
    ends: CellEnds<'a>,
    /// Where the next record starts.
    pub offset: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, offset: usize, syntax: Syntax) -> Self {
        Self { text, syntax, ends: CellEnds::new(text, syntax.delimiter), offset }
    }

    /// Replaces `cells` with those of the next record.
    #[inline]
    pub fn read(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<(), Fault> {
        cells.clear();
        if self.read_simple_cells(cells) { Ok(()) } else { self.read_other_cells(cells) }
    }

    /// Reads the rest of a record.
    fn read_other_cells(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<(), Fault> {
        let bytes = self.text.as_bytes();
        loop {
            if cells.len() == MAX_CELLS {
                let cause = format!("the row has more cells than the limit of {MAX_CELLS}");
                return Err(Fault { offset: self.offset, cause });
            }
            self.skip_padding();
            if self.syntax.comments != Comments::None && self.at_comment(cells.len()) {
                self.offset = next_line(bytes, self.offset);
                cells.resize(cells.len().max(1), Cell::default());
                return Ok(());
            }
            let quoted = self.syntax.quotes && bytes.get(self.offset) == Some(&b'"');
            cells.push(if quoted { self.quoted_cell()? } else { self.plain_cell() });

            let Some(&end) = bytes.get(self.offset) else { return Ok(()) };
            self.offset += 1;
            if end == b'\r' && bytes.get(self.offset) == Some(&b'\n') {
                self.offset += 1;
            }
            if end == b'\n' || end == b'\r' {
                return Ok(());
            }
            // A run of blanks is one delimiter, and at the end of a line it is none.
            if self.syntax.delimiter == b' ' {
                self.skip_padding();
                if matches!(bytes.get(self.offset), None | Some(b'\n' | b'\r')) {
                    self.offset = next_line(bytes, self.offset);
                    return Ok(());
                }
            }
        }
    }

    /// Reads cells while they have no padding, quote or comment, as nearly all do. Says whether
    /// that has ended the record.
    #[inline(always)]
    fn read_simple_cells(&mut self, cells: &mut Vec<Cell<'a>>) -> bool {
        let (text, mut start, mut has_ended) = (self.text, self.offset, false);
        let starts_simply = |at: usize| matches!(text.as_bytes().get(at), Some(b'&'..=b'~'));
        if !starts_simply(start) {
            return false;
        }
        while !has_ended && cells.len() < MAX_CELLS {
            let end = self.ends.next_from(start);
            let Some(&[.., b'!'..=b'~', last]) = text.as_bytes().get(start..end + 1) else { break };
            if last == b'\r' || last != b'\n' && !starts_simply(end + 1) {
                break;
            }
            cells.push(Cell { inner: &text[start..end], quoted: false });
            (start, has_ended) = (end + 1, last == b'\n');
        }
        self.offset = start;
        has_ended
    }

    fn at_comment(&self, cells_before: usize) -> bool {
        let [b'#' | b'%', rest @ ..] = &self.text.as_bytes()[self.offset..] else { return false };
        match self.syntax.comments {
            Comments::None => false,
            Comments::Spaced => cells_before == 0 && matches!(rest, [b' ' | b'#' | b'%', ..]),
            Comments::All => cells_before != 1,
        }
    }

    fn skip_padding(&mut self) {
        let pads = |&&byte: &&u8| byte == b' ' || byte == b'\t' && self.syntax.delimiter != b'\t';
        self.offset += self.text.as_bytes()[self.offset..].iter().take_while(pads).count();
    }

    fn plain_cell(&mut self) -> Cell<'a> {
        let rest = &self.text[self.offset..];
        let length = self.ends.next_from(self.offset) - self.offset;
        self.offset += length;
        let inner = match rest.as_bytes()[..length] {
            // Most cells have no padding, and looking for Unicode spaces is slow.
            [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => &rest[..length],
            _ => rest[..length].trim(),
        };
        Cell { inner, quoted: false }
    }

    fn quoted_cell(&mut self) -> Result<Cell<'a>, Fault> {
        let (bytes, opening) = (self.text.as_bytes(), self.offset);
        let window = &bytes[..bytes.len().min(opening + MAX_LINE_BYTES)];
        let fault = |what: String| Fault {
            offset: opening,
            cause: format!(
                "{what}; if quotes are ordinary characters in this file, pass --no-quotes"
            ),
        };
        let mut closing = opening;
        loop {
            let rest = window.get(closing + 1..).unwrap_or_default();
            closing += 1 + memchr::memchr(b'"', rest).ok_or_else(|| {
                fault(if window.len() == bytes.len() {
                    "a quote is never closed, so the file may be truncated".to_owned()
                } else {
                    format!("a quote is not closed within the limit of {}", size(MAX_LINE_BYTES))
                })
            })?;
            if bytes.get(closing + 1) != Some(&b'"') {
                break;
            }
            closing += 1;
        }

        self.offset = closing + 1;
        if self.syntax.delimiter != b' ' {
            self.skip_padding();
        }
        if bytes.get(self.offset).is_some_and(|&byte| !self.ends.is_end(byte)) {
            return Err(fault("a cell goes on after its closing quote".to_owned()));
        }
        Ok(Cell { inner: &self.text[opening + 1..closing], quoted: true })
    }
}
