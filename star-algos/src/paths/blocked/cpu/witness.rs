//! The witness of an entry: the first pivot of a round that gives its new value.
//!
//! It is kept as a number of the entries' type, so that one comparison selects both. Its low byte
//! counts the pivots from 1, and is 0 if the old value stands.

use crate::paths::Value;

/// Each 1 that is added to this counts in the low byte, even for a float.
#[inline(always)]
pub(super) fn none<T: Value>() -> T {
    if T::IS_FLOAT { T::from_f64(1.0 / T::EPSILON) } else { T::NOUGHT }
}

#[inline(always)]
pub(super) fn of<T: Value>(pivot: usize) -> T {
    T::from_f64(none::<T>().to_f64() + 1.0 + pivot as f64)
}

/// Gives each entry of a row that has a witness the predecessor from that pivot's row of `strip`.
pub(super) fn follow<T: Value>(witnesses: &[T], strip: &[u32], before: &mut [u32]) {
    if !witnesses.iter().fold(false, |any, &witness| any | (witness != none())) {
        return;
    }
    for (column, (before, witness)) in before.iter_mut().zip(witnesses).enumerate() {
        let count = usize::from(bytemuck::bytes_of(witness)[0]);
        let offer = strip[count.saturating_sub(1) * witnesses.len() + column];
        *before = std::hint::select_unpredictable(count == 0, *before, offer);
    }
}
