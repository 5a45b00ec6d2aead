//! The transform of a tile: stages that decimate in frequency, in place.
//!
//! The first stage may read its rows straight from the source, and the last may write them to the
//! target. Otherwise the results stay in the room, in the order of their reversed digits.

use std::ops::Range;

use star_core::Result;

use super::Target;
use super::tables::Table;
use crate::cpu::kernels::{PAIRS_AT_ONCE, Place, Sweep};
use crate::cpu::plan::Pass;
use crate::cpu::tuning::NEAR_TILE_BYTES;
use crate::roots::root;

#[derive(Debug)]
pub struct Stages {
    stages: Vec<Stage>,
    len: usize,
    /// The bytes of a row in the room.
    pitch: usize,
}

#[derive(Debug)]
struct Stage {
    radix: usize,
    /// The rows from one point of a butterfly to the next.
    leg: usize,
    circle: Table,
    /// Forward and inverse.
    twiddles: [Table; 2],
}

impl Stages {
    pub fn new(target: Target<'_>, pass: &Pass) -> Result<Self> {
        let mut leg = pass.len;
        let stages = pass.radices.iter().map(|&radix| {
            leg /= radix;
            let entries = if leg == 1 { 0 } else { leg * (radix - 1) };
            let power = |entry: usize| entry / (radix - 1) * (entry % (radix - 1) + 1);
            let twiddles =
                Table::with_conjugates(target, entries, |entry| root(power(entry), leg * radix))?;
            Ok(Stage { radix, leg, circle: circle(target, radix)?, twiddles })
        });
        let pitch = pass.width * target.kernels.registers.element;
        Ok(Self { stages: stages.collect::<Result<_>>()?, len: pass.len, pitch })
    }

    /// Where a row is in the room. The first stage leaves independent parts: a spare row after each
    /// keeps the points of its butterflies out of each other's cache sets.
    fn offset(&self, row: usize) -> usize {
        let part = self.stages[0].leg;
        (row + if part >= 16 { row / part } else { 0 }) * self.pitch
    }

    /// Which result a row ends up with.
    fn result_in(&self, row: usize) -> usize {
        let digits = self.stages.iter().rev();
        digits.fold(0, |result, stage| result * stage.radix + row / stage.leg % stage.radix)
    }

    pub fn room_bytes(&self) -> usize {
        self.offset(self.len - 1) + self.pitch
    }

    pub fn point_rows(&self) -> Vec<u32> {
        (0..self.len).map(|row| self.offset(row) as u32).collect()
    }

    pub fn result_rows(&self) -> Vec<u32> {
        let mut rows = vec![0; self.len];
        (0..self.len).for_each(|row| rows[self.result_in(row)] = self.offset(row) as u32);
        rows
    }

    /// The sweeps in order, each with whether it is of the last stage. `strides` are those of the
    /// source and of the target, if the stages use them.
    pub fn sweeps(&self, strides: [Option<usize>; 2]) -> Vec<(Sweep, bool)> {
        // In a large tile, each part goes through all its stages while it is in the first cache.
        let is_large = self.room_bytes() > 2 * NEAR_TILE_BYTES && self.stages.len() > 2;
        let part = if is_large { self.stages[0].leg } else { self.len };
        let later = (0..self.len).step_by(part).flat_map(|first| {
            (1..self.stages.len()).map(move |index| (index, first..first + part))
        });
        let sweep =
            |(index, rows)| (self.sweep(index, rows, strides), index + 1 == self.stages.len());
        [(0, 0..self.len)].into_iter().chain(later).map(sweep).collect()
    }

    fn sweep(&self, index: usize, rows: Range<usize>, strides: [Option<usize>; 2]) -> Sweep {
        let Stage { radix, leg, ref circle, ref twiddles } = self.stages[index];
        let source = strides[0].filter(|_| index == 0);
        let target = strides[1].filter(|_| index + 1 == self.stages.len());
        let offsets = |row: usize, result: usize| {
            let in_room = self.offset(row);
            [
                source.map_or(in_room, |stride| row * stride),
                target.map_or(in_room, |stride| result * stride),
            ]
        };
        let firsts = rows.filter(|row| row % (leg * radix) < leg);
        Sweep {
            places: [
                source.map_or(Place::Room, |_| Place::Source),
                target.map_or(Place::Room, |_| Place::Target),
            ],
            starts: firsts.map(|row| offsets(row, self.result_in(row))).collect(),
            legs: offsets(leg, self.len / radix),
            radix,
            circle: circle.start,
            twiddles: [twiddles[0].start, twiddles[1].start],
            twiddle_bytes: twiddles[0].end - twiddles[0].start,
        }
    }
}

/// The cosines and sines of a butterfly, in the order that its kernel reads them.
fn circle(target: Target<'_>, radix: usize) -> Result<Table> {
    let roots: Vec<_> = (0..radix).map(|power| root(power, radix).conj()).collect();
    if radix <= target.kernels.registers.largest_radix {
        return Table::new(target, radix, |power| roots[power]);
    }
    let pairs = radix / 2;
    Table::new(target, pairs * pairs.next_multiple_of(PAIRS_AT_ONCE), |entry| {
        let (group, within) = (entry / PAIRS_AT_ONCE, entry % PAIRS_AT_ONCE);
        let (output, input) = (group / pairs * PAIRS_AT_ONCE + within, group % pairs);
        roots[(output + 1) * (input + 1) % radix]
    })
}
