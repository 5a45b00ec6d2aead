//! A pass: each tile is gathered, transformed and scattered by one thread.

use std::ops::Range;

use star_core::Result;

use super::stages::{Sheet, Stages, Work};
use super::twist::Twist;
use super::{Run, Target, on_stack};
use crate::cpu::kernels::{Kernels, Move};
use crate::cpu::plan::{Access, Loop, Pass, Side};

#[derive(Debug)]
pub struct ReadyPass {
    pass: Pass,
    kernels: Kernels,
    stages: Stages,
    twist: Twist,
    /// Of the source and of the target.
    access: [Access; 2],
    /// Whether the stages themselves read the source, and write the target.
    is_direct: [bool; 2],
    /// The lines that are cut into tiles of the pass's width. Any others are one more tile.
    cut_lines: usize,
    tiles_across: usize,
    tiles: usize,
}

impl ReadyPass {
    pub fn new(target: Target<'_>, pass: &Pass) -> Result<Self> {
        let (registers, lines) = (target.kernels.registers, pass.lanes.len);
        let access = [
            pass.source.access(pass.lanes.source, registers.element),
            pass.target.access(pass.lanes.target, registers.element),
        ];
        let is_direct = [
            access[0] == Access::Rows && !pass.source.is_far,
            access[1] == Access::Rows && !pass.target.is_far && pass.twist.is_none(),
        ];
        // Stages move whole vectors only.
        let spare = if is_direct.contains(&true) { lines % registers.lanes } else { 0 };
        let tiles_across = (lines - spare).div_ceil(pass.width) + usize::from(spare > 0);
        Ok(Self {
            pass: pass.clone(),
            kernels: target.kernels,
            stages: Stages::new(target, &pass.radices)?,
            twist: Twist::new(target, pass)?,
            access,
            is_direct,
            cut_lines: lines - spare,
            tiles_across,
            tiles: tiles_across * Loop::turns(&pass.outer),
        })
    }

    /// # Safety
    /// That of `Steps::run`.
    #[inline]
    pub unsafe fn run(&self, run: &Run<'_>) {
        let element = self.kernels.registers.element;
        let pitch = self.pass.width * element;
        let room = self.stages.height * pitch + self.pass.len * element;
        run.share(self.tiles, self.pass.len * pitch, |tiles| {
            // SAFETY: no other thread has these tiles, and the room is for one and its factors.
            on_stack(room, |tile| unsafe {
                self.run_tiles(run, tiles, Sheet { address: tile, pitch })
            })
        });
    }

    unsafe fn run_tiles(&self, run: &Run<'_>, tiles: Range<usize>, tile: Sheet) {
        let Self { pass, kernels, stages, .. } = self;
        let (element, lanes) = (kernels.registers.element, kernels.registers.lanes);
        let is_inverse = run.is_inverse != pass.role.is_opposite;
        let scale = if pass.role.is_scaled { run.scale } else { 1.0 };
        let (mut turn, mut across) = match tiles.start {
            0 => (0, 0),
            start => (start / self.tiles_across, start % self.tiles_across),
        };
        for _ in tiles {
            let first = self.cut_lines.min(across * pass.width);
            let end = if first < self.cut_lines { self.cut_lines } else { pass.lanes.len };
            let lines = pass.width.min(end - first);
            let start = Loop::after(&pass.outer, turn);
            let source = run.address(&pass.source) + start.source + first * pass.lanes.source;
            let target = run.address(&pass.target) + start.target + first * pass.lanes.target;
            let is_direct = self.is_direct.map(|is_direct| is_direct && first < self.cut_lines);
            let work = Work {
                source: is_direct[0]
                    .then_some(Sheet { address: source, pitch: pass.source.stride }),
                tile,
                target: is_direct[1]
                    .then_some(Sheet { address: target, pitch: pass.target.stride }),
                vectors: (lines + lanes - 1) >> lanes.trailing_zeros(),
                is_inverse,
                scale,
            };
            let moving = |memory, side: &Side, access, line_stride, rows: &[u32]| Move {
                memory,
                access,
                point_stride: side.stride,
                line_stride,
                parts: side.parts,
                is_far: side.is_far,
                lines,
                len: pass.len,
                tile: tile.address,
                pitch: tile.pitch,
                rows: rows.as_ptr(),
                lane_factors: None,
                row_factors: None,
            };
            // SAFETY: these lines are the plan's, and all are read before any is written.
            unsafe {
                if !is_direct[0] {
                    let rows = &stages.point_rows;
                    (kernels.gather)(&moving(
                        source,
                        &pass.source,
                        self.access[0],
                        pass.lanes.source,
                        rows,
                    ));
                }
                stages.run(&work);
                if !is_direct[1] {
                    let position = start.position + first * pass.lanes.position;
                    let room = tile.address + stages.height * tile.pitch;
                    let rows = &stages.result_rows;
                    kernels.scatter[usize::from(is_inverse)](&Move {
                        lane_factors: self.twist.lane_factors(first * pass.len * element),
                        row_factors: self.twist.row_factors(position, pass.len, element, room),
                        ..moving(target, &pass.target, self.access[1], pass.lanes.target, rows)
                    });
                }
            }
            across += 1;
            if across == self.tiles_across {
                (turn, across) = (turn + 1, 0);
            }
        }
    }
}
