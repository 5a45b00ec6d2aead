//! The arithmetic in which a semiring is written.

use std::ops::{Add, Mul, Sub};

use super::{Float, Integer, Value};

/// Numbers of the type `T`, worked on side by side: one, a SIMD register of them, or a variable of
/// CUDA. On integers, `+`, `-` and `*` saturate, so the ends of the type can stand for infinity.
pub trait Lanes<T: Value>:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Primitives<T>
{
    /// The same number in every lane.
    #[inline(always)]
    fn constant(value: T) -> Self {
        Self::splat(value)
    }

    /// The lesser of the two.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::apply(Op::Min, self, other)
    }

    /// The greater of the two.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::apply(Op::Max, self, other)
    }

    /// `then` where `self < other`, and `otherwise` elsewhere.
    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self::choose(Test::Less, self, other, then, otherwise)
    }

    /// `then` where `self == other`, and `otherwise` elsewhere.
    #[inline(always)]
    fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self::choose(Test::Equal, self, other, then, otherwise)
    }

    /// The quotient of two floats.
    #[inline(always)]
    fn divided_by(self, divisor: Self) -> Self
    where
        T: Float,
    {
        Self::apply(Op::Div, self, divisor)
    }

    /// The bits that two integers share.
    #[inline(always)]
    fn and(self, other: Self) -> Self
    where
        T: Integer,
    {
        Self::apply(Op::And, self, other)
    }

    /// The bits of either integer.
    #[inline(always)]
    fn or(self, other: Self) -> Self
    where
        T: Integer,
    {
        Self::apply(Op::Or, self, other)
    }
}

/// An operation on two numbers. Once inlined, each `match` on it has a single arm left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Min,
    /// `Min` of numbers that are not negative, which order as their bits do.
    MinOfMagnitudes,
    Max,
    Add,
    Sub,
    Mul,
    Div,
    And,
    Or,
    WrappingAdd,
    WrappingSub,
}

/// A comparison of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Less,
    Equal,
}

impl Test {
    #[inline(always)]
    pub fn holds<T: Value>(self, a: T, b: T) -> bool {
        match self {
            Self::Less => a < b,
            Self::Equal => a == b,
        }
    }
}

/// What each kind of [`Lanes`] implements. It also seals that trait.
pub trait Primitives<T>: Copy {
    fn splat(value: T) -> Self;
    fn apply(op: Op, a: Self, b: Self) -> Self;
    fn choose(test: Test, a: Self, b: Self, then: Self, otherwise: Self) -> Self;
}

/// Makes [`Lanes`] of a type that has the [`Primitives`].
macro_rules! lanes {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $crate::paths::Lanes<T> for $type {}
        lanes!([$($generics)*] $type, Add add);
        lanes!([$($generics)*] $type, Sub sub);
        lanes!([$($generics)*] $type, Mul mul);
    };
    ([$($generics:tt)*] $type:ty, $trait:ident $method:ident) => {
        impl<$($generics)*> std::ops::$trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::apply(Op::$trait, self, other)
            }
        }
    };
}
pub(crate) use lanes;

/// A single lane.
#[derive(Clone, Copy)]
pub(crate) struct One<T>(pub T);

lanes!([T: Value] One<T>);

impl<T: Value> Primitives<T> for One<T> {
    #[inline(always)]
    fn splat(value: T) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn apply(op: Op, a: Self, b: Self) -> Self {
        Self(T::apply(op, a.0, b.0))
    }

    #[inline(always)]
    fn choose(test: Test, a: Self, b: Self, then: Self, otherwise: Self) -> Self {
        if test.holds(a.0, b.0) { then } else { otherwise }
    }
}
