//! The engines of one plan, each prepared when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use star_core::backend::Processor;
use star_core::{Device, Result};

use crate::engine::{Engine, Job};

#[derive(Debug)]
pub(crate) struct Prepared {
    pub engine: Box<dyn Engine>,
    pub scratch_bytes: usize,
}

/// All that tells one job on packed data from another of the same plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variant {
    pub is_complex_to_real: bool,
    pub in_place: bool,
    pub is_aligned: bool,
}

impl Variant {
    #[inline]
    fn number(self) -> usize {
        4 * usize::from(self.is_complex_to_real)
            + 2 * usize::from(self.in_place)
            + usize::from(self.is_aligned)
    }
}

#[derive(Debug)]
pub(crate) struct Engines {
    device: Device,
    is_double: bool,
    by_job: Mutex<HashMap<Job, Arc<Prepared>>>,
    /// Those for packed data again, which a short transform must find without a lock.
    by_variant: [OnceLock<Arc<Prepared>>; 8],
}

impl Engines {
    pub fn new(device: &Device, is_double: bool) -> Self {
        let (by_job, by_variant) = Default::default();
        Self { device: device.clone(), is_double, by_job, by_variant }
    }

    /// The engine for packed data, whose job is asked for only once.
    #[inline]
    pub fn packed(&self, variant: Variant, job: impl FnOnce() -> Job) -> Result<&Arc<Prepared>> {
        let slot = &self.by_variant[variant.number()];
        match slot.get() {
            Some(prepared) => Ok(prepared),
            None => self.get(job()).map(|prepared| slot.get_or_init(|| prepared)),
        }
    }

    /// That engine, if it has been prepared.
    #[inline]
    pub fn ready(&self, variant: Variant) -> Option<&Prepared> {
        self.by_variant[variant.number()].get().map(|prepared| &**prepared)
    }

    #[cold]
    pub fn get(&self, job: Job) -> Result<Arc<Prepared>> {
        if let Some(prepared) = self.lock().get(&job) {
            return Ok(Arc::clone(prepared));
        }
        // No lock is held meanwhile: a thread that waits for rayon may take up a task that needs it.
        let engine = prepare(&self.device, &job, self.is_double)?;
        // A caller's stream would not wait for the upload of the tables.
        self.device.synchronize()?;
        let prepared = Arc::new(Prepared { scratch_bytes: engine.scratch_bytes(), engine });
        Ok(Arc::clone(self.lock().entry(job).or_insert(prepared)))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Job, Arc<Prepared>>> {
        self.by_job.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// This is not generic, so that the engines are compiled once, and with this crate's optimisation.
fn prepare(device: &Device, job: &Job, is_double: bool) -> Result<Box<dyn Engine>> {
    match (device.backend().processor(), is_double) {
        (Processor::Cuda(gpu), false) => crate::cuda::prepare::<f32>(device, gpu, job),
        (Processor::Cuda(gpu), true) => crate::cuda::prepare::<f64>(device, gpu, job),
        (_, false) => crate::cpu::prepare::<f32>(device, job),
        (_, true) => crate::cpu::prepare::<f64>(device, job),
    }
}
