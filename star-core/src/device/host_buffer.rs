//! Host memory that a device transfers at full speed.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::backend::Block;
use crate::error::Site;
use crate::{Device, Error, Item, Result};

/// A slice in host memory that is pinned for a GPU, and ordinary for a CPU.
///
/// Transfers to and from any part of it go straight over the bus, with no staging copy.
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// let mut buffer = HostBuffer::<u32>::zeros(&device, 3)?;
/// buffer.copy_from_slice(&[7, 8, 9]);
/// let array = Array::from_values(&device, &buffer)?;
/// assert_eq!(array.to_vec()?, [7, 8, 9]);
/// # Ok::<(), Error>(())
/// ```
pub struct HostBuffer<T> {
    block: Block,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Item> HostBuffer<T> {
    /// A buffer of `len` zeros.
    #[track_caller]
    pub fn zeros(device: &Device, len: usize) -> Result<Self> {
        Site::of("HostBuffer::zeros").run(|| {
            let bytes = len.checked_mul(size_of::<T>()).ok_or_else(|| too_long(len))?;
            crate::host_memory::ensure_host_memory(bytes)?;
            let block = device.backend().allocate_host(bytes.max(1))?;
            Ok(Self { block, len, element: PhantomData })
        })
    }
}

fn too_long(len: usize) -> Error {
    Error::invalid(format!("{len} elements exceed the address space"))
}

impl<T: Item> Deref for HostBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the block is aligned to a line, and holds `len` elements, zeros at first.
        unsafe { std::slice::from_raw_parts(self.block.address as *const T, self.len) }
    }
}

impl<T: Item> DerefMut for HostBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`; and transfers end before they return, so nothing else uses it.
        unsafe { std::slice::from_raw_parts_mut(self.block.address as *mut T, self.len) }
    }
}

impl<T: Item> fmt::Debug for HostBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HostBuffer<{}> ", T::NAME)?;
        crate::display::list(f, self.len, self.iter())
    }
}
