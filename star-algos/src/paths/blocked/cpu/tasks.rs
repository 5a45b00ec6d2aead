//! Sharing the rows of a matrix, or the strips of a panel, among threads.

use std::sync::{Mutex, PoisonError};

use star_core::backend::Cores;

/// A multiple of each tile's height.
const ROW_STEP: usize = 6;
/// A task reads the whole right panel, which this many rows repay.
const MOST_ROWS: usize = 48;

/// Some rows of entries, and their predecessors unless the solve has none.
pub(super) struct Band<'a, T> {
    pub first_row: usize,
    pub entries: &'a mut [T],
    pub before: &'a mut [u32],
}

/// The rows of each task. They get fewer towards the end of each thread's share, so that the threads
/// finish together.
pub(super) fn heights(cores: &dyn Cores, rows: usize) -> Vec<usize> {
    let (mut left, mut share) =
        (rows.div_ceil(cores.count()).next_multiple_of(ROW_STEP), Vec::new());
    while left > 0 {
        let height = (left / 2 / ROW_STEP * ROW_STEP).clamp(2 * ROW_STEP, MOST_ROWS).min(left);
        share.push(height);
        left -= height;
    }
    share.repeat(cores.count())
}

/// Cuts `rows` rows into bands of these heights, which may reach beyond them, and works on each.
pub(super) fn for_each_band<T: Send>(
    cores: &dyn Cores,
    rows: usize,
    heights: &[usize],
    (mut entries, mut before): (&mut [T], &mut [u32]),
    work: impl Fn(Band<'_, T>) + Sync,
) {
    let [stride, before_stride] = [entries.len(), before.len()].map(|len| len / rows.max(1));
    let mut first_row = 0;
    let cut = |&height: &usize| {
        let height = height.min(rows - first_row);
        let entries = entries.split_off_mut(..height * stride)?;
        let band =
            Band { first_row, entries, before: before.split_off_mut(..height * before_stride)? };
        first_row += height;
        (height > 0).then_some(band)
    };
    let bands: Vec<_> = heights.iter().map(cut).map(Mutex::new).collect();
    cores.share_out(bands.len(), &|task| {
        bands[task].lock().unwrap_or_else(PoisonError::into_inner).take().map(&work);
    });
}
