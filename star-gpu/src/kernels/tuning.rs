//! The values that kernels are tuned by, measured on an H100.

/// Small blocks spread a short table over more multiprocessors, and cost a long one nothing.
pub(crate) const BLOCK_THREADS: usize = 128;

/// The loads of 16 bytes that a thread keeps in flight when it reads every plane. From 4 to 16
/// the time is the same; fewer leave registers for other threads, more suit a small table.
pub(super) const LOADS_IN_FLIGHT: usize = 8;

/// A search loads this many planes in long batches: 512 random rows, which memory delivers
/// together, are seldom decided sooner.
pub(super) const SURE_PLANES: usize = 8;

/// Then it loads this many at a time. One at a time reads less, but is no faster.
pub(super) const WARY_BATCH: usize = 2;

/// It does so up to this plane. Rows still undecided then are probably equal
/// to the key, and it goes back to long batches.
pub(super) const WARY_PLANES: usize = 16;

/// A procedure whose planes are independent shares them among threads, until each multiprocessor
/// has this many.
pub(super) const THREADS_PER_MULTIPROCESSOR: usize = 2048;

/// The warps that list the ones of a slice. Each adds up the counts of all those before it.
pub(super) const INDEX_WARPS: usize = 4096;
