//! Sharing rows among a device's threads.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use star_core::backend::Processor;
use star_core::{Device, DeviceKind, Simd, Watch};

use super::rows::Row;
use crate::paths::Result;

/// The host's cores, as a device has them set up, and the caller who waits for them.
pub(crate) struct Team<'a> {
    pub device: &'a Device,
    pub watch: &'a Watch,
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Team<'_> {
    pub fn threads(&self) -> usize {
        self.device.on_threads(rayon::current_num_threads)
    }

    pub fn simd(&self) -> Simd {
        match self.device.backend().processor() {
            Processor::Cpu { simd, .. } => simd,
            Processor::Cuda(_) => Simd::available().pop().unwrap_or(Simd::Portable),
        }
    }

    /// Runs `work` so that rayon calls in it use these threads.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.device.on_threads(work)
    }

    /// Gives each thread a worker, and them the rows in batches.
    pub(super) fn share<'w>(
        &self,
        rows: &mut [Row<'_>],
        batch: usize,
        worker: &(dyn Fn() -> Worker<'w> + Sync),
    ) -> Result<()> {
        let (total, threads) = (rows.len(), self.threads().min(rows.len().div_ceil(batch)));
        let (batches, done) = (Mutex::new(rows.chunks_mut(batch)), Mutex::new(0));
        let next_batch = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |_| {
            let mut worker = worker();
            while let Some(rows) = next_batch() {
                if let Err(error) =
                    self.watch.check().map_err(Into::into).and_then(|()| worker(rows))
                {
                    // That leaves the other threads nothing to go on with.
                    while next_batch().is_some() {}
                    return Err(error);
                }
                // Reports are made under the lock, so they never go back.
                let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
                *done += rows.len();
                (self.progress)(*done as f64 / total as f64);
            }
            Ok(())
        };
        self.run(|| (0..threads).into_par_iter().try_for_each(work))
    }
}

/// Fills a batch of rows, in scratch memory that it keeps for the next.
pub(super) type Worker<'a> = Box<dyn FnMut(&mut [Row<'_>]) -> Result<()> + 'a>;

/// The CPU that keeps the results of sparse methods when a caller names `device`.
pub(crate) fn host(device: &Device) -> Device {
    if device.info().kind == DeviceKind::Cpu { device.clone() } else { Device::cpu() }
}
