//! Lanes in AVX2 and AVX-512 registers.
//!
//! Only the kernels of those instruction sets name the two types, and their callers have checked the
//! processor. That is what makes each intrinsic safe to call.

#![allow(
    clippy::missing_transmute_annotations,
    clippy::useless_transmute,
    reason = "each intrinsic fixes the types, and some are the register's own"
)]

use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::mem::{transmute, transmute_copy};

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use super::vector::{Vector, apply_to_each};
use crate::paths::Value;
use crate::paths::semiring::lanes::{Op, Primitives, Test, lanes};
use crate::paths::semiring::value::Kind::*;

/// Calls an intrinsic on registers that it may see as another type.
macro_rules! call {
    ($intrinsic:expr, $($argument:expr),*) => {
        transmute($intrinsic($(transmute($argument)),*))
    };
}

macro_rules! register {
    ($name:ident, $bits:ty, $words:literal, $set16:ident, $set32:ident, $set64:ident,
     { $($operation:pat => $intrinsic:ident,)* }) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name<T>($bits, PhantomData<T>);

        lanes!([T: Value] $name<T>);

        impl<T: Value> Primitives<T> for $name<T> {
            #[inline(always)]
            fn splat(value: T) -> Self {
                // SAFETY: see the module. The integer read is as large as the value.
                let bits = unsafe {
                    match T::KIND {
                        U16 => $set16(transmute_copy(&value)),
                        I32 | F32 => $set32(transmute_copy(&value)),
                        I64 | F64 => $set64(transmute_copy(&value)),
                    }
                };
                Self(bits, PhantomData)
            }

            #[inline(always)]
            fn apply(op: Op, a: Self, b: Self) -> Self {
                let op = if op == Op::MinOfMagnitudes && T::KIND != F32 { Op::Min } else { op };
                // SAFETY: see the module. Any bits are a register of any type, and an array.
                let bits = unsafe {
                    match (T::KIND, op) {
                        $($operation => call!($intrinsic, a.0, b.0),)*
                        (I64, Op::Min) => Self::choose(Test::Less, a, b, a, b).0,
                        (I64, Op::Max) => Self::choose(Test::Less, a, b, b, a).0,
                        _ => {
                            let (mut a, b): ([u64; $words], [u64; $words]) =
                                (transmute(a.0), transmute(b.0));
                            apply_to_each::<T>(op, cast_slice_mut(&mut a), cast_slice(&b));
                            transmute(a)
                        }
                    }
                };
                Self(bits, PhantomData)
            }

            #[inline(always)]
            fn choose(test: Test, a: Self, b: Self, then: Self, otherwise: Self) -> Self {
                // SAFETY: see the module.
                Self(unsafe { Self::blend(test, a.0, b.0, then.0, otherwise.0) }, PhantomData)
            }
        }

        impl<T: Value> Vector<T> for $name<T> {
            #[inline(always)]
            fn load(entries: &[T]) -> Self {
                assert!(entries.len() == Self::LANES);
                // SAFETY: the slice is as long as a register.
                Self(unsafe { entries.as_ptr().cast::<$bits>().read_unaligned() }, PhantomData)
            }

            #[inline(always)]
            fn store(self, entries: &mut [T]) {
                assert!(entries.len() == Self::LANES);
                // SAFETY: the slice is as long as a register, and any bits are a value.
                unsafe { entries.as_mut_ptr().cast::<$bits>().write_unaligned(self.0) }
            }

            #[inline(always)]
            fn repeat(copies: &[T]) -> Self {
                if T::KIND != U16 {
                    return Self::splat(copies[0]);
                }
                // SAFETY: see the module.
                Self(unsafe { $set32(pod_read_unaligned(cast_slice(copies))) }, PhantomData)
            }

            #[inline(always)]
            fn prefetch(entry: *const T) {
                // SAFETY: a prefetch never faults.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(entry.cast()) }
            }

            #[inline(always)]
            fn prefetch_far(entry: *const T) {
                // SAFETY: as above.
                unsafe { _mm_prefetch::<_MM_HINT_T1>(entry.cast()) }
            }
        }
    };
}

register!(Avx2, __m256i, 4, _mm256_set1_epi16, _mm256_set1_epi32, _mm256_set1_epi64x, {
    (U16, Op::Min) => _mm256_min_epu16,
    (U16, Op::Max) => _mm256_max_epu16,
    (U16, Op::Add) => _mm256_adds_epu16,
    (U16, Op::Sub) => _mm256_subs_epu16,
    (U16, Op::WrappingAdd) => _mm256_add_epi16,
    (I32, Op::Min) => _mm256_min_epi32,
    (I32, Op::Max) => _mm256_max_epi32,
    (I32, Op::WrappingAdd) => _mm256_add_epi32,
    (I64, Op::WrappingAdd) => _mm256_add_epi64,
    (F32, Op::Min) => _mm256_min_ps,
    // The minimum of integers competes less with the sums for a core's units.
    (F32, Op::MinOfMagnitudes) => _mm256_min_epi32,
    (F32, Op::Max) => _mm256_max_ps,
    (F32, Op::Add | Op::WrappingAdd) => _mm256_add_ps,
    (F32, Op::Sub) => _mm256_sub_ps,
    (F32, Op::Mul) => _mm256_mul_ps,
    (F32, Op::Div) => _mm256_div_ps,
    (F64, Op::Min) => _mm256_min_pd,
    (F64, Op::Max) => _mm256_max_pd,
    (F64, Op::Add | Op::WrappingAdd) => _mm256_add_pd,
    (F64, Op::Sub) => _mm256_sub_pd,
    (F64, Op::Mul) => _mm256_mul_pd,
    (F64, Op::Div) => _mm256_div_pd,
    (_, Op::And) => _mm256_and_si256,
    (_, Op::Or) => _mm256_or_si256,
});

register!(Avx512, __m512i, 8, _mm512_set1_epi16, _mm512_set1_epi32, _mm512_set1_epi64, {
    (U16, Op::Min) => _mm512_min_epu16,
    (U16, Op::Max) => _mm512_max_epu16,
    (U16, Op::Add) => _mm512_adds_epu16,
    (U16, Op::Sub) => _mm512_subs_epu16,
    (U16, Op::WrappingAdd) => _mm512_add_epi16,
    (I32, Op::Min) => _mm512_min_epi32,
    (I32, Op::Max) => _mm512_max_epi32,
    (I32, Op::WrappingAdd) => _mm512_add_epi32,
    (I64, Op::WrappingAdd) => _mm512_add_epi64,
    (F32, Op::Min) => _mm512_min_ps,
    (F32, Op::MinOfMagnitudes) => _mm512_min_epi32,
    (F32, Op::Max) => _mm512_max_ps,
    (F32, Op::Add | Op::WrappingAdd) => _mm512_add_ps,
    (F32, Op::Sub) => _mm512_sub_ps,
    (F32, Op::Mul) => _mm512_mul_ps,
    (F32, Op::Div) => _mm512_div_ps,
    (F64, Op::Min) => _mm512_min_pd,
    (F64, Op::Max) => _mm512_max_pd,
    (F64, Op::Add | Op::WrappingAdd) => _mm512_add_pd,
    (F64, Op::Sub) => _mm512_sub_pd,
    (F64, Op::Mul) => _mm512_mul_pd,
    (F64, Op::Div) => _mm512_div_pd,
    (_, Op::And) => _mm512_and_si512,
    (_, Op::Or) => _mm512_or_si512,
});

impl<T: Value> Avx2<T> {
    #[inline(always)]
    unsafe fn blend(
        test: Test,
        a: __m256i,
        b: __m256i,
        then: __m256i,
        otherwise: __m256i,
    ) -> __m256i {
        // SAFETY: see the module. Any bits are a register of any type.
        unsafe {
            let holds = match (T::KIND, test) {
                (U16, Test::Less) => {
                    let fails = _mm256_cmpeq_epi16(_mm256_max_epu16(a, b), a);
                    return _mm256_blendv_epi8(then, otherwise, fails);
                }
                (U16, Test::Equal) => _mm256_cmpeq_epi16(a, b),
                (I32, Test::Less) => _mm256_cmpgt_epi32(b, a),
                (I32, Test::Equal) => _mm256_cmpeq_epi32(a, b),
                (I64, Test::Less) => _mm256_cmpgt_epi64(b, a),
                (I64, Test::Equal) => _mm256_cmpeq_epi64(a, b),
                (F32, Test::Less) => call!(_mm256_cmp_ps::<_CMP_LT_OQ>, a, b),
                (F32, Test::Equal) => call!(_mm256_cmp_ps::<_CMP_EQ_OQ>, a, b),
                (F64, Test::Less) => call!(_mm256_cmp_pd::<_CMP_LT_OQ>, a, b),
                (F64, Test::Equal) => call!(_mm256_cmp_pd::<_CMP_EQ_OQ>, a, b),
            };
            _mm256_blendv_epi8(otherwise, then, holds)
        }
    }
}

impl<T: Value> Avx512<T> {
    #[inline(always)]
    unsafe fn blend(
        test: Test,
        a: __m512i,
        b: __m512i,
        then: __m512i,
        otherwise: __m512i,
    ) -> __m512i {
        // SAFETY: see the module. Any bits are a register of any type.
        unsafe {
            let holds: u32 = match (T::KIND, test) {
                (U16, Test::Less) => _mm512_cmplt_epu16_mask(a, b),
                (U16, Test::Equal) => _mm512_cmpeq_epu16_mask(a, b),
                (I32, Test::Less) => _mm512_cmplt_epi32_mask(a, b).into(),
                (I32, Test::Equal) => _mm512_cmpeq_epi32_mask(a, b).into(),
                (I64, Test::Less) => _mm512_cmplt_epi64_mask(a, b).into(),
                (I64, Test::Equal) => _mm512_cmpeq_epi64_mask(a, b).into(),
                (F32, Test::Less) => _mm512_cmplt_ps_mask(transmute(a), transmute(b)).into(),
                (F32, Test::Equal) => _mm512_cmpeq_ps_mask(transmute(a), transmute(b)).into(),
                (F64, Test::Less) => _mm512_cmplt_pd_mask(transmute(a), transmute(b)).into(),
                (F64, Test::Equal) => _mm512_cmpeq_pd_mask(transmute(a), transmute(b)).into(),
            };
            match T::KIND {
                U16 => _mm512_mask_blend_epi16(holds, otherwise, then),
                I32 | F32 => _mm512_mask_blend_epi32(holds as u16, otherwise, then),
                I64 | F64 => _mm512_mask_blend_epi64(holds as u8, otherwise, then),
            }
        }
    }
}
