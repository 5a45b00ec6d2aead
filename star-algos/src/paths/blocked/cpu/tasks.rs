//! Sharing the rows of a matrix, or the strips of a panel, among threads.

use std::sync::{Mutex, PoisonError};

use rayon::Scope;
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

/// The rows of every task, where rounds overlap and so threads need not finish together.
pub(super) fn even_height(cores: &dyn Cores, rows: usize) -> usize {
    /// A round must outlast the steps to the next panel: its pivots' bands, history and strips.
    const TASKS_PER_THREAD: usize = 4;
    (rows / cores.count() / TASKS_PER_THREAD / ROW_STEP * ROW_STEP).clamp(2 * ROW_STEP, MOST_ROWS)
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

/// Cuts `rows` rows into bands of these heights, which may reach beyond them, and works on each, given
/// its first row.
pub(super) fn for_each_band<T: Send>(
    cores: &dyn Cores,
    rows: usize,
    heights: &[usize],
    mut entries: &mut [T],
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    let (stride, mut end) = (entries.len() / rows.max(1), 0);
    let cut = |&height: &usize| {
        let (top, height) = (end, height.min(rows - end));
        end += height;
        entries.split_off_mut(..height * stride).filter(|_| height > 0).map(|band| (top, band))
    };
    let bands: Vec<_> = heights.iter().map(cut).map(Mutex::new).collect();
    cores.share_out(bands.len(), &|task| {
        let band = bands[task].lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some((top, band)) = band {
            work(top, band);
        }
    });
}

/// Runs `lead` on this thread and `help` on others, up to `most` threads in all. One that is busy joins
/// whenever it comes free, which matters more to a long job than how soon the first ones start.
pub(super) fn with_helpers<'a, R>(
    cores: &dyn Cores,
    most: usize,
    help: &'a (dyn Fn() + Sync),
    lead: impl FnOnce() -> R,
) -> R {
    let start = |scope: &Scope<'a>| {
        (1..cores.count().min(most)).for_each(|_| scope.spawn(|_| help()));
        lead()
    };
    match cores.pool() {
        Some(pool) => pool.in_place_scope(start),
        None => rayon::in_place_scope(start),
    }
}
