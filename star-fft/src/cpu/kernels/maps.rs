//! The point-by-point steps around the transforms of real lines and of lengths with large primes.

use num_complex::Complex;

use super::Kernel;
use super::vector::Vector;
use crate::cpu::plan::Parts;

/// One line in memory.
#[derive(Clone, Copy)]
pub struct Line {
    pub address: usize,
    pub stride: usize,
    pub parts: Parts,
}

impl Line {
    #[inline(always)]
    fn is_dense<V: Vector>(self) -> bool {
        self.stride == V::ELEMENT && self.parts == Parts::Adjacent
    }

    /// A point whose parts are adjacent.
    #[inline(always)]
    unsafe fn get<T>(self, point: usize) -> Complex<T> {
        // SAFETY: the caller's line has that point.
        unsafe { ((self.address + point * self.stride) as *const Complex<T>).read_unaligned() }
    }

    #[inline(always)]
    unsafe fn set<T>(self, point: usize, value: Complex<T>) {
        // SAFETY: the caller's line has that point.
        unsafe { ((self.address + point * self.stride) as *mut Complex<T>).write_unaligned(value) }
    }

    /// `count` points from `first` upward.
    #[inline(always)]
    unsafe fn load<V: Vector>(self, first: usize, count: usize) -> V {
        let address = self.address + first * self.stride;
        // SAFETY: the caller's line has those points.
        unsafe {
            match self.is_dense::<V>() {
                true => V::load_some(address, count),
                false => V::load_spaced(address, self.stride as isize, self.parts, count),
            }
        }
    }

    #[inline(always)]
    unsafe fn store<V: Vector>(self, first: usize, count: usize, x: V) {
        let address = self.address + first * self.stride;
        // SAFETY: the caller's line has those points.
        unsafe {
            match self.is_dense::<V>() {
                true => x.store_some(address, count),
                false => x.store_spaced(address, self.stride as isize, self.parts, count),
            }
        }
    }

    /// `count` points from `last` downward.
    #[inline(always)]
    unsafe fn load_back<V: Vector>(self, last: usize, count: usize) -> V {
        let address = self.address + last * self.stride;
        // SAFETY: the caller's line has those points.
        unsafe {
            match self.is_dense::<V>() && count == V::LANES {
                true => V::load(address + V::ELEMENT - V::BYTES).reverse(),
                false => V::load_spaced(address, -(self.stride as isize), self.parts, count),
            }
        }
    }

    #[inline(always)]
    unsafe fn store_back<V: Vector>(self, last: usize, count: usize, x: V) {
        let address = self.address + last * self.stride;
        // SAFETY: the caller's line has those points.
        unsafe {
            match self.is_dense::<V>() && count == V::LANES {
                true => x.reverse().store(address + V::ELEMENT - V::BYTES),
                false => x.store_spaced(address, -(self.stride as isize), self.parts, count),
            }
        }
    }
}

/// A part of a map's work on one line.
#[derive(Clone, Copy)]
pub struct Span {
    pub source: Line,
    pub target: Line,
    pub start: usize,
    pub end: usize,
    pub len: usize,
    /// The map's factors, with a vector's worth of room at their end.
    pub table: Option<usize>,
}

/// Copies points, times their factors if there are any. Those from `len` on are zeros.
pub struct Multiply<const CONJUGATE: bool>;

impl<const CONJUGATE: bool> Kernel for Multiply<CONJUGATE> {
    type Arguments = Span;

    #[inline(always)]
    unsafe fn run<V: Vector>(span: &Span) {
        let Span { source, target, start, end, len, table } = *span;
        let given = len.clamp(start, end);
        // SAFETY: the source has `len` points, and the target `end`.
        unsafe {
            for point in (start..given).step_by(V::LANES) {
                let count = V::LANES.min(given - point);
                let mut x: V = source.load(point, count);
                if let Some(table) = table {
                    x = x.times::<CONJUGATE>(V::load_factors(table + point * V::ELEMENT));
                }
                target.store(point, count, x);
            }
            for point in (given..end).step_by(V::LANES) {
                target.store(point, V::LANES.min(end - point), V::constant(0.0));
            }
        }
    }
}

/// Turns the spectrum of `len` complex points into that of their `2 len` parts, or back. Item `i`
/// is the bins `i + 1` and `len - i - 1`; the first span takes bins 0 and `len` too.
pub struct Untangle<const INVERSE: bool>;

impl<const INVERSE: bool> Kernel for Untangle<INVERSE> {
    type Arguments = Span;

    #[inline(always)]
    unsafe fn run<V: Vector>(span: &Span) {
        let Span { source, target, start, end, len, table } = *span;
        let table = table.unwrap_or_default();
        let share = V::constant(if INVERSE { 1.0 } else { 0.5 });
        // SAFETY: the real signal's spectrum has `len + 1` bins, the other `len`, and the table a
        // factor for each item. In place, each bin is read before it is written.
        unsafe {
            for item in (start..end).step_by(V::LANES) {
                let (bin, count) = (item + 1, V::LANES.min(end - item));
                let low: V = source.load(bin, count);
                let high = source.load_back::<V>(len - bin, count).conjugate();
                let even = low.add(high).mul(share);
                let odd =
                    low.sub(high).times::<INVERSE>(V::load_factors(table + item * V::ELEMENT));
                target.store(bin, count, odd.mul_add(share, even));
                target.store_back(len - bin, count, odd.neg_mul_add(share, even).conjugate());
            }
            if start == 0 {
                let Complex { re, im } = source.get::<V::Real>(0);
                if INVERSE {
                    let last = source.get::<V::Real>(len).re;
                    target.set(0, Complex::new(re + last, re - last));
                } else {
                    target.set(0, Complex::new(re + im, V::Real::default()));
                    target.set(len, Complex::new(re - im, V::Real::default()));
                }
            }
        }
    }
}

/// Completes the spectrum of an odd number of real points. Item `i` is bin `i + 1`.
pub struct Mirror;

impl Kernel for Mirror {
    type Arguments = Span;

    #[inline(always)]
    unsafe fn run<V: Vector>(span: &Span) {
        let Span { source, target, start, end, len, .. } = *span;
        // SAFETY: the source has `len / 2 + 1` bins, and the target `len`.
        unsafe {
            for item in (start..end).step_by(V::LANES) {
                let (bin, count) = (item + 1, V::LANES.min(end - item));
                let x: V = source.load(bin, count);
                target.store(bin, count, x);
                target.store_back(len - bin, count, x.conjugate());
            }
            if start == 0 {
                target.set(0, Complex { im: V::Real::default(), ..source.get(0) });
            }
        }
    }
}
