//! Sharing rows among a device's threads.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use star_core::backend::Processor;
use star_core::{Device, DeviceKind, Simd, Watch};

use crate::paths::Result;

/// The host's cores, as a device has them set up, and the caller who waits for them.
pub(crate) struct Team<'a> {
    pub device: &'a Device,
    pub watch: &'a Watch,
    progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> Team<'a> {
    pub fn new(device: &'a Device, watch: &'a Watch, progress: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { device, watch, progress }
    }

    pub fn threads(&self) -> usize {
        self.device.on_threads(rayon::current_num_threads)
    }

    pub fn simd(&self) -> Simd {
        match self.device.backend().processor() {
            Processor::Cpu { simd, .. } => simd,
            Processor::Cuda(_) => Simd::available().pop().unwrap_or(Simd::Portable),
        }
    }

    pub fn report(&self, share_done: f64) {
        (self.progress)(share_done);
    }

    /// Runs `work` so that rayon calls in it use these threads.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.device.on_threads(work)
    }

    /// Gives `work` each batch of `items`, with scratch memory that outlives the batch. If `work` is
    /// `#[inline(always)]`, it is compiled for the processor's vectors.
    pub(super) fn share<I: Send, S>(
        &self,
        items: &mut [I],
        batch: usize,
        scratch: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &mut [I]) -> Result<()> + Sync,
    ) -> Result<()> {
        let (total, done, simd) = (items.len(), Mutex::new(0), self.simd());
        let run_batch = |scratch: &mut S, items: &mut [I]| {
            self.watch.check()?;
            on_vectors(simd, &work, scratch, items)?;
            // Reports are made under the lock, so they never go back.
            let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += items.len();
            self.report(*done as f64 / total as f64);
            Ok(())
        };
        self.run(|| items.par_chunks_mut(batch).try_for_each_init(&scratch, run_batch))
    }
}

/// The CPU that keeps the results of sparse methods when a caller names `device`.
pub(crate) fn host(device: &Device) -> Device {
    if device.info().kind == DeviceKind::Cpu { device.clone() } else { Device::cpu() }
}

fn on_vectors<A, B, R>(simd: Simd, work: &impl Fn(A, B) -> R, a: A, b: B) -> R {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi2")]
    fn with_avx2<A, B, R>(work: &impl Fn(A, B) -> R, a: A, b: B) -> R {
        work(a, b)
    }
    match simd {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a device has only a level that the processor has, and both include these features.
        Simd::Avx2 | Simd::Avx512 => unsafe { with_avx2(work, a, b) },
        _ => work(a, b),
    }
}
