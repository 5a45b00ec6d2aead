//! A semiring as the engine takes it: its constants, and its kernels for each processor.

use star_core::Simd;

use super::{cpu, cuda};
use crate::paths::semiring::lanes::{One, Op};
use crate::paths::{Lanes, Minimax, Semiring, Value, Widest};

/// All that the engine knows of a semiring, so that only the innermost kernels are compiled for each.
#[derive(Clone, Copy, Debug)]
pub struct Algebra<T> {
    pub(crate) zero: T,
    pub(crate) one: T,
    pub(crate) star: fn(T) -> T,
    pub(crate) cpu: fn(Simd) -> cpu::Kernels<T>,
    /// The CUDA of its constants and operations.
    pub(crate) cuda: fn() -> String,
    /// Which of the library's it is, for which a GPU may have better instructions.
    pub(crate) native: Option<Native>,
}

/// The semirings for which the library holds kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Native {
    /// On numbers from 0 to `CAP`, which is no path.
    MinPlus,
    /// On floats of either sign.
    SignedMinPlus,
    MaxMin,
    MinMax,
    MaxTimes,
    /// Sums and products. The star is `-1/x`, so the closure of `-M` is the inverse of `M`.
    Elimination,
}

impl<T: Value> Algebra<T> {
    pub(crate) fn of<S: Semiring<T>>() -> Self {
        Self {
            zero: S::ZERO,
            one: S::ONE,
            star: |cycle| S::star(One(cycle)).0,
            cpu: cpu::Kernels::of::<S>,
            cuda: cuda::semiring_source::<T, S>,
            native: None,
        }
    }

    /// Whether each sum is known to be one of its terms, so that their order changes no digit.
    pub(crate) fn is_selective(&self) -> bool {
        self.native.is_some_and(|native| native != Native::Elimination)
    }
}

impl Native {
    /// For `Arithmetic::algebra` alone, which is the way to it.
    pub(crate) fn algebra<T: Value>(self) -> Algebra<T> {
        let algebra = match self {
            Self::MinPlus => Algebra::of::<MinPlus<false>>(),
            Self::MaxMin => Algebra::of::<Widest>(),
            Self::MinMax => Algebra::of::<Minimax>(),
            Self::SignedMinPlus if const { T::IS_FLOAT } => Algebra::of::<MinPlus<true>>(),
            Self::MaxTimes if const { T::IS_FLOAT } => Algebra::of::<MaxTimes>(),
            Self::Elimination if const { T::IS_FLOAT } => Algebra::of::<Elimination>(),
            _ => unreachable!("only floats have {self:?}"),
        };
        Algebra { native: Some(self), ..algebra }
    }
}

/// A sum may pass `CAP`, but the kernels take its minimum with an entry at once. So each result is the
/// lesser of the true one and `CAP`.
struct MinPlus<const IS_SIGNED: bool>;

impl<T: Value, const IS_SIGNED: bool> Semiring<T> for MinPlus<IS_SIGNED> {
    const ZERO: T = T::CAP;
    const ONE: T = T::NOUGHT;

    #[inline(always)]
    fn add<L: Lanes<T>>(a: L, b: L) -> L {
        L::apply(if IS_SIGNED { Op::Min } else { Op::MinOfMagnitudes }, a, b)
    }

    #[inline(always)]
    fn mul<L: Lanes<T>>(a: L, b: L) -> L {
        L::apply(Op::WrappingAdd, a, b)
    }
}

struct MaxTimes;

impl<T: Value> Semiring<T> for MaxTimes {
    const ZERO: T = T::NOUGHT;
    const ONE: T = T::UNIT;

    #[inline(always)]
    fn add<L: Lanes<T>>(a: L, b: L) -> L {
        a.max(b)
    }

    #[inline(always)]
    fn mul<L: Lanes<T>>(a: L, b: L) -> L {
        a * b
    }
}

struct Elimination;

impl<T: Value> Semiring<T> for Elimination {
    const ZERO: T = T::NOUGHT;
    const ONE: T = T::UNIT;

    #[inline(always)]
    fn add<L: Lanes<T>>(a: L, b: L) -> L {
        a + b
    }

    #[inline(always)]
    fn mul<L: Lanes<T>>(a: L, b: L) -> L {
        a * b
    }

    #[inline(always)]
    fn star<L: Lanes<T>>(pivot: L) -> L {
        L::apply(Op::Div, L::constant(T::from_f64(-1.0)), pivot)
    }
}
