//! The twiddles between the passes of a long transform.
//!
//! Point `k` of the line at position `p` needs power `k p` of a root. If a table of them all would
//! be large, `p` is the position of the tile plus that of the lane: one table serves the lanes of
//! every tile, and the factors of a tile's rows are calculated when it is reached.

use star_core::Result;

use super::Target;
use super::tables::{Powers, Table, fill};
use crate::cpu::plan::Pass;
use crate::cpu::tuning::MOST_TWIST_BYTES;

#[derive(Debug, Default)]
pub struct Twist {
    /// In the order of `Move::lane_factors`.
    lanes: Option<Table>,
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
        let entries = lines.next_multiple_of(registers.lanes) * pass.len;
        let lanes = Table::new(target, entries, |entry| {
            let (vector, lane) = (entry / registers.lanes, entry % registers.lanes);
            let (line, point) = (vector / pass.len * registers.lanes + lane, vector % pass.len);
            powers.get(point * line * pass.lanes.position % order)
        })?;
        Ok(Self { lanes: Some(lanes), rows: (!is_whole).then_some(powers) })
    }

    /// The lanes' factors for a tile that starts `offset` bytes into a table of all lines.
    #[inline]
    pub fn lane_factors(&self, offset: usize) -> Option<usize> {
        let offset = if self.rows.is_some() { 0 } else { offset };
        self.lanes.as_ref().map(|table| table.start + offset)
    }

    /// Writes the rows' factors for a tile at `position` to `room`, if there are any.
    ///
    /// # Safety
    /// `room` must be aligned, and hold `len` elements.
    #[inline]
    pub unsafe fn row_factors(
        &self,
        position: usize,
        len: usize,
        element: usize,
        room: usize,
    ) -> Option<usize> {
        let powers = self.rows.as_ref()?;
        // SAFETY: passed on from the caller.
        unsafe { fill(room, element, (0..len).map(|point| powers.get(point * position))) };
        Some(room)
    }
}
