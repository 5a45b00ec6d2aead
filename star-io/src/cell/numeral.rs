//! Numbers as files spell them, read without rounding or allocating.

use std::cmp::Ordering;
use std::ops::Range;

use crate::options::DecimalMark;

/// A number of any length is held as limbs of this many decimal digits, each in an `i64`.
pub(crate) const LIMB_DIGITS: usize = 18;
/// One more than the largest limb.
pub(crate) const LIMB_BASE: i64 = POWERS_OF_TEN[LIMB_DIGITS];

pub(super) const POWERS_OF_TEN: [i64; LIMB_DIGITS + 1] = {
    let mut powers = [1; LIMB_DIGITS + 1];
    let mut i = 1;
    while i < powers.len() {
        powers[i] = 10 * powers[i - 1];
        i += 1;
    }
    powers
};

/// Longer exponents belong to hashes and codes, and would overflow the arithmetic on places.
const MAX_EXPONENT_DIGITS: usize = 15;

/// A number that borrows its digits from the text it was read from.
#[derive(Clone, Debug)]
pub(crate) struct Numeral<'a> {
    pub negative: bool,
    /// The text from the first digit that is not zero to the last, with any marks between.
    significant: &'a [u8],
    /// The powers of ten that those digits stand at; empty for zero.
    pub places: Range<i64>,
    /// Whether it starts with a needless zero, as `007` does.
    pub padded: bool,
    /// Whether it could as well be a code: `007`, `0E8` or `555 123 456`.
    pub code_like: bool,
}

impl<'a> Numeral<'a> {
    /// Reads forms such as `-12`, `.5`, `12.`, `1e3` and `1,234.5`.
    pub fn parse(text: &'a str, mark: DecimalMark) -> Option<Self> {
        let point = mark.byte();
        let thousands = if point == b'.' { b',' } else { b'.' };
        let (negative, text) = split_sign(text.as_bytes());

        let mut whole_digits = count_digits(text);
        let mut end = whole_digits;
        let padded = whole_digits > 1 && text[0] == b'0';
        let mut spaced = false;
        if (1..=3).contains(&whole_digits) && text[0] != b'0' {
            let separator = group_separator(&text[end..], thousands);
            while !separator.is_empty()
                && text[end..].strip_prefix(separator).is_some_and(|rest| count_digits(rest) == 3)
            {
                spaced = separator == b" ";
                end += separator.len() + 3;
                whole_digits += 3;
            }
        }

        let has_point = text.get(end) == Some(&point);
        let fraction_digits = if has_point { count_digits(&text[end + 1..]) } else { 0 };
        end += usize::from(has_point) + fraction_digits;
        if whole_digits + fraction_digits == 0 {
            return None;
        }
        let exponent = parse_exponent(&text[end..])?;
        let code_like = padded || spaced || (end < text.len() && !has_point);

        let (significant, leading, trailing) = trim_zeros(&text[..end]);
        let places = match significant {
            [] => 0..0,
            _ => {
                exponent - fraction_digits as i64 + trailing
                    ..exponent + whole_digits as i64 - leading
            }
        };
        Some(Self {
            negative: negative && !places.is_empty(),
            significant,
            places,
            padded,
            code_like,
        })
    }

    /// The significant digits as values, highest first.
    pub fn digits(&self) -> impl Iterator<Item = u8> {
        self.significant.iter().filter(|byte| byte.is_ascii_digit()).map(|byte| byte - b'0')
    }

    /// Orders two numbers by value.
    pub fn compare(&self, other: &Self) -> Ordering {
        let sign = |n: &Self| i8::from(!n.places.is_empty()) * if n.negative { -1 } else { 1 };
        let size =
            self.places.end.cmp(&other.places.end).then_with(|| self.digits().cmp(other.digits()));
        sign(self).cmp(&sign(other)).then(if self.negative { size.reverse() } else { size })
    }

    /// Writes the number as a count of 10^`unit`, lowest limb first, each limb with the number's
    /// sign. Digits below `unit` are cut off; the highest must fit in `limbs`.
    pub fn write_limbs(&self, unit: i64, limbs: &mut [i64]) {
        limbs.fill(0);
        let sign = if self.negative { -1 } else { 1 };
        for (digit, place) in self.digits().zip((0..self.places.end - unit).rev()) {
            let place = place as usize;
            limbs[place / LIMB_DIGITS] +=
                sign * i64::from(digit) * POWERS_OF_TEN[place % LIMB_DIGITS];
        }
    }
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        // The second is U+2212, the typographic minus.
        [b'-', rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

fn count_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The separator of thousands that `text` starts with, or nothing.
fn group_separator(text: &[u8], thousands: u8) -> &[u8] {
    match text {
        [first, ..] if [thousands, b' ', b'\''].contains(first) => &text[..1],
        // The no-break space, and its narrow form.
        [0xc2, 0xa0, ..] => &text[..2],
        [0xe2, 0x80, 0xaf, ..] => &text[..3],
        _ => &[],
    }
}

/// Reads what follows the digits, which is an exponent or nothing.
fn parse_exponent(text: &[u8]) -> Option<i64> {
    let (negative, digits) = match text {
        [] => return Some(0),
        [b'e' | b'E', rest @ ..] => split_sign(rest),
        _ => return None,
    };
    if !(1..=MAX_EXPONENT_DIGITS).contains(&digits.len()) || count_digits(digits) < digits.len() {
        return None;
    }
    let size = digits.iter().fold(0, |size, digit| 10 * size + i64::from(digit - b'0'));
    Some(if negative { -size } else { size })
}

/// Cuts zeros and marks from both ends, and counts the zeros cut from each.
fn trim_zeros(mut text: &[u8]) -> (&[u8], i64, i64) {
    let (mut leading, mut trailing) = (0, 0);
    while let [first @ (..=b'0' | b':'..), rest @ ..] = text {
        leading += i64::from(*first == b'0');
        text = rest;
    }
    while let [rest @ .., last @ (..=b'0' | b':'..)] = text {
        trailing += i64::from(*last == b'0');
        text = rest;
    }
    (text, leading, trailing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cell::Decimal;

    fn read(text: &str, mark: DecimalMark) -> Option<String> {
        Numeral::parse(text, mark).map(|numeral| Decimal::from_numeral(&numeral).to_string())
    }

    #[test]
    fn every_spelling_gives_its_exact_value() {
        let cases = [
            ("12.", "12"),
            (".5", "0.5"),
            ("+1e3", "1000"),
            ("-0.00", "0"),
            ("\u{2212}007.50", "-7.5"),
            ("1,234,000.25", "1234000.25"),
            ("1\u{a0}000", "1000"),
            ("12.5E-03", "0.0125"),
            ("1.5e300", "1.5e300"),
            ("-1e-300", "-1e-300"),
            ("0.1234567890123456789012345", "0.1234567890123456789012345"),
        ];
        for (text, value) in cases {
            assert_eq!(read(text, DecimalMark::Point).as_deref(), Some(value), "{text}");
        }
        assert_eq!(read("-1.234,5", DecimalMark::Comma).as_deref(), Some("-1234.5"));
    }

    #[test]
    fn near_misses_are_not_numbers() {
        let cases = "|.|-|e5|1e|1e+|1.2.3|1,23|1,2345|0,123|1234,567|1,234 567|--1|1x|NaN|inf|0x1f";
        for text in cases.split('|') {
            assert_eq!(read(text, DecimalMark::Point), None, "{text}");
        }
    }
}
