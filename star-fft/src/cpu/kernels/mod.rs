//! The inner loops, written once over [`Vector`] and compiled for each instruction set.
//!
//! A kernel and all that it calls are `#[inline(always)]`, so that they are compiled inside the
//! entry point that enables the processor's features. They work on plain addresses, so nothing
//! outside this module depends on the precision's type.

mod butterfly;
mod maps;
mod moves;
mod portable;
mod stage;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use star_core::Simd;

pub use maps::{Line, Span};
pub use moves::Move;
use portable::Portable;
pub use stage::{PAIRS_AT_ONCE, Rows, Sweep};
use stage::{PrimeStage, Stage};
use vector::Vector;

use super::plan::Registers;

pub trait Kernel {
    type Arguments;

    /// # Safety
    /// The addresses in the arguments must hold what those say, and what is written there must be
    /// this thread's alone.
    unsafe fn run<V: Vector>(arguments: &Self::Arguments);
}

/// A compiled [`Kernel`], with the safety of its `run`.
pub type Entry<Arguments> = unsafe fn(&Arguments);

/// The kernels of one precision, for an instruction set that the processor has. A pair is for the
/// forward and the inverse direction.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    pub registers: Registers,
    /// The stage of a radix, as the last one or not.
    pub stage: fn(usize, bool) -> Entry<Sweep>,
    pub gather: Entry<Move>,
    pub scatter: [Entry<Move>; 2],
    pub multiply: [Entry<Span>; 2],
    pub untangle: [Entry<Span>; 2],
    pub mirror: Entry<Span>,
}

impl Kernels {
    /// The best that `simd` allows.
    pub fn new(simd: Simd, is_double: bool) -> Self {
        let simd = if Simd::available().contains(&simd) { simd } else { Simd::Portable };
        match (simd, is_double) {
            #[cfg(target_arch = "x86_64")]
            (Simd::Avx512, false) => Self::of::<x86::Avx512<f32>>(),
            #[cfg(target_arch = "x86_64")]
            (Simd::Avx512, true) => Self::of::<x86::Avx512<f64>>(),
            // A device's AVX2 does not promise FMA.
            #[cfg(target_arch = "x86_64")]
            (Simd::Avx2, false) if is_x86_feature_detected!("fma") => Self::of::<x86::Avx2<f32>>(),
            #[cfg(target_arch = "x86_64")]
            (Simd::Avx2, true) if is_x86_feature_detected!("fma") => Self::of::<x86::Avx2<f64>>(),
            (_, false) => Self::of::<Portable<f32, 2>>(),
            (_, true) => Self::of::<Portable<f64, 1>>(),
        }
    }

    /// With the lanes of AVX-512, on any processor.
    #[cfg(test)]
    pub fn widest_portable() -> Self {
        Self::of::<Portable<f32, { vector::MOST_LANES }>>()
    }

    fn of<V: Vector>() -> Self {
        Self {
            registers: Registers { element: V::ELEMENT, lanes: V::LANES, count: V::REGISTERS },
            stage: stage::<V>,
            gather: V::enter::<moves::Gather>,
            scatter: [V::enter::<moves::Scatter<false>>, V::enter::<moves::Scatter<true>>],
            multiply: [V::enter::<maps::Multiply<false>>, V::enter::<maps::Multiply<true>>],
            untangle: [V::enter::<maps::Untangle<false>>, V::enter::<maps::Untangle<true>>],
            mirror: V::enter::<maps::Mirror>,
        }
    }
}

fn stage<V: Vector>(radix: usize, is_last: bool) -> Entry<Sweep> {
    macro_rules! among {
        ($($radix:literal)*) => {
            match (radix, is_last) {
                (1, _) => V::enter::<Stage<1, true>>,
                $(($radix, false) => V::enter::<Stage<$radix, false>>,
                ($radix, true) => V::enter::<Stage<$radix, true>>,)*
                (_, false) => V::enter::<PrimeStage<false>>,
                (_, true) => V::enter::<PrimeStage<true>>,
            }
        };
    }
    among!(2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
}

/// Starts to fetch a cache line. Any address is harmless.
#[inline(always)]
fn prefetch(_address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(_address as *const i8);
    }
}
