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

/// The threads in a block of a program without loops.
pub(crate) const PASS_THREADS: usize = 256;

/// The most in one with loops, where fewer and larger blocks make barriers faster. That leaves each
/// thread 128 registers.
pub(crate) const LOOP_THREADS: usize = 512;

/// Those are enough for passes over this many planes. A loop with wider ones gets smaller blocks.
pub(crate) const MOST_LIGHT_PLANES: usize = 16;

/// The planes that a thread takes at a time in a table too wide for a pass.
pub(crate) const WIDE_BATCH: usize = 4;

/// Each step outside a pass that is inlined adds about a tenth of a second to the compile.
pub(crate) const MOST_INLINED_STEPS: usize = 6;

/// From here on a pass is bound by memory traffic, and searches stop early. Below, it is bound by
/// latency: a thread takes only 32 rows, and loads all planes at once.
pub(crate) const MANY_ROWS: usize = 1 << 18;

/// A pass that makes a table with more columns has no registers for 128 rows of it in a thread.
pub(crate) const MOST_HELD_VECTORS: usize = 8;

/// The most steps on single planes in one kernel, which then compiles in a few seconds.
pub(crate) const MOST_PLANE_STEPS: usize = 8192;

/// A kernel with loops returns to the host after about this long, well before a display's watchdog.
pub(crate) const LAUNCH_NS: u64 = 100_000_000;

/// The time of a step that moves little, and of a barrier across blocks.
pub(crate) const STEP_NS: f64 = 300.0;
pub(crate) const GRID_BARRIER_NS: f64 = 1300.0;

/// The time of a step on one plane in registers, and of a calculation.
pub(crate) const PLANE_NS: f64 = 5.0;
pub(crate) const CALCULATION_NS: f64 = 20.0;

/// How many planes in registers a block sweeps in the time in which it loads one.
pub(crate) const SWEEPS_PER_MOVE: f64 = 2.0;

/// What one block moves, and a whole grid; and the grid on a modest card.
pub(crate) const BLOCK_BYTES_PER_NS: f64 = 50.0;
pub(crate) const GRID_BYTES_PER_NS: f64 = 2500.0;
pub(crate) const SLOW_GRID_BYTES_PER_NS: f64 = 1000.0;

/// A turn of a loop that moves no more than this finds it in the second-level cache.
pub(crate) const CACHED_BYTES: f64 = 32e6;
