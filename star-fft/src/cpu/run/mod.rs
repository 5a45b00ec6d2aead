//! A plan's steps with their tables and kernels, ready to run.

mod map;
mod pass;
mod stack;
mod stages;
mod tables;
mod twist;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use star_core::backend::Cores;
use star_core::{Device, Result};

use map::ReadyMap;
use pass::ReadyPass;
pub use stack::on_stack;

use super::kernels::Kernels;
use super::plan::{Blocks, Loop, Plan, Side, Step};
use super::tuning::{LEAST_SHARED_BYTES, TASK_BYTES};

/// What steps are prepared for.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub device: &'a Device,
    pub kernels: Kernels,
}

/// One run of a plan.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// The address of each space.
    pub spaces: [usize; 3],
    pub is_inverse: bool,
    pub scale: f64,
    /// The threads, unless they are busy with other blocks.
    pub cores: Option<&'a dyn Cores>,
}

impl Run<'_> {
    #[inline]
    fn address(&self, side: &Side) -> usize {
        self.spaces[side.space as usize] + side.offset
    }

    /// Runs `work` on all of `0..units`, on this thread alone if there is little.
    #[inline]
    fn share(&self, units: usize, unit_bytes: usize, work: impl Fn(Range<usize>) + Sync) {
        match self.cores {
            Some(cores) if units > 1 && units * unit_bytes >= LEAST_SHARED_BYTES => {
                let each = TASK_BYTES.div_ceil(unit_bytes);
                let task = |task: usize| work(task * each..units.min((task + 1) * each));
                cores.share_out(units.div_ceil(each), &task);
            }
            _ => work(0..units),
        }
    }
}

#[derive(Debug)]
pub struct Steps(Vec<ReadyStep>);

#[derive(Debug)]
enum ReadyStep {
    Pass(Box<ReadyPass>),
    Map(ReadyMap),
    Blocks(Blocks, Steps),
}

impl Steps {
    pub fn new(target: Target<'_>, plan: &Plan) -> Result<Self> {
        let prepare = |step: &Step| {
            Ok(match step {
                Step::Pass(pass) => ReadyStep::Pass(Box::new(ReadyPass::new(target, pass)?)),
                Step::Map(map) => ReadyStep::Map(ReadyMap::new(target, map)?),
                Step::Blocks(blocks) => {
                    ReadyStep::Blocks(blocks.clone(), Self::new(target, &blocks.body)?)
                }
            })
        };
        plan.steps.iter().map(prepare).collect::<Result<_>>().map(Self)
    }

    /// # Safety
    /// The spaces must hold what the plan says, and nothing else may use what it writes.
    #[inline]
    pub unsafe fn run(&self, run: &Run<'_>) {
        for step in &self.0 {
            // SAFETY: passed on from the caller.
            unsafe {
                match step {
                    ReadyStep::Pass(pass) => pass.run(run),
                    ReadyStep::Map(map) => map.run(run),
                    ReadyStep::Blocks(blocks, body) => body.run_on_blocks(blocks, run),
                }
            }
        }
    }

    unsafe fn run_on_blocks(&self, blocks: &Blocks, run: &Run<'_>) {
        let (source, target) = (run.address(&blocks.source), run.address(&blocks.target));
        let count = Loop::turns(&blocks.loops);
        let work = |range: Range<usize>, worker: usize, cores| {
            let scratch =
                run.spaces[2] + blocks.scratch_offset + worker * blocks.body.scratch_bytes;
            for block in range {
                let start = Loop::after(&blocks.loops, block);
                let spaces = [source + start.source, target + start.target, scratch];
                // SAFETY: blocks do not overlap, and each worker has scratch of its own.
                unsafe { self.run(&Run { spaces, cores, ..*run }) };
            }
        };
        let Some(cores) = run.cores.filter(|_| blocks.workers > 1) else {
            return work(0..count, 0, run.cores);
        };
        let each =
            (4 * TASK_BYTES).div_ceil(blocks.block_bytes).min(count.div_ceil(4 * blocks.workers));
        let taken = AtomicUsize::new(0);
        cores.share_out(blocks.workers, &|worker| {
            while let first = taken.fetch_add(each, Ordering::Relaxed)
                && first < count
            {
                work(first..count.min(first + each), worker, None);
            }
        });
    }
}
