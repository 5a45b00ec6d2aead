//! Plain memory for a tuned engine's tables and scratch.

use std::mem::ManuallyDrop;

use super::SizeClass;
use super::backend::Block;
use crate::{Device, Result};

/// Bytes from a device's pool, aligned to a line. No capture records their use.
///
/// Once dropped, they may be reused by the next work on the device's own stream.
#[derive(Debug)]
pub struct Workspace {
    device: Device,
    block: ManuallyDrop<Block>,
    class: SizeClass,
}

impl Workspace {
    /// That many bytes, with any contents.
    pub fn new(device: &Device, bytes: usize) -> Result<Self> {
        let (block, class) = device.pool().take(device.backend(), bytes as u128)?;
        Ok(Self { device: device.clone(), block: ManuallyDrop::new(block), class })
    }

    /// A copy of `bytes`.
    pub fn holding(device: &Device, bytes: &[u8]) -> Result<Self> {
        let workspace = Self::new(device, bytes.len())?;
        // SAFETY: the memory is new, and that large.
        unsafe { device.backend().upload(bytes, workspace.address())? };
        Ok(workspace)
    }

    /// Where they start.
    pub fn address(&self) -> usize {
        self.block.address
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // SAFETY: the block is never used again.
        let block = unsafe { ManuallyDrop::take(&mut self.block) };
        self.device.pool().give_back(block, self.class);
    }
}
