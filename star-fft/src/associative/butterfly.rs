//! One butterfly in each row, and why it cannot overflow.
//!
//! Numbers have `h` bits. Full scale is `F = 2^(h-2)`, which leaves a sign and a guard bit, and a
//! twiddle `w` is rounded to multiples of `1/F`. Let `M < 2F` bound the moduli of `a` and `b`.
//!
//! - The products are exact, and `|w| <= 1 + sqrt(1/2)/F`. So `|a +- wb|/2 < M + sqrt(1/2)`.
//! - Each part of a result is rounded once, by at most 1/2, which adds at most `sqrt(1/2)` more.
//!
//! A stage therefore raises the bound by less than `sqrt(2)`. Inputs have parts of at most `F`, so
//! the bound starts at `sqrt(2) F`, and after `s` stages it is under `sqrt(2) (F + s)`. While that
//! is below `2F`, every part fits in `h` bits. Sums on the way may wrap, since only their low bits
//! are used.

use star_core::Field;

use super::Signal;

/// The number that stands for 1, in a twiddle and at the input.
pub(super) fn full_scale(bits: usize) -> i32 {
    1 << (bits - 2)
}

/// Whether the guard bit has room for the rounding errors of that many stages.
pub(super) fn cannot_overflow(bits: usize, stages: usize) -> bool {
    let full_scale = full_scale(bits) as u64;
    (full_scale + stages as u64).pow(2) < 2 * full_scale.pow(2)
}

/// `(a + wb) / 2` and `(a - wb) / 2`, each to the nearest integer.
///
/// Three products do for four. The one that both parts share has the widest factor of data, so it
/// takes the narrow part of the twiddle: no sine is positive, and theirs needs no guard bit.
pub(super) fn butterfly(a: &Signal, b: &Signal, w: &Signal) -> (Signal, Signal) {
    let shared = b.re.widening_add(&b.im).widening_mul(w.im.cast::<i64>());
    let re = b.re.widening_mul(w.re.wrapping_add(&w.im, ..)).wrapping_sub(&shared, ..);
    let im = b.im.widening_mul(w.re.wrapping_sub(&w.im, ..)).wrapping_add(&shared, ..);
    let sum = Signal { re: rounded_mean(&a.re, &re), im: rounded_mean(&a.im, &im) };
    // The two results add up to `a`, so rounding one has rounded the other.
    let difference =
        Signal { re: a.re.wrapping_sub(&sum.re, ..), im: a.im.wrapping_sub(&sum.im, ..) };
    (sum, difference)
}

/// `(a + product / F) / 2`. A tie goes to the even number, so that errors do not pile up in bin 0.
fn rounded_mean(a: &Field<i32>, product: &Field<i64>) -> Field<i32> {
    let (h, fraction) = (a.width(), a.width() - 2);
    let twice = product.shr(fraction).wrapping_add(a.cast::<i64>(), ..);
    let round_up = twice.column(0) & (product.truncate(fraction).ne(0) | twice.column(1));
    let mut mean = twice.shr(1).truncate(h).cast::<i32>();
    mean.wrapping_add_assign(1, round_up);
    mean
}
