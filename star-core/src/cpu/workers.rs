//! Sharing a kernel's work among threads.

use std::fmt;
use std::ops::Range;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::simd::{Kernel, Simd, Supported};
use crate::{Error, ErrorKind, Result};

/// The least memory traffic that repays waking another thread.
const LEAST_TASK_BYTES: usize = 512 << 10;
/// Enough tasks that the threads finish together, even if one is slow.
const TASKS_PER_THREAD: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Workers {
    simd: Supported,
    /// `None` is rayon's current pool.
    pool: Option<ThreadPool>,
}

impl Workers {
    pub fn new(simd: Option<Simd>, threads: Option<usize>) -> Result<Self> {
        let simd = simd.map_or(Ok(Supported::default()), Supported::new)?;
        Ok(Self { simd, pool: threads.map(start_threads).transpose()? })
    }

    fn threads(&self) -> usize {
        self.pool.as_ref().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads)
    }

    fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Runs `kernel` on all of `0..units`, and combines the results in order. Each unit moves about
    /// `unit_bytes`; little work stays on the calling thread.
    ///
    /// # Safety
    /// The kernel's own, for every unit.
    #[inline]
    pub unsafe fn reduce<K: Kernel>(
        &self,
        kernel: &K,
        units: usize,
        unit_bytes: usize,
        combine: impl Fn(K::Output, K::Output) -> K::Output + Send + Sync,
    ) -> K::Output {
        // SAFETY: passed on from the caller; the ranges below do not overlap.
        let run = |units: Range<usize>| unsafe { self.simd.run(kernel, units) };
        let worthwhile = units.saturating_mul(unit_bytes) / LEAST_TASK_BYTES;
        if worthwhile < 2 || self.threads() == 1 {
            return run(0..units);
        }
        let tasks = worthwhile.min(units).min(self.threads() * TASKS_PER_THREAD);
        let task = |i: usize| run(units * i / tasks..units * (i + 1) / tasks);
        self.install(|| (0..tasks).into_par_iter().with_max_len(1).map(task).reduce_with(combine))
            .expect("there is a task")
    }

    /// As [`reduce`](Self::reduce), for a kernel with no result.
    #[inline]
    pub unsafe fn run<K: Kernel<Output = ()>>(&self, kernel: &K, units: usize, unit_bytes: usize) {
        // SAFETY: passed on from the caller.
        unsafe { self.reduce(kernel, units, unit_bytes, |(), ()| ()) }
    }

    #[inline]
    pub fn copy(&self, source: &[u8], target: &mut [u8]) {
        const CHUNK: usize = 2 * LEAST_TASK_BYTES;
        if source.len() <= CHUNK {
            return target.copy_from_slice(source);
        }
        let chunks = target.par_chunks_mut(CHUNK).zip(source.par_chunks(CHUNK));
        self.install(|| chunks.for_each(|(target, source)| target.copy_from_slice(source)));
    }
}

fn start_threads(threads: usize) -> Result<ThreadPool> {
    /// Far above any processor, and far below what brings a system to a halt.
    const MOST_THREADS: usize = 4096;
    if !(1..=MOST_THREADS).contains(&threads) {
        return Err(Error::invalid(format!("threads must be 1 to {MOST_THREADS}, not {threads}")));
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|i| format!("star-{i}"));
    let refused = |cause| ErrorKind::Backend(format!("cannot start {threads} threads: {cause}"));
    Ok(pool.build().map_err(refused)?)
}

impl fmt::Display for Workers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let threads = self.threads();
        write!(f, "{threads} thread{}, {}", if threads == 1 { "" } else { "s" }, self.simd.level())
    }
}
