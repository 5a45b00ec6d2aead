//! Real transforms along one axis. An even length is a complex transform of half as many points,
//! whose parts are the even and the odd samples. An odd one is a complex transform of its own length,
//! of which a long line leaves out the half that symmetry gives.

use super::factors::{largest_prime, pass_lengths};
use super::layout::Lines;
use super::planner::Planner;
use super::{Operation, Parts, Role};
use crate::cpu::tuning::BLOCK_BYTES;

impl Planner {
    pub fn real_to_complex(&mut self, len: usize, from: &Lines, to: &Lines, role: Role) {
        if len == 1 {
            return self.complex(1, from, to, role);
        }
        let (lines, line_bytes) = self.real_block(len);
        self.in_blocks(lines, line_bytes, from, to, &|planner, from, to| {
            let half = len / 2;
            if len.is_multiple_of(2) {
                planner.complex(half, &planner.paired(from), to, role);
                planner.map(Operation::Untangle { half, is_packed: false }, to, to);
            } else if is_folded(len, lines) {
                planner.folded(len, from, to, role);
            } else {
                let spectrum = planner.scratch_lines(len, 0, to);
                planner.complex(len, from, &spectrum, role);
                planner.map(Operation::Copy { len: half + 1 }, &spectrum, to);
            }
        });
    }

    /// A `from` that is real is packed: its lines have the `len` parts of their bins that count.
    pub fn complex_to_real(&mut self, len: usize, from: &Lines, to: &Lines, role: Role) {
        if len == 1 {
            return self.complex(1, from, to, role);
        }
        let (lines, line_bytes) = self.real_block(len);
        self.in_blocks(lines, line_bytes, from, to, &|planner, from, to| {
            let half = len / 2;
            if len.is_multiple_of(2) {
                let tangled = planner.scratch_lines(half, 0, to);
                let is_packed = from.first.parts == Parts::RealOnly;
                let bins = if is_packed { &planner.paired(from) } else { from };
                planner.map(Operation::Untangle { half, is_packed }, bins, &tangled);
                planner.complex(half, &tangled, &planner.paired(to), role);
            } else if is_folded(len, lines) {
                planner.folded(len, from, to, role);
            } else {
                let spectrum = planner.scratch_lines(len, 0, to);
                planner.map(Operation::Mirror { len }, from, &spectrum);
                planner.complex(len, &spectrum, to, role);
            }
        });
    }

    /// Either way between an odd number of reals and their bins. The pass next to the reals has
    /// results in conjugate pairs, so the others need only one of each. It is the longest pass, since
    /// its unpaired bin is what the scratch has more than the spectrum.
    fn folded(&mut self, len: usize, from: &Lines, to: &Lines, role: Role) {
        let longest = self.longest_pass(from.first.is_far);
        let mut digits = pass_lengths(len, longest, false, self.registers);
        digits.sort_unstable();
        let (row, mut held) = (digits[digits.len() - 1], digits.clone());
        held[digits.len() - 1] = row / 2 + 1;
        let halves = self.scratch_lines(held.iter().product(), 0, to);
        if to.first.parts == Parts::RealOnly {
            self.map(Operation::Fold { len, row }, from, &halves);
            self.passes_along(&digits, &held, [&halves, &halves, to], role);
        } else {
            digits.reverse();
            held.reverse();
            self.passes_along(&digits, &held, [from, &halves, &halves], role);
            self.map(Operation::Fold { len, row }, &halves, to);
        }
    }

    /// The lines in a block, and the bytes of each.
    fn real_block(&self, len: usize) -> (usize, usize) {
        let line_bytes = len * self.registers.element / 2;
        let lines = BLOCK_BYTES / line_bytes;
        ((lines - lines % self.registers.lanes).max(1), line_bytes)
    }

    /// Real lines as complex ones of half the length.
    pub fn paired(&self, real: &Lines) -> Lines {
        let stride = real.first.stride;
        let is_dense = 2 * stride == self.registers.element;
        real.with(2 * stride, if is_dense { Parts::Adjacent } else { Parts::Apart(stride) })
    }
}

/// Whether odd lines take several passes, since they are smooth and too long to share a block.
fn is_folded(len: usize, block_lines: usize) -> bool {
    block_lines == 1 && largest_prime(len).is_some()
}
