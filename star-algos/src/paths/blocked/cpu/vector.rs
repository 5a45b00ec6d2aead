//! [`Lanes`] that lie in a processor's registers.

use std::array;

use crate::paths::semiring::lanes::{Op, Primitives, Test, lanes};
use crate::paths::{Lanes, Value};

/// How often the left panel holds each number. A load alone fills a register from four bytes, where
/// two would also take a shuffle.
pub(super) const fn copies<T>() -> usize {
    size_of::<u32>().div_ceil(size_of::<T>())
}

/// Lanes that can be read from memory and written to it.
pub(super) trait Vector<T: Value>: Lanes<T> {
    const LANES: usize = size_of::<Self>() / size_of::<T>();

    /// Reads exactly that many entries.
    fn load(entries: &[T]) -> Self;

    /// Writes exactly that many entries.
    fn store(self, entries: &mut [T]);

    /// The same number in every lane, from its [`copies`].
    #[inline(always)]
    fn repeat(copies: &[T]) -> Self {
        Self::constant(copies[0])
    }

    /// Asks for memory that will soon be read. Any address will do.
    #[inline(always)]
    fn prefetch(_entry: *const T) {}

    /// The same, into the second cache only.
    #[inline(always)]
    fn prefetch_far(_entry: *const T) {}
}

/// An array, which the compiler vectorises as the target allows.
#[derive(Clone, Copy)]
pub(super) struct Portable<T>([T; 8]);

lanes!([T: Value] Portable<T>);

impl<T: Value> Primitives<T> for Portable<T> {
    #[inline(always)]
    fn splat(value: T) -> Self {
        Self([value; _])
    }

    #[inline(always)]
    fn apply(op: Op, mut a: Self, b: Self) -> Self {
        apply_to_each(op, &mut a.0, &b.0);
        a
    }

    #[inline(always)]
    fn choose(test: Test, a: Self, b: Self, then: Self, otherwise: Self) -> Self {
        Self(array::from_fn(
            |i| if test.holds(a.0[i], b.0[i]) { then.0[i] } else { otherwise.0[i] },
        ))
    }
}

impl<T: Value> Vector<T> for Portable<T> {
    #[inline(always)]
    fn load(entries: &[T]) -> Self {
        Self(array::from_fn(|lane| entries[lane]))
    }

    #[inline(always)]
    fn store(self, entries: &mut [T]) {
        entries.copy_from_slice(&self.0);
    }
}

/// An operation lane by lane, into `a`.
#[inline(always)]
pub(super) fn apply_to_each<T: Value>(op: Op, a: &mut [T], b: &[T]) {
    for (a, &b) in a.iter_mut().zip(b) {
        *a = T::apply(op, *a, b);
    }
}
