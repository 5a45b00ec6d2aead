//! Moving lines between memory and the lanes of a tile.

use super::vector::{MOST_LANES, Vector, unroll};
use super::{Kernel, prefetch};
use crate::cpu::plan::{Access, Parts};
use crate::cpu::tuning::{CACHE_LINE, PREFETCHED_BYTES};

#[derive(Clone, Copy)]
pub struct Move {
    /// The first point of the first line.
    pub memory: usize,
    pub access: Access,
    pub point_stride: usize,
    pub line_stride: usize,
    pub parts: Parts,
    pub is_far: bool,
    pub lines: usize,
    pub len: usize,
    pub tile: usize,
    pub pitch: usize,
    /// The tile's row for each point.
    pub rows: *const u32,
    /// Factors on the way out: a vector for each point, for one column of vectors after another.
    pub lane_factors: Option<usize>,
    /// And a number for each point.
    pub row_factors: Option<usize>,
}

impl Move {
    #[inline(always)]
    unsafe fn in_tile<V: Vector>(&self, point: usize, line: usize) -> usize {
        // SAFETY: the caller's point is one of the line's.
        self.tile + unsafe { *self.rows.add(point) } as usize * self.pitch + line * V::ELEMENT
    }

    #[inline(always)]
    fn in_memory(&self, point: usize, line: usize) -> usize {
        self.memory + point * self.point_stride + line * self.line_stride
    }

    /// A point of the lines from `line` on, times its factors.
    #[inline(always)]
    unsafe fn result<V: Vector, const INVERSE: bool>(&self, point: usize, line: usize) -> V {
        // SAFETY: the tile and the tables have every point of every line, in whole vectors.
        unsafe {
            let mut x = V::load(self.in_tile::<V>(point, line));
            if let Some(table) = self.lane_factors {
                let factors = table + line * self.len * V::ELEMENT + point * V::BYTES;
                x = x.times::<INVERSE>(V::load_factors(factors));
            }
            if let Some(table) = self.row_factors {
                x = x.times::<INVERSE>(V::load_factor(table + point * V::ELEMENT));
            }
            x
        }
    }

    /// Asks for a later row of lines that lie side by side. The processor cannot foresee it.
    #[inline(always)]
    fn prefetch_row(&self, point: usize, bytes: usize) {
        if self.is_far && point < self.len {
            let start = self.in_memory(point, 0);
            for line in start / CACHE_LINE..(start + bytes).div_ceil(CACHE_LINE) {
                prefetch(line * CACHE_LINE);
            }
        }
    }
}

/// Fills a tile. Spare lanes get harmless numbers.
pub struct Gather;

impl Kernel for Gather {
    type Arguments = Move;

    #[inline(always)]
    unsafe fn run<V: Vector>(job: &Move) {
        let job = *job;
        let Move { lines, len, .. } = job;
        // SAFETY: the lines and the tile are as the move says, and no index passes their ends.
        unsafe {
            if job.access == Access::Transposed {
                let points = len.min(V::LANES);
                for line in (0..lines).step_by(V::LANES) {
                    for point in (0..len).step_by(V::LANES) {
                        // The last square overlaps the one before.
                        let point = point.min(len - points);
                        let mut square = [V::constant(0.0); MOST_LANES];
                        unroll!(i in few V::LANES => {
                            let address = job.in_memory(point, (line + i).min(lines - 1));
                            square[i] = V::load_some(address, points);
                        });
                        V::transpose(&mut square);
                        unroll!(i in few V::LANES => {
                            if i < points {
                                square[i].store(job.in_tile::<V>(point + i, line));
                            }
                        });
                    }
                }
                return;
            }
            let ahead = PREFETCHED_BYTES.div_ceil(job.pitch);
            for point in 0..len {
                let (from, to) = (job.in_memory(point, 0), job.in_tile::<V>(point, 0));
                if job.access == Access::Rows {
                    job.prefetch_row(point + ahead, lines * V::ELEMENT);
                }
                for line in (0..lines).step_by(V::LANES) {
                    let (from, count) = (from + line * job.line_stride, V::LANES.min(lines - line));
                    let x = match job.access {
                        Access::Rows => V::load_some(from, count),
                        _ => V::load_spaced(from, job.line_stride as isize, job.parts, count),
                    };
                    x.store(to + line * V::ELEMENT);
                }
            }
        }
    }
}

/// Empties a tile. An inverse transform takes the conjugates of the factors.
pub struct Scatter<const INVERSE: bool>;

impl<const INVERSE: bool> Kernel for Scatter<INVERSE> {
    type Arguments = Move;

    #[inline(always)]
    unsafe fn run<V: Vector>(job: &Move) {
        let job = *job;
        let Move { lines, len, .. } = job;
        // SAFETY: the lines and the tile are as the move says, and no index passes their ends.
        unsafe {
            if job.access == Access::Transposed {
                let points = len.min(V::LANES);
                for line in (0..lines).step_by(V::LANES) {
                    for point in (0..len).step_by(V::LANES) {
                        let point = point.min(len - points);
                        let mut square = [V::constant(0.0); MOST_LANES];
                        unroll!(i in few V::LANES => {
                            square[i] = job.result::<V, INVERSE>((point + i).min(len - 1), line);
                        });
                        V::transpose(&mut square);
                        unroll!(i in few V::LANES => {
                            if line + i < lines {
                                square[i].store_some(job.in_memory(point, line + i), points);
                            }
                        });
                    }
                }
                return;
            }
            let ahead = PREFETCHED_BYTES.div_ceil(job.pitch);
            for point in 0..len {
                if job.access == Access::Rows {
                    job.prefetch_row(point + ahead, lines * V::ELEMENT);
                }
                for line in (0..lines).step_by(V::LANES) {
                    let (to, count) = (job.in_memory(point, line), V::LANES.min(lines - line));
                    let x = job.result::<V, INVERSE>(point, line);
                    match job.access {
                        Access::Rows => x.store_some(to, count),
                        _ => x.store_spaced(to, job.line_stride as isize, job.parts, count),
                    }
                }
            }
        }
    }
}
