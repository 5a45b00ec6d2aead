//! Lines in AVX2 and AVX-512 registers.
//!
//! The two types are private, so their methods run only below the entry points here, whose callers
//! have checked the features. That is what makes each intrinsic safe to call.

use std::arch::x86_64::*;
use std::ops::Range;

use super::{Kernel, Line, bit_operators};
use crate::isa::Bits;

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

/// # Safety
/// That of [`Kernel::run`], and [`has_avx2`].
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) unsafe fn run_avx2<K: Kernel>(kernel: &K, units: Range<usize>) -> K::Output {
    // SAFETY: passed on from the caller.
    unsafe { kernel.run::<Avx2>(units) }
}

/// # Safety
/// That of [`Kernel::run`], and [`has_avx512`].
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
pub(super) unsafe fn run_avx512<K: Kernel>(kernel: &K, units: Range<usize>) -> K::Output {
    // SAFETY: passed on from the caller.
    unsafe { kernel.run::<Avx512>(units) }
}

#[derive(Clone, Copy)]
struct Avx2(__m256i, __m256i);

#[derive(Clone, Copy)]
struct Avx512(__m512i);

macro_rules! gate {
    ($name:ident, $avx2:ident, $avx512:ident) => {
        impl Avx2 {
            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                // SAFETY: `has_avx2`.
                unsafe { Self($avx2(self.0, other.0), $avx2(self.1, other.1)) }
            }
        }

        impl Avx512 {
            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                // SAFETY: `has_avx512`.
                unsafe { Self($avx512(self.0, other.0)) }
            }
        }
    };
}

gate!(and, _mm256_and_si256, _mm512_and_si512);
gate!(or, _mm256_or_si256, _mm512_or_si512);
gate!(xor, _mm256_xor_si256, _mm512_xor_si512);
bit_operators!(Avx2);
bit_operators!(Avx512);

impl Line for Avx2 {
    #[inline(always)]
    unsafe fn load(address: usize) -> Self {
        let halves = address as *const __m256i;
        // SAFETY: `has_avx2`, and the caller gives a readable line.
        unsafe { Self(_mm256_loadu_si256(halves), _mm256_loadu_si256(halves.add(1))) }
    }

    #[inline(always)]
    unsafe fn store(self, address: usize) {
        // SAFETY: the caller gives a writable, aligned line.
        unsafe { (address as *mut [__m256i; 2]).write([self.0, self.1]) }
    }

    #[inline(always)]
    unsafe fn stream(self, address: usize) {
        let halves = address as *mut __m256i;
        // SAFETY: `has_avx2`, and the caller gives a writable, aligned line.
        unsafe {
            _mm256_stream_si256(halves, self.0);
            _mm256_stream_si256(halves.add(1), self.1);
        }
    }

    #[inline(always)]
    fn any(self) -> bool {
        // SAFETY: `has_avx2`.
        unsafe {
            let either = _mm256_or_si256(self.0, self.1);
            _mm256_testz_si256(either, either) == 0
        }
    }

    #[inline(always)]
    fn unzip_bytes(self, next: Self) -> [Self; 2] {
        let ([a, b], [c, d]) = (unzip_halves(self), unzip_halves(next));
        [Self(a, c), Self(b, d)]
    }

    #[inline(always)]
    fn zip_bytes(self, odd: Self) -> [Self; 2] {
        [zip_halves(self.0, odd.0), zip_halves(self.1, odd.1)]
    }

    #[inline(always)]
    fn repeat(word: u64) -> Self {
        // SAFETY: `has_avx2`.
        let half = unsafe { _mm256_set1_epi64x(word.cast_signed()) };
        Self(half, half)
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        // SAFETY: `has_avx2`.
        unsafe {
            let bits = _mm_cvtsi32_si128(bits.cast_signed());
            Self(_mm256_sll_epi64(self.0, bits), _mm256_sll_epi64(self.1, bits))
        }
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        // SAFETY: `has_avx2`.
        unsafe {
            let bits = _mm_cvtsi32_si128(bits.cast_signed());
            Self(_mm256_srl_epi64(self.0, bits), _mm256_srl_epi64(self.1, bits))
        }
    }
}

#[inline(always)]
fn unzip_halves(Avx2(low, high): Avx2) -> [__m256i; 2] {
    // SAFETY: `has_avx2`.
    unsafe {
        // Each 128 bits become their even bytes, then their odd ones.
        let sort = _mm256_broadcastsi128_si256(_mm_set_epi64x(
            0x0F0D_0B09_0705_0301,
            0x0E0C_0A08_0604_0200,
        ));
        let first = _mm256_shuffle_epi8(_mm256_permute2x128_si256::<0x20>(low, high), sort);
        let second = _mm256_shuffle_epi8(_mm256_permute2x128_si256::<0x31>(low, high), sort);
        [_mm256_unpacklo_epi64(first, second), _mm256_unpackhi_epi64(first, second)]
    }
}

#[inline(always)]
fn zip_halves(even: __m256i, odd: __m256i) -> Avx2 {
    // SAFETY: `has_avx2`.
    unsafe {
        // Unpacking works within 128 bits, so the halves come out crossed.
        let (low, high) = (_mm256_unpacklo_epi8(even, odd), _mm256_unpackhi_epi8(even, odd));
        Avx2(
            _mm256_permute2x128_si256::<0x20>(low, high),
            _mm256_permute2x128_si256::<0x31>(low, high),
        )
    }
}

impl Line for Avx512 {
    #[inline(always)]
    unsafe fn load(address: usize) -> Self {
        // SAFETY: `has_avx512`, and the caller gives a readable line.
        Self(unsafe { _mm512_loadu_si512(address as *const __m512i) })
    }

    #[inline(always)]
    unsafe fn store(self, address: usize) {
        // SAFETY: the caller gives a writable, aligned line.
        unsafe { (address as *mut __m512i).write(self.0) }
    }

    #[inline(always)]
    unsafe fn stream(self, address: usize) {
        // SAFETY: `has_avx512`, and the caller gives a writable, aligned line.
        unsafe { _mm512_stream_si512(address as *mut __m512i, self.0) }
    }

    #[inline(always)]
    fn any(self) -> bool {
        // SAFETY: `has_avx512`.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn unzip_bytes(self, next: Self) -> [Self; 2] {
        let (a, b) = (self.0, next.0);
        // SAFETY: `has_avx512`.
        unsafe {
            let (byte, order) =
                (_mm512_set1_epi16(0xFF), _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7));
            let even = _mm512_packus_epi16(_mm512_and_si512(a, byte), _mm512_and_si512(b, byte));
            let odd = _mm512_packus_epi16(_mm512_srli_epi16::<8>(a), _mm512_srli_epi16::<8>(b));
            [
                Self(_mm512_permutexvar_epi64(order, even)),
                Self(_mm512_permutexvar_epi64(order, odd)),
            ]
        }
    }

    #[inline(always)]
    fn zip_bytes(self, odd: Self) -> [Self; 2] {
        // SAFETY: `has_avx512`.
        unsafe {
            let order = _mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7);
            let even = _mm512_permutexvar_epi64(order, self.0);
            let odd = _mm512_permutexvar_epi64(order, odd.0);
            [Self(_mm512_unpacklo_epi8(even, odd)), Self(_mm512_unpackhi_epi8(even, odd))]
        }
    }

    #[inline(always)]
    fn repeat(word: u64) -> Self {
        // SAFETY: `has_avx512`.
        Self(unsafe { _mm512_set1_epi64(word.cast_signed()) })
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        // SAFETY: `has_avx512`.
        Self(unsafe { _mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits.cast_signed())) })
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        // SAFETY: `has_avx512`.
        Self(unsafe { _mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits.cast_signed())) })
    }
}
