//! Finding a column's type from all of its cells.

use std::fmt;

use super::CsvTable;
use super::mixture::Mixture;
use crate::cell::{self, Date, Look, Numeral};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::options::{DateOrder, DecimalMark};

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];
const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

/// What a column holds, and how to read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ColumnType {
    /// Only nulls, so it fits any use.
    Empty,
    Number(DecimalMark, Digits),
    Date(DateOrder),
    Boolean,
    Text,
}

impl fmt::Display for ColumnType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "only nulls",
            Self::Number(..) => "numbers",
            Self::Date(_) => "dates",
            Self::Boolean => "true and false",
            Self::Text => "text",
        })
    }
}

/// The powers of ten that a set of numbers has digits at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Digits {
    lowest: i64,
    /// One past the highest.
    end: i64,
}

impl Default for Digits {
    fn default() -> Self {
        Self { lowest: i64::MAX, end: i64::MIN }
    }
}

impl Digits {
    pub fn union(self, other: Self) -> Self {
        Self { lowest: self.lowest.min(other.lowest), end: self.end.max(other.end) }
    }

    /// The greatest power of ten that every number is a whole multiple of.
    pub fn unit(self) -> i64 {
        if self == Self::default() { 0 } else { self.lowest }
    }

    /// The digits of the largest number, as a count of that unit.
    pub fn count(self) -> usize {
        if self == Self::default() { 1 } else { (self.end - self.lowest) as usize }
    }
}

/// The start of the first row in which something was seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting(usize);

/// For each way to read a column, the first cell that does not fit it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    /// The number of cells that are not null.
    pub filled: usize,
    /// Whether some null is written as a word, such as `NA`.
    pub has_null_words: bool,
    mixture: Mixture,
    /// The first cell that resembles no number, date or time.
    wordy: Option<Sighting>,
    not_number: [Option<Sighting>; 2],
    not_date: [Option<Sighting>; 2],
    not_boolean: Option<Sighting>,
    digits: [Digits; 2],
    /// The first number with a point or a comma, and the first date whose order matters.
    marked: Option<Sighting>,
    ordered: Option<Sighting>,
    /// The shortest and longest cell, in bytes.
    lengths: Option<(usize, usize)>,
    padded: bool,
    /// Whether some number has a sign, a mark or an exponent.
    beyond_digits: bool,
    /// Whether some number could as well be a code.
    pub code_like: bool,
}

impl Profile {
    /// Takes in a cell that is not null, from the row at `offset`.
    pub(super) fn add(&mut self, cell: &str, offset: usize) {
        let here = Some(Sighting(offset));
        self.filled += 1;
        let (shortest, longest) = self.lengths.unwrap_or((usize::MAX, 0));
        self.lengths = Some((shortest.min(cell.len()), longest.max(cell.len())));

        let is_typed = self.add_number(cell, here) | self.add_date(cell, here);
        if self.not_boolean.is_none() && cell::boolean(cell).is_none() {
            self.not_boolean = here;
        }
        let look = if is_typed { Look::Quantity } else { cell::look(cell) };
        self.mixture.add(cell, look);
        if matches!(look, Look::Placeholder | Look::Word) {
            self.wordy = self.wordy.or(here);
        }
    }

    fn add_number(&mut self, cell: &str, here: Option<Sighting>) -> bool {
        let mut fits = false;
        for (index, mark) in MARKS.into_iter().enumerate() {
            if self.not_number[index].is_some() {
                continue;
            }
            let Some(numeral) = Numeral::parse(cell, mark) else {
                self.not_number[index] = here;
                continue;
            };
            fits = true;
            self.padded |= numeral.padded;
            self.beyond_digits =
                self.beyond_digits || !cell.bytes().all(|byte| byte.is_ascii_digit());
            self.code_like |= numeral.code_like;
            // Without a mark both readings agree, which saves the second.
            let has_mark = cell.bytes().any(|byte| byte == b'.' || byte == b',');
            let readings = if has_mark { index..index + 1 } else { 0..MARKS.len() };
            if !numeral.places.is_empty() {
                let digits = Digits { lowest: numeral.places.start, end: numeral.places.end };
                self.digits[readings].iter_mut().for_each(|all| *all = all.union(digits));
            }
            if !has_mark {
                break;
            }
            self.marked = self.marked.or(here);
        }
        fits
    }

    fn add_date(&mut self, cell: &str, here: Option<Sighting>) -> bool {
        if self.not_date.iter().all(Option::is_some) {
            return false;
        }
        if Date::parse(cell, None).is_some() {
            return true;
        }
        let dates = ORDERS.map(|order| Date::parse(cell, Some(order)));
        for (misfit, date) in self.not_date.iter_mut().zip(dates) {
            *misfit = misfit.or(here.filter(|_| date.is_none()));
        }
        // Nobody writes the month first with dots.
        if dates[0] != dates[1] && !cell.contains('.') {
            self.ordered = self.ordered.or(here);
        }
        dates.iter().any(Option::is_some)
    }

    /// Takes in the profile of the rows that follow.
    pub(super) fn append(&mut self, later: Self) {
        self.filled += later.filled;
        self.has_null_words |= later.has_null_words;
        self.mixture.append(&later.mixture);
        self.wordy = self.wordy.or(later.wordy);
        for index in 0..2 {
            self.not_number[index] = self.not_number[index].or(later.not_number[index]);
            self.not_date[index] = self.not_date[index].or(later.not_date[index]);
            self.digits[index] = self.digits[index].union(later.digits[index]);
        }
        self.not_boolean = self.not_boolean.or(later.not_boolean);
        self.marked = self.marked.or(later.marked);
        self.ordered = self.ordered.or(later.ordered);
        let both = self.lengths.into_iter().chain(later.lengths);
        self.lengths = both.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.padded |= later.padded;
        self.beyond_digits |= later.beyond_digits;
        self.code_like |= later.code_like;
    }

    /// Whether some cells are like `007`, and none has a fraction.
    pub fn has_padded_codes(&self) -> bool {
        self.padded && self.marked.is_none()
    }

    /// The type to rank the cells as. Digits padded with zeros to one length, as postcodes are,
    /// order the same as text, and as text they keep their zeros.
    pub fn ranked_as(&self, own_type: ColumnType) -> ColumnType {
        let one_length = self.lengths.is_some_and(|(shortest, longest)| shortest == longest);
        match own_type {
            ColumnType::Number(..) if self.padded && one_length && !self.beyond_digits => {
                ColumnType::Text
            }
            _ => own_type,
        }
    }
}

impl CsvTable {
    /// The type of `column`, or an error if two readings fit and differ.
    pub(crate) fn column_type(&self, column: usize, profile: &Profile) -> Result<ColumnType> {
        if profile.filled == 0 {
            return Ok(ColumnType::Empty);
        }
        if self.text_columns.contains(&column) {
            return Ok(ColumnType::Text);
        }
        if let Some(index) = self.fitting_mark(column, profile)? {
            return Ok(ColumnType::Number(MARKS[index], profile.digits[index]));
        }
        match (fitting(ORDERS, profile.not_date, self.options.date_order), profile.ordered) {
            ([true, true], Some(row)) => {
                let doubt = "could have the day or the month first; pass --date-order dmy or mdy";
                Err(self.cell_error(column, row, ErrorKind::Content, doubt))
            }
            ([true, _], _) => Ok(ColumnType::Date(ORDERS[0])),
            ([_, true], _) => Ok(ColumnType::Date(ORDERS[1])),
            _ if profile.not_boolean.is_none() => Ok(ColumnType::Boolean),
            _ => Ok(ColumnType::Text),
        }
    }

    /// The index of the decimal mark under which every cell is a number.
    fn fitting_mark(&self, column: usize, profile: &Profile) -> Result<Option<usize>> {
        let fits = fitting(MARKS, profile.not_number, self.options.decimal);
        let ([true, true], Some(row)) = (fits, profile.marked) else {
            return Ok(fits.iter().position(|&fits| fits));
        };
        // Three decimals after a point are common, except where semicolons hint at decimal commas.
        let usual = self.layout.syntax.delimiter != b';' && self.cell_at(column, row).contains('.');
        let mark = match self.layout.decimal_hint {
            // Between commas, a quoted `1,5` may be a list: too little to turn `1.234` into 1234.
            Some(DecimalMark::Comma) if usual && self.layout.syntax.delimiter == b',' => None,
            hint => hint.or(usual.then_some(DecimalMark::Point)),
        };
        match mark {
            Some(mark) => Ok(MARKS.iter().position(|&known| known == mark)),
            None => {
                let doubt = "could have a fraction or thousands; pass --decimal point or comma";
                Err(self.cell_error(column, row, ErrorKind::Content, doubt))
            }
        }
    }

    /// The decimal mark of a column that must hold numbers: the one that fits every cell, or else
    /// the one that fits for longest.
    pub(crate) fn likeliest_mark(&self, column: usize, profile: &Profile) -> Result<DecimalMark> {
        let longest = MARKS[usize::from(profile.not_number[1] > profile.not_number[0])];
        let fitting = self.fitting_mark(column, profile)?.map(|index| MARKS[index]);
        Ok(fitting.or(self.options.decimal).unwrap_or(longest))
    }

    /// Whether a text column holds amounts or dates that alphabetical order would misplace.
    pub(crate) fn is_spoilt(&self, column: usize, profile: &Profile) -> bool {
        profile.mixture.defies_text_order() && !self.text_columns.contains(&column)
    }

    /// The error for a text column where `need` says that another type is wanted. It names the
    /// first gap among times, or else the cell that ended the longest-lived reading.
    pub(crate) fn unwanted_text(&self, column: usize, profile: &Profile, need: &str) -> Error {
        let numbers = misfits(MARKS, profile.not_number, self.options.decimal);
        let dates = misfits(ORDERS, profile.not_date, self.options.date_order);
        let booleans = profile.not_boolean.into_iter();
        let gap = profile.wordy.filter(|_| profile.mixture.is_times_with_gaps());
        let culprit = gap.or(numbers.chain(dates).chain(booleans).max());
        match culprit.filter(|_| !self.text_columns.contains(&column)) {
            Some(row) => {
                let rest = format!(
                    "makes the column text, but {need}; if such cells mean no value, name them with --null"
                );
                self.cell_error(column, row, ErrorKind::Query, &rest)
            }
            None => self.misfit(format!(
                "--text makes column {} text, but {need}",
                quoted(&self.columns()[column])
            )),
        }
    }

    fn cell_at(&self, column: usize, Sighting(offset): Sighting) -> &str {
        self.rows(offset..offset + 1).next_checked().map_or("", |(_, cells)| cells[column].bare())
    }

    fn cell_error(&self, column: usize, row: Sighting, kind: ErrorKind, rest: &str) -> Error {
        let (cell, name) = (quoted(self.cell_at(column, row)), quoted(&self.columns()[column]));
        self.text.error_at(row.0, kind, format!("{cell} in column {name} {rest}"))
    }
}

/// Which of two readings fit every cell and agree with the user's choice.
fn fitting<T: PartialEq + Copy>(
    readings: [T; 2],
    misfits: [Option<Sighting>; 2],
    stated: Option<T>,
) -> [bool; 2] {
    [0, 1].map(|i| misfits[i].is_none() && stated.is_none_or(|stated| stated == readings[i]))
}

/// The first misfit of each reading that agrees with the user's choice.
fn misfits<T: PartialEq + Copy>(
    readings: [T; 2],
    misfits: [Option<Sighting>; 2],
    stated: Option<T>,
) -> impl Iterator<Item = Sighting> {
    let allowed = move |(reading, _): &(T, _)| stated.is_none_or(|stated| stated == *reading);
    readings.into_iter().zip(misfits).filter(allowed).filter_map(|(_, misfit)| misfit)
}
