//! Telling the titles above a table from its header, and its header from its data.

use super::records::Cell;
use super::sample::{Record, Sample};
use crate::cell;
use crate::options::ReadOptions;

/// The records of a sample, with the tests that place the header among them.
pub(super) struct Top<'s, 'a> {
    records: &'s [Record<'a>],
    options: &'s ReadOptions,
    width: usize,
    /// The width without columns that are empty throughout, as a trailing delimiter makes.
    reach: usize,
}

impl<'s, 'a> Top<'s, 'a> {
    pub fn new(sample: &'s Sample<'a>, options: &'s ReadOptions) -> Self {
        let usual = sample.records.iter().filter(|record| record.cells.len() == sample.width);
        let reach = usual.map(Record::used).max().unwrap_or(1);
        Self { records: &sample.records, options, width: sample.width, reach }
    }

    /// The number of records above the table: comments, titles, and details of an export.
    pub fn titles(&self) -> usize {
        let indices = || 0..self.records.len();
        let first = indices().find(|&index| !self.is_title(index)).unwrap_or(0);
        // Lines such as `Source,NOAA` are titles only if a header plainly follows them.
        let full = indices().skip(first).find(|&index| self.records[index].used() >= self.reach);
        let is_detail =
            |record: &Record<'_>| record.cells.len() != self.width || record.used() <= 2;
        match full {
            Some(full)
                if self.records[first..full].iter().all(is_detail)
                    && (self.heads_values(full) || self.records[full].after_blank_line)
                    && !self.heads_values(first)
                    && self.is_all_words(full) =>
            {
                full
            }
            _ => first,
        }
    }

    fn is_title(&self, index: usize) -> bool {
        let record = &self.records[index];
        let next = self.records.get(index + 1);
        let header_follows = next.is_some() && self.heads_values(index + 1);
        if record.is_comment() {
            // `#,name` and `# x,y` are headers, unless another one follows.
            return record.cells.len() != self.width
                || header_follows
                || next.is_some_and(Record::is_comment) && self.is_all_words(index + 1);
        }
        // Names of groups of columns leave most cells empty.
        let filled = record.cells.iter().filter(|cell| !cell.is_empty()).count();
        if header_follows && self.reach > 2 && 2 * filled <= self.reach && self.is_all_words(index)
        {
            return true;
        }
        if record.used() > 1 || !self.is_all_words(index) {
            return false;
        }
        match next {
            Some(next) if self.reach == 1 => next.after_blank_line && header_follows,
            Some(next) => {
                record.cells.len() < self.width
                    || next.after_blank_line
                    || self.is_all_words(index + 1)
            }
            None => false,
        }
    }

    /// Whether the record at `index` names the columns.
    pub fn is_header(&self, index: usize) -> bool {
        let cells = &self.records[index].cells;
        let is_year = |text: &str| text.len() == 4 && matches!(text.parse(), Ok(1800..=2100));
        // As in `country,2023,2024`.
        let year_above_others = |(column, cell): (usize, &Cell<'_>)| {
            is_year(cell.bare())
                && self.below(index, column).next().is_some()
                && !self.below(index, column).any(is_year)
        };
        let words_and_years =
            cells.iter().all(|cell| !is_value(cell.bare()) || is_year(cell.bare()));
        self.is_all_words(index)
            || self.has_word_above_values(index)
            || words_and_years && cells.iter().enumerate().any(year_above_others)
    }

    pub fn is_all_words(&self, index: usize) -> bool {
        // `No` heads a column of row numbers more often than it starts one of answers.
        let is_word = |text: &str| !is_value(text) || text.eq_ignore_ascii_case("no");
        self.records[index].cells.iter().all(|cell| is_word(cell.bare()))
    }

    /// Whether the record is all words, with numbers or dates under some of them.
    pub fn heads_values(&self, index: usize) -> bool {
        self.is_all_words(index) && self.has_word_above_values(index)
    }

    fn has_word_above_values(&self, index: usize) -> bool {
        self.records[index].cells.iter().enumerate().any(|(column, cell)| {
            let mut below = self.below(index, column).peekable();
            let is_word = !super::is_null(cell.bare(), self.options) && !is_value(cell.bare());
            is_word && below.peek().is_some() && below.all(is_value)
        })
    }

    /// The cells under the record at `index`, without nulls.
    fn below(&self, index: usize, column: usize) -> impl Iterator<Item = &'a str> {
        let rows = self.records[index + 1..]
            .iter()
            .filter(|record| record.cells.len() > 1 || !record.is_comment());
        let cells = rows.filter_map(move |record| record.cells.get(column));
        cells.map(|cell| cell.bare()).filter(|cell| !super::is_null(cell, self.options))
    }

    /// The number of columns, given the table's first record.
    pub fn columns(&self, first: usize) -> usize {
        let record = &self.records[first];
        let named = if self.options.header.unwrap_or_else(|| self.is_header(first)) {
            record.used()
        } else {
            record.cells.len()
        };
        named.max(self.reach.min(record.cells.len()))
    }
}

fn is_value(text: &str) -> bool {
    cell::is_number_or_date(text) || cell::boolean(text).is_some()
}
