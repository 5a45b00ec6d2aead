//! Weights to and from decimal text.

use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use num_bigint::{BigInt, Sign};

use super::{Error, Repr, Result, Weight};

impl FromStr for Weight {
    type Err = Error;

    /// Reads forms such as `-3`, `+2.50`, `.5`, `12.` and `1E-12`.
    fn from_str(text: &str) -> Result<Self> {
        if let Ok(integer) = text.parse::<i64>() {
            return Ok(integer.into());
        }
        let invalid = || Error::InvalidWeight(excerpt(text));
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (number, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let exponent = saturated_exponent(exponent).ok_or_else(invalid)?;
        let digits = || whole.bytes().chain(fraction.bytes());
        if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
            return Err(invalid());
        }

        let Some(leading) = digits().position(|digit| digit != b'0') else { return Ok(Self::ZERO) };
        let trailing = digits().rev().take_while(|&digit| digit == b'0').count();
        let length = whole.len() + fraction.len() - leading - trailing;
        let power = i64::from(exponent) + trailing as i64 - fraction.len() as i64;
        if (power + length as i64).max(-power) > Self::MAX_PLACES.into() {
            return Err(Error::WeightOutOfRange(excerpt(text)));
        }

        let (zeros, decimals) = (power.max(0) as usize, (-power).max(0) as u32);
        let significant = digits().skip(leading).take(length).map(|digit| digit - b'0');
        let digits = significant.chain(std::iter::repeat_n(0, zeros));
        let magnitude = if length + zeros <= i64::MAX.ilog10() as usize {
            let units = digits.fold(0, |units, digit| units * 10 + i64::from(digit));
            Self::from_small_units(units, decimals)
        } else {
            let units = BigInt::from_radix_be(Sign::Plus, &digits.collect::<Vec<_>>(), 10);
            Self::from_units(units.ok_or_else(invalid)?, decimals)
        };
        Ok(if text.starts_with('-') { -magnitude } else { magnitude })
    }
}

impl TryFrom<&str> for Weight {
    type Error = Error;

    fn try_from(text: &str) -> Result<Self> {
        text.parse()
    }
}

fn saturated_exponent(text: &str) -> Option<i32> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    match text.parse::<i32>().map_err(|error| *error.kind()) {
        Err(IntErrorKind::PosOverflow) => Some(i32::MAX),
        Err(IntErrorKind::NegOverflow) => Some(i32::MIN),
        parsed => parsed.ok(),
    }
}

/// As much of a text as a message should quote.
fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = match &self.0 {
            Repr::Small { units, decimals: 0 } => return units.fmt(f),
            Repr::Small { units, .. } => units.unsigned_abs().to_string(),
            Repr::Big { units, .. } => units.magnitude().to_string(),
        };
        let decimals = self.decimals() as usize;
        if decimals > 0 {
            digits = format!("{digits:0>width$}", width = decimals + 1);
            digits.insert(digits.len() - decimals, '.');
        }
        f.pad_integral(!self.is_negative(), "", &digits)
    }
}

impl fmt::Debug for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
