//! Steps that take a block of lines all the way, while it is in the cache.

use super::layout::Lines;
use super::planner::Planner;
use super::{Blocks, Loop, Plan, Side, Space, Step};
use crate::cpu::tuning::{LEAST_SHARED_BYTES, MOST_FORECAST_BYTES, TASKS_PER_WORKER};

/// Plans the steps from some lines to others.
type Body<'a> = &'a dyn Fn(&mut Planner, &Lines, &Lines);

impl Planner {
    /// Plans `body` for blocks of up to `lines` lines of `line_bytes`. The scratch that it takes is
    /// free again afterwards.
    pub fn in_blocks(
        &mut self,
        lines: usize,
        line_bytes: usize,
        from: &Lines,
        to: &Lines,
        body: Body<'_>,
    ) {
        let scratch_in_use = self.scratch_in_use;
        if from.count() <= lines {
            body(self, from, to);
            self.scratch_in_use = scratch_in_use;
            return;
        }
        // Blocks are cut from the innermost loop. What is left of it makes shorter ones.
        let loops = from.loops_to(to);
        let (inner, outer) = (loops[0], &loops[1..]);
        let lines = lines.min(inner.len);
        let (whole, rest) = (inner.len / lines, inner.len % lines);
        for (first, count, lines) in [(0, whole, lines), (whole * lines, 1, rest)] {
            if lines > 0 {
                let sides = [
                    Side { offset: from.first.offset + first * inner.source, ..from.first },
                    Side { offset: to.first.offset + first * inner.target, ..to.first },
                ];
                let (source, target) = (lines * inner.source, lines * inner.target);
                let loops = Loop::simplify(
                    [&[Loop { len: count, source, target, position: 0 }], outer].concat(),
                );
                self.blocks(sides, Loop { len: lines, ..inner }, line_bytes, loops, body);
                self.scratch_in_use = scratch_in_use;
            }
        }
    }

    /// A block of `lines` for each turn of `loops`.
    fn blocks(
        &mut self,
        [source, target]: [Side; 2],
        lines: Loop,
        line_bytes: usize,
        loops: Vec<Loop>,
        body: Body<'_>,
    ) {
        let (block_bytes, element) = (lines.len * line_bytes, self.registers.element);
        let (is_in_place, fits_cache) =
            (source.starts_at(&target), block_bytes <= MOST_FORECAST_BYTES);
        let forecast = |side: Side, stride: usize| {
            // A real signal's spectrum is a bin longer.
            let is_contiguous =
                side.stride <= element && (lines.len == 1 || stride <= line_bytes + element);
            if side.is_far && is_contiguous && fits_cache { block_bytes } else { 0 }
        };
        let block = |side: Side, space, stride| Lines {
            first: Side { space, offset: 0, is_far: side.is_far && !fits_cache, ..side },
            batch: vec![(lines.len, stride)],
        };
        let workers = self.workers(Loop::turns(&loops), block_bytes);
        let threads = if workers == 1 { self.threads } else { 1 };
        let mut inner = Self { threads, plan: Plan::default(), scratch_in_use: 0, ..*self };
        let input = if is_in_place { Space::Output } else { Space::Input };
        body(
            &mut inner,
            &block(source, input, lines.source),
            &block(target, Space::Output, lines.target),
        );
        self.plan.table_bytes += inner.plan.table_bytes;
        let scratch_offset = self.take_scratch(workers * inner.plan.scratch_bytes);
        self.plan.steps.push(Step::Blocks(Blocks {
            body: inner.plan,
            source,
            target,
            loops,
            block_bytes,
            forecast_bytes: [
                forecast(source, lines.source),
                if is_in_place { 0 } else { forecast(target, lines.target) },
            ],
            workers,
            scratch_offset,
        }));
    }

    fn workers(&self, blocks: usize, block_bytes: usize) -> usize {
        let is_small = blocks * block_bytes < LEAST_SHARED_BYTES;
        let are_few_and_large =
            block_bytes >= LEAST_SHARED_BYTES && blocks < TASKS_PER_WORKER * self.threads;
        if is_small || are_few_and_large { 1 } else { self.threads.min(blocks) }
    }
}
