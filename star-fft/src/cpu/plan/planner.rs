//! A plan in the making, and its scratch.

use super::layout::{Grid, Lines};
use super::{Map, Operation, Parts, Plan, Registers, Side, Space, Step};
use crate::cpu::tuning::FAR_BYTES;
use crate::engine::Job;

/// The threads decide how work is shared, but never what is calculated.
pub fn plan(job: &Job, registers: Registers, threads: usize) -> Plan {
    let mut planner = Planner { registers, threads, plan: Plan::default(), scratch_in_use: 0 };
    planner.job(job);
    planner.plan
}

pub(super) struct Planner {
    pub registers: Registers,
    pub threads: usize,
    pub plan: Plan,
    pub scratch_in_use: usize,
}

impl Planner {
    /// Takes scratch for a packed array whose axes are in the order of these strides.
    pub fn scratch_grid(&mut self, like: &[(usize, usize)]) -> Grid {
        let mut order: Vec<usize> = (0..like.len()).collect();
        order.sort_by_key(|&axis| like[axis].1);
        let (mut axes, mut bytes) = (like.to_vec(), self.registers.element);
        for axis in order {
            axes[axis].1 = bytes;
            bytes *= axes[axis].0;
        }
        let (offset, is_far) = (self.take_scratch(bytes), bytes >= FAR_BYTES);
        let start =
            Side { space: Space::Scratch, offset, stride: 0, parts: Parts::Adjacent, is_far };
        Grid { start, axes }
    }

    /// Takes scratch for as many lines of `len` as `like` has. They are contiguous if `stride` is 0;
    /// otherwise their axis has the place among the others that this stride gives it.
    pub fn scratch_lines(&mut self, len: usize, stride: usize, like: &Lines) -> Lines {
        self.scratch_grid(&[&[(len, stride)], &like.batch[..]].concat()).along(0)
    }

    pub fn take_scratch(&mut self, bytes: usize) -> usize {
        let offset = self.scratch_in_use;
        self.scratch_in_use += bytes;
        self.plan.scratch_bytes = self.plan.scratch_bytes.max(self.scratch_in_use);
        offset
    }

    pub fn map(&mut self, operation: Operation, from: &Lines, to: &Lines) {
        let (source, target, loops) = (from.first, to.first, from.loops_to(to));
        self.plan.steps.push(Step::Map(Map { operation, source, target, loops }));
    }
}
