//! The innermost loops, compiled for each semiring, type and instruction set.
//!
//! A *strip* is some pivot rows, as wide as a tile, one row after the other.

use std::ops::Range;

use star_core::Simd;

use super::vector::{Portable, Vector, copies};
use super::{DEPTH, witness};
use crate::paths::semiring::lanes::Op;
use crate::paths::{Semiring, Value};

const CACHE_LINE: usize = 64;
/// A cache line for each pivot.
pub(super) const FETCHED_BYTES: usize = DEPTH * CACHE_LINE;

/// The entries of a row in the pivot columns, or of a column in the pivot rows.
pub(super) type Line<T> = [T; DEPTH];

/// The kernels of one semiring. Each may be called only on a processor with its instruction set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernels<T> {
    /// The columns of a strip and of a tile.
    pub(super) width: usize,
    /// The rows of a tile.
    pub(super) height: usize,
    /// The same for a traced tile, whose witnesses take half of the registers.
    pub(super) traced_height: usize,
    pub(super) tile: unsafe fn(Tile<'_, T>),
    pub(super) traced_tile: unsafe fn(Tile<'_, T>, &mut [T]),
    pub(super) eliminate: unsafe fn(Steps<'_, T>),
    pub(super) traced_eliminate: unsafe fn(Steps<'_, T>, &mut [T]),
}

/// The update `target += left * strip` of one tile.
pub(super) struct Tile<'a, T> {
    /// Lines, each of whose numbers has its [`copies`].
    pub left: &'a [T],
    pub strip: &'a [T],
    pub target: &'a mut [T],
    /// The entries from one row of the target to the next.
    pub stride: usize,
    /// What to fetch meanwhile: the next target, and [`FETCHED_BYTES`] of a later strip.
    pub ahead: [*const T; 2],
}

/// Some steps of Warshall-Floyd on a strip.
pub(super) struct Steps<'a, T> {
    pub strip: &'a mut [T],
    /// Each pivot's column as it was at that pivot's step, with the star in place of the pivot.
    pub history: &'a [Line<T>],
    pub pivots: Range<usize>,
}

/// Defines `$name`, which gives the kernels for tiles of `$height` rows by `$vectors` registers.
macro_rules! kernels {
    ($(#[$features:meta])* $name:ident, $vector:ty, $height:literal, $traced:literal, $vectors:literal) => {
        fn $name<T: Value, S: Semiring<T>>() -> Kernels<T> {
            $(#[$features])*
            unsafe fn plain<T: Value, S: Semiring<T>>(work: Tile<'_, T>) {
                tile::<T, S, $vector, $height, $vectors, false>(work, &mut [])
            }
            $(#[$features])*
            unsafe fn traced<T: Value, S: Semiring<T>>(work: Tile<'_, T>, witnesses: &mut [T]) {
                tile::<T, S, $vector, $traced, $vectors, true>(work, witnesses)
            }
            $(#[$features])*
            unsafe fn plain_steps<T: Value, S: Semiring<T>>(work: Steps<'_, T>) {
                eliminate::<T, S, $vector, $vectors, false>(work, &mut [])
            }
            $(#[$features])*
            unsafe fn traced_steps<T: Value, S: Semiring<T>>(work: Steps<'_, T>, witnesses: &mut [T]) {
                eliminate::<T, S, $vector, $vectors, true>(work, witnesses)
            }
            Kernels {
                width: $vectors * <$vector>::LANES,
                height: $height,
                traced_height: $traced,
                tile: plain::<T, S>,
                traced_tile: traced::<T, S>,
                eliminate: plain_steps::<T, S>,
                traced_eliminate: traced_steps::<T, S>,
            }
        }
    };
}

// A tile, a row of the strip and two temporaries fill the 16 or 32 registers.
kernels!(portable, Portable<T>, 4, 2, 1);
#[cfg(target_arch = "x86_64")]
kernels!(
    #[target_feature(enable = "avx2")]
    avx2,
    super::x86::Avx2<T>,
    6,
    2,
    2
);
#[cfg(target_arch = "x86_64")]
kernels!(
    #[target_feature(enable = "avx2,avx512f,avx512bw,avx512dq,avx512vl")]
    avx512,
    super::x86::Avx512<T>,
    6,
    3,
    4
);

impl<T: Value> Kernels<T> {
    pub(crate) fn of<S: Semiring<T>>(simd: Simd) -> Self {
        match simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => avx512::<T, S>(),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => avx2::<T, S>(),
            _ => portable::<T, S>(),
        }
    }
}

#[inline(always)]
fn load_row<T: Value, V: Vector<T>, const VECTORS: usize>(entries: &[T]) -> [V; VECTORS] {
    let mut row = [V::constant(T::NOUGHT); VECTORS];
    for (vector, entries) in row.iter_mut().zip(entries[..VECTORS * V::LANES].chunks(V::LANES)) {
        *vector = V::load(entries);
    }
    row
}

#[inline(always)]
fn store_row<T: Value, V: Vector<T>, const VECTORS: usize>(row: [V; VECTORS], entries: &mut [T]) {
    for (vector, entries) in row.iter().zip(entries[..VECTORS * V::LANES].chunks_mut(V::LANES)) {
        vector.store(entries);
    }
}

/// Keeps the tile in registers while all pivots pass. If traced, it also gives each entry's
/// witness.
#[inline(always)]
fn tile<T, S, V, const ROWS: usize, const VECTORS: usize, const TRACED: bool>(
    Tile { left, strip, target, stride, ahead: [next, later] }: Tile<'_, T>,
    witnesses: &mut [T],
) where
    T: Value,
    S: Semiring<T>,
    V: Vector<T>,
{
    let width = VECTORS * V::LANES;
    let (copies, line) = (copies::<T>(), DEPTH * copies::<T>());
    let left = &left[..ROWS * line];
    let mut pivot = V::constant(witness::none());
    let (mut sums, mut seen) = ([[pivot; VECTORS]; ROWS], [[pivot; VECTORS]; ROWS]);
    for (row, sums) in sums.iter_mut().enumerate() {
        *sums = load_row(&target[row * stride..]);
        for column in (0..width).step_by(CACHE_LINE / size_of::<T>()) {
            V::prefetch(next.wrapping_add(row * stride + column));
        }
    }
    for (k, right) in (0..DEPTH).zip(strip.chunks_exact(width)) {
        let right: [V; VECTORS] = load_row(right);
        // Narrow strips come slowly enough for the processor's own prefetching.
        if size_of_val(&right) > CACHE_LINE {
            V::prefetch_far(later.wrapping_byte_add(k * CACHE_LINE));
        }
        pivot = V::apply(Op::WrappingAdd, pivot, V::constant(T::UNIT));
        for row in 0..ROWS {
            let old = sums[row];
            let to_pivot = V::repeat(&left[row * line + k * copies..][..copies]);
            add_scaled::<T, S, V, VECTORS>(&mut sums[row], to_pivot, &right);
            if TRACED {
                note_changes(&old, &sums[row], pivot, &mut seen[row]);
            }
        }
    }
    for row in 0..ROWS {
        store_row(sums[row], &mut target[row * stride..]);
        if TRACED {
            store_row(seen[row], &mut witnesses[row * width..]);
        }
    }
}

/// If traced, it gives each entry that improves the pivot as its witness.
#[inline(always)]
fn eliminate<T, S, V, const VECTORS: usize, const TRACED: bool>(
    Steps { strip, history, pivots }: Steps<'_, T>,
    witnesses: &mut [T],
) where
    T: Value,
    S: Semiring<T>,
    V: Vector<T>,
{
    /// So many steps share a read and a write of each row, and their pivot rows fit in registers.
    const TOGETHER: usize = 4;
    let singles = if TRACED { pivots.start } else { pivots.end - pivots.len() % TOGETHER };
    for first in (pivots.start..singles).step_by(TOGETHER) {
        steps::<T, S, V, VECTORS, TOGETHER, false>(strip, history, first, witnesses);
    }
    for pivot in singles..pivots.end {
        steps::<T, S, V, VECTORS, 1, TRACED>(strip, history, pivot, witnesses);
    }
}

/// The steps of `PIVOTS` pivots from `first` on: in order on their own rows, then at once on the others.
#[inline(always)]
fn steps<T, S, V, const VECTORS: usize, const PIVOTS: usize, const TRACED: bool>(
    strip: &mut [T],
    history: &[Line<T>],
    first: usize,
    witnesses: &mut [T],
) where
    T: Value,
    S: Semiring<T>,
    V: Vector<T>,
{
    let (width, columns) = (VECTORS * V::LANES, &history[first..first + PIVOTS]);
    let mut own = [[V::constant(T::NOUGHT); VECTORS]; PIVOTS];
    for (pivot, row) in own.iter_mut().enumerate() {
        *row = load_row(&strip[(first + pivot) * width..]);
    }
    let mut onward = own;
    for (pivot, column) in columns.iter().enumerate() {
        for (onward, &entry) in onward[pivot].iter_mut().zip(&own[pivot]) {
            *onward = S::mul(V::constant(column[first + pivot]), entry);
        }
        for (row, &to_pivot) in own.iter_mut().zip(&column[first..]) {
            add_scaled::<T, S, V, VECTORS>(row, V::constant(to_pivot), &onward[pivot]);
        }
        own[pivot] = onward[pivot];
    }

    let witness = V::constant(witness::of(first));
    for (row, entries) in (0..DEPTH).zip(strip.chunks_exact_mut(width)) {
        let old: [V; VECTORS] = load_row(entries);
        let mut new = old;
        for (column, onward) in columns.iter().zip(&onward) {
            add_scaled::<T, S, V, VECTORS>(&mut new, V::constant(column[row]), onward);
        }
        store_row(new, entries);
        if TRACED {
            let mut seen: [V; VECTORS] = load_row(&witnesses[row * width..]);
            note_changes(&old, &new, witness, &mut seen);
            store_row(seen, &mut witnesses[row * width..]);
        }
    }
    for (pivot, row) in own.into_iter().enumerate() {
        store_row(row, &mut strip[(first + pivot) * width..]);
    }
}

/// `row += to_pivot * onward`.
#[inline(always)]
fn add_scaled<T: Value, S: Semiring<T>, V: Vector<T>, const VECTORS: usize>(
    row: &mut [V; VECTORS],
    to_pivot: V,
    onward: &[V; VECTORS],
) {
    for (sum, &onward) in row.iter_mut().zip(onward) {
        *sum = S::add(*sum, S::mul(to_pivot, onward));
    }
}

#[inline(always)]
fn note_changes<T: Value, V: Vector<T>, const VECTORS: usize>(
    old: &[V; VECTORS],
    new: &[V; VECTORS],
    witness: V,
    seen: &mut [V; VECTORS],
) {
    for vector in 0..VECTORS {
        seen[vector] = old[vector].if_equal(new[vector], seen[vector], witness);
    }
}
