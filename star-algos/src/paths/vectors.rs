//! Plain loops, compiled for wider vectors than the target's.

use star_core::Simd;

/// Runs `work`, which must be `#[inline(always)]`, as compiled for AVX2 if `simd` and the processor allow.
#[inline(always)]
pub(super) fn on_vectors<R>(simd: Simd, work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi2")]
    fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    match simd {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the guard has detected these features.
        Simd::Avx2 | Simd::Avx512 if star_core::Level::avx2().is_some() => unsafe {
            with_avx2(work)
        },
        _ => work(),
    }
}
