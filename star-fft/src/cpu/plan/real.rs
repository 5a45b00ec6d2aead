//! Real transforms along one axis. An even length is a complex transform of half as many points,
//! whose parts are the even and the odd samples. An odd one is a complex transform of its own length.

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
            } else {
                let spectrum = planner.scratch_lines(len, 0, to);
                planner.complex(len, from, &spectrum, role);
                planner.map(Operation::Copy { len: half + 1 }, &spectrum, to);
            }
        });
    }

    /// If `from` `is_packed`, it has each line's last bin in the imaginary part of its first.
    pub fn complex_to_real(
        &mut self,
        len: usize,
        from: &Lines,
        to: &Lines,
        is_packed: bool,
        role: Role,
    ) {
        if len == 1 {
            return self.complex(1, from, to, role);
        }
        let (lines, line_bytes) = self.real_block(len);
        self.in_blocks(lines, line_bytes, from, to, &|planner, from, to| {
            let half = len / 2;
            if len.is_multiple_of(2) {
                let tangled = planner.scratch_lines(half, 0, to);
                planner.map(Operation::Untangle { half, is_packed }, from, &tangled);
                planner.complex(half, &tangled, &planner.paired(to), role);
            } else {
                let spectrum = planner.scratch_lines(len, 0, to);
                planner.map(Operation::Mirror { len }, from, &spectrum);
                planner.complex(len, &spectrum, to, role);
            }
        });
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
