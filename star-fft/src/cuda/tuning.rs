//! The values by which kernels are shaped and chosen, as measured on an H100 and an H200.

use star_core::backend::GpuLimits;

pub(super) const WARP: usize = 32;
pub(super) const MOST_THREADS: usize = 1024;
/// Those of a multiprocessor, and the most that a thread can have.
pub(super) const REGISTERS: usize = 65536;
pub(super) const MOST_REGISTERS: usize = 255;
/// Points that take more of them make the compiler spill, however many a thread may have.
pub(super) const MOST_DATA_REGISTERS: usize = 128;
/// The shared memory that the system takes for each block.
pub(super) const RESERVED_SHARED_BYTES: usize = 1024;
/// The bytes that all banks of shared memory give at once, and those of a cache line.
pub(super) const LINE_BYTES: usize = 128;
/// The least that memory transfers.
pub(super) const SECTOR_BYTES: usize = 32;
/// In `f64`, a butterfly of this prime takes all the registers that a thread can have.
pub(super) const LARGEST_PRIME: usize = 31;
/// As in `launch.cuh`. Three passes are a whole convolution.
pub(super) const MOST_FUSED: usize = 3;
/// The tiles that keep a multiprocessor's share of memory busy. They fill half its registers.
pub(super) const RESIDENT_BYTES: usize = 128 << 10;

/// A card and a precision.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub limits: GpuLimits,
    pub is_double: bool,
}

impl Target {
    pub fn point_bytes(&self) -> usize {
        if self.is_double { 16 } else { 8 }
    }

    /// The usual limit of a radix that is no prime. Its points take 64 registers.
    pub fn largest_radix(&self) -> usize {
        256 / self.point_bytes()
    }

    /// The limit for a line of that length, which the usual one gives that many stages. Only doubles
    /// have room to widen. Saving a stage repays radices of up to 25 in lines of over 256 points, and
    /// of 32 only in a long convolution, which goes through its stages twice.
    pub fn widened_radix(&self, len: usize, stages: usize, convolves: bool) -> usize {
        match stages {
            4.. if convolves => 32,
            3.. if len > 256 => self.largest_radix().max(25),
            _ => self.largest_radix(),
        }
    }

    /// The points that a thread holds, if no radix is larger. A convolution waits for its tables, not
    /// for memory, and two butterflies of a thread can share their entries. Floats in a large tile
    /// would else take so many threads that each had too few registers.
    pub fn points_per_thread(&self, tile_bytes: usize, convolves: bool) -> usize {
        let is_crowded = !self.is_double && tile_bytes > RESIDENT_BYTES / 2;
        self.largest_radix() / if convolves || is_crowded { 1 } else { 2 }
    }

    /// The registers that so many points take, those that a thread needs for them, and those with
    /// which it does best.
    pub fn registers(&self, points: usize, convolves: bool) -> [usize; 3] {
        let data = points * self.point_bytes() / 4;
        let best = (data + if convolves { 48 } else { 32 }).max(2 * data);
        [data, data + 16, best.min(MOST_REGISTERS)]
    }

    /// A tile is widened to about this size. A kernel that only transforms whole lines, once, does
    /// better with half as much.
    pub fn usual_tile_bytes(&self, is_simple: bool) -> usize {
        self.largest_tile_bytes().min(if is_simple { 16 << 10 } else { 32 << 10 })
    }

    /// The lines of a tile of about `usual_bytes`, or `least` if that is more and they fit.
    pub fn tile_width(&self, len: usize, least: usize, usual_bytes: usize) -> usize {
        let line_bytes = len * self.point_bytes();
        1 << least.max(usual_bytes / line_bytes).min(self.largest_tile_bytes() / line_bytes).ilog2()
    }

    /// The largest tile: its points must fit the registers, and with some padding, shared memory.
    pub fn largest_tile_bytes(&self) -> usize {
        (self.limits.shared_bytes / 5 * 4).min(160 << 10)
    }

    /// The lines of a tile that is read or written across them. Its rows are whole cache lines if
    /// they can be, but a fused block that waits needs another on its multiprocessor.
    pub fn width_across(&self, len: usize, is_fused: bool) -> usize {
        let large = self.largest_tile_bytes().min(140 << 10);
        let wide = if is_fused { large.min(RESIDENT_BYTES / 2) } else { large };
        let rows = [(LINE_BYTES, wide), (LINE_BYTES / 2, large)];
        let row = rows.into_iter().find(|&(row, most)| row * len <= most);
        row.map_or(SECTOR_BYTES, |(row, _)| row) / self.point_bytes()
    }

    /// Whether a stage with that many twiddles loads a third of them, and multiplies those for the
    /// rest. Larger tables crowd the first cache.
    pub fn multiplies_twiddles(&self, count: usize, convolves: bool) -> bool {
        count * self.point_bytes() > if convolves { 2 << 10 } else { 16 << 10 }
    }

    pub fn share_of_cache(&self, bytes: usize) -> f64 {
        bytes as f64 / self.limits.cache_bytes as f64
    }

    /// Whether that many passes gain by handing on units of this size through the cache. A third
    /// needs room for one more, and a convolution for its tables.
    pub fn fuses(&self, passes: usize, convolves: bool, unit_bytes: usize) -> bool {
        self.share_of_cache(unit_bytes) <= if passes > 2 || convolves { 0.12 } else { 0.28 }
    }

    /// Smaller parts are joined into units of about this size, so that hardly a tile is short.
    pub fn least_unit_bytes(&self) -> usize {
        self.limits.cache_bytes / 100
    }

    /// The most data that should wait between two of that many fused passes. A core reads through half
    /// the cache only, and the input and the output pass through it too.
    pub fn most_waiting_bytes(&self, passes: usize) -> usize {
        self.limits.cache_bytes / (2 * passes)
    }

    /// Whether a block asks the cache for a later tile, so that memory is busy while it calculates.
    /// Four resident blocks see to that themselves, unless odd radices slow them.
    pub fn fetches_ahead(&self, len: usize, resident: usize, convolves: bool) -> bool {
        let is_slowed = !convolves && !len.is_power_of_two();
        len * self.point_bytes() >= 1 << 10 && (resident < 4 || is_slowed)
    }

    /// How much later that tile is. From twice as far, it is evicted before its turn.
    pub fn fetched_ahead_bytes(&self) -> usize {
        self.limits.cache_bytes / 10
    }
}
