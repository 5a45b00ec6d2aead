//! The twiddles between the passes of a long transform.
//!
//! Point `k` of the line at position `p` needs power `k p` of a root. If a table of them all would
//! be large, `p` is the position of the tile plus that of the lane: one table serves the lanes of
//! every tile, and the factors of a tile's rows are calculated when it is reached.

use num_complex::Complex;
use star_core::Result;

use super::Target;
use super::tables::{Powers, Table, fill};
use crate::cpu::kernels::Tile;
use crate::cpu::plan::Pass;
use crate::cpu::tuning::MOST_TWIST_BYTES;

#[derive(Debug, Default)]
pub struct Twist {
    /// Forward and inverse, in the order of `Tile::lane_factors`.
    lanes: Option<[Table; 2]>,
    /// Absent if `lanes` covers every line.
    rows: Option<Powers>,
}

impl Twist {
    pub fn new(target: Target<'_>, pass: &Pass) -> Result<Self> {
        let Some(order) = pass.twist else { return Ok(Self::default()) };
        let (registers, powers) = (target.kernels.registers, Powers::new(order));
        if pass.lanes.position == 0 {
            return Ok(Self { lanes: None, rows: Some(powers) });
        }
        let is_whole = order * registers.element <= MOST_TWIST_BYTES
            && pass.outer.iter().all(|each| each.position == 0);
        let lines = if is_whole { pass.lanes.len } else { pass.width };
        let entries = lines.next_multiple_of(registers.lanes) * pass.kept;
        let lanes = Table::with_conjugates(target, entries, |entry| {
            let (vector, lane) = (entry / registers.lanes, entry % registers.lanes);
            let (line, point) = (vector / pass.kept * registers.lanes + lane, vector % pass.kept);
            powers.get(point * line * pass.lanes.position % order)
        })?;
        Ok(Self { lanes: Some(lanes), rows: (!is_whole).then_some(powers) })
    }

    #[inline]
    pub fn has_lane_factors(&self) -> bool {
        self.lanes.is_some()
    }

    #[inline]
    pub fn has_row_factors(&self) -> bool {
        self.rows.is_some()
    }

    /// The lanes' factors, if any, for a tile that starts `offset` bytes into a table of all lines.
    #[inline]
    pub fn lane_factors(&self, offset: usize, is_inverse: bool) -> usize {
        let offset = if self.has_row_factors() { 0 } else { offset };
        self.lanes.as_ref().map_or(0, |tables| tables[usize::from(is_inverse)].start + offset)
    }

    /// Calculates the rows' factors, if any, for a tile at `position`.
    ///
    /// # Safety
    /// The tile must have room for `len` of them.
    pub unsafe fn write_row_factors(
        &self,
        position: usize,
        len: usize,
        element: usize,
        tile: &Tile,
    ) {
        let Some(powers) = &self.rows else { return };
        let sign = if tile.is_inverse { -1.0 } else { 1.0 };
        let factors = (0..len)
            .map(|point| powers.get(point * position))
            .map(|factor| Complex::new(factor.re, sign * factor.im));
        // SAFETY: passed on from the caller.
        unsafe { fill(tile.row_factors, element, factors) };
    }
}
