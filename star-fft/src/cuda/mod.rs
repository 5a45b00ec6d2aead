//! Transforms on a GPU, by kernels that are generated for the exact job.
//!
//! | Step | Module |
//! |---|---|
//! | Each axis is split into lengths that a block can hold | `factors`, `cost` |
//! | Those become passes over memory | `route`, `pass` |
//! | Passes whose data can stay in the second cache share a kernel | `fusion`, `kernel` |
//! | A block's share of a pass is split into stages | `tile`, `exchange`, `block` |
//! | The text is written, and the tables that it names | `source`, `butterfly`, `tables` |

mod block;
mod butterfly;
mod cost;
mod exchange;
mod factors;
mod fusion;
mod kernel;
mod pass;
mod route;
mod schedule;
mod source;
mod tables;
#[cfg(test)]
mod tests;
mod tile;
mod tuning;

use std::sync::Arc;

use star_core::backend::{Gpu, GpuKernel};
use star_core::{Device, Result, Workspace};

use crate::Float;
use crate::engine::{Call, Engine, Job};
use schedule::Schedule;
use tuning::Target;

/// A larger upload would first pin buffers, which takes four times as long as these tables do.
const UPLOADED_BYTES: usize = 2 << 20;

pub(crate) fn prepare<T: Float>(
    device: &Device,
    gpu: &dyn Gpu,
    job: &Job,
) -> Result<Box<dyn Engine>> {
    let schedule = Schedule::new(job, &Target { limits: gpu.limits(), is_double: T::IS_DOUBLE });
    // Tables that the card cannot hold are refused before the host has worked on them.
    let tables = Workspace::new(device, schedule.tables.len().saturating_mul(2 * size_of::<T>()))?;
    let sources: Vec<_> =
        schedule.sources.iter().map(|text| (text.as_str(), source::ENTRY)).collect();
    let kernels = gpu.kernels(&sources)?;
    let entries = schedule.tables.entries::<T>()?;
    for (i, piece) in bytemuck::cast_slice(&entries[..]).chunks(UPLOADED_BYTES).enumerate() {
        // SAFETY: the workspace is new, and of the entries' size.
        unsafe { device.backend().upload(piece, tables.address() + i * UPLOADED_BYTES)? };
    }
    Ok(Box::new(CudaEngine { schedule, kernels, tables }))
}

#[derive(Debug)]
struct CudaEngine {
    schedule: Schedule,
    kernels: Vec<Arc<dyn GpuKernel>>,
    tables: Workspace,
}

impl Engine for CudaEngine {
    fn scratch_bytes(&self) -> usize {
        self.schedule.scratch_bytes
    }

    fn passes(&self) -> Vec<String> {
        self.schedule.kernels.iter().map(ToString::to_string).collect()
    }

    unsafe fn run(&self, call: &Call) -> Result<()> {
        self.schedule.launches(*call, self.tables.address()).try_for_each(|(i, grid, arguments)| {
            // SAFETY: the kernels touch what the job describes, for which the caller vouches.
            unsafe { self.kernels[i].launch(grid, bytemuck::bytes_of(&arguments)) }
        })
    }
}
