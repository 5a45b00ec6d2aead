//! Reductions: sums, the first one, extremes, and the positions of the ones.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::block::{BLOCK_LINES, Block, Job, Steps, Target, block_lines};
use super::simd::{Kernel, Line};
use super::source::{Source, last_rows, words, write_number};
use super::workers::Workers;
use crate::isa::{Comparison, FOUND_BIT, LINE_BYTES, Operand, Planes};

/// The number of blocks, and the bytes in each.
#[inline]
fn blocks(planes: Planes) -> (usize, usize) {
    (
        planes.lines().div_ceil(BLOCK_LINES),
        planes.lines().min(BLOCK_LINES) * LINE_BYTES * planes.columns,
    )
}

/// The words of some blocks of a plane.
#[inline(always)]
unsafe fn block_words<'a>(planes: Planes, column: usize, blocks: Range<usize>) -> &'a [u64] {
    let lines = block_lines(planes, blocks.start).start..block_lines(planes, blocks.end - 1).end;
    // SAFETY: passed on from the caller.
    unsafe { &words(planes, column)[lines.start * 8..lines.end * 8] }
}

#[inline(always)]
fn ones(words: &[u64]) -> u64 {
    let mut ones = 0;
    for word in words {
        ones += u64::from(word.count_ones());
    }
    ones
}

#[inline]
unsafe fn write_finding(finding: Planes, number: u64, found: bool) {
    // SAFETY: passed on from the caller.
    unsafe { write_number(finding, i128::from(number) | i128::from(found) << FOUND_BIT) }
}

/// A sum carries no state, so it reads long runs of a plane, which the hardware prefetches best.
const SUM_BLOCKS: usize = 16;

struct Sum {
    values: Operand,
    /// `None` selects all rows.
    selected: Option<Planes>,
}

impl Kernel for Sum {
    type Output = i128;

    #[inline(always)]
    unsafe fn run<L: Line>(&self, blocks: Range<usize>) -> i128 {
        let values = self.values.planes();
        let mut sum = 0;
        for first in blocks.clone().step_by(SUM_BLOCKS) {
            let run = first..blocks.end.min(first + SUM_BLOCKS);
            for column in 0..values.columns {
                // SAFETY: the values and the selection have these blocks, and are only read.
                let plane = unsafe { block_words(values, column, run.clone()) };
                let mut count = 0;
                match self.selected {
                    None => count = ones(plane),
                    Some(selected) => {
                        // SAFETY: as above.
                        let selected = unsafe { block_words(selected, 0, run.clone()) };
                        for (bits, rows) in plane.iter().zip(selected) {
                            count += u64::from((bits & rows).count_ones());
                        }
                    }
                }
                let is_sign = self.values.is_signed_table() && column + 1 == values.columns;
                sum += if is_sign { -i128::from(count) } else { i128::from(count) } << column;
            }
        }
        sum
    }
}

#[inline]
pub(super) unsafe fn sum(workers: &Workers, values: Operand, selected: Operand, output: Planes) {
    let (blocks, block_bytes) = blocks(values.planes());
    // SAFETY: passed on from the caller.
    unsafe {
        let (selected, blocks) = match selected {
            Operand::Table { planes, .. } => (Some(planes), blocks),
            constant => (None, if Source::of(&constant, 0).bit(0) { blocks } else { 0 }),
        };
        let sum = workers.reduce(&Sum { values, selected }, blocks, block_bytes, |a, b| a + b);
        write_number(output, sum);
    }
}

struct First {
    slice: Planes,
    /// The lowest position found so far. No thread looks beyond it.
    position: AtomicUsize,
}

impl Kernel for First {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, blocks: Range<usize>) {
        for block in blocks {
            let start = block_lines(self.slice, block).start * 8;
            if self.position.load(Ordering::Relaxed) < start * 64 {
                return;
            }
            // SAFETY: the slice has this block, and is only read.
            let words = unsafe { block_words(self.slice, 0, block..block + 1) };
            for (i, line) in words.chunks_exact(8).enumerate() {
                // SAFETY: `line` is one.
                if unsafe { L::load(line.as_ptr() as usize) }.any() {
                    let word = line.iter().take_while(|&&word| word == 0).count();
                    let row = (start + i * 8 + word) * 64 + line[word].trailing_zeros() as usize;
                    self.position.fetch_min(row, Ordering::Relaxed);
                    return;
                }
            }
        }
    }
}

#[inline]
pub(super) unsafe fn first(workers: &Workers, slice: Planes, finding: Planes) {
    /// A one is usually near the start, and then no other thread needs waking.
    const NEAR_BLOCKS: usize = 16;
    let kernel = First { slice, position: AtomicUsize::new(slice.rows) };
    let (blocks, block_bytes) = blocks(slice);
    // SAFETY: passed on from the caller.
    unsafe {
        workers.run(&kernel, blocks.min(NEAR_BLOCKS), 0);
        if blocks > NEAR_BLOCKS && kernel.position.load(Ordering::Relaxed) == slice.rows {
            workers.run(&kernel, blocks, block_bytes);
        }
        let row = kernel.position.into_inner();
        write_finding(finding, row as u64, row < slice.rows);
    }
}

/// Each block is first compared with the best value so far, which reads few planes and usually
/// rules out all of its rows.
struct Extreme {
    largest: bool,
    values: Operand,
    selected: Operand,
    best: Mutex<Option<i128>>,
}

impl Extreme {
    fn best(&self) -> MutexGuard<'_, Option<i128>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The extreme of the candidates, which are rows of some lines: from the top, each plane
    /// keeps those that have the better bit, if any has it.
    #[inline(always)]
    unsafe fn narrow<L: Line>(&self, candidates: &mut Vec<(usize, L)>) -> i128 {
        let width = self.values.planes().columns;
        let mut value = 0;
        for column in (0..width).rev() {
            let is_sign = self.values.is_signed_table() && column + 1 == width;
            let better = self.largest != is_sign;
            let mut kept = 0;
            // SAFETY: the values have these lines.
            unsafe {
                let plane = Source::of(&self.values, column);
                for i in 0..candidates.len() {
                    let (line, rows) = candidates[i];
                    let rows = rows & (plane.line::<L>(line) ^ L::splat(!better));
                    if rows.any() {
                        candidates[kept] = (line, rows);
                        kept += 1;
                    }
                }
            }
            if kept > 0 {
                candidates.truncate(kept);
            }
            let bit = i128::from((kept > 0) == better);
            value += if is_sign { -bit } else { bit } << column;
        }
        value
    }
}

impl Kernel for Extreme {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, blocks: Range<usize>) {
        let values = self.values.planes();
        let steps = Steps { width: values.columns, signed: self.values.is_signed_table() };
        let sweep = if self.largest { Comparison::Greater } else { Comparison::Less };
        let mut swept = Block::<L, 2>::new();
        let mut candidates = Vec::with_capacity(values.lines().min(BLOCK_LINES));
        for block in blocks {
            let lines = block_lines(values, block);
            let best = *self.best();
            let inputs = &[
                self.values,
                Operand::Number(best.unwrap_or(0)),
                Operand::Number(0),
                self.selected,
            ];
            let job = Job { sweep, steps, inputs, target: Target::default() };
            candidates.clear();
            // SAFETY: the values and the selection have these lines, and nothing is written.
            let extreme = unsafe {
                let selected = Source::of(&self.selected, 0);
                if best.is_some() {
                    job.sweep_block(&mut swept, lines.clone(), 0..steps.width);
                }
                for line in lines {
                    let mut rows: L = match best {
                        Some(_) => job.flags(&swept, line)[0],
                        None => selected.line(line),
                    };
                    if line + 1 == values.lines() {
                        rows = rows & last_rows(values.rows);
                    }
                    if rows.any() {
                        candidates.push((line, rows));
                    }
                }
                if candidates.is_empty() {
                    continue;
                }
                self.narrow(&mut candidates)
            };
            let mut best = self.best();
            let other = best.unwrap_or(extreme);
            *best = Some(if self.largest { other.max(extreme) } else { other.min(extreme) });
        }
    }
}

pub(super) unsafe fn extreme(
    workers: &Workers,
    largest: bool,
    values: Operand,
    selected: Operand,
    finding: Planes,
) {
    let kernel = Extreme { largest, values, selected, best: Mutex::new(None) };
    let (blocks, block_bytes) = blocks(values.planes());
    // SAFETY: passed on from the caller.
    unsafe {
        workers.run(&kernel, blocks, block_bytes);
        let best = *kernel.best();
        write_finding(finding, best.unwrap_or(0) as u64, best.is_some());
    }
}

/// The number of ones in each block.
struct BlockCounts(Planes);

impl Kernel for BlockCounts {
    type Output = Vec<usize>;

    #[inline(always)]
    unsafe fn run<L: Line>(&self, blocks: Range<usize>) -> Vec<usize> {
        let mut counts = Vec::with_capacity(blocks.len());
        for block in blocks {
            // SAFETY: the slice has this block, and is only read.
            counts.push(ones(unsafe { block_words(self.0, 0, block..block + 1) }) as usize);
        }
        counts
    }
}

struct Indices {
    slice: Planes,
    /// The ones before each block.
    starts: Vec<usize>,
    array: Planes,
}

impl Kernel for Indices {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, blocks: Range<usize>) {
        for block in blocks {
            let first_word = block_lines(self.slice, block).start * 8;
            // SAFETY: the array has a place for each one, and this block's start at `starts`.
            unsafe {
                let mut next = (self.array.address as *mut usize).add(self.starts[block]);
                for (i, &(mut word)) in
                    block_words(self.slice, 0, block..block + 1).iter().enumerate()
                {
                    while word != 0 {
                        next.write((first_word + i) * 64 + word.trailing_zeros() as usize);
                        next = next.add(1);
                        word &= word - 1;
                    }
                }
            }
        }
    }
}

pub(super) unsafe fn indices(workers: &Workers, slice: Planes, array: Planes) {
    let (blocks, block_bytes) = blocks(slice);
    let join = |mut first: Vec<usize>, second| {
        first.extend(second);
        first
    };
    // SAFETY: passed on from the caller.
    unsafe {
        let mut starts = workers.reduce(&BlockCounts(slice), blocks, block_bytes, join);
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        let written = total * size_of::<usize>() / blocks.max(1);
        workers.run(&Indices { slice, starts, array }, blocks, block_bytes + written);
    }
}
