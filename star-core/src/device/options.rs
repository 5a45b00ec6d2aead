//! Settings for opening a device.

use crate::Simd;

/// Settings for a [`Device`](crate::Device). The defaults use all of the machine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) threads: Option<usize>,
    pub(crate) memory_limit: Option<usize>,
    pub(crate) simd: Option<Simd>,
}

impl Options {
    /// Gives a CPU device this many threads of its own, in place of rayon's global pool.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Refuses to hold more than this many bytes on the device.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Makes a CPU device use this instruction set, in place of the best that it has.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }
}
