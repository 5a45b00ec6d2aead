//! The least or greatest value. Each block is first compared with the best value so far, which
//! reads few planes and usually rules out all of its rows.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::block::{BLOCK_LINES, Block, Job, Steps, Target, block_lines};
use super::reduce::{blocks, finding};
use super::simd::{Kernel, Line};
use super::source::{Source, last_rows, write_number};
use super::workers::Workers;
use crate::isa::{Comparison, LINE_BYTES, Operand, Planes};

/// Up to this many lines, dropping those without a candidate costs more than it saves.
const FEW_LINES: usize = 8;

/// Gives the best of some blocks and of `best`.
#[derive(Clone, Copy)]
pub(super) struct Extreme {
    pub largest: bool,
    pub values: Operand,
    pub selected: Operand,
    pub best: Option<i128>,
}

/// Rows that may hold the extreme, in some lines of a block.
struct Candidates<L> {
    rows: [MaybeUninit<L>; BLOCK_LINES],
    /// Where each of those lines starts in a plane.
    offsets: [MaybeUninit<usize>; BLOCK_LINES],
    len: usize,
}

impl<L: Line> Candidates<L> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            rows: [const { MaybeUninit::uninit() }; BLOCK_LINES],
            offsets: [MaybeUninit::uninit(); BLOCK_LINES],
            len: 0,
        }
    }

    /// Puts a line after the first `len`, and gives the new length. A branch on whether it has a
    /// row would often be mispredicted.
    #[inline(always)]
    fn offer(&mut self, len: usize, offset: usize, rows: L) -> usize {
        self.rows[len % BLOCK_LINES].write(rows);
        self.offsets[len % BLOCK_LINES].write(offset);
        len + usize::from(rows.any())
    }

    /// # Safety
    /// `i` must be below `len`.
    #[inline(always)]
    unsafe fn get(&self, i: usize) -> (usize, L) {
        let i = i % BLOCK_LINES;
        // SAFETY: `offer` wrote all entries below the length that it gave.
        unsafe { (self.offsets[i].assume_init(), self.rows[i].assume_init_read()) }
    }
}

impl Extreme {
    pub fn better(largest: bool, a: Option<i128>, b: Option<i128>) -> Option<i128> {
        a.into_iter().chain(b).reduce(if largest { i128::max } else { i128::min })
    }

    /// The rows of some lines that are better than the best so far.
    ///
    /// # Safety
    /// The values and the selection must be readable, and `lines` one of the values' blocks.
    #[inline(always)]
    unsafe fn find_candidates<L: Line>(&self, lines: Range<usize>, found: &mut Candidates<L>) {
        let values = self.values.planes();
        let steps = Steps { width: values.columns, signed: self.values.is_signed_table() };
        let sweep = if self.largest { Comparison::Greater } else { Comparison::Less };
        let best = Operand::Number(self.best.unwrap_or(0));
        let inputs = &[self.values, best, Operand::Number(0), self.selected];
        let job = Job { sweep, steps, inputs, target: Target::default() };
        let (mut swept, mut len) = (Block::<L, 2>::new(), 0);
        // SAFETY: the values and the selection have these lines, and nothing is written.
        unsafe {
            let selected = Source::of(&self.selected, 0);
            if self.best.is_some() {
                job.sweep_block(&mut swept, lines.clone(), 0..steps.width);
            }
            for line in lines {
                let mut rows: L = match self.best {
                    Some(_) => job.flags(&swept, line)[0],
                    None => selected.line(line),
                };
                if line + 1 == values.lines() {
                    rows = rows & last_rows(values.rows);
                }
                len = found.offer(len, line * LINE_BYTES, rows);
            }
        }
        found.len = len;
    }

    /// The extreme of the candidates: from the top, each plane keeps those that have the better
    /// bit, if any has it.
    ///
    /// # Safety
    /// The values must be readable, and have a line at the offset of each of `candidates`.
    #[inline(always)]
    unsafe fn narrow<'a, L: Line>(
        &self,
        mut candidates: &'a mut Candidates<L>,
        mut kept: &'a mut Candidates<L>,
    ) -> i128 {
        let (values, signed) = (self.values.planes(), self.values.is_signed_table());
        let sign = if signed { 1 << (values.columns - 1) } else { 0 };
        let ideal: u64 = if self.largest { !sign } else { sign };
        let (mut column, mut value) = (values.columns, 0_u64);
        // SAFETY: the candidates are lines of the values.
        unsafe {
            while column > 0 && candidates.len > FEW_LINES {
                column -= 1;
                let better = ideal >> column & 1 == 1;
                let (plane, worse, mut len) = (values.plane(column), L::splat(!better), 0);
                for i in 0..candidates.len {
                    let (offset, rows) = candidates.get(i);
                    len = kept.offer(len, offset, rows & (L::load(plane + offset) ^ worse));
                }
                value |= u64::from((len > 0) == better) << column;
                if len > 0 {
                    kept.len = len;
                    std::mem::swap(&mut candidates, &mut kept);
                }
            }
            value |= match candidates.len {
                ..=2 => narrow_few::<L, 2>(values, column, ideal, candidates),
                _ => narrow_few::<L, FEW_LINES>(values, column, ideal, candidates),
            };
        }
        i128::from(value ^ sign) - i128::from(sign)
    }
}

/// The lowest `columns` bits of the value nearest to `ideal`, among the first `LINES` lines of
/// candidates. They stay in registers, and no branch depends on a bit, as it would be mispredicted.
///
/// # Safety
/// That of [`Extreme::narrow`].
#[inline(always)]
unsafe fn narrow_few<L: Line, const LINES: usize>(
    values: Planes,
    columns: usize,
    ideal: u64,
    candidates: &Candidates<L>,
) -> u64 {
    let (mut offsets, mut rows, mut value) = ([0; LINES], [L::splat(false); LINES], 0);
    for i in (0..LINES).filter(|&i| i < candidates.len) {
        // SAFETY: `i` is below the length.
        (offsets[i], rows[i]) = unsafe { candidates.get(i) };
    }
    for column in (0..columns).rev() {
        let better = ideal >> column & 1 == 1;
        let (plane, worse) = (values.plane(column), L::splat(!better));
        let (mut good, mut any) = (rows, L::splat(false));
        for i in 0..LINES {
            // SAFETY: the offset is a candidate's, or that of the first line.
            good[i] = unsafe { L::load(plane + offsets[i]) } ^ worse;
            any = any | rows[i] & good[i];
        }
        let found = any.any();
        for i in 0..LINES {
            rows[i] = rows[i] & (good[i] | L::splat(!found));
        }
        value |= u64::from(found == better) << column;
    }
    value
}

impl Kernel for Extreme {
    type Output = Option<i128>;

    #[inline(always)]
    unsafe fn run<L: Line>(&self, blocks: Range<usize>) -> Option<i128> {
        let (mut search, mut candidates, mut spare) =
            (*self, Candidates::<L>::new(), Candidates::new());
        for block in blocks {
            // SAFETY: passed on from the caller.
            unsafe {
                search.find_candidates(block_lines(self.values.planes(), block), &mut candidates);
                if candidates.len > 0 {
                    search.best = Some(search.narrow(&mut candidates, &mut spare));
                }
            }
        }
        search.best
    }
}

/// Each task starts from the best value that the finished ones have found.
struct Shared(Mutex<Extreme>);

impl Kernel for Shared {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, blocks: Range<usize>) {
        let search = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: passed on from the caller.
        let found = unsafe { search.run::<L>(blocks) };
        let mut search = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        search.best = Extreme::better(search.largest, search.best, found);
    }
}

pub(super) unsafe fn run(workers: &Workers, search: Extreme, output: Planes) {
    let (blocks, block_bytes) = blocks(search.values.planes());
    let shared = Shared(Mutex::new(search));
    // SAFETY: passed on from the caller.
    unsafe {
        workers.run(&shared, blocks, block_bytes);
        let best = shared.0.into_inner().unwrap_or_else(PoisonError::into_inner).best;
        write_number(output, finding(best, 0));
    }
}
