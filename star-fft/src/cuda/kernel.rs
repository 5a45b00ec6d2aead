//! A kernel as plain data: its passes, and the shape of its blocks and its grid.

use std::fmt;

use super::block::Block;
use super::fusion::Fusion;
use super::pass::{Buffer, Form, Pass, Side};
use super::tile::Tile;
use super::tuning::{MOST_FUSED, Target};

#[derive(Clone, Debug)]
pub(super) struct Kernel {
    pub passes: Vec<(Pass, Tile)>,
    pub fusion: Option<Fusion>,
    pub block: Block,
    /// By how many units each fused pass follows the one before it.
    pub lag: usize,
    /// The units that a ring holds, or 0 if it has none.
    pub ring: usize,
    /// How many lines ahead of its own a block prefetches a tile, or 0 if it does not.
    pub lines_ahead: usize,
}

/// The kernels for these passes, which fuse as many as they can.
pub(super) fn group(mut passes: &[Pass], target: &Target) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    while !passes.is_empty() {
        let counts = (2..=passes.len().min(MOST_FUSED)).rev();
        let kernel = match counts.into_iter().find_map(|n| Fusion::new(&passes[..n], target)) {
            Some((fusion, passes)) => Kernel::new(passes, Some(fusion), target),
            None => Kernel::new(passes[..1].to_vec(), None, target),
        };
        passes = &passes[kernel.passes.len()..];
        kernels.push(kernel);
    }
    kernels
}

impl Kernel {
    fn new(passes: Vec<Pass>, fusion: Option<Fusion>, target: &Target) -> Self {
        // All blocks get the threads and memory of the largest tile, so the others grow to it.
        let convolves = passes.iter().any(|pass| pass.filter.is_some());
        let usual =
            target.usual_tile_bytes(fusion.is_none() && !passes[0].is_across() && !convolves);
        let width = |pass, bytes| Tile::width(pass, bytes, fusion.is_some(), target);
        let bytes = |pass| width(pass, usual) * Pass::len(pass) * target.point_bytes();
        let tile_bytes = passes.iter().map(bytes).fold(usual, usize::max);
        let tiles: Vec<_> =
            passes.iter().map(|pass| Tile::new(pass, width(pass, tile_bytes), target)).collect();

        let stages: Vec<_> = tiles.iter().flat_map(Tile::butterflies).collect();
        let shared_points = tiles.iter().map(|tile| tile.shared_points).max().unwrap_or(0);
        let sizes = [tile_bytes, shared_points * target.point_bytes()];
        let block = Block::new(&stages, sizes, convolves, target);
        let passes = passes.into_iter().zip(tiles).collect();
        let mut kernel = Self { passes, fusion, block, lag: 0, ring: 0, lines_ahead: 0 };
        if let Some(fusion) = fusion {
            // A unit's last tile has ended once as many blocks have started as run at once.
            let running = block.resident * target.limits.multiprocessors;
            kernel.lag = running.div_ceil(kernel.step_tiles());
            if block.resident > 1 {
                // Blocks that share a multiprocessor take uneven times, so they get a margin. But
                // better that one waits, while another works, than that its data is evicted.
                let most = target.most_waiting_bytes(kernel.passes.len()) / fusion.unit_bytes;
                kernel.lag = (kernel.lag + kernel.lag.div_ceil(2)).min(most).max(1);
            }
            if kernel.passes.iter().any(|(pass, _)| pass.to.is_ring) {
                kernel.ring = kernel.passes.len() * kernel.lag;
            }
        } else {
            kernel.lines_ahead = kernel.lines_to_fetch_ahead(target);
        }
        kernel
    }

    /// Only lines without gaps are prefetched: short rows are no faster for it.
    fn lines_to_fetch_ahead(&self, target: &Target) -> usize {
        let (pass, tile) = &self.passes[0];
        let is_plain =
            pass.from.form == Form::Complex && (pass.point.from, pass.from.gap) == (2, 1);
        let fetches = target.fetches_ahead(pass.len(), self.block.resident, pass.filter.is_some());
        let tile_bytes = tile.width * pass.len() * target.point_bytes();
        if is_plain && fetches { target.fetched_ahead_bytes() / tile_bytes * tile.width } else { 0 }
    }

    /// The tiles of a pass in one unit, or in all if the kernel is not fused.
    pub fn unit_tiles(&self, (pass, tile): &(Pass, Tile)) -> usize {
        self.fusion.map_or(pass.line_count(), |fusion| fusion.unit_lines(pass)).div_ceil(tile.width)
    }

    fn step_tiles(&self) -> usize {
        self.passes.iter().map(|pass| self.unit_tiles(pass)).sum()
    }

    pub fn units(&self) -> usize {
        self.fusion.map_or(1, |fusion| fusion.units())
    }

    pub fn blocks(&self) -> usize {
        (self.units() + self.lag * (self.passes.len() - 1)) * self.step_tiles()
    }

    pub fn ring_parts(&self) -> usize {
        self.fusion.map_or(0, |fusion| self.ring * fusion.parts_per_unit)
    }

    /// The real numbers that it needs of a scratch buffer.
    pub fn scratch_reals(&self, buffer: Buffer) -> usize {
        let parts = self.fusion.map_or(1, |fusion| fusion.parts.min(self.ring_parts()));
        let reals = |side: Side| side.scratch_reals * if side.is_ring { parts } else { 1 };
        let sides = self.passes.iter().flat_map(|(pass, _)| [pass.from, pass.to]);
        sides.filter(|side| side.buffer == buffer).map(reals).max().unwrap_or(0)
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, (pass, tile)) in self.passes.iter().enumerate() {
            let radices: Vec<_> = tile.stages.iter().map(|stage| stage.radix.to_string()).collect();
            let joint = if i == 0 { "" } else { "; then, from the cache, " };
            write!(f, "{joint}{pass} (radices {}, {} to a block)", radices.join(" "), tile.width)?;
        }
        Ok(())
    }
}
