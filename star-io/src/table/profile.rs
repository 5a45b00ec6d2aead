//! What all the cells of a column show of its type.

use std::fmt;

use super::mixture::Mixture;
use crate::cell::{self, Date, Look, Numeral, Plain};
use crate::options::{DateOrder, DecimalMark};

pub(super) const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];
pub(super) const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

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
pub(super) struct Sighting(pub usize);

/// For each way to read a column, the first cell that does not fit it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    /// The number of cells that are not null.
    pub filled: usize,
    /// Whether some null is written as a word, such as `NA`.
    pub has_null_words: bool,
    pub(super) mixture: Mixture,
    /// The first cell that resembles no number, date or time.
    pub(super) wordy: Option<Sighting>,
    pub(super) not_number: [Option<Sighting>; 2],
    pub(super) not_date: [Option<Sighting>; 2],
    pub(super) not_boolean: Option<Sighting>,
    pub(super) digits: [Digits; 2],
    /// The first number with a point or a comma, and the first date whose order matters.
    pub(super) marked: Option<Sighting>,
    pub(super) ordered: Option<Sighting>,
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
    #[inline]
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
            let (places, has_mark) = if let Some(plain) = Plain::parse(cell, mark) {
                self.beyond_digits |= plain.has_minus || plain.has_mark;
                (plain.places(), plain.has_mark)
            } else if let Some(numeral) = Numeral::parse(cell, mark) {
                self.padded |= numeral.padded;
                self.beyond_digits |= !cell.bytes().all(|byte| byte.is_ascii_digit());
                self.code_like |= numeral.code_like;
                (numeral.places, cell.contains(['.', ',']))
            } else {
                self.not_number[index] = here;
                continue;
            };
            fits = true;
            // Without a mark both readings agree, which saves the second.
            let readings = if has_mark { index..index + 1 } else { 0..MARKS.len() };
            if !places.is_empty() {
                let digits = Digits { lowest: places.start, end: places.end };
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
