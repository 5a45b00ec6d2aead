//! Lines as plain words, which the compiler vectorises as far as the target allows.

use std::array::from_fn;
use std::ops::Range;

use super::{Kernel, Line, bit_operators};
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

impl Bits for Words {
    #[inline(always)]
    fn splat(bit: bool) -> Self {
        Self([u64::from(bit).wrapping_neg(); 8])
    }
}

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
    fn unzip_bytes(self, next: Self) -> [Self; 2] {
        let pairs: [u16; 64] = bytemuck::cast([self.0, next.0]);
        [0, 1].map(|byte| Self(bytemuck::cast(pairs.map(|pair| pair.to_le_bytes()[byte]))))
    }

    #[inline(always)]
    fn zip_bytes(self, odd: Self) -> [Self; 2] {
        let [even, odd]: [[u8; 64]; 2] = bytemuck::cast([self.0, odd.0]);
        let pairs: [u16; 64] = from_fn(|i| u16::from_le_bytes([even[i], odd[i]]));
        bytemuck::cast::<_, [[u64; 8]; 2]>(pairs).map(Self)
    }

    #[inline(always)]
    fn split_bytes(self) -> [u64; 8] {
        swap_bytes(self.0.map(transpose_bits))
    }

    #[inline(always)]
    fn join_bytes(planes: [u64; 8]) -> Self {
        Self(swap_bytes(planes).map(transpose_bits))
    }
}

/// Transposes a word as 8 by 8 bits, by exchanging ever larger blocks across the diagonal.
#[inline(always)]
fn transpose_bits(mut word: u64) -> u64 {
    for (shift, upper) in
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0xF0F0_F0F0)]
    {
        let differ = (word ^ (word >> shift)) & upper;
        word ^= differ | (differ << shift);
    }
    word
}

/// Transposes eight words as 8 by 8 bytes.
#[inline(always)]
fn swap_bytes(words: [u64; 8]) -> [u64; 8] {
    from_fn(|i| u64::from_le_bytes(from_fn(|j| words[j].to_le_bytes()[i])))
}
