//! Reading an operand's planes, whichever kind it is.

use super::simd::{Line, prefetch};
use crate::isa::{LINE_BYTES, LINE_ROWS, Operand, Planes};

#[repr(align(64))]
struct Aligned([u64; 8]);

static CONSTANT_LINES: [Aligned; 2] = [Aligned([0; 8]), Aligned([!0; 8])];

/// One plane of an operand. A key's plane is one constant line that stands for all, so that a
/// single loop, with no branch in it, serves keys and tables alike.
#[derive(Clone, Copy)]
pub(super) struct Source {
    address: usize,
    /// All ones for a table, and zero for a constant.
    offset_mask: usize,
}

impl Source {
    #[inline(always)]
    pub fn constant(bit: bool) -> Self {
        Self { address: CONSTANT_LINES[usize::from(bit)].0.as_ptr() as usize, offset_mask: 0 }
    }

    /// Plane `plane` of `operand`, extended past its top.
    ///
    /// # Safety
    /// The operand must be readable.
    #[inline(always)]
    pub unsafe fn of(operand: &Operand, plane: usize) -> Self {
        match *operand {
            Operand::Table { planes, signed } => match stored(plane, planes.columns, signed) {
                Some(plane) => Self { address: planes.plane(plane), offset_mask: !0 },
                None => Self::constant(false),
            },
            Operand::Word { address, first, width, signed } => {
                Self::constant(match stored(plane, width, signed) {
                    // SAFETY: that bit is in the word.
                    Some(plane) => unsafe { bit_at(address, first + plane) },
                    None => false,
                })
            }
            Operand::Number(number) => Self::constant(number >> plane.min(127) & 1 == 1),
        }
    }

    #[inline(always)]
    pub fn address_of(self, line: usize) -> usize {
        self.address + ((line * LINE_BYTES) & self.offset_mask)
    }

    /// # Safety
    /// A table must have that line.
    #[inline(always)]
    pub unsafe fn line<L: Line>(self, line: usize) -> L {
        // SAFETY: passed on from the caller; a constant has the only line that its mask lets in.
        unsafe { L::load(self.address_of(line)) }
    }

    /// # Safety
    /// A table must have that word.
    #[inline(always)]
    pub unsafe fn word(self, word: usize) -> u64 {
        // SAFETY: as in `line`.
        unsafe { ((self.address + ((word * 8) & self.offset_mask)) as *const u64).read() }
    }

    /// # Safety
    /// A table must have that row.
    #[inline(always)]
    pub unsafe fn bit(self, row: usize) -> bool {
        // SAFETY: passed on from the caller.
        unsafe { self.word(row / 64) >> (row % 64) & 1 == 1 }
    }

    #[inline(always)]
    pub fn prefetch(self, line: usize) {
        prefetch(self.address_of(line));
    }
}

/// Which of `width` stored bits gives bit `bit` of the extended number, if it is not just zero.
#[inline(always)]
fn stored(bit: usize, width: usize, signed: bool) -> Option<usize> {
    if bit < width { Some(bit) } else { width.checked_sub(1).filter(|_| signed) }
}

/// # Safety
/// The plane at `address` must have that bit.
#[inline(always)]
unsafe fn bit_at(address: usize, bit: usize) -> bool {
    // SAFETY: passed on from the caller.
    unsafe { (address as *const u8).add(bit / 8).read() >> (bit % 8) & 1 == 1 }
}

/// The words of a plane, padding included.
///
/// # Safety
/// The plane must exist, and not be written while the slice lives.
#[inline(always)]
pub(super) unsafe fn words<'a>(planes: Planes, column: usize) -> &'a [u64] {
    // SAFETY: passed on from the caller; planes are aligned and padded to lines.
    unsafe { std::slice::from_raw_parts(planes.plane(column) as *const u64, planes.lines() * 8) }
}

/// The 64 bits of `words` from bit `start` on, with zeros past the end.
#[inline(always)]
pub(super) fn window(words: &[u64], start: usize) -> u64 {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    ((word(start / 64 + 1) << 64 | word(start / 64)) >> (start % 64)) as u64
}

/// A word with its lowest `count` bits set, which may be all or more than all.
#[inline(always)]
pub(super) fn low_bits(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { !0 }
}

/// The rows of a plane's last line that are not padding.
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

/// Writes a number to a word of at most 128 bits, cut to its length.
///
/// # Safety
/// The word must be writable.
#[inline]
pub(super) unsafe fn write_number(word: Planes, number: i128) {
    let mut line = [0; 8];
    line[0] = number as u64 & low_bits(word.rows);
    line[1] = (number >> 64) as u64 & low_bits(word.rows.saturating_sub(64));
    // SAFETY: passed on from the caller; even an empty word has a line.
    unsafe { (word.address as *mut [u64; 8]).write(line) }
}
