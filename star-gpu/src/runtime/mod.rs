//! What any CUDA code of ours needs: cards, memory, transfers, and compiled kernels.
//! Nothing here knows the instruction set.

mod card;
mod compiler;
mod context;
mod disk_cache;
mod event;
mod kernel_cache;
mod locate;
mod stream;
mod transfer;

pub(crate) use card::Card;
pub(crate) use compiler::Compiler;
pub(crate) use context::Context;
pub(crate) use event::Event;
pub(crate) use kernel_cache::{Function, KernelCache, Source};
pub(crate) use stream::Stream;
pub(crate) use transfer::Transfers;

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;
use star_core::{Error, ErrorKind, Result};

/// Turns the driver's answer into ours.
trait Doing<T> {
    /// `action` completes the sentence "CUDA failed to ...".
    fn doing(self, action: &str) -> Result<T>;
}

impl<T> Doing<T> for Result<T, DriverError> {
    fn doing(self, action: &str) -> Result<T> {
        self.map_err(|cause| failure(action, cause))
    }
}

impl Doing<()> for CUresult {
    fn doing(self, action: &str) -> Result<()> {
        self.result().doing(action)
    }
}

fn failure(action: &str, cause: DriverError) -> Error {
    use CUresult::*;
    let message = format!("CUDA failed to {action}: {}", describe(cause));
    match cause.0 {
        // After one of these, every call in the process fails.
        CUDA_ERROR_ASSERT
        | CUDA_ERROR_ECC_UNCORRECTABLE
        | CUDA_ERROR_HARDWARE_STACK_ERROR
        | CUDA_ERROR_ILLEGAL_ADDRESS
        | CUDA_ERROR_ILLEGAL_INSTRUCTION
        | CUDA_ERROR_INVALID_ADDRESS_SPACE
        | CUDA_ERROR_INVALID_PC
        | CUDA_ERROR_LAUNCH_FAILED
        | CUDA_ERROR_LAUNCH_TIMEOUT
        | CUDA_ERROR_MISALIGNED_ADDRESS => ErrorKind::DeviceLost(message).into(),
        _ => ErrorKind::Backend(message).into(),
    }
}

fn describe(cause: DriverError) -> String {
    let text = cause.error_string().ok().and_then(|text| text.to_str().ok());
    text.map_or_else(|| format!("error {}", cause.0 as u32), str::to_owned)
}

fn unavailable(missing: impl Into<String>, remedy: impl Into<String>) -> Error {
    ErrorKind::Unavailable { missing: missing.into(), remedy: remedy.into() }.into()
}
