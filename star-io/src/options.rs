//! Settings for the files on which detection is not enough.

use std::str::FromStr;

use crate::error::{Error, ErrorKind, quoted};
use crate::text::Encoding;

/// How to read a text file. Whatever is left unset is detected.
///
/// Messages name each setting by its flag in the `star` command: `--date-order` is `date_order`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The character encoding.
    pub encoding: Option<Encoding>,
    /// The ASCII character between cells.
    pub delimiter: Option<char>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// The mark before a number's fraction.
    pub decimal: Option<DecimalMark>,
    /// The order in dates such as `01/02/2024`.
    pub date_order: Option<DateOrder>,
    /// The cells that are null, in place of `NA` and `NULL`. An empty cell always is.
    pub nulls: Option<Vec<String>>,
    /// Columns that are text, whatever they look like.
    pub text_columns: Vec<String>,
    /// The number of lines above the table.
    pub skip: Option<usize>,
    /// The number of lines below the table, not counting blank ones.
    pub skip_footer: Option<usize>,
    /// Whether `"` is an ordinary character.
    pub no_quotes: bool,
    /// The bytes of host memory that reading and querying may take.
    pub memory_limit: Option<usize>,
}

/// The mark before a number's fraction. The other one may separate thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    #[inline]
    pub(crate) fn byte(self) -> u8 {
        match self {
            Self::Point => b'.',
            Self::Comma => b',',
        }
    }
}

impl FromStr for DecimalMark {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "." | "point" | "dot" => Ok(Self::Point),
            "," | "comma" => Ok(Self::Comma),
            _ => Err(unknown(text, "point or comma")),
        }
    }
}

/// The order of day and month in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DateOrder {
    /// `31/12/2024`
    DayFirst,
    /// `12/31/2024`
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err(unknown(text, "dmy or mdy")),
        }
    }
}

pub(crate) fn unknown(text: &str, expected: &str) -> Error {
    Error::new(ErrorKind::Syntax, format!("expected {expected}, found {}", quoted(text)))
}

/// The one of `all` whose `name` is `text`, in any letter case.
pub(crate) fn by_name<T: Copy>(
    text: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, Error> {
    all.iter().copied().find(|&known| text.eq_ignore_ascii_case(name(known))).ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name).collect();
        let (others, last) = names.split_at(names.len() - 1);
        unknown(text, &format!("{} or {}", others.join(", "), last[0]))
    })
}

pub(crate) fn ascii_delimiter(delimiter: char) -> Result<u8, Error> {
    if delimiter.is_ascii() && !['"', '\n', '\r'].contains(&delimiter) {
        return Ok(delimiter as u8);
    }
    let cause = format!("the delimiter {delimiter:?} must be ASCII, and no quote or line end");
    Err(Error::new(ErrorKind::Syntax, cause))
}
