//! A gate of one word with the selected rows of a wide table, in place: Warshall's inner loop.
//!
//! Only the planes that the word's bit can change are read, and of those only the lines with a
//! selected row.

use std::ops::Range;

use super::block::{BLOCK_LINES, Job, block_lines};
use super::simd::{Kernel, Line};
use super::source::{Source, last_rows};
use crate::isa::{LINE_BYTES, Plane, Sweep};

/// The planes in a unit, which also has one block of rows.
pub(super) const UNIT_PLANES: usize = 64;

pub(super) struct WordGate<'a, S, const N: usize>(pub Job<'a, S, N>);

impl<S: Sweep<N>, const N: usize> WordGate<'_, S, N> {
    pub fn bands(&self) -> usize {
        self.0.steps.width.div_ceil(UNIT_PLANES)
    }

    #[inline(always)]
    fn gate<L: Line>(&self, a: L, b: L, selected: L) -> L {
        let (sweep, zeros) = (self.0.sweep, L::splat(false));
        sweep.step(&mut sweep.start(selected), Plane { a, b, c: zeros, selected, sign: zeros })
    }

    #[inline(always)]
    fn can_change<L: Line>(&self, bit: bool) -> bool {
        let (zeros, ones, b) = (L::splat(false), L::splat(true), L::splat(bit));
        (self.gate(zeros, b, ones) | !self.gate(ones, b, ones)).any()
    }
}

impl<S: Sweep<N>, const N: usize> Kernel for WordGate<'_, S, N> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, units: Range<usize>) {
        let (table, [_, word, _, selection]) = (self.0.target.planes, self.0.inputs);
        let changes = [self.can_change::<L>(false), self.can_change::<L>(true)];
        let mut listed = [(0, L::splat(false)); BLOCK_LINES];
        let (mut listed_block, mut len) = (usize::MAX, 0);
        // SAFETY: the operands are readable, and each unit has lines of the table to itself.
        unsafe {
            let selection = Source::of(selection, 0);
            for unit in units {
                let (block, first) = (unit / self.bands(), unit % self.bands() * UNIT_PLANES);
                if block != listed_block {
                    (listed_block, len) = (block, 0);
                    for line in block_lines(table, block) {
                        let real = if line + 1 == table.lines() {
                            last_rows(table.rows)
                        } else {
                            L::splat(true)
                        };
                        let selected = real & selection.line(line);
                        listed[len] = (line * LINE_BYTES, selected);
                        len += usize::from(selected.any());
                    }
                }
                for plane in first..table.columns.min(first + UNIT_PLANES) {
                    let bit = Source::of(word, plane).bit(0);
                    if !changes[usize::from(bit)] {
                        continue;
                    }
                    let (start, b, mut changed) =
                        (table.plane(plane), L::splat(bit), L::splat(false));
                    for &(offset, selected) in &listed[..len] {
                        let a = L::load(start + offset);
                        changed = changed | (a ^ self.gate(a, b, selected));
                    }
                    // A plane that is not written stays in the caches of other cores too.
                    if changed.any() {
                        for &(offset, selected) in &listed[..len] {
                            self.gate(L::load(start + offset), b, selected).store(start + offset);
                        }
                    }
                }
            }
        }
    }
}
