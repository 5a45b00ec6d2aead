//! A row-wise procedure on one block of rows, whose state fits the first-level cache.
//!
//! The block is swept a few planes at a time, so that memory is read in a few long runs. Only the
//! lines that still have an undecided row stay on its list, and only their next planes are fetched.

use std::hint::select_unpredictable;
use std::mem::MaybeUninit;
use std::ops::Range;

use super::simd::Line;
use super::source::Source;
use crate::isa::{LINE_BYTES, Operand, Order, Plane, Planes, Sweep};

/// The lines in a block: 8 KiB of each plane.
pub(super) const BLOCK_LINES: usize = 128;
/// The planes in a pass: enough to hide the loads and stores of the state.
const PASS_PLANES: usize = 4;
/// The steps in which the 512 rows of a line are usually decided, if they are random.
const WARY_STEPS: Range<usize> = 8..16;
/// The planes in a pass there, so that a decided line reads little more than it needs.
const WARY_PASS_PLANES: usize = 2;

/// The lines of one block of a table.
#[inline(always)]
pub(super) fn block_lines(planes: Planes, block: usize) -> Range<usize> {
    block * BLOCK_LINES..planes.lines().min((block + 1) * BLOCK_LINES)
}

/// The planes that a sweep visits.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub width: usize,
    pub signed: bool,
}

/// Where a sweep's planes go.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    pub planes: Planes,
    pub streaming: bool,
    /// Whether a line with no selected row already holds its result.
    pub skip_unselected: bool,
}

/// A sweep with its operands.
pub(super) struct Job<'a, S, const N: usize> {
    pub sweep: S,
    pub steps: Steps,
    /// `a`, `b`, `c` and the selected rows.
    pub inputs: &'a [Operand; 4],
    pub target: Target,
}

/// What the lines of a block carry from pass to pass.
pub(super) struct Carried<L, const N: usize>([MaybeUninit<[L; N]>; BLOCK_LINES]);

impl<L: Line, const N: usize> Carried<L, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([const { MaybeUninit::uninit() }; BLOCK_LINES])
    }
}

/// The planes that one step reads and writes.
#[derive(Clone, Copy)]
struct Step {
    operands: [Source; 3],
    sign: Source,
    target: usize,
}

/// The steps that are taken on one line before the next.
struct Pass {
    steps: [MaybeUninit<Step>; PASS_PLANES],
    len: usize,
}

impl Pass {
    #[inline(always)]
    fn new() -> Self {
        Self { steps: [MaybeUninit::uninit(); PASS_PLANES], len: 0 }
    }

    #[inline(always)]
    fn steps(&self) -> &[Step] {
        // SAFETY: `Job::plan` writes the first `len` steps.
        unsafe { std::slice::from_raw_parts(self.steps.as_ptr().cast(), self.len) }
    }

    #[inline(always)]
    fn prefetch(&self, line: usize, b_is_table: bool) {
        for &Step { operands: [a, b, _], .. } in self.steps() {
            a.prefetch(line);
            if b_is_table {
                b.prefetch(line);
            }
        }
    }
}

impl<S: Sweep<N>, const N: usize> Job<'_, S, N> {
    /// Fills `pass` with the first of `steps`, which count in the procedure's order.
    #[inline(always)]
    unsafe fn plan(&self, pass: &mut Pass, steps: Range<usize>, stops_early: bool) {
        let Steps { width, signed } = self.steps;
        let wary = stops_early && WARY_STEPS.contains(&steps.start);
        pass.len = steps.len().min(if wary { WARY_PASS_PLANES } else { PASS_PLANES });
        for (slot, step) in pass.steps[..pass.len].iter_mut().zip(steps) {
            let plane = if S::ORDER == Order::Down { width - 1 - step } else { step };
            let [a, b, c, _] = self.inputs;
            // SAFETY: the operands are readable.
            let operands =
                unsafe { [Source::of(a, plane), Source::of(b, plane), Source::of(c, plane)] };
            let sign = Source::constant(signed && plane + 1 == width);
            slot.write(Step { operands, sign, target: self.target.planes.plane(plane) });
        }
    }

    #[inline(always)]
    fn is_open<L: Line>(&self, state: [L; N]) -> bool {
        match self.sweep.undecided(state) {
            Some(undecided) => undecided.any(),
            None => true,
        }
    }

    /// Takes `steps` on one block of `lines`, and leaves their last state in `carried`.
    #[inline(always)]
    pub unsafe fn sweep_block<L: Line>(
        &self,
        carried: &mut Carried<L, N>,
        lines: Range<usize>,
        mut steps: Range<usize>,
    ) {
        let Self { sweep, target, .. } = *self;
        let stops_early = sweep.undecided([L::splat(false); N]).is_some();
        let b_is_table = matches!(self.inputs[1], Operand::Table { .. });
        // The lines that are still swept, counted from the first. They are listed without a branch,
        // which would be mispredicted for every other line.
        let (mut list, mut listed) = ([0_u8; BLOCK_LINES], 0);
        let (mut pass, mut next) = (&mut Pass::new(), &mut Pass::new());
        // SAFETY: the block's lines exist in every table, and its outputs are the caller's. The
        // list holds only lines of the block, whose state the first loop writes.
        unsafe {
            let selected = Source::of(&self.inputs[3], 0);
            self.plan(pass, steps.clone(), stops_early);
            for (i, line) in lines.clone().enumerate() {
                let selected: L = selected.line(line);
                let open = self.is_open(*carried.0[i].write(sweep.start(selected)));
                list[listed] = i as u8;
                listed += usize::from(open && (!target.skip_unselected || selected.any()));
            }

            while pass.len > 0 && listed > 0 {
                let is_first = steps.start == 0;
                steps.start += pass.len;
                self.plan(next, steps.clone(), stops_early);
                for entry in 0..std::mem::take(&mut listed) {
                    let i = *list.get_unchecked(entry);
                    let line = lines.start + usize::from(i);
                    let slot = carried.0.get_unchecked_mut(usize::from(i));
                    let (mut state, selected) = (slot.assume_init_read(), selected.line(line));
                    for &Step { operands: [a, b, c], sign, target: plane } in pass.steps() {
                        let (a, b, c, sign) =
                            (a.line(line), b.line(line), c.line(line), sign.line(0));
                        let bits: L = sweep.step(&mut state, Plane { a, b, c, selected, sign });
                        if S::WRITES {
                            bits.write(plane + line * LINE_BYTES, target.streaming);
                        }
                    }
                    let open = self.is_open(*slot.write(state));
                    *list.get_unchecked_mut(listed) = i;
                    listed += usize::from(open);

                    // The hardware cannot guess where a search goes on. A sweep of all planes is
                    // faster without hints.
                    if stops_early {
                        // A decided line asks for the block's first again, which costs nothing.
                        next.prefetch(select_unpredictable(open, line, lines.start), b_is_table);
                        if is_first {
                            pass.prefetch(line + BLOCK_LINES, b_is_table);
                        }
                    }
                }
                std::mem::swap(&mut pass, &mut next);
            }
        }
    }

    /// The flags of a line of the block that was swept last.
    #[inline(always)]
    pub unsafe fn flags<L: Line>(
        &self,
        carried: &Carried<L, N>,
        selected: Source,
        line: usize,
    ) -> [L; N] {
        // SAFETY: `sweep_block` wrote that line's state, and the selection has the line.
        unsafe {
            self.sweep.flags(carried.0[line % BLOCK_LINES].assume_init_read(), selected.line(line))
        }
    }
}
