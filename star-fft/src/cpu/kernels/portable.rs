//! A vector in plain Rust, for any processor.

use std::array::from_fn;

use super::vector::Vector;
use super::{Forecast, Kernel};
use crate::Float;

#[derive(Clone, Copy)]
pub struct Portable<T, const LANES: usize>([[T; 2]; LANES]);

impl<T: Float, const LANES: usize> Portable<T, LANES> {
    /// Each part, from its lane and its place in the number.
    #[inline(always)]
    fn of(part: impl Fn(usize, usize) -> T) -> Self {
        let mut lanes = [[T::default(); 2]; LANES];
        let mut lane = 0;
        while lane < LANES {
            lanes[lane] = [part(lane, 0), part(lane, 1)];
            lane += 1;
        }
        Self(lanes)
    }

    /// The real parts of this vector with the imaginary parts of `other`.
    #[inline(always)]
    fn blend(self, other: Self) -> Self {
        Self::of(|lane, part| [self, other][part].0[lane][part])
    }
}

impl<T: Float, const LANES: usize> Vector for Portable<T, LANES> {
    type Real = T;
    const LANES: usize = LANES;
    const REGISTERS: usize = 16;
    /// Larger butterflies gain little without wide vectors, and take long to compile.
    const LARGEST_RADIX: usize = if LANES > 2 { 16 } else { 8 };

    unsafe fn enter<K: Kernel>(fixed: &K::Fixed, work: &K::Work, forecast: &mut Forecast) {
        // SAFETY: passed on from the caller.
        unsafe { K::run::<Self>(fixed, work, forecast) }
    }

    #[inline(always)]
    unsafe fn load(address: usize) -> Self {
        // SAFETY: passed on from the caller.
        Self(unsafe { (address as *const [[T; 2]; LANES]).read_unaligned() })
    }

    #[inline(always)]
    unsafe fn store(self, address: usize) {
        // SAFETY: passed on from the caller.
        unsafe { (address as *mut [[T; 2]; LANES]).write_unaligned(self.0) }
    }

    #[inline(always)]
    unsafe fn load_first(address: usize, count: usize) -> Self {
        // SAFETY: the caller has that many numbers.
        let number = |lane| unsafe { (address as *const [T; 2]).add(lane).read_unaligned() };
        Self(from_fn(|lane| if lane < count { number(lane) } else { [T::default(); 2] }))
    }

    #[inline(always)]
    unsafe fn store_first(self, address: usize, count: usize) {
        for (lane, number) in self.0.into_iter().take(count).enumerate() {
            // SAFETY: the caller has room for that many numbers.
            unsafe { (address as *mut [T; 2]).add(lane).write_unaligned(number) }
        }
    }

    #[inline(always)]
    fn splat(part: T) -> Self {
        Self::repeat(part, part)
    }

    #[inline(always)]
    fn repeat(re: T, im: T) -> Self {
        Self([[re, im]; LANES])
    }

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::of(|lane, part| self.0[lane][part] + other.0[lane][part])
    }

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::of(|lane, part| self.0[lane][part] - other.0[lane][part])
    }

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::of(|lane, part| self.0[lane][part] * other.0[lane][part])
    }

    #[inline]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        term.add(self.mul(factor))
    }

    #[inline]
    fn neg_mul_add(self, factor: Self, term: Self) -> Self {
        term.sub(self.mul(factor))
    }

    #[inline]
    fn mul_sub_add(self, factor: Self, term: Self) -> Self {
        self.mul(factor).sub(term).blend(self.mul(factor).add(term))
    }

    #[inline]
    fn mul_add_sub(self, factor: Self, term: Self) -> Self {
        self.mul(factor).add(term).blend(self.mul(factor).sub(term))
    }

    #[inline]
    fn swap_parts(self) -> Self {
        Self::of(|lane, part| self.0[lane][1 - part])
    }

    #[inline]
    fn reals(self) -> Self {
        Self::of(|lane, _| self.0[lane][0])
    }

    #[inline]
    fn imaginaries(self) -> Self {
        Self::of(|lane, _| self.0[lane][1])
    }

    #[inline]
    fn reverse(self) -> Self {
        Self::of(|lane, part| self.0[LANES - 1 - lane][part])
    }

    #[inline]
    fn exchange(self, other: Self, run: usize) -> [Self; 2] {
        let owner = |lane: usize| if lane & run == 0 { self } else { other };
        [
            Self::of(|lane, part| owner(lane).0[lane & !run][part]),
            Self::of(|lane, part| owner(lane).0[lane | run][part]),
        ]
    }
}
