//! Which rows pass where, and when: the toroidal reindexing, as arithmetic.
//!
//! Blocks are numbered round a torus, from the first row that has not been a pivot. A step takes them
//! in the order that starts at its own pivots, and passes them on in that which starts at the next's.

use std::ops::Range;

use crate::paths::blocked::runs;

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    blocks: Vec<Range<usize>>,
    /// The blocks that are yet to be pivots. They come first.
    due: usize,
    stages: usize,
    pub rounds: usize,
}

impl Schedule {
    /// For the pivots from `first_pivot` on, of which a step takes at most `step_blocks` blocks.
    pub fn new(
        size: usize,
        first_pivot: usize,
        block_rows: usize,
        step_blocks: usize,
        stages: usize,
    ) -> Self {
        let mut blocks: Vec<_> = runs(first_pivot..size, block_rows).collect();
        let due = blocks.len();
        blocks.extend(runs(0..first_pivot, block_rows));
        Self { blocks, due, stages, rounds: due.div_ceil(stages * step_blocks).max(1) }
    }

    /// The steps of a stage, one in each round.
    pub fn steps(&self, stage: usize) -> impl Iterator<Item = usize> + use<> {
        (stage..self.end()).step_by(self.stages)
    }

    /// The step that would follow the last. Its order is that of the rows.
    pub fn end(&self) -> usize {
        self.rounds * self.stages
    }

    /// The rows of each block, in the order in which they reach a step.
    pub fn order(&self, step: usize) -> impl ExactSizeIterator<Item = Range<usize>> + use<'_> {
        let (first, count) = (self.first_block(step), self.blocks.len());
        (0..count).map(move |place| self.blocks[(first + place) % count].clone())
    }

    /// The blocks that are a step's pivots. They are shared out evenly, and may be none.
    pub fn pivot_blocks(&self, step: usize) -> &[Range<usize>] {
        &self.blocks[self.first_block(step)..self.first_block(step + 1)]
    }

    /// The finished blocks, each with the rank that keeps it.
    pub fn homes(&self, ranks: usize) -> impl Iterator<Item = (Range<usize>, usize)> + use<'_> {
        let count = self.blocks.len();
        self.order(self.end()).enumerate().map(move |(place, rows)| (rows, place * ranks / count))
    }

    fn first_block(&self, step: usize) -> usize {
        (self.due * step).div_ceil(self.end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_passes_on_what_the_next_expects_and_all_rows_come_back_in_place() {
        for (size, first_pivot) in [(0, 0), (1, 0), (40, 0), (43, 0), (43, 10), (43, 42)] {
            for (block_rows, step_blocks, stages) in [(4, 1, 1), (4, 3, 2), (6, 2, 5), (64, 1, 3)] {
                let schedule = Schedule::new(size, first_pivot, block_rows, step_blocks, stages);
                let (mut stream, mut pivots) = (Vec::from_iter(schedule.order(0)), Vec::new());
                for step in 0..schedule.end() {
                    let own = schedule.pivot_blocks(step);
                    assert!(own.len() <= step_blocks && stream.starts_with(own));
                    pivots.extend(own.iter().cloned().flatten());
                    stream.rotate_left(own.len());
                    assert!(schedule.order(step + 1).eq(stream.iter().cloned()));
                }
                assert!(pivots.into_iter().eq(first_pivot..size));
                assert!(stream.into_iter().flatten().eq(0..size));
            }
        }
    }
}
