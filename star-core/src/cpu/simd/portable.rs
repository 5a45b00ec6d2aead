//! Lines as plain words, which the compiler vectorises as far as the target allows.

use std::array::from_fn;
use std::ops::Range;

use super::{Kernel, Line, Unzip, bit_operators};
use crate::isa::Bits;

/// # Safety
/// That of [`Kernel::run`].
#[inline(never)]
pub(super) unsafe fn run<K: Kernel>(kernel: &K, units: Range<usize>) -> K::Output {
    // SAFETY: passed on from the caller.
    unsafe { kernel.run::<Words>(units) }
}

#[derive(Clone, Copy)]
struct Words([u64; 8]);

impl Words {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] & other.0[i]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] | other.0[i]))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] ^ other.0[i]))
    }
}

bit_operators!(Words);

impl Line for Words {
    #[inline(always)]
    unsafe fn load(address: usize) -> Self {
        // SAFETY: the caller gives a readable line.
        Self(unsafe { (address as *const [u64; 8]).read_unaligned() })
    }

    #[inline(always)]
    unsafe fn store(self, address: usize) {
        // SAFETY: the caller gives a writable, aligned line.
        unsafe { (address as *mut [u64; 8]).write(self.0) }
    }

    #[inline(always)]
    unsafe fn stream(self, address: usize) {
        // SAFETY: passed on from the caller.
        unsafe { self.store(address) }
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    fn deal<const N: usize>(lines: [Self; N]) -> [Self; N] {
        Self::deal_by_unzipping(lines)
    }

    #[inline(always)]
    fn zip_bytes(self, odd: Self) -> [Self; 2] {
        let [even, odd]: [[u8; 64]; 2] = bytemuck::cast([self.0, odd.0]);
        let pairs: [u16; 64] = from_fn(|i| u16::from_le_bytes([even[i], odd[i]]));
        bytemuck::cast::<_, [[u64; 8]; 2]>(pairs).map(Self)
    }

    #[inline(always)]
    fn repeat(word: u64) -> Self {
        Self([word; 8])
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(self.0.map(|word| word << bits))
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(self.0.map(|word| word >> bits))
    }
}

impl Unzip for Words {
    #[inline(always)]
    fn unzip_bytes(self, next: Self) -> [Self; 2] {
        let pairs: [u16; 64] = bytemuck::cast([self.0, next.0]);
        [0, 1].map(|byte| Self(bytemuck::cast(pairs.map(|pair| pair.to_le_bytes()[byte]))))
    }
}
