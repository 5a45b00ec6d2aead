//! The CUDA back end of star-machine.
//!
//! Depend on the `star-machine` crate instead: only its re-exports are stable.

mod backend;
mod kernels;
mod runtime;

use star_core::{Device, DeviceInfo, Error, Options, Result};

use runtime::{Card, Compiler};

/// The GPUs that the driver reports, and why none can be opened, if none can.
pub fn discover() -> (Vec<DeviceInfo>, Option<Error>) {
    match Card::all() {
        Ok(cards) => {
            let problems: Option<Vec<Error>> =
                cards.iter().map(|card| Compiler::for_card(card).err()).collect();
            let problem = problems.and_then(|problems| problems.into_iter().next());
            (cards.iter().map(Card::info).collect(), problem)
        }
        Err(problem) => (Vec::new(), Some(problem)),
    }
}

/// Opens a GPU.
pub fn open(ordinal: usize, options: &Options) -> Result<Device> {
    Ok(Device::new(backend::Cuda::open(&Card::number(ordinal)?)?, options))
}
