//! The kernels that a tile goes through, chosen once for a pass.

use super::stages::Stages;
use super::twist::Twist;
use crate::cpu::kernels::{Entry, Forecast, Kernels, Move, Place, Sweep, Tile};
use crate::cpu::plan::{Access, Pass, Side};
use crate::cpu::tuning::PREFETCHED_BYTES;

#[derive(Debug)]
pub struct Recipe {
    /// The offsets in the room of the rows that the source lacks.
    zero_rows: Vec<u32>,
    row_bytes: usize,
    gather: Option<(Entry<Move, Tile>, Move)>,
    sweeps: Vec<(Entry<Sweep, Tile>, Sweep)>,
    scatter: Option<(Entry<Move, Tile>, Move)>,
}

impl Recipe {
    /// For tiles whose lines fill their vectors, or for any.
    pub fn new(
        kernels: &Kernels,
        pass: &Pass,
        stages: &Stages,
        twist: &Twist,
        is_whole: bool,
    ) -> Self {
        let registers = kernels.registers;
        let way = |side: &Side, line_stride: usize, rows| Move {
            access: side.access(line_stride, registers.element),
            point_stride: side.stride,
            line_stride,
            parts: side.parts,
            rows,
            rows_ahead: match side.is_far {
                true => PREFETCHED_BYTES.div_ceil(pass.width * registers.element),
                false => 0,
            },

            has_lane_factors: twist.has_lane_factors(),
            has_row_factors: twist.has_row_factors(),
        };
        let mut inward = way(&pass.source, pass.lanes.source, stages.point_rows());
        let mut outward = way(&pass.target, pass.lanes.target, stages.result_rows());
        let (zero_rows, row_bytes) =
            (inward.rows.split_off(pass.given), pass.width * registers.element);
        outward.rows.truncate(pass.kept);
        let by_rows = |way: &Move| is_whole && way.access == Access::Rows;
        let has_squares = is_whole && pass.given.min(pass.kept) >= registers.lanes;
        // Distant rows are gathered first, in order and with prefetches.
        let is_read_directly = by_rows(&inward) && !pass.source.is_far && zero_rows.is_empty();
        let is_written_directly = by_rows(&outward) && pass.twist.is_none();
        let (by_lane, by_row) = (outward.has_lane_factors, outward.has_row_factors);

        if let Some(opening) = (kernels.opening)(pass.len)
            && (is_read_directly && has_squares && outward.access == Access::Transposed)
            && (by_lane && !by_row)
            && pass.radices.len() == 1
        {
            let (sweep, _) = stages.sweeps([Some(pass.source.stride), Some(0)]).remove(0);
            let sweep = Sweep { legs: [pass.source.stride, pass.lanes.target], ..sweep };
            let sweeps = vec![(opening, sweep)];
            return Self { zero_rows, row_bytes, gather: None, sweeps, scatter: None };
        }
        let gather = match inward.access {
            Access::Rows if is_whole => kernels.gather_rows,
            Access::Transposed if has_squares => kernels.gather_squares,
            Access::Transposed => kernels.gather_edges,
            _ => kernels.gather_any,
        };
        let scatter = match outward.access {
            Access::Rows if is_whole && by_row && !by_lane => kernels.scatter_rows,
            Access::Transposed if has_squares => {
                kernels.scatter_squares[usize::from(by_lane)][usize::from(by_row)]
            }
            Access::Transposed => kernels.scatter_edges,
            _ => kernels.scatter_any,
        };
        let sweeps = stages.sweeps([
            is_read_directly.then_some(pass.source.stride),
            is_written_directly.then_some(pass.target.stride),
        ]);
        let with_kernel =
            |(sweep, is_last): (Sweep, bool)| ((kernels.stage)(sweep.radix, is_last), sweep);
        Self {
            zero_rows,
            row_bytes,
            gather: (!is_read_directly).then_some((gather, inward)),
            sweeps: sweeps.into_iter().map(with_kernel).collect(),
            scatter: (!is_written_directly).then_some((scatter, outward)),
        }
    }

    pub fn needs_room(&self) -> bool {
        self.gather.is_some() || self.sweeps.len() > 1 || self.scatter.is_some()
    }

    /// # Safety
    /// The tile must be one of the pass's, and this thread's alone.
    #[inline(always)]
    pub unsafe fn run(&self, tile: &Tile, forecast: &mut Forecast) {
        // SAFETY: passed on from the caller. All lines are read before any is written.
        unsafe {
            if let Some((kernel, way)) = &self.gather {
                kernel(way, tile, forecast);
                for &row in &self.zero_rows {
                    let start = tile.address(Place::Room) + row as usize;
                    (start as *mut u8).write_bytes(0, self.row_bytes);
                }
            }
            for (kernel, sweep) in &self.sweeps {
                kernel(sweep, tile, forecast);
            }
            if let Some((kernel, way)) = &self.scatter {
                kernel(way, tile, forecast);
            }
        }
    }
}
