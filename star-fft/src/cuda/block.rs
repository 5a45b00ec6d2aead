//! The threads of a block: few enough that their points fit the registers, and that blocks overlap.

use std::cmp::Reverse;

use super::tile::Tile;
use super::tuning::{
    MOST_REGISTERS, MOST_THREADS, REGISTERS, RESERVED_SHARED_BYTES, RESIDENT_BYTES, Target, WARP,
};

/// Every card runs this many on a multiprocessor.
const MOST_RESIDENT: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub threads: usize,
    pub shared_bytes: usize,
    /// How many of them a multiprocessor should run at once.
    pub resident: usize,
}

impl Block {
    /// The best block that can take any of these tiles, the largest of which has that size.
    pub fn new(tiles: &[Tile], tile_bytes: usize, target: &Target) -> Self {
        let shared_points = tiles.iter().map(|tile| tile.shared_points).max().unwrap_or(0);
        let shared_bytes = shared_points * target.point_bytes();
        let most_resident = (target.limits.shared_bytes / (shared_bytes + RESERVED_SHARED_BYTES))
            .min(RESIDENT_BYTES.div_ceil(tile_bytes))
            .clamp(1, MOST_RESIDENT);
        let stages = || tiles.iter().flat_map(|tile| &tile.stages);
        let convolves = stages().any(|stage| stage.filters);
        let wanted =
            stages().map(|x| x.radix).fold(target.points_per_thread(convolves), usize::max);

        let candidate = |threads: usize| {
            let points =
                tiles.iter().map(|tile| tile.points_per_thread(threads)).max().unwrap_or(1);
            let [least, best] = target.registers(points, convolves);
            let fitting = |registers: usize| REGISTERS / (threads * registers.next_multiple_of(8));
            // A second block is worth more than spare registers: one loads while the other calculates.
            let resident = fitting(best).max(fitting(least).min(2)).clamp(1, most_resident);
            let spills = fitting(least) == 0 || least > MOST_REGISTERS;
            let excess = points.saturating_sub(wanted + wanted / 4);
            let faults = (spills, excess > wanted, resident == 1, excess);
            ((faults, Reverse(resident), threads * best), threads, resident)
        };
        let best = (WARP..=MOST_THREADS).step_by(WARP).map(candidate).min();
        let (_, threads, resident) = best.unwrap_or_default();
        Self { threads, shared_bytes, resident }
    }
}
