//! Every tuned value of the CPU engine, with its reason.

pub const CACHE_LINE: usize = 64;

/// The largest radix whose butterfly is unrolled. A larger one would not stay in registers.
pub const LARGEST_UNROLLED_RADIX: usize = 16;
/// The largest prime that is transformed by its definition. That is faster than Bluestein's
/// convolution up to here if the lanes are full, and more accurate.
pub const LARGEST_DIRECT_PRIME: usize = 127;
/// The same when most lanes would be empty.
pub const LARGEST_LONE_PRIME: usize = 47;

/// A tile of data that is in the cache: it leaves half of the first cache to that data.
pub const NEAR_TILE_BYTES: usize = 16 << 10;
/// A tile of data that comes from memory: half of a small second cache, and modest for a stack.
pub const FAR_TILE_BYTES: usize = 256 << 10;
/// The narrowest row worth fetching from memory, which delivers cache lines in pairs.
pub const LEAST_FAR_ROW_BYTES: usize = 128;
/// Wider rows gain nothing from memory, and crowd the sets of the first cache.
pub const MOST_ROW_BYTES: usize = 1024;
/// Lines that are transposed into lanes must make a tile that the first cache holds.
pub const MOST_TRANSPOSED_TILE_BYTES: usize = 16 << 10;
/// The lines that go through several steps together, while they are in the first cache.
pub const BLOCK_BYTES: usize = 16 << 10;

/// Data of this size is taken to come from beyond the second cache.
pub const FAR_BYTES: usize = 2 << 20;
/// How far ahead rows are asked for: about what memory delivers to a core in twice its latency.
pub const PREFETCHED_BYTES: usize = 2048;
/// Up to this size, a table has every twiddle between two passes. Beyond it, reading them would
/// cost more than multiplying two.
pub const MOST_TWIST_BYTES: usize = 512 << 10;

/// The least data that repays waking other threads.
pub const LEAST_SHARED_BYTES: usize = 1 << 20;
/// The least that repays taking a task.
pub const TASK_BYTES: usize = 64 << 10;
/// Scratch up to this size is on the stack, which spares a short transform the device's pool.
pub const MOST_STACK_SCRATCH_BYTES: usize = 32 << 10;

/// About the instructions for each vector in a stage, with its twiddles, load and store.
pub fn stage_cost(radix: usize, registers: usize) -> f64 {
    const BUTTERFLY: [f64; LARGEST_UNROLLED_RADIX + 1] =
        [0.0, 0.0, 1.0, 2.3, 2.3, 3.6, 3.3, 4.7, 3.9, 6.0, 4.6, 6.8, 4.6, 7.8, 5.7, 5.9, 6.1];
    let butterfly = BUTTERFLY.get(radix).copied().unwrap_or(4.0 + radix as f64 / 2.0);
    let spills = if radix + 4 > registers { 1.5 } else { 0.0 };
    butterfly + spills + 4.5
}
