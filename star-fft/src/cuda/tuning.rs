//! The values by which kernels are shaped and chosen, as measured on an H100.

use star_core::backend::GpuLimits;

pub(super) const WARP: usize = 32;
pub(super) const MOST_THREADS: usize = 1024;
/// Those of a multiprocessor, and the most that a thread can have.
pub(super) const REGISTERS: usize = 65536;
pub(super) const MOST_REGISTERS: usize = 255;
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

/// How a pass meets memory.
#[derive(Clone, Copy, Debug)]
pub(super) enum Access {
    /// Each line is contiguous.
    Along,
    /// A tile takes a short row from each of many places, `pitch` points apart.
    Across { pitch: usize, is_fused: bool },
}

impl Target {
    pub fn point_bytes(&self) -> usize {
        if self.is_double { 16 } else { 8 }
    }

    /// The largest radix that is no prime. Its points take 64 registers; twice as many were slower.
    pub fn largest_radix(&self) -> usize {
        256 / self.point_bytes()
    }

    /// The points that a thread holds, if no radix is larger. A convolution waits for its tables, not
    /// for memory, and two butterflies of a thread can share their entries.
    pub fn points_per_thread(&self, convolves: bool) -> usize {
        self.largest_radix() / if convolves { 1 } else { 2 }
    }

    /// The registers that a thread needs for that many points, and those with which it does best.
    pub fn registers(&self, points: usize, convolves: bool) -> [usize; 2] {
        let data = points * self.point_bytes() / 4;
        let best = (data + if convolves { 48 } else { 32 }).max(2 * data);
        [data + 16, best.min(MOST_REGISTERS)]
    }

    /// A tile is widened to about this size. Half and twice as much are as fast.
    pub fn usual_tile_bytes(&self) -> usize {
        self.largest_tile_bytes().min(32 << 10)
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

    /// What a pass of these radices costs in copies of the data, if a tile can hold its lines.
    pub fn pass_cost(&self, radices: &[usize], access: Access) -> Option<f64> {
        let len: usize = radices.iter().product();
        let (width, narrowness) = match access {
            Access::Along => (1, 0.0),
            Access::Across { pitch, is_fused } => {
                let width = self.width_across(len, is_fused);
                let is_ragged = !(pitch * self.point_bytes()).is_multiple_of(SECTOR_BYTES);
                let [aligned, ragged] = match width * self.point_bytes() {
                    LINE_BYTES => [0.02, 0.1],
                    SECTOR_BYTES => [0.4, 0.65],
                    _ => [0.12, 0.3],
                };
                (width, if is_ragged { ragged } else { aligned })
            }
        };
        let bytes = width * len * self.point_bytes();
        let size = 0.06 * (bytes as f64 / RESIDENT_BYTES as f64).powi(2);
        let stages = 0.02 * radices.len().saturating_sub(2) as f64;
        let oddness = 0.001 * radices[0].abs_diff(16) as f64;
        (bytes <= self.largest_tile_bytes()).then_some(1.0 + narrowness + size + stages + oddness)
    }

    /// The share of their time that passes take when fused, if the cache holds a few such units. Two
    /// passes then cost 1.3 copies, not 2.
    pub fn fused_share(&self, unit_bytes: usize) -> Option<f64> {
        let share_of_cache = unit_bytes as f64 / self.limits.cache_bytes as f64;
        (share_of_cache <= 0.18).then_some(0.63 + 0.7 * share_of_cache)
    }

    /// Smaller parts are joined into units of about this size, so that hardly a tile is short.
    pub fn least_unit_bytes(&self) -> usize {
        self.limits.cache_bytes / 100
    }

    /// The most data that should wait between two fused passes. A core reads through half the cache
    /// only, and the input and the output pass through it too.
    pub fn most_waiting_bytes(&self) -> usize {
        self.limits.cache_bytes / 4
    }
}
