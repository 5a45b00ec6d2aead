//! An exact decimal number of any length.

use std::fmt;

use super::{LIMB_BASE, LIMB_DIGITS, Numeral};

/// A number that needs more zeros than this to place its digits prints with an exponent.
const MAX_PLAIN_ZEROS: i64 = 30;

/// An exact decimal number of any length. It prints as a JSON number, with no needless zeros.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    negative: bool,
    /// No zero at either end, so that equal numbers have equal fields.
    digits: String,
    /// The power of ten of the last digit.
    exponent: i64,
}

impl Decimal {
    fn new(negative: bool, digits: &str, exponent: i64) -> Self {
        let zeros = digits.len() - digits.trim_end_matches('0').len();
        let digits = digits.trim_matches('0').to_owned();
        if digits.is_empty() {
            return Self { negative: false, digits, exponent: 0 };
        }
        Self { negative, digits, exponent: exponent + zeros as i64 }
    }

    pub(crate) fn from_numeral(numeral: &Numeral<'_>) -> Self {
        let digits: String = numeral.digits().map(|digit| char::from(b'0' + digit)).collect();
        Self::new(numeral.negative, &digits, numeral.places.start)
    }

    /// The value of `limbs`, lowest first, in units of 10^`unit`. Being sums, the limbs may
    /// differ in sign and pass the base.
    pub(crate) fn from_limbs(limbs: &[i128], unit: i64) -> Self {
        let magnitude = |sign: i128| {
            let base = i128::from(LIMB_BASE);
            let mut carry = 0;
            let mut digits = String::new();
            for limb in limbs {
                let total = sign * limb + carry;
                digits.insert_str(0, &format!("{:0LIMB_DIGITS$}", total.rem_euclid(base)));
                carry = total.div_euclid(base);
            }
            (carry, format!("{carry}{digits}"))
        };
        match magnitude(1) {
            (0.., digits) => Self::new(false, &digits, unit),
            _ => Self::new(true, &magnitude(-1).1, unit),
        }
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().expect("a decimal prints as a valid float")
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { negative, digits, exponent } = self;
        let whole_digits = digits.len() as i64 + exponent;
        let zeros = |count: i64| "0".repeat(count as usize);
        let unsigned = if digits.is_empty() {
            "0".to_owned()
        } else if *exponent > MAX_PLAIN_ZEROS || -whole_digits > MAX_PLAIN_ZEROS {
            let (first, rest) = digits.split_at(1);
            let point = if rest.is_empty() { "" } else { "." };
            format!("{first}{point}{rest}e{}", whole_digits - 1)
        } else if *exponent >= 0 {
            format!("{digits}{}", zeros(*exponent))
        } else if whole_digits > 0 {
            let (whole, fraction) = digits.split_at(whole_digits as usize);
            format!("{whole}.{fraction}")
        } else {
            format!("0.{}{digits}", zeros(-whole_digits))
        };
        f.pad_integral(!negative, "", &unsigned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limbs_of_mixed_sign_carry() {
        let base = i128::from(LIMB_BASE);
        for (low, high) in
            [(-1, 1), (1, -1), (5 * base + 3, -5), (-7 * base, 2), (0, 0), (0, -base)]
        {
            let decimal = Decimal::from_limbs(&[low, high], 0);
            assert_eq!(
                decimal.to_string(),
                Decimal::from_limbs(&[high * base + low], 0).to_string()
            );
            assert_eq!(decimal.to_f64(), (high * base + low) as f64);
        }
        assert_eq!(Decimal::from_limbs(&[-1, 1], -2).to_string(), "9999999999999999.99");
    }
}
