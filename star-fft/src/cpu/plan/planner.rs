//! From a job's axes to steps, and the scratch that they need.

use super::layout::Lines;
use super::{Blocks, Loop, Map, Operation, Parts, Plan, Registers, Role, Side, Space, Step};
use crate::cpu::tuning::{FAR_BYTES, LEAST_SHARED_BYTES};
use crate::engine::{Job, Kind};

/// The threads decide how work is shared, but never what is calculated.
pub fn plan(job: &Job, registers: Registers, threads: usize) -> Plan {
    let mut planner = Planner { registers, threads, plan: Plan::default(), scratch_in_use: 0 };
    planner.job(job);
    planner.plan
}

pub(super) struct Planner {
    pub registers: Registers,
    threads: usize,
    pub plan: Plan,
    scratch_in_use: usize,
}

/// An array of any number of axes.
struct Grid {
    /// Its stride means nothing.
    start: Side,
    /// The length and the stride of each.
    axes: Vec<(usize, usize)>,
}

impl Grid {
    fn along(&self, axis: usize) -> Lines {
        let mut batch = self.axes.clone();
        let (_, stride) = batch.remove(axis);
        Lines { first: Side { stride, ..self.start }, batch }
    }
}

impl Planner {
    fn job(&mut self, job: &Job) {
        let halved = match job.kind {
            Kind::Complex => None,
            Kind::RealToComplex { halved } | Kind::ComplexToReal { halved } => Some(halved),
        };
        let (input, output) = (self.grid(job, Space::Input), self.grid(job, Space::Output));
        let mut axes: Vec<usize> = (0..job.axes.len())
            .filter(|&axis| job.axes[axis].is_transformed && job.axes[axis].len > 1)
            .filter(|&axis| Some(axis) != halved)
            .collect();
        // Only the first axis is out of place, which spares columns of several passes their scratch.
        axes.sort_by_key(|&axis| {
            let (len, stride) = output.axes[axis];
            (stride == self.registers.element || len <= self.longest_pass(true), stride)
        });
        let scaled = Role { is_scaled: true, ..Role::default() };
        match job.kind {
            Kind::Complex if axes.is_empty() => {
                let points = |grid: Grid| Lines { first: grid.start, batch: grid.axes };
                self.complex(1, &points(input), &points(output), scaled);
            }
            Kind::Complex => self.complex_axes(&axes, &input, &output, scaled),
            Kind::RealToComplex { halved } => {
                let len = job.axes[halved].len;
                self.real_to_complex(len, &input.along(halved), &output.along(halved), scaled);
                self.complex_axes(&axes, &output, &output, Role::default());
            }
            Kind::ComplexToReal { halved } => {
                let is_copied = !job.in_place && !axes.is_empty();
                let copy = is_copied.then(|| self.scratch_grid(&input.axes));
                let spectrum = copy.as_ref().unwrap_or(&input);
                self.complex_axes(&axes, &input, spectrum, Role::default());
                let (from, to) = (spectrum.along(halved), output.along(halved));
                self.complex_to_real(job.axes[halved].len, &from, &to, is_copied, scaled);
            }
        }
    }

    /// The input or the output.
    fn grid(&self, job: &Job, space: Space) -> Grid {
        let is_input = space == Space::Input;
        let (is_real, halved) = match job.kind {
            Kind::Complex => (false, None),
            Kind::RealToComplex { halved } => (is_input, (!is_input).then_some(halved)),
            Kind::ComplexToReal { halved } => (!is_input, is_input.then_some(halved)),
        };
        let element = self.registers.element / if is_real { 2 } else { 1 };
        let axes = job.axes.iter().enumerate().map(|(index, axis)| {
            let len = if Some(index) == halved { axis.len / 2 + 1 } else { axis.len };
            let stride = if is_input { axis.input_stride } else { axis.output_stride };
            (len, element * if len == 1 { 1 } else { stride })
        });
        let axes: Vec<_> = axes.collect();
        let start = Side {
            space: if job.in_place { Space::Output } else { space },
            offset: 0,
            stride: element,
            parts: if is_real { Parts::RealOnly } else { Parts::Adjacent },
            is_far: axes.iter().map(|&(len, _)| len).product::<usize>() * element >= FAR_BYTES,
        };
        Grid { start, axes }
    }

    fn complex_axes(&mut self, axes: &[usize], from: &Grid, to: &Grid, mut role: Role) {
        let mut from = from;
        for &axis in axes {
            self.complex(to.axes[axis].0, &from.along(axis), &to.along(axis), role);
            (from, role) = (to, Role::default());
        }
    }

    /// Takes scratch for a packed array whose axes are in the order of these strides.
    fn scratch_grid(&mut self, like: &[(usize, usize)]) -> Grid {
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

    fn take_scratch(&mut self, bytes: usize) -> usize {
        let offset = self.scratch_in_use;
        self.scratch_in_use += bytes;
        self.plan.scratch_bytes = self.plan.scratch_bytes.max(self.scratch_in_use);
        offset
    }

    pub fn map(&mut self, operation: Operation, from: &Lines, to: &Lines) {
        let (source, target, loops) = (from.first, to.first, from.loops_to(to));
        self.plan.steps.push(Step::Map(Map { operation, source, target, loops }));
    }

    /// Plans `body` for blocks of up to `lines` lines of `line_bytes`. The scratch that it takes is
    /// free again afterwards.
    pub fn in_blocks(
        &mut self,
        [lines, line_bytes]: [usize; 2],
        from: &Lines,
        to: &Lines,
        body: &dyn Fn(&mut Self, &Lines, &Lines),
    ) {
        let scratch_in_use = self.scratch_in_use;
        if from.count() <= lines {
            body(self, from, to);
            self.scratch_in_use = scratch_in_use;
            return;
        }
        let loops = from.loops_to(to);
        let (inner, outer) = (loops[0], &loops[1..]);
        let lines = lines.min(inner.len);
        let (whole, rest) = (inner.len / lines, inner.len % lines);
        for (first, blocks, lines) in [(0, whole, lines), (whole * lines, 1, rest)] {
            if lines == 0 {
                continue;
            }
            let block = |side: Side, space, stride| Lines {
                first: Side { space, offset: 0, ..side },
                batch: vec![(lines, stride)],
            };
            let input = if from.first.starts_at(&to.first) { Space::Output } else { Space::Input };
            let step = Loop {
                len: blocks,
                source: lines * inner.source,
                target: lines * inner.target,
                position: 0,
            };
            let loops = Loop::simplify([&[step], outer].concat());
            let block_bytes = lines * line_bytes;
            let workers = self.workers(Loop::turns(&loops), block_bytes);
            let threads = if workers == 1 { self.threads } else { 1 };
            let mut planner = Self { threads, plan: Plan::default(), scratch_in_use: 0, ..*self };
            let target = block(to.first, Space::Output, inner.target);
            body(&mut planner, &block(from.first, input, inner.source), &target);
            let scratch_offset = self.take_scratch(workers * planner.plan.scratch_bytes);
            self.scratch_in_use = scratch_in_use;
            self.plan.steps.push(Step::Blocks(Blocks {
                body: planner.plan,
                source: Side { offset: from.first.offset + first * inner.source, ..from.first },
                target: Side { offset: to.first.offset + first * inner.target, ..to.first },
                loops,
                block_bytes,
                workers,
                scratch_offset,
            }));
        }
    }

    fn workers(&self, blocks: usize, block_bytes: usize) -> usize {
        let is_small = blocks.saturating_mul(block_bytes) < LEAST_SHARED_BYTES;
        let are_few_and_large = block_bytes >= LEAST_SHARED_BYTES && blocks < 4 * self.threads;
        if is_small || are_few_and_large { 1 } else { self.threads.min(blocks) }
    }
}
