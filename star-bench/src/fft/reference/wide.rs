//! Numbers of about 104 bits, each the unrounded sum of two `f64`s.

use std::f64::consts::TAU;
use std::ops::{Add, Mul, Neg, Sub};

/// What `TAU` lacks.
const TAU_REST: f64 = 2.449_293_598_294_706_4e-16;
/// The next term of the series of `exp(i pi)` is below 2^-110.
const SERIES_TERMS: usize = 46;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wide {
    high: f64,
    low: f64,
}

impl Wide {
    pub fn new(value: f64) -> Self {
        Self { high: value, low: 0.0 }
    }

    /// The sum of two numbers, with what its rounding lost.
    fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let b_kept = high - a;
        Self { high, low: (a - (high - b_kept)) + (b - b_kept) }
    }

    pub fn over(self, divisor: f64) -> Self {
        let quotient = self.high / divisor;
        let rest = (-quotient).mul_add(divisor, self.high) + self.low;
        Self::sum(quotient, rest / divisor)
    }

    pub fn rounded(self) -> f64 {
        self.high
    }
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = Self::sum(self.high, other.high);
        Self::sum(sum.high, sum.low + self.low + other.low)
    }
}

impl Neg for Wide {
    type Output = Self;

    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = self.high * other.high;
        let lost = self.high.mul_add(other.high, -high);
        Self::sum(high, lost + self.high * other.low + self.low * other.high)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WideComplex {
    pub re: Wide,
    pub im: Wide,
}

impl WideComplex {
    pub fn new(re: f64, im: f64) -> Self {
        Self { re: Wide::new(re), im: Wide::new(im) }
    }

    /// `exp(-2 pi i power / order)`, for a power below the order, by its series.
    pub fn root(power: usize, order: usize) -> Self {
        let nearest = if 2 * power > order { power as f64 - order as f64 } else { power as f64 };
        let angle = Wide { high: TAU, low: TAU_REST } * Wide::new(-nearest).over(order as f64);
        let (exponent, one) = (Self { re: Wide::default(), im: angle }, Self::new(1.0, 0.0));
        (1..=SERIES_TERMS).rfold(one, |tail, term| one + (tail * exponent).over(term as f64))
    }

    pub fn over(self, divisor: f64) -> Self {
        Self { re: self.re.over(divisor), im: self.im.over(divisor) }
    }

    pub fn conjugate(self) -> Self {
        Self { re: self.re, im: -self.im }
    }

    /// The square of its magnitude, rounded.
    pub fn power(self) -> f64 {
        self.re.rounded().powi(2) + self.im.rounded().powi(2)
    }
}

impl Add for WideComplex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for WideComplex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { re: self.re + -other.re, im: self.im + -other.im }
    }
}

impl Mul for WideComplex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            re: self.re * other.re + -(self.im * other.im),
            im: self.re * other.im + self.im * other.re,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_are_right_to_thirty_digits() {
        let third = WideComplex::root(1, 3);
        assert!((third.re + Wide::new(0.5)).rounded().abs() < 1e-30 && third.im.rounded() < 0.0);
        assert!((third.im * third.im + Wide::new(-0.75)).rounded().abs() < 1e-30);
        assert!((WideComplex::root(5, 10) - WideComplex::new(-1.0, 0.0)).power() < 1e-60);
        assert!((WideComplex::root(3, 4) - WideComplex::new(0.0, 1.0)).power() < 1e-60);
    }
}
