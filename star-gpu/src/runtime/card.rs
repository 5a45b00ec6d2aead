//! The driver, and the GPUs that it reports.

use std::sync::LazyLock;

use cudarc::driver::result;
use cudarc::driver::sys::{self, CUdevice, CUdevice_attribute::*};
use star_core::backend::GpuLimits;
use star_core::{DeviceInfo, Result};

use super::{Doing, describe, unavailable};

/// cudarc panics at a missing function, and drivers before this major version lack some.
const OLDEST_CUDA: i32 = 12;

/// A GPU that has not been opened.
#[derive(Clone, Debug)]
pub(crate) struct Card {
    pub ordinal: usize,
    pub(super) handle: CUdevice,
    model: String,
    memory: usize,
    /// The compute capability, as in `sm_90`.
    pub architecture: i32,
    /// The newest CUDA that the driver runs, as `1000 * major + 10 * minor`.
    pub(super) driver_version: i32,
    pub limits: GpuLimits,
    pub(super) has_memory_pools: bool,
}

impl Card {
    /// At least one card.
    pub fn all() -> Result<Vec<Self>> {
        static CARDS: LazyLock<Result<Vec<Card>>> = LazyLock::new(|| {
            let driver_version = start_driver()?;
            match result::device::get_count().doing("count the GPUs")? {
                0 => Err(no_gpu("it reports none")),
                count => (0..count).map(|ordinal| Card::query(ordinal, driver_version)).collect(),
            }
        });
        CARDS.clone()
    }

    pub fn number(ordinal: usize) -> Result<Self> {
        let cards = Self::all()?;
        cards.get(ordinal).cloned().ok_or_else(|| {
            let last = cards.len() - 1;
            unavailable(
                format!("there is no cuda:{ordinal}"),
                format!("the last CUDA GPU is cuda:{last}"),
            )
        })
    }

    pub fn info(&self) -> DeviceInfo {
        let details = format!(
            "{} multiprocessors, sm_{}, driver for CUDA {}.{}",
            self.limits.multiprocessors,
            self.architecture,
            self.driver_version / 1000,
            self.driver_version % 1000 / 10
        );
        DeviceInfo::cuda(self.ordinal, self.model.clone(), self.memory, details)
    }

    fn query(ordinal: i32, driver_version: i32) -> Result<Self> {
        const ACTION: &str = "describe a GPU";
        let handle = result::device::get(ordinal).doing(ACTION)?;
        // SAFETY: the driver has just given the handle.
        let attribute = |name| unsafe { result::device::get_attribute(handle, name) }.doing(ACTION);
        Ok(Self {
            ordinal: ordinal as usize,
            handle,
            model: result::device::get_name(handle).doing(ACTION)?,
            // SAFETY: as above.
            memory: unsafe { result::device::total_mem(handle) }.doing(ACTION)?,
            architecture: 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
                + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
            driver_version,
            limits: GpuLimits {
                multiprocessors: attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize,
                shared_bytes: attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?
                    as usize,
                cache_bytes: attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)? as usize,
            },
            has_memory_pools: attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED)? != 0,
        })
    }
}

/// Loads and starts the driver, and gives its version.
fn start_driver() -> Result<i32> {
    // SAFETY: this only tries to load NVIDIA's own library.
    if !unsafe { sys::is_culib_present() } {
        let remedy =
            format!("install an NVIDIA driver for CUDA {OLDEST_CUDA} or later, or use the CPU");
        return Err(unavailable("no NVIDIA driver was found (libcuda)", remedy));
    }
    result::init().map_err(|cause| no_gpu(&describe(cause)))?;
    let mut version = 0;
    // SAFETY: the driver is loaded, and writes one integer.
    unsafe { sys::cuDriverGetVersion(&raw mut version) }.doing("tell its version")?;
    if version / 1000 < OLDEST_CUDA {
        let missing = format!("the NVIDIA driver is for CUDA {}", version / 1000);
        return Err(unavailable(missing, format!("install one for CUDA {OLDEST_CUDA} or later")));
    }
    Ok(version)
}

fn no_gpu(cause: &str) -> star_core::Error {
    let remedy = "check `nvidia-smi` and CUDA_VISIBLE_DEVICES, or use the CPU";
    unavailable(format!("the NVIDIA driver has no usable GPU ({cause})"), remedy)
}
