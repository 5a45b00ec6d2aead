//! The first records of a file, and what they tell of its delimiter and its decimal mark.

use std::collections::BTreeMap;

use super::records::{Cell, Comments, Records, Syntax, record_bytes, used};
use crate::budget::Budget;
use crate::cell::{self, Numeral};
use crate::error::{ErrorKind, Result};
use crate::options::{DecimalMark, ReadOptions};
use crate::text::{Text, next_line};

const SAMPLE_RECORDS: usize = 200;
/// Very long records make a shorter sample, though never one of less than two.
const SAMPLE_BYTES: usize = 1 << 20;

/// In order of preference when two fit equally well.
const DELIMITERS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// A record that is not blank.
pub(super) struct Record<'a> {
    pub start: usize,
    pub end: usize,
    pub cells: Vec<Cell<'a>>,
    pub after_blank_line: bool,
}

impl Record<'_> {
    pub fn used(&self) -> usize {
        used(&self.cells)
    }

    pub fn is_comment(&self) -> bool {
        self.cells[0].starts_comment()
    }
}

/// The first records, as one syntax splits them.
pub(super) struct Sample<'a> {
    pub syntax: Syntax,
    pub records: Vec<Record<'a>>,
    /// The start of the first record that this syntax cannot split.
    pub first_fault: Option<usize>,
    /// The usual number of cells in a record.
    pub width: usize,
    /// The number of records with that many cells, or 0 if the delimiter seems to separate nothing.
    votes: usize,
}

impl<'a> Sample<'a> {
    fn new(text: &'a str, start: usize, syntax: Syntax, budget: &Budget) -> Result<Self> {
        let mut cursor = Records::new(text, start, syntax);
        let (mut records, mut first_fault) = (Vec::new(), None);
        let (mut after_blank_line, mut faults) = (false, 0);
        let mut cells = Vec::new();
        let mut bytes = 0;
        while cursor.offset < text.len()
            && records.len() + faults < SAMPLE_RECORDS
            && (bytes < SAMPLE_BYTES || records.len() + faults < 2)
        {
            let start = cursor.offset;
            let line = &text.as_bytes()[start..next_line(text.as_bytes(), start)];
            let needed = record_bytes(1 + memchr::memchr_iter(syntax.delimiter, line).count());
            budget.claim(needed, "reading the first rows")?;
            if cursor.read(&mut cells).is_err() {
                first_fault.get_or_insert(start);
                faults += 1;
                cursor.offset = next_line(text.as_bytes(), start);
            } else if used(&cells) == 0 {
                budget.release(needed);
                after_blank_line = true;
                continue;
            } else {
                let cells = std::mem::take(&mut cells);
                records.push(Record { start, end: cursor.offset, cells, after_blank_line });
                after_blank_line = false;
            }
            bytes += cursor.offset - start;
        }

        let all_comments = records.iter().all(Record::is_comment);
        let voters = || records.iter().filter(|record| all_comments || !record.is_comment());
        let mut widths = BTreeMap::new();
        for record in voters().filter(|record| record.cells.len() > 1) {
            *widths.entry(record.cells.len()).or_insert(0) += 1;
        }
        let (width, votes) = widths.into_iter().max_by_key(|&(_, votes)| votes).unwrap_or((1, 0));
        let splits_first = voters().next().is_some_and(|record| record.cells.len() > 1);
        let (width, votes) =
            if splits_first || 2 * votes >= voters().count() { (width, votes) } else { (1, 0) };
        Ok(Self { syntax, records, first_fault, width, votes })
    }

    /// Samples `text` from `start` with the stated delimiter, or the one that fits best.
    pub fn take(
        text: &'a Text,
        start: usize,
        stated: Option<u8>,
        comments: Comments,
        options: &ReadOptions,
        budget: &Budget,
    ) -> Result<Self> {
        let with = |delimiter| {
            Self::new(
                &text.content,
                start,
                Syntax { delimiter, quotes: !options.no_quotes, comments },
                budget,
            )
        };
        if let Some(delimiter) = stated {
            return with(delimiter);
        }
        let mut samples = DELIMITERS.into_iter().map(with).collect::<Result<Vec<_>>>()?;
        let most = samples.iter().map(|sample| sample.votes).max().unwrap_or(0);
        if most == 0 || samples[1].is_one_column_of_decimal_commas(options) {
            // Any delimiter that the cells lack will do, and the comma gives the clearest errors.
            let numbers = samples[1].is_one_column_of_decimal_commas(options);
            return Ok(samples.swap_remove(if numbers { 1 } else { 2 }));
        }
        samples.retain(|sample| sample.votes == most);
        // A tab that ends every line is only padding, if another delimiter fits as well.
        samples.sort_by_key(|sample| sample.records.iter().all(|record| record.used() <= 1));
        if let [semicolon, comma, ..] = &samples[..]
            && (semicolon.syntax.delimiter, comma.syntax.delimiter) == (b';', b',')
            && semicolon.cells().any(|cell| cell.contains(',') && !cell::is_number(cell))
        {
            let cause = "both commas and semicolons could separate the cells; pass --delimiter";
            return Err(text.error_at(start, ErrorKind::Content, cause));
        }
        Ok(samples.swap_remove(0))
    }

    fn cells(&self) -> impl Iterator<Item = &'a str> {
        self.records.iter().flat_map(|record| &record.cells).map(|cell| cell.bare())
    }

    /// Whether the lines are like `price`, `1,5`, `2,25`, which commas would also split evenly.
    fn is_one_column_of_decimal_commas(&self, options: &ReadOptions) -> bool {
        let is_number = |cell| Numeral::parse(cell, DecimalMark::Comma).is_some();
        let stated = options.decimal == Some(DecimalMark::Comma);
        self.width == 1
            && self
                .cells()
                .next()
                .is_some_and(|first| !first.contains(',') || stated && is_number(first))
            && self.cells().skip(1).all(|cell| is_number(cell) || super::is_null(cell, options))
            && self.cells().any(|cell| cell.contains(','))
    }

    /// The decimal mark of the numbers that can be read in only one way, if they agree.
    pub fn decimal_mark(&self) -> Option<DecimalMark> {
        let shows = |mark, other| {
            self.cells().any(|cell| {
                Numeral::parse(cell, mark).is_some() && Numeral::parse(cell, other).is_none()
            })
        };
        let (point, comma) = (DecimalMark::Point, DecimalMark::Comma);
        match (shows(point, comma), shows(comma, point)) {
            (true, false) => Some(point),
            (false, true) => Some(comma),
            _ => None,
        }
    }
}
