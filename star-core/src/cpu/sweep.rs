//! The loops around a row-wise procedure.
//!
//! The rows are cut into blocks whose state fits the first-level cache. A block is swept a few
//! planes at a time, so that memory is read in a few long runs. Only the lines that still have an
//! undecided row stay on the block's list, and only their next planes are prefetched.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::simd::{Kernel, Line, STREAMED_BYTES, fence};
use super::source::{Source, low_bits};
use super::workers::Workers;
use crate::isa::{
    LINE_BYTES, LINE_ROWS, Operand, Order, Plane, Planes, Procedure, Sweep, SweepVisitor,
};

/// The lines in a block: 8 KiB of each plane.
pub(super) const BLOCK_LINES: usize = 128;
/// The planes in a pass while most lines are undecided: enough to hide the cost of the state.
const DENSE_PLANES: usize = 4;
/// The planes in a pass once lines drop out: each pass halves what the next would have to read.
const SPARSE_PLANES: usize = 2;
/// Random rows leave a line undecided for about this many planes, the logarithm of its rows.
const SURELY_UNDECIDED: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub width: usize,
    pub signed: bool,
}

/// A sweep with its operands.
pub(super) struct Job<'a, S, const N: usize> {
    pub sweep: S,
    pub steps: Steps,
    /// `a`, `b`, `c` and the selected rows.
    pub inputs: &'a [Operand; 4],
    /// Where the planes go, if it writes any.
    pub planes: Planes,
}

/// The planes that one step reads and writes.
#[derive(Clone, Copy)]
struct Step {
    operands: [Source; 3],
    sign: Source,
    target: usize,
}

/// What a block carries from pass to pass.
pub(super) struct BlockState<L, const N: usize> {
    carried: [MaybeUninit<[L; N]>; BLOCK_LINES],
    /// The lines that are still swept, counted from the first of the block.
    live: [u8; BLOCK_LINES],
}

impl<L: Line, const N: usize> BlockState<L, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { carried: [const { MaybeUninit::uninit() }; BLOCK_LINES], live: [0; BLOCK_LINES] }
    }
}

impl<S: Sweep<N>, const N: usize> Job<'_, S, N> {
    /// Step number `step`, counted in the procedure's order.
    #[inline(always)]
    unsafe fn step(&self, step: usize) -> Step {
        let Steps { width, signed } = self.steps;
        let plane = if S::ORDER == Order::Down { width - 1 - step } else { step };
        let [a, b, c, _] = self.inputs;
        // SAFETY: the operands are readable.
        let operands =
            unsafe { [Source::of(a, plane), Source::of(b, plane), Source::of(c, plane)] };
        let sign = Source::constant(signed && plane + 1 == width);
        Step { operands, sign, target: self.planes.plane(plane) }
    }

    /// Takes the `steps` on one block of `lines`, and leaves their end state in `state`.
    #[inline(always)]
    pub unsafe fn sweep_block<L: Line>(
        &self,
        state: &mut BlockState<L, N>,
        lines: Range<usize>,
        steps: Range<usize>,
        writing: Writing,
    ) {
        let Self { sweep, .. } = *self;
        // SAFETY: the block's lines exist in every table, and its outputs are ours. `carried` is
        // written for each line first, and `live` holds only such lines.
        unsafe {
            let selected = Source::of(&self.inputs[3], 0);
            let mut live = 0;
            for (i, line) in lines.clone().enumerate() {
                let selected: L = selected.line(line);
                let start = *state.carried[i].write(sweep.start(selected));
                state.live[live] = i as u8;
                live += usize::from(match sweep.undecided(start) {
                    Some(undecided) => undecided.any(),
                    None => !writing.skip_unselected || selected.any(),
                });
            }

            let mut next = steps.start;
            while next < steps.end && live > 0 {
                let dense = next < SURELY_UNDECIDED || live == lines.len();
                let count = if dense { DENSE_PLANES } else { SPARSE_PLANES };
                let pass = self.pass(next..steps.end.min(next + count));
                next += pass.len;
                let listed = std::mem::take(&mut live);
                let ahead = self.pass(
                    next..if listed > 2 {
                        steps.end.min(
                            next + if next < SURELY_UNDECIDED
                                || sweep.undecided([L::splat(false); N]).is_none()
                            {
                                DENSE_PLANES
                            } else {
                                SPARSE_PLANES
                            },
                        )
                    } else {
                        next
                    },
                );
                for entry in 0..listed {
                    let i = usize::from(*state.live.get_unchecked(entry));
                    let line = lines.start + i;
                    let slot = state.carried.get_unchecked_mut(i);
                    let mut carried = slot.assume_init_read();
                    let selected = selected.line(line);
                    for step in pass.steps() {
                        let [a, b, c] = step.operands;
                        let (a, b, c) = (a.line(line), b.line(line), c.line(line));
                        let sign = step.sign.line(0);
                        let bits: L = sweep.step(&mut carried, Plane { a, b, c, selected, sign });
                        if S::WRITES {
                            bits.write(step.target + line * LINE_BYTES, writing.streaming);
                        }
                    }
                    slot.write(carried);
                    let stays = match sweep.undecided(carried) {
                        Some(undecided) => undecided.any(),
                        None => true,
                    };
                    *state.live.get_unchecked_mut(live) = i as u8;
                    live += usize::from(stays);
                    // A decided line prefetches the block's first instead, which avoids a branch.
                    let wanted = if stays { line } else { lines.start };
                    for step in ahead.steps() {
                        step.operands[0].prefetch(wanted);
                        step.operands[1].prefetch(wanted);
                    }
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn pass(&self, steps: Range<usize>) -> Pass {
        let mut pass = Pass { steps: [MaybeUninit::uninit(); DENSE_PLANES], len: steps.len() };
        for (i, step) in steps.enumerate() {
            // SAFETY: passed on from the caller.
            pass.steps[i].write(unsafe { self.step(step) });
        }
        pass
    }

    /// The flags of line `i` of the block that was last swept, which starts at line `first`.
    #[inline(always)]
    pub unsafe fn flags<L: Line>(
        &self,
        state: &BlockState<L, N>,
        selected: Source,
        first: usize,
        i: usize,
    ) -> [L; N] {
        // SAFETY: `sweep_block` wrote that line's state, and the selection has the line.
        unsafe { self.sweep.flags(state.carried[i].assume_init_read(), selected.line(first + i)) }
    }
}

struct Pass {
    steps: [MaybeUninit<Step>; DENSE_PLANES],
    len: usize,
}

impl Pass {
    #[inline(always)]
    fn steps(&self) -> &[Step] {
        // SAFETY: `pass` wrote the first `len` steps.
        unsafe { std::slice::from_raw_parts(self.steps.as_ptr().cast(), self.len) }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Writing {
    streaming: bool,
    /// Whether a line with no selected row already holds its result.
    skip_unselected: bool,
}

/// A whole instruction. A unit is one block of rows, by one band of planes if they are independent.
struct Instruction<'a, S, const N: usize> {
    job: Job<'a, S, N>,
    flags: Planes,
    writing: Writing,
    bands: usize,
}

/// The planes in a band.
const BAND_PLANES: usize = 64;

impl<S: Sweep<N>, const N: usize> Kernel for Instruction<'_, S, N> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, units: Range<usize>) {
        let Self { job, flags, writing, bands } = self;
        let (width, all_lines) = (job.steps.width, flags.lines());
        let mut state = BlockState::<L, N>::new();
        for unit in units {
            let (block, steps) = match *bands {
                1 => (unit, 0..width),
                bands => (
                    unit / bands,
                    unit % bands * BAND_PLANES..width.min((unit % bands + 1) * BAND_PLANES),
                ),
            };
            let lines = block * BLOCK_LINES..all_lines.min((block + 1) * BLOCK_LINES);
            // SAFETY: the lines exist in every table, and this unit alone writes them.
            unsafe {
                job.sweep_block(&mut state, lines.clone(), steps.clone(), *writing);
                if flags.columns > 0 {
                    let selected = Source::of(&job.inputs[3], 0);
                    for i in 0..lines.len() {
                        let bits = job.flags(&state, selected, lines.start, i);
                        for column in 0..N.min(flags.columns) {
                            let address = flags.plane(column) + (lines.start + i) * LINE_BYTES;
                            bits[column].write(address, writing.streaming);
                        }
                    }
                }
                if lines.end == all_lines && !flags.rows.is_multiple_of(LINE_ROWS) {
                    if writing.streaming {
                        fence();
                    }
                    clear_padding::<L>(*flags);
                    if S::WRITES {
                        clear_padding::<L>(job.planes.band(steps.start, steps.len()));
                    }
                }
            }
        }
        if writing.streaming {
            fence();
        }
    }
}

/// The rows of the last line that are not padding.
#[inline(always)]
pub(super) fn last_rows<L: Line>(rows: usize) -> L {
    let rows = (rows + LINE_ROWS - 1) % LINE_ROWS + 1;
    let mut words = [0; 8];
    for (i, word) in words.iter_mut().enumerate() {
        *word = low_bits(rows.saturating_sub(64 * i));
    }
    // SAFETY: `words` is a line.
    unsafe { L::load(words.as_ptr() as usize) }
}

#[inline(always)]
unsafe fn clear_padding<L: Line>(planes: Planes) {
    let rows: L = last_rows(planes.rows);
    for column in 0..planes.columns {
        let address = planes.plane(column) + (planes.lines() - 1) * LINE_BYTES;
        // SAFETY: that is the plane's last line, which the caller may write.
        unsafe { (L::load(address) & rows).store(address) };
    }
}

struct Launch<'a> {
    workers: &'a Workers,
    steps: Steps,
    inputs: &'a [Operand; 4],
    outputs: &'a [Planes],
}

impl SweepVisitor for Launch<'_> {
    type Output = ();

    #[inline]
    fn visit<const N: usize, S: Sweep<N>>(self, sweep: S) {
        let Self { workers, steps, inputs, outputs } = self;
        let none = Planes { columns: 0, ..outputs[0] };
        let planes = if S::WRITES { outputs[0] } else { none };
        let flags = outputs.get(usize::from(S::WRITES)).copied().unwrap_or(none);
        let in_place = S::WRITES && inputs[0].is(planes);
        let written = flags.lines() * LINE_BYTES * (planes.columns + flags.columns);
        let writing = Writing {
            streaming: !in_place && written >= STREAMED_BYTES,
            skip_unselected: in_place && sweep.keeps_unselected(),
        };
        let bands =
            if S::ORDER == Order::Any { steps.width.div_ceil(BAND_PLANES).max(1) } else { 1 };
        let kernel =
            Instruction { job: Job { sweep, steps, inputs, planes }, flags, writing, bands };
        let (blocks, block_lines) =
            (flags.lines().div_ceil(BLOCK_LINES), flags.lines().min(BLOCK_LINES));
        let unit_planes = if bands > 1 { BAND_PLANES } else { steps.width };
        let unit_bytes = block_lines * LINE_BYTES * unit_planes * (1 + usize::from(S::WRITES));
        // SAFETY: only `run` makes a `Launch`, from operands that its caller vouches for.
        unsafe { workers.run(&kernel, blocks * bands, unit_bytes) }
    }
}

#[inline]
pub(super) unsafe fn run(
    workers: &Workers,
    procedure: Procedure,
    steps: Steps,
    inputs: &[Operand],
    outputs: &[Planes],
) {
    let inputs = inputs.try_into().expect("a sweep has four inputs");
    procedure.define(Launch { workers, steps, inputs, outputs });
}
