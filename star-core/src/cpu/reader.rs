//! The ways in which a pass gets an operand's planes. Each makes a loop of its own, with no choice
//! left in it.

use super::simd::{Line, prefetch};
use super::source::Source;
use crate::isa::{LINE_BYTES, Operand};

/// One plane of an operand.
pub(super) trait Reader<L>: Copy {
    /// # Safety
    /// The operand must be readable.
    unsafe fn new(operand: &Operand, plane: usize) -> Self;

    /// # Safety
    /// The plane must be of the reader's kind, and have that line.
    unsafe fn line(self, line: usize) -> L;

    fn prefetch(self, line: usize);
}

/// A plane that a table has.
#[derive(Clone, Copy)]
pub(super) struct Stored(usize);

impl<L: Line> Reader<L> for Stored {
    #[inline(always)]
    unsafe fn new(operand: &Operand, plane: usize) -> Self {
        Self(operand.planes().plane(plane))
    }

    #[inline(always)]
    unsafe fn line(self, line: usize) -> L {
        // SAFETY: the caller gives a line of the table.
        unsafe { L::load(self.0 + line * LINE_BYTES) }
    }

    #[inline(always)]
    fn prefetch(self, line: usize) {
        prefetch(self.0.wrapping_add(line * LINE_BYTES));
    }
}

/// A plane that is the same in all rows, kept in a register.
#[derive(Clone, Copy)]
pub(super) struct Constant<L>(L);

impl<L: Line> Reader<L> for Constant<L> {
    #[inline(always)]
    unsafe fn new(operand: &Operand, plane: usize) -> Self {
        // SAFETY: the caller gives a readable operand.
        Self(L::splat(unsafe { Source::of(operand, plane).bit(0) }))
    }

    #[inline(always)]
    unsafe fn line(self, _: usize) -> L {
        self.0
    }

    #[inline(always)]
    fn prefetch(self, _: usize) {}
}

/// Any plane.
impl<L: Line> Reader<L> for Source {
    #[inline(always)]
    unsafe fn new(operand: &Operand, plane: usize) -> Self {
        // SAFETY: passed on from the caller.
        unsafe { Self::of(operand, plane) }
    }

    #[inline(always)]
    unsafe fn line(self, line: usize) -> L {
        // SAFETY: passed on from the caller.
        unsafe { Self::line(self, line) }
    }

    #[inline(always)]
    fn prefetch(self, line: usize) {
        Self::prefetch(self, line);
    }
}
