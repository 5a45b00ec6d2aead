//! The point-by-point steps around the transforms of real lines and of lengths with large primes.

use num_complex::Complex;

use super::line::{Layout, Line, LineKernel, Span};
use super::vector::Vector;
use crate::cpu::tuning::SPAN;

/// Runs a body for each vector of a range of items. It is compiled twice: for whole vectors of dense
/// lines, without a branch, and for the rest.
macro_rules! for_vectors {
    (($item:ident, $count:ident) in $items:expr, $source:ident, $target:ident => $body:block) => {
        let (mut $item, end) = ($items.start, $items.end);
        if $source.is_dense::<V>() && $target.is_dense::<V>() {
            let ($source, $target, $count) = ($source.dense::<V>(), $target.dense::<V>(), V::LANES);
            while $item + V::LANES <= end {
                $body
                $item += V::LANES;
            }
        }
        while $item < end {
            let $count = V::LANES.min(end - $item);
            $body
            $item += V::LANES;
        }
    };
}

/// Copies points, times their factors if there are any. Those from `len` on are zeros.
pub struct Multiply<const CONJUGATE: bool>;

impl<const CONJUGATE: bool> LineKernel for Multiply<CONJUGATE> {
    #[inline(always)]
    unsafe fn run_on<V: Vector>(source: Line, target: Line, layout: &Layout, span: &Span) {
        let (given, tables) = (layout.len.clamp(span.start, span.end), layout.tables);
        // SAFETY: the source and the table have `len` points, and the target `end`.
        unsafe {
            for_vectors!((point, count) in span.start..given, source, target => {
                let mut x: V = source.load(point, count);
                if let Some([table, _]) = tables {
                    x = x.times_or_over::<CONJUGATE>(V::load_factors(table + point * V::ELEMENT));
                }
                target.store(point, count, x);
            });
            if given < span.end {
                let zeros = (target.address + given * V::ELEMENT) as *mut u8;
                // Only scratch is padded, and its lines are dense.
                zeros.write_bytes(0, (span.end - given) * V::ELEMENT);
            }
        }
    }
}

/// Copies to each point the one whose index the table has, as a `u32`.
pub struct Permute;

impl LineKernel for Permute {
    #[inline(always)]
    unsafe fn run_on<V: Vector>(source: Line, target: Line, layout: &Layout, span: &Span) {
        let (indices, points) =
            (layout.tables.unwrap_or_default()[0] as *const u32, span.start..span.end);
        // SAFETY: the table has an index of the source for each point of the target.
        unsafe {
            if source.is_dense::<V>() && target.is_dense::<V>() {
                for point in points {
                    let from = source.address + *indices.add(point) as usize * V::ELEMENT;
                    let to = (target.address + point * V::ELEMENT) as *mut u8;
                    to.copy_from_nonoverlapping(from as *const u8, V::ELEMENT);
                }
            } else {
                for point in points {
                    target.set::<V>(point, source.get::<V>(*indices.add(point) as usize));
                }
            }
        }
    }
}

/// The middle of Rader's method: multiplies `len` bins by the filter. After them the target has the
/// signal's point 0, which belongs in every result, and the source gets the spectrum's bin 0.
pub struct RaderFilter<const CONJUGATE: bool>;

impl<const CONJUGATE: bool> LineKernel for RaderFilter<CONJUGATE> {
    #[inline(always)]
    unsafe fn run_on<V: Vector>(source: Line, target: Line, layout: &Layout, span: &Span) {
        // SAFETY: both lines are scratch of `len + 1` points.
        unsafe {
            Multiply::<CONJUGATE>::run_on::<V>(source, target, layout, span);
            if span.start == 0 {
                let first = target.load::<V>(layout.len, 1);
                source.store(
                    layout.len,
                    1,
                    source.load::<V>(0, 1).add(first).mul(V::constant(span.scale)),
                );
                target.store(0, 1, target.load::<V>(0, 1).add(first));
            }
        }
    }
}

/// Turns the spectrum of `len` complex points into that of their `2 len` parts, or back. Item `i`
/// is the bins `i + 1` and `len - i - 1`; the first span takes bins 0 and `len` too. A source that
/// `IS_PACKED` has its bin `len` in the imaginary part of its bin 0.
pub struct Untangle<const INVERSE: bool, const IS_PACKED: bool>;

impl<const INVERSE: bool, const IS_PACKED: bool> LineKernel for Untangle<INVERSE, IS_PACKED> {
    #[inline(always)]
    unsafe fn run_on<V: Vector>(source: Line, target: Line, layout: &Layout, span: &Span) {
        let (len, [table, _]) = (layout.len, layout.tables.unwrap_or_default());
        let share = V::constant(if INVERSE { 1.0 } else { 0.5 });
        // Later spans have the factors of the first, turned by one of their own.
        let own_factor = (span.start > 0).then(|| table + (SPAN + span.start / SPAN) * V::ELEMENT);
        // SAFETY: the lines have the bins named above, and the table those factors. In
        // place, each bin is read before it is written.
        unsafe {
            if span.start == 0 {
                let Complex { re, im } = source.get::<V>(0);
                if INVERSE {
                    let last = if IS_PACKED { im } else { source.get::<V>(len).re };
                    target.set::<V>(0, Complex::new(re + last, re - last));
                } else {
                    target.set::<V>(0, Complex::new(re + im, V::Real::default()));
                    target.set::<V>(len, Complex::new(re - im, V::Real::default()));
                }
            }
            for_vectors!((item, count) in span.start..span.end, source, target => {
                let low: V = source.load(item + 1, count);
                let high = source.load_back::<V>(len - item - 1, count).conjugate();
                let factors = V::load_factors(table + (item - span.start) * V::ELEMENT);
                let even = low.add(high).mul(share);
                let mut odd = low.sub(high).times_or_over::<INVERSE>(factors);
                if let Some(factor) = own_factor {
                    odd = odd.times_or_over::<INVERSE>(V::load_factor(factor));
                }
                target.store(item + 1, count, odd.mul_add(share, even));
                target.store_back(len - item - 1, count, odd.neg_mul_add(share, even).conjugate());
            });
        }
    }
}

/// Completes the spectrum of an odd number of real points. Item `i` is bin `i + 1`.
pub struct Mirror;

impl LineKernel for Mirror {
    #[inline(always)]
    unsafe fn run_on<V: Vector>(source: Line, target: Line, layout: &Layout, span: &Span) {
        // SAFETY: the source has `len / 2 + 1` bins, and the target `len`.
        unsafe {
            if span.start == 0 {
                target.set::<V>(0, Complex { im: V::Real::default(), ..source.get::<V>(0) });
            }
            let bins = source.after_bin_0::<V>();
            for_vectors!((item, count) in span.start..span.end, bins, target => {
                let x: V = bins.load(item, count);
                target.store(item + 1, count, x);
                target.store_back(layout.len - item - 1, count, x.conjugate());
            });
        }
    }
}

/// Of the spectrum of an odd number of real points, as rows of `row` bins, the first halves of the
/// rows have every bin or its conjugate. Takes the first half of the spectrum from those, or back.
/// The way back doubles the bins, which gives the same real parts as their conjugates would add.
/// Item `i` is bin `i + 1`.
pub struct Fold<const INVERSE: bool>;

impl<const INVERSE: bool> LineKernel for Fold<INVERSE> {
    #[inline(always)]
    unsafe fn run_on<V: Vector>(source: Line, target: Line, layout: &Layout, span: &Span) {
        let (spectrum, halves) = if INVERSE { (source, target) } else { (target, source) };
        let (bins, two) = (spectrum.after_bin_0::<V>(), V::constant(2.0));
        let (row, half) = (layout.row, layout.row / 2);
        let rows = layout.len / row;
        // SAFETY: the spectrum has `len / 2 + 1` bins, and each of the rows `half + 1`.
        unsafe {
            if span.start == 0 {
                target.set::<V>(0, Complex { im: V::Real::default(), ..source.get::<V>(0) });
            }
            for index in (span.start + 1) / row..=span.end / row {
                // The row starts at this bin, its half here, and the half of its conjugates there.
                let (first, here, there) =
                    (index * row, index * (half + 1), (rows - 1 - index) * (half + 1));
                let column = |bin: usize| bin.clamp(span.start + 1, span.end + 1) - first;
                let [start, middle, end] = [0, half + 1, row].map(|bin| column(first + bin));
                if INVERSE && start == 0 {
                    // The first column has both bins of a pair.
                    halves.set::<V>(there + half + 1, Complex::default());
                }
                for_vectors!((column, count) in start..middle, bins, halves => {
                    let (item, place) = (first + column - 1, here + column);
                    match INVERSE {
                        true => halves.store(place, count, bins.load::<V>(item, count).mul(two)),
                        false => bins.store(item, count, halves.load::<V>(place, count)),
                    }
                });
                for_vectors!((column, count) in middle..end, bins, halves => {
                    let (item, place) = (first + column - 1, there + row - column);
                    if INVERSE {
                        let x: V = bins.load(item, count);
                        halves.store_back(place, count, x.conjugate().mul(two));
                    } else {
                        bins.store(item, count, halves.load_back::<V>(place, count).conjugate());
                    }
                });
            }
        }
    }
}
