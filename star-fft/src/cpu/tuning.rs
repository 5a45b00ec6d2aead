//! Every tuned value of the CPU engine, with its reason.

use super::plan::{Access, Registers};

pub const CACHE_LINE: usize = 64;

/// The largest prime that is transformed by its definition. Up to here that is as fast as a
/// convolution if the lanes are full, and as accurate.
pub const LARGEST_DIRECT_PRIME: usize = 127;
/// The same when most lanes would be empty.
pub const LARGEST_LONE_PRIME: usize = 47;
/// Rader's convolution is half as long as Bluestein's, which pays if its length has no larger factor.
pub const LARGEST_RADER_FACTOR: usize = 13;
/// Beyond this, its permutations would miss the cache at every point.
pub const LARGEST_RADER_PRIME: usize = 1 << 21;

/// Data of this size is taken to come from memory. Less is faster read straight by the butterflies.
pub const FAR_BYTES: usize = 8 << 20;
/// A tile of data that is in the cache: it leaves half of the first cache to that data.
pub const NEAR_TILE_BYTES: usize = 16 << 10;
/// A tile of data from memory: half of a small second cache, and modest for a stack. Four times
/// as much gained nothing, even with a second cache of 2 MB.
pub const FAR_TILE_BYTES: usize = 256 << 10;
/// Each row is on another page, so narrower rows cost more than one more pass does.
pub const LEAST_FAR_ROW_BYTES: usize = 256;
/// Wider rows gain nothing from memory, and crowd the sets of the first cache.
pub const MOST_ROW_BYTES: usize = 1024;
/// Real lines go through their steps in blocks that the first cache holds twice.
pub const BLOCK_BYTES: usize = 16 << 10;

/// How far ahead rows are asked for: about what memory delivers to a core in twice its latency.
pub const PREFETCHED_BYTES: usize = 2048;
/// The largest block of lines that is fetched while the one before it is worked on. The second
/// cache must hold the input and the output of both.
pub const MOST_FORECAST_BYTES: usize = 128 << 10;
/// Up to this size, a table has every twiddle between two passes. Beyond it, reading them would
/// cost more than multiplying two.
pub const MOST_TWIST_BYTES: usize = 512 << 10;

/// The least data that repays waking other threads.
pub const LEAST_SHARED_BYTES: usize = 512 << 10;
/// A job of fewer bytes would leave half the lanes of AVX-512 empty, and is quicker with AVX2.
pub const LEAST_WIDE_BYTES: usize = 512;
/// The least that repays taking a task.
pub const TASK_BYTES: usize = 32 << 10;
/// The most points of a line that one call of a map takes: whole vectors, whose factors stay in
/// the second cache.
pub const SPAN: usize = 4096;
/// Blocks are taken in long runs, since the first of a run is not fetched ahead.
pub const MOST_BLOCK_TASK_BYTES: usize = 1 << 20;
/// Enough runs of blocks that the workers finish together.
pub const TASKS_PER_WORKER: usize = 4;

/// Scratch up to this size is on the stack, which spares a short transform the device's pool.
pub const MOST_STACK_SCRATCH_BYTES: usize = 32 << 10;
/// Tables of this size take longer to fill than it takes to ask the system for its free memory.
pub const CHECKED_TABLE_BYTES: usize = 64 << 20;

// Costs choose between plans. Each is about the instructions for one vector.

/// The stages of a typical pass.
pub const PASS_COST: f64 = 16.0;
/// Starting on a tile, however few vectors it has.
pub const TILE_COST: f64 = 100.0;
/// The twiddles and the transposition after a first pass.
pub const TWIST_COST: f64 = 5.0;
/// The same, where they follow a single butterfly in registers.
pub const OPENING_COST: f64 = 2.0;

/// A stage, with its twiddles, load and store.
pub fn stage_cost(radix: usize, registers: Registers) -> f64 {
    const BUTTERFLY: [f64; 17] =
        [0.0, 0.0, 1.0, 2.3, 2.3, 3.6, 3.3, 4.7, 3.9, 6.0, 4.6, 6.8, 4.6, 7.8, 5.7, 5.9, 6.1];
    let butterfly = BUTTERFLY.get(radix).copied().unwrap_or(4.0 + radix as f64 / 2.0);
    let spills = if radix + 4 > registers.count { 1.5 } else { 0.0 };
    butterfly + spills + 4.5
}

/// A gather or a scatter.
pub fn move_cost(access: Access, lanes: usize) -> f64 {
    match access {
        Access::Rows => 0.0,
        Access::Transposed => 4.0,
        Access::Spaced => 8.0 + 2.0 * lanes as f64,
    }
}

/// What a pass of `len` points adds because even its narrowest tile outgrows the first cache.
pub fn overflow_cost(len: usize) -> f64 {
    2.0 * ((len * CACHE_LINE) as f64 / NEAR_TILE_BYTES as f64).log2().max(0.0)
}

/// Whether a first pass of `radix` points has a kernel of its own that suits a line of `len`. In a
/// long line, 16 points of a butterfly share a set of the first cache, and evict each other.
pub fn has_quick_opening(radix: usize, len: usize, registers: Registers) -> bool {
    let is_short = len * registers.element <= 2 * NEAR_TILE_BYTES;
    radix == 8 || radix == 16 && radix <= registers.largest_radix && is_short
}
