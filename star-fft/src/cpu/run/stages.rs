//! The transform of a tile: stages that decimate in frequency, in place.
//!
//! The first stage may read its rows straight from memory, and the last may write them there.
//! Otherwise tables tell the rows of the points and of the results, which are in digit-reversed order.

use std::ops::Range;

use star_core::Result;

use super::Target;
use super::tables::Table;
use crate::cpu::kernels::{Entry, PAIRS_AT_ONCE, Rows, Sweep};
use crate::cpu::tuning::{LARGEST_UNROLLED_RADIX, NEAR_TILE_BYTES};
use crate::roots::root;

#[derive(Debug)]
pub struct Stages {
    stages: Vec<Stage>,
    /// The rows of a tile, with its padding.
    pub height: usize,
    pub point_rows: Vec<u32>,
    pub result_rows: Vec<u32>,
    /// The first point of each butterfly of the first stage.
    first_points: Vec<u32>,
    /// The first result of each butterfly of the last stage.
    first_results: Vec<u32>,
}

#[derive(Debug)]
struct Stage {
    kernel: Entry<Sweep>,
    radix: usize,
    /// The first row of each butterfly.
    starts: Vec<u32>,
    leg: usize,
    circle: Table,
    /// Forward and inverse.
    twiddles: [Table; 2],
}

/// Rows of whole vectors, in a tile or in memory.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub address: usize,
    pub pitch: usize,
}

/// One tile's transform.
#[derive(Clone, Copy)]
pub struct Work {
    /// Where the points are, if not in the tile.
    pub source: Option<Sheet>,
    pub tile: Sheet,
    /// Where the results go, if not to the tile.
    pub target: Option<Sheet>,
    pub vectors: usize,
    pub is_inverse: bool,
    pub scale: f64,
}

impl Stages {
    pub fn new(target: Target<'_>, radices: &[usize]) -> Result<Self> {
        let len: usize = radices.iter().product();
        // The first stage leaves independent parts. A spare row after each keeps the points of its
        // butterflies out of each other's cache sets.
        let part = len / radices[0];
        let row = |index: usize| (index + if part >= 16 { index / part } else { 0 }) as u32;
        let result_at = |index: usize| {
            let digits = radices.iter().rev();
            digits
                .fold((0, index), |(result, rest), radix| {
                    (result * radix + rest % radix, rest / radix)
                })
                .0
        };
        let mut result_rows = vec![0; len];
        (0..len).for_each(|index| result_rows[result_at(index)] = row(index));
        let mut span = len;
        let stages = radices.iter().map(|&radix| {
            let (order, leg) = (span, span / radix);
            span = leg;
            let twiddle =
                |entry: usize| root(entry / (radix - 1) * (entry % (radix - 1) + 1), order);
            let twiddles = if leg == 1 { 0 } else { leg * (radix - 1) };
            Ok(Stage {
                kernel: (target.kernels.stage)(radix, leg == 1),
                radix,
                starts: (0..len / radix)
                    .map(|index| row(index / leg * order + index % leg))
                    .collect(),
                leg: row(leg) as usize,
                circle: circle(target, radix)?,
                twiddles: [
                    Table::new(target, twiddles, twiddle)?,
                    Table::new(target, twiddles, |entry| twiddle(entry).conj())?,
                ],
            })
        });
        let last = radices[radices.len() - 1];
        Ok(Self {
            stages: stages.collect::<Result<_>>()?,
            height: row(len - 1) as usize + 1,
            point_rows: (0..len).map(row).collect(),
            result_rows,
            first_points: (0..part as u32).collect(),
            first_results: (0..len).step_by(last).map(|index| result_at(index) as u32).collect(),
        })
    }

    /// # Safety
    /// The sheets must have their rows, and this thread alone may use those that are written.
    #[inline]
    pub unsafe fn run(&self, work: &Work) {
        let is_large = self.height * work.tile.pitch > 2 * NEAR_TILE_BYTES;
        // SAFETY: passed on from the caller.
        unsafe {
            if !is_large || self.stages.len() < 3 {
                for (index, stage) in self.stages.iter().enumerate() {
                    self.sweep(index, 0..stage.starts.len(), work);
                }
                return;
            }
            // Each part goes through all its stages while it is in the first cache.
            self.sweep(0, 0..self.first_points.len(), work);
            let parts = self.stages[0].radix;
            for part in 0..parts {
                for (index, stage) in self.stages.iter().enumerate().skip(1) {
                    let each = stage.starts.len() / parts;
                    self.sweep(index, part * each..(part + 1) * each, work);
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn sweep(&self, index: usize, butterflies: Range<usize>, work: &Work) {
        let stage = &self.stages[index];
        let rows = |Sheet { address, pitch }, starts: &[u32], leg| Rows {
            address,
            pitch,
            starts: starts.as_ptr().wrapping_add(butterflies.start),
            leg,
        };
        let tile = rows(work.tile, &stage.starts, stage.leg);
        let outside = |sheet: Option<Sheet>, starts: &[u32]| {
            sheet.map_or(tile, |sheet| rows(sheet, starts, starts.len()))
        };
        let is_last = index + 1 == self.stages.len();
        let twiddles = &stage.twiddles[usize::from(work.is_inverse)];
        let sweep = Sweep {
            source: outside(work.source.filter(|_| index == 0), &self.first_points),
            target: outside(work.target.filter(|_| is_last), &self.first_results),
            butterflies: butterflies.len(),
            vectors: work.vectors,
            radix: stage.radix,
            circle: stage.circle.start,
            twiddles: [twiddles.start, twiddles.end],
            sign: if work.is_inverse { -1.0 } else { 1.0 },
            scale: work.scale,
        };
        // SAFETY: passed on from the caller; the tables were made for this kernel.
        unsafe { (stage.kernel)(&sweep) }
    }
}

/// The cosines and sines of a butterfly, in the order that its kernel reads them.
fn circle(target: Target<'_>, radix: usize) -> Result<Table> {
    let roots: Vec<_> = (0..radix).map(|power| root(power, radix).conj()).collect();
    if radix <= LARGEST_UNROLLED_RADIX {
        return Table::new(target, radix, |power| roots[power]);
    }
    let pairs = radix / 2;
    Table::new(target, pairs * pairs.next_multiple_of(PAIRS_AT_ONCE), |entry| {
        let (group, within) = (entry / PAIRS_AT_ONCE, entry % PAIRS_AT_ONCE);
        let (output, input) = (group / pairs * PAIRS_AT_ONCE + within, group % pairs);
        roots[(output + 1) * (input + 1) % radix]
    })
}
