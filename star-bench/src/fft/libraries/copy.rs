//! A copy of the input: one pass over memory, which no transform of much data can beat.

use cudarc::driver::result::memcpy_dtod_async;
use rayon::prelude::*;

use super::{Job, Operands, Planned, Transformer};
use crate::fft::noise::Real;
use crate::{Error, Result};

struct Pass {
    len: usize,
    in_parallel: bool,
}

pub(super) fn plan<T: Real>(job: Job<'_>) -> Planned<T> {
    Ok(Box::new(Pass { len: job.problem.input_len(), in_parallel: job.threads > 1 }))
}

impl<T: Real> Transformer<T> for Pass {
    unsafe fn run(&mut self, operands: &mut Operands<'_, T>) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { input_to_output(operands, self.len, self.in_parallel) }
    }
}

/// # Safety
/// Both buffers must hold `len` numbers.
pub(in crate::fft) unsafe fn input_to_output<T: Real>(
    operands: &mut Operands<'_, T>,
    len: usize,
    in_parallel: bool,
) -> Result<()> {
    match operands {
        Operands::Host { input: Some(input), output } if in_parallel => {
            let share = len.div_ceil(rayon::current_num_threads());
            let parts = output[..len].par_chunks_mut(share).zip(input.par_chunks(share));
            parts.for_each(|(to, from)| to.copy_from_slice(from));
        }
        Operands::Host { input: Some(input), output } => output[..len].copy_from_slice(input),
        Operands::Cuda { input: Some(input), output } => {
            let (bytes, stream) = (len * size_of::<T>(), output.stream as _);
            // SAFETY: the caller vouches for the lengths, and lending made the context current.
            let queued = unsafe { memcpy_dtod_async(output.address, input.address, bytes, stream) };
            queued.map_err(|error| Error::Peer(format!("CUDA failed to copy: {error:?}")))?;
        }
        Operands::Host { input: None, .. } | Operands::Cuda { input: None, .. } => {}
    }
    Ok(())
}
