//! The numbers of a path problem, and what each operation means for them.

use std::fmt::{Debug, Display};
use std::ops::{Add, Mul, Neg, Sub};

use bytemuck::Pod;
use star_core::Element;

use super::lanes::Op;
use crate::paths::blocked::{Algebra, Native};
use crate::paths::potentials::Length;

/// A type of number for the engine: `u16`, `i32`, `i64`, `f32` or `f64`.
pub trait Value: Element + Display + Arithmetic {}

/// A [`Value`] that is `f32` or `f64`.
pub trait Float: Value {}

/// A [`Value`] that is `u16`, `i32` or `i64`.
pub trait Integer: Value {}

/// Tells the types apart where the instructions for them differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    U16,
    I32,
    I64,
    F32,
    F64,
}

/// What the engine needs of a [`Value`]. It also seals that trait.
pub trait Arithmetic: Copy {
    const KIND: Kind;
    const IS_FLOAT: bool = matches!(Self::KIND, Kind::F32 | Kind::F64);
    const NOUGHT: Self;
    const UNIT: Self;
    /// The ends of the type, which for floats are infinite.
    const LEAST: Self;
    const GREATEST: Self;
    const LEAST_FINITE: Self;
    const GREATEST_FINITE: Self;
    /// The least positive number that has all its digits.
    const TINY: Self;
    /// Infinity inside the min-plus kernels, which add without a check: twice it does not wrap.
    const CAP: Self;
    /// The relative error of one operation.
    const EPSILON: f64;

    /// A type in which sums of these neither overflow nor, for `f32`, lose digits.
    type Wide: Wide;

    fn widen(self) -> Self::Wide;

    /// Rounds a float, and wraps an integer.
    fn narrow(wide: Self::Wide) -> Self;

    fn to_f64(self) -> f64;

    fn from_f64(number: f64) -> Self;

    fn apply(op: Op, a: Self, b: Self) -> Self;

    /// The kernels of the library. Not being generic, this compiles them once, with our optimisation.
    fn algebra(native: Native) -> Algebra<Self>;
}

/// `i128` or `f64`.
pub trait Wide:
    Pod
    + Length
    + Debug
    + Default
    + PartialOrd
    + From<u32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Send
    + Sync
{
}

impl Wide for i128 {}
impl Wide for f64 {}

macro_rules! conversions {
    ($wide:ty) => {
        type Wide = $wide;

        #[inline(always)]
        fn widen(self) -> $wide {
            self.into()
        }

        #[inline(always)]
        fn narrow(wide: $wide) -> Self {
            wide as Self
        }

        #[inline(always)]
        fn to_f64(self) -> f64 {
            self as f64
        }

        #[inline(always)]
        fn from_f64(number: f64) -> Self {
            number as Self
        }

        #[inline(never)]
        fn algebra(native: Native) -> Algebra<Self> {
            native.algebra()
        }
    };
}

macro_rules! integers {
    ($($type:ident $kind:ident),*) => {$(
        impl Value for $type {}
        impl Integer for $type {}

        impl Arithmetic for $type {
            const KIND: Kind = Kind::$kind;
            const NOUGHT: Self = 0;
            const UNIT: Self = 1;
            const LEAST: Self = Self::MIN;
            const GREATEST: Self = Self::MAX;
            const LEAST_FINITE: Self = Self::MIN;
            const GREATEST_FINITE: Self = Self::MAX;
            const TINY: Self = 1;
            const CAP: Self = Self::MAX / 2;
            const EPSILON: f64 = 0.0;

            conversions!(i128);

            #[inline(always)]
            fn apply(op: Op, a: Self, b: Self) -> Self {
                match op {
                    Op::Min | Op::MinOfMagnitudes => a.min(b),
                    Op::Max => a.max(b),
                    Op::Add => a.saturating_add(b),
                    Op::Sub => a.saturating_sub(b),
                    Op::Mul => a.saturating_mul(b),
                    Op::WrappingAdd => a.wrapping_add(b),
                    Op::WrappingSub => a.wrapping_sub(b),
                    Op::And => a & b,
                    Op::Or => a | b,
                    Op::Div => unreachable!("only floats divide"),
                }
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ident $kind:ident),*) => {$(
        impl Value for $type {}
        impl Float for $type {}

        impl Arithmetic for $type {
            const KIND: Kind = Kind::$kind;
            const NOUGHT: Self = 0.0;
            const UNIT: Self = 1.0;
            const LEAST: Self = Self::NEG_INFINITY;
            const GREATEST: Self = Self::INFINITY;
            const LEAST_FINITE: Self = Self::MIN;
            const GREATEST_FINITE: Self = Self::MAX;
            const TINY: Self = Self::MIN_POSITIVE;
            const CAP: Self = Self::INFINITY;
            const EPSILON: f64 = $type::EPSILON as f64;

            conversions!(f64);

            #[inline(always)]
            fn apply(op: Op, a: Self, b: Self) -> Self {
                match op {
                    // As the SIMD instructions choose; `min` and `max` would also look for NaN.
                    Op::Min | Op::MinOfMagnitudes => if a < b { a } else { b },
                    Op::Max => if a > b { a } else { b },
                    Op::Add | Op::WrappingAdd => a + b,
                    Op::Sub | Op::WrappingSub => a - b,
                    Op::Mul => a * b,
                    Op::Div => a / b,
                    Op::And | Op::Or => unreachable!("only integers have bits"),
                }
            }
        }
    )*};
}

integers!(u16 U16, i32 I32, i64 I64);
floats!(f32 F32, f64 F64);
