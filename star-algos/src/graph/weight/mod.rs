//! Exact decimal numbers.

mod list;
mod text;

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};

use num_bigint::{BigInt, Sign};

use super::{Error, Result};
pub(crate) use list::WeightList;

/// The weight of an edge or a path: an exact decimal number.
///
/// It converts from integers, from text, and from a float by the shortest decimal that reads back
/// as that float. It prints all its digits, with no exponent.
///
/// ```
/// # use star_algos::graph::{Error, Weight};
/// let sum = Weight::try_from(0.1)? + ".2".parse()?;
/// assert_eq!(sum, "3e-1".parse()?);
/// assert_eq!((sum + Weight::from(1_000_000_000)).to_string(), "1000000000.3");
/// assert!(Weight::try_from(f64::NAN).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Weight(Repr);

/// `units / 10^decimals`, with the fewest decimals, and `Small` if that fits. So equal numbers have
/// equal forms.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small { units: i64, decimals: u32 },
    Big { units: Box<BigInt>, decimals: u32 },
}

impl Weight {
    /// The length of a path with no edges.
    pub const ZERO: Self = Self(Repr::Small { units: 0, decimals: 0 });
    /// The weight of an edge in an unweighted graph.
    pub const ONE: Self = Self(Repr::Small { units: 1, decimals: 0 });
    /// How many digits text may have on either side of the point, once its exponent is applied.
    /// Every finite `f64` is within this limit.
    pub const MAX_PLACES: u32 = 400;

    /// Whether it is below zero.
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small { units, .. } => *units < 0,
            Repr::Big { units, .. } => units.sign() == Sign::Minus,
        }
    }

    /// The digits after the point: 0 for an integer.
    pub fn decimals(&self) -> u32 {
        let (Repr::Small { decimals, .. } | Repr::Big { decimals, .. }) = self.0;
        decimals
    }

    /// The nearest float, which is infinite beyond the range of `f64`.
    pub fn to_f64(&self) -> f64 {
        match self.0 {
            // Both operands are exact, so the quotient is rounded once.
            Repr::Small { units, decimals } if units.unsigned_abs() < 1 << 53 && decimals < 19 => {
                units as f64 / 10_i64.pow(decimals) as f64
            }
            Repr::Small { units, decimals } => text::nearest_float(units, decimals),
            _ => self.to_string().parse().expect("a weight prints as a decimal number"),
        }
    }

    /// `units / 10^decimals`.
    #[inline]
    pub(crate) fn from_small_units(mut units: i64, mut decimals: u32) -> Self {
        while decimals > 0 && units % 10 == 0 {
            (units, decimals) = (units / 10, decimals - 1);
        }
        Self(Repr::Small { units, decimals })
    }

    /// `units / 10^decimals`.
    #[inline]
    pub(crate) fn from_wide_units(units: i128, decimals: u32) -> Self {
        match i64::try_from(units) {
            Ok(small) => Self::from_small_units(small, decimals),
            Err(_) => Self::from_units(units.into(), decimals),
        }
    }

    /// `units / 10^decimals`.
    pub(crate) fn from_units(mut units: BigInt, mut decimals: u32) -> Self {
        loop {
            if let Ok(small) = i64::try_from(&units) {
                return Self::from_small_units(small, decimals);
            }
            if decimals == 0 || units.bit(0) || &units % 10 != BigInt::ZERO {
                return Self(Repr::Big { units: Box::new(units), decimals });
            }
            (units, decimals) = (units / 10, decimals - 1);
        }
    }

    /// `self * 10^scale` without allocating, if the factor is a whole number and all fits.
    #[inline]
    pub(crate) fn quick_units<T: TryFrom<i128>>(&self, scale: u32) -> Option<T> {
        let Repr::Small { units, decimals } = self.0 else { return None };
        let units = match scale.checked_sub(decimals)? {
            0 => units.into(),
            places => 10_i128.checked_pow(places)?.checked_mul(units.into())?,
        };
        T::try_from(units).ok()
    }

    /// `self * 10^scale`, for a scale of at least its decimals.
    pub(crate) fn units(&self, scale: u32) -> BigInt {
        let factor = BigInt::from(10).pow(scale - self.decimals());
        match &self.0 {
            Repr::Small { units, .. } => factor * units,
            Repr::Big { units, .. } => factor * &**units,
        }
    }
}

impl Default for Weight {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Ord for Weight {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let scale = self.decimals().max(other.decimals());
        match (self.quick_units::<i128>(scale), other.quick_units(scale)) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.units(scale).cmp(&other.units(scale)),
        }
    }
}

impl PartialOrd for Weight {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for &Weight {
    type Output = Weight;

    fn add(self, other: Self) -> Weight {
        let scale = self.decimals().max(other.decimals());
        let small = || self.quick_units::<i64>(scale)?.checked_add(other.quick_units(scale)?);
        match small() {
            Some(units) => Weight::from_small_units(units, scale),
            None => Weight::from_units(self.units(scale) + other.units(scale), scale),
        }
    }
}

impl Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        &self + &other
    }
}

impl AddAssign<&Self> for Weight {
    fn add_assign(&mut self, other: &Self) {
        *self = &*self + other;
    }
}

impl Neg for Weight {
    type Output = Self;

    fn neg(self) -> Self {
        match self.0 {
            Repr::Small { units, decimals } if units != i64::MIN => {
                Self(Repr::Small { units: -units, decimals })
            }
            _ => Self::from_units(-self.units(self.decimals()), self.decimals()),
        }
    }
}

impl Sub for Weight {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Sum for Weight {
    fn sum<I: Iterator<Item = Self>>(weights: I) -> Self {
        weights.fold(Self::ZERO, Add::add)
    }
}

impl From<&Self> for Weight {
    fn from(weight: &Self) -> Self {
        weight.clone()
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Weight {
            #[inline]
            fn from(value: $integer) -> Self {
                match i64::try_from(value).ok() {
                    Some(units) => Self::from_small_units(units, 0),
                    None => Self::from_units(value.into(), 0),
                }
            }
        }
    )*};
}
from_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! from_floats {
    ($($float:ty)*) => {$(
        impl TryFrom<$float> for Weight {
            type Error = Error;

            fn try_from(value: $float) -> Result<Self> {
                // Below this bound every integer is a float, and so is its own shortest form.
                const EXACT: $float = (1_u64 << <$float>::MANTISSA_DIGITS) as $float;
                if value.abs() < EXACT && value as i64 as $float == value {
                    return Ok(Self::from(value as i64));
                }
                zmij::Buffer::new().format(value).parse()
            }
        }
    )*};
}
from_floats!(f32 f64);
