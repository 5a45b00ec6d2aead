//! The typed values in an answer.

use std::fmt;

use crate::cell::{self, Date, Decimal, Numeral};
use crate::table::{Cell, ColumnType};

/// A value of a column, or an aggregate of one. Null prints as nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// No value: an aggregate over no rows, or over only nulls.
    Null,
    /// An integer or a decimal.
    Number(Decimal),
    /// A calendar date.
    Date(Date),
    /// True or false.
    Boolean(bool),
    /// Anything else.
    Text(String),
}

impl Value {
    /// The value of a cell that is not null.
    pub(super) fn of_cell(cell: Cell<'_>, column_type: ColumnType) -> Self {
        let typed = match column_type {
            ColumnType::Number(mark, _) => {
                Numeral::parse(cell.bare(), mark).map(|n| Self::Number(Decimal::from_numeral(&n)))
            }
            ColumnType::Date(order) => Date::parse(cell.bare(), Some(order)).map(Self::Date),
            ColumnType::Boolean => cell::boolean(cell.bare()).map(Self::Boolean),
            ColumnType::Empty | ColumnType::Text => None,
        };
        typed.unwrap_or_else(|| Self::Text(cell::normalized(cell.text()).into_owned()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Boolean(value) => value.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
