//! The numbers that programs write, which are read in one loop. `Numeral` reads all others.

use std::ops::Range;

use super::numeral::{LIMB_DIGITS, POWERS_OF_TEN};
use crate::options::DecimalMark;

/// A number that fits a limb, with no more than a minus and a decimal mark, and no needless zero in front.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain {
    pub has_minus: bool,
    pub has_mark: bool,
    /// All of its digits, as an integer.
    digits: i64,
    decimals: i64,
}

impl Plain {
    #[inline]
    pub fn parse(text: &str, mark: DecimalMark) -> Option<Self> {
        let has_minus = text.starts_with('-');
        let text = &text.as_bytes()[usize::from(has_minus)..];
        if text.len() > LIMB_DIGITS || matches!(text, [] | [b'0', b'0'..=b'9', ..]) {
            return None;
        }
        let (mut digits, mut others, mut last_other) = (0, 0, 0);
        for (place, byte) in text.iter().enumerate() {
            match byte.wrapping_sub(b'0') {
                digit @ ..10 => digits = 10 * digits + i64::from(digit),
                _ => (others, last_other) = (others + 1, place),
            }
        }
        let decimals = match others {
            0 => 0,
            1 if text[last_other] == mark.byte() && text.len() > 1 => text.len() - last_other - 1,
            _ => return None,
        };
        Some(Self { has_minus, has_mark: others == 1, digits, decimals: decimals as i64 })
    }

    /// The powers of ten from its last digit that is not zero to its first; empty for zero.
    #[inline]
    pub fn places(self) -> Range<i64> {
        let Some(highest) = self.digits.checked_ilog10() else { return 0..0 };
        let (mut rest, mut lowest) = (self.digits, 0);
        while rest % 10 == 0 {
            (rest, lowest) = (rest / 10, lowest + 1);
        }
        lowest - self.decimals..i64::from(highest) + 1 - self.decimals
    }

    /// As a count of 10^`unit`, which must be whole and fit a limb.
    #[inline]
    pub fn count_of(self, unit: i64) -> i64 {
        let count = match -self.decimals - unit {
            _ if self.digits == 0 => 0,
            shift @ 0.. => self.digits * POWERS_OF_TEN[shift as usize],
            shift => self.digits / POWERS_OF_TEN[-shift as usize],
        };
        if self.has_minus { -count } else { count }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::cell::Numeral;

    #[test]
    fn a_plain_number_is_what_the_general_reader_finds() {
        let (mut random, mut plain_ones) = (StdRng::seed_from_u64(1), 0);
        for _ in 0..50_000 {
            let alphabet = *["0019.,-+e /:", "000000123456789.", "9"].choose(&mut random).unwrap();
            let len = random.random_range(0..4) * random.random_range(1..8);
            let mut text = String::from(if random.random_bool(0.3) { "-" } else { "" });
            text.extend((0..len).filter_map(|_| alphabet.chars().choose(&mut random)));
            for mark in [DecimalMark::Point, DecimalMark::Comma] {
                let Some(plain) = Plain::parse(&text, mark) else { continue };
                plain_ones += 1;
                let general = Numeral::parse(&text, mark).expect(&text);
                assert_eq!((plain.places(), general.code_like), (general.places.clone(), false));
                let signs = (text.contains('-'), text.contains(['.', ',']));
                assert_eq!((plain.has_minus, plain.has_mark), signs, "{text}");
                for unit in general.places.end - LIMB_DIGITS as i64..=general.places.start {
                    let mut limb = [0];
                    general.write_limbs(unit, &mut limb);
                    assert_eq!([plain.count_of(unit)], limb, "{text} in units of 1e{unit}");
                }
            }
        }
        assert!(plain_ones > 20_000, "{plain_ones}");
    }
}
