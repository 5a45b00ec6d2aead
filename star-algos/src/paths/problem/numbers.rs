//! The types in which values are kept.

use star_core::Element;

use crate::graph::Weight;
use crate::paths::Error;
use crate::paths::sparse::{Entries, Number};

/// The integers and the floats are each in order of their width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NumberType {
    Bit,
    U16,
    I32,
    I64,
    /// Only for the costs of a search.
    I128,
    F32,
    F64,
}

impl NumberType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bit => "bit",
            Self::U16 => "u16",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::I128 => "i128",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }

    pub fn bytes(self) -> f64 {
        match self {
            Self::Bit => 0.125,
            Self::U16 => 2.0,
            Self::I32 | Self::F32 => 4.0,
            Self::I64 | Self::F64 => 8.0,
            Self::I128 => 16.0,
        }
    }

    /// The next type to try when this one has overflowed.
    pub fn wider(self) -> Option<Self> {
        match self {
            Self::U16 => Some(Self::I32),
            Self::I32 => Some(Self::I64),
            _ => None,
        }
    }

    pub fn overflow(self) -> Error {
        Error::Overflow { number_type: self.name() }
    }
}

/// An entry of a matrix of values.
pub(crate) trait Entry: Element + PartialOrd {
    const TYPE: NumberType;
    const NOUGHT: Self;
    const UNIT: Self;
    /// The ends of the type, which for floats are infinite.
    const LEAST: Self;
    const GREATEST: Self;

    /// The entry for a number, and whether it holds it: an integer exactly and not as one of the
    /// ends that stand for infinity, a float with all its digits.
    fn holding(number: Number) -> (Self, bool);

    fn number(self) -> Number;

    /// The weight for which it stands. An integer counts units of `10^-decimals`.
    fn weight(self, decimals: u32) -> Option<Weight>;

    fn entries(row: &mut [Self]) -> Entries<'_>;
}

macro_rules! integers {
    ($($integer:ident $variant:ident $too_low:expr),*) => {$(
        impl Entry for $integer {
            const TYPE: NumberType = NumberType::$variant;
            const NOUGHT: Self = 0;
            const UNIT: Self = 1;
            const LEAST: Self = Self::MIN;
            const GREATEST: Self = Self::MAX;

            #[inline(always)]
            fn holding(number: Number) -> (Self, bool) {
                let Number::Exact(units) = number else { return (0, false) };
                (units as Self, (i128::from($too_low) < units) & (units < Self::MAX.into()))
            }

            #[inline(always)]
            fn number(self) -> Number {
                Number::Exact(self.into())
            }

            #[inline]
            fn weight(self, decimals: u32) -> Option<Weight> {
                Some(Weight::from_small_units(self.into(), decimals))
            }

            fn entries(row: &mut [Self]) -> Entries<'_> {
                Entries::$variant(row)
            }
        }
    )*};
}
integers!(u16 U16 -1, i32 I32 i32::MIN, i64 I64 i64::MIN);

macro_rules! floats {
    ($($float:ident $variant:ident),*) => {$(
        impl Entry for $float {
            const TYPE: NumberType = NumberType::$variant;
            const NOUGHT: Self = 0.0;
            const UNIT: Self = 1.0;
            const LEAST: Self = Self::NEG_INFINITY;
            const GREATEST: Self = Self::INFINITY;

            #[inline(always)]
            fn holding(number: Number) -> (Self, bool) {
                let real = number.to_f64();
                (real as Self, (real == 0.0) | (real as Self).is_normal())
            }

            #[inline(always)]
            fn number(self) -> Number {
                Number::Real(self.into())
            }

            fn weight(self, _decimals: u32) -> Option<Weight> {
                self.try_into().ok()
            }

            fn entries(row: &mut [Self]) -> Entries<'_> {
                Entries::$variant(row)
            }
        }
    )*};
}
floats!(f32 F32, f64 F64);

/// `$body`, with `$T` as the [`Entry`] of a [`NumberType`].
macro_rules! with_entry {
    ($number_type:expr, $T:ident => $body:expr) => {
        with_entry!(@arms $number_type, $T, $body, U16 u16, I32 i32, I64 i64, F32 f32, F64 f64)
    };
    (@arms $number_type:expr, $T:ident, $body:expr, $($variant:ident $type:ty),*) => {
        match $number_type {
            $(NumberType::$variant => {
                type $T = $type;
                $body
            })*
            NumberType::Bit | NumberType::I128 => unreachable!("no matrix has such entries"),
        }
    };
}
pub(super) use with_entry;
