//! The threads of a block: few enough that their points fit the registers, and that blocks overlap.

use std::cmp::Reverse;

use super::tuning::{
    MOST_DATA_REGISTERS, MOST_THREADS, REGISTERS, RESERVED_SHARED_BYTES, RESIDENT_BYTES, Target,
    WARP,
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

/// The work of one stage on a tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct Butterflies {
    pub count: usize,
    pub radix: usize,
}

impl Block {
    /// The best block that can take any of these stages, on tiles of up to that size.
    pub fn new(
        stages: &[Butterflies],
        [tile_bytes, shared_bytes]: [usize; 2],
        convolves: bool,
        target: &Target,
    ) -> Self {
        let most_resident = (target.limits.shared_bytes / (shared_bytes + RESERVED_SHARED_BYTES))
            .min(RESIDENT_BYTES.div_ceil(tile_bytes))
            .clamp(1, MOST_RESIDENT);
        let radices = stages.iter().map(|stage| stage.radix);
        let wanted = radices.fold(target.points_per_thread(tile_bytes, convolves), usize::max);

        let candidate = |threads: usize| {
            let points = stages.iter().map(|x| x.count.div_ceil(threads) * x.radix);
            let points = points.max().unwrap_or(1);
            let [data, least, best] = target.registers(points, convolves);
            let fitting = |registers: usize| REGISTERS / (threads * registers.next_multiple_of(8));
            // A second block is worth more than spare registers: one loads while the other calculates.
            let resident = fitting(best).max(fitting(least).min(2)).clamp(1, most_resident);
            let spills = fitting(least) == 0 || data > MOST_DATA_REGISTERS;
            let excess = points.saturating_sub(wanted + wanted / 4);
            let faults = (spills, excess > wanted, resident == 1, excess);
            ((faults, Reverse(resident), threads * best), threads, resident)
        };
        let best = (WARP..=MOST_THREADS).step_by(WARP).map(candidate).min();
        let (_, threads, resident) = best.unwrap_or_default();
        Self { threads, shared_bytes, resident }
    }

    /// The share of its threads' turns in a stage for which no butterfly is left.
    pub fn idleness(&self, stage: Butterflies) -> f64 {
        1.0 - stage.count as f64 / stage.count.next_multiple_of(self.threads) as f64
    }
}
