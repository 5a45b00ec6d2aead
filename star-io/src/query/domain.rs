//! How values become integer keys that order as the values do, and come back.

use std::cmp::Ordering;

use super::dictionary::Dictionary;
use super::plan::Constant;
use super::value::Value;
use crate::cell::{Date, Decimal, LIMB_BASE, LIMB_DIGITS, Numeral};
use crate::table::Digits;

/// The meaning of the keys of a group of sources.
///
/// A key is a list of limbs, lowest first. Only numbers of more than 18 digits have several; each
/// limb then has the number's sign, so keys order as their limbs do, from the highest down.
pub(super) enum Domain<'t> {
    /// No keys, only nulls.
    Empty,
    /// A key counts the unit of these digits.
    Number(Digits),
    Date,
    Boolean,
    /// A key is a place in the dictionary.
    Text(Dictionary<'t>),
}

/// A constant's place among the keys.
pub(super) struct Bound {
    pub limbs: Vec<i64>,
    /// How the constant compares with this key. No other key lies between them.
    pub side: Ordering,
}

/// The digits in each limb of a number's key, lowest limb first.
pub(super) fn limb_digits(digits: Digits) -> impl ExactSizeIterator<Item = usize> {
    (0..digits.count())
        .step_by(LIMB_DIGITS)
        .map(move |below| LIMB_DIGITS.min(digits.count() - below))
}

impl Domain<'_> {
    pub fn bound(&self, constant: &Constant<'_>) -> Bound {
        match (self, constant) {
            (Self::Number(digits), Constant::Number(numeral)) => number_bound(*digits, numeral),
            (Self::Text(dictionary), Constant::Text(text)) => match dictionary.find(text) {
                Ok(key) => Bound { limbs: vec![key as i64], side: Ordering::Equal },
                Err(next) => Bound { limbs: vec![next as i64], side: Ordering::Less },
            },
            (_, Constant::Key(key)) => Bound { limbs: vec![*key], side: Ordering::Equal },
            _ => unreachable!("the plan gives each constant the type of its source"),
        }
    }

    /// The value of a key or, for numbers, of the limb-wise sum of keys.
    pub fn value(&self, limbs: &[i128]) -> Value {
        match self {
            Self::Empty => Value::Null,
            Self::Number(digits) => Value::Number(Decimal::from_limbs(limbs, digits.unit())),
            Self::Date => Value::Date(Date::from_key(limbs[0] as i64)),
            Self::Boolean => Value::Boolean(limbs[0] != 0),
            Self::Text(dictionary) => Value::Text(dictionary.word(limbs[0] as usize).to_owned()),
        }
    }
}

fn number_bound(digits: Digits, numeral: &Numeral<'_>) -> Bound {
    let mut limbs = vec![0; limb_digits(digits).len()];
    let away_from_zero = if numeral.negative { Ordering::Less } else { Ordering::Greater };
    if numeral.places.is_empty() {
        return Bound { limbs, side: Ordering::Equal };
    }
    if numeral.places.end - digits.unit() > digits.count() as i64 {
        limbs.fill(if numeral.negative { -LIMB_BASE } else { LIMB_BASE });
        return Bound { limbs, side: away_from_zero };
    }
    numeral.write_limbs(digits.unit(), &mut limbs);
    let is_cut = numeral.places.start < digits.unit();
    Bound { limbs, side: if is_cut { away_from_zero } else { Ordering::Equal } }
}
