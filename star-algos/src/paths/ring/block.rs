//! The rows that travel together, in buffers that are counted and reused.

use std::ops::Range;
use std::sync::Arc;

use star_core::backend::{self, Gpu};
use star_core::{Device, HostBuffer};

use super::alarm::{Alarm, Awaited};
use crate::paths::Result;

/// A CPU maps each buffer of this size by itself.
const LEAST_PINNED_BYTES: usize = 2 << 20;

/// Consecutive rows in host memory, padded as a matrix's are.
pub(super) struct Block {
    pub rows: Range<usize>,
    pub row_bytes: usize,
    /// Absent only while it is dropped.
    buffer: Option<Buffer>,
    stock: Arc<Awaited<Stock>>,
}

struct Buffer {
    /// What came of pinning it, if that was tried. It is dropped before the memory.
    pin: Option<Option<backend::Block>>,
    memory: HostBuffer<u8>,
}

impl Block {
    pub fn bytes(&self) -> &[u8] {
        self.buffer
            .as_ref()
            .map_or(&[], |buffer| &buffer.memory[..self.rows.len() * self.row_bytes])
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let len = self.rows.len() * self.row_bytes;
        self.buffer.as_mut().map_or(&mut [], |buffer| &mut buffer.memory[..len])
    }

    /// Lets copies go straight over the bus. If the system refuses, they are staged as ever.
    ///
    /// Pinning huge pages takes an H100's host 30 ms a GiB, and allocating pinned memory 500.
    pub fn pin_for(&mut self, gpu: &dyn Gpu) {
        let large = self.buffer.as_mut().filter(|buffer| buffer.memory.len() >= LEAST_PINNED_BYTES);
        if let Some(Buffer { pin, memory }) = large {
            // SAFETY: so large a buffer is a mapping of its own, and the pin is dropped first.
            pin.get_or_insert_with(|| unsafe { gpu.pin(memory) }.ok());
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.stock.change(|stock| {
            stock.in_use -= 1;
            stock.idle.extend(self.buffer.take());
        });
    }
}

#[derive(Default)]
struct Stock {
    in_use: usize,
    idle: Vec<Buffer>,
}

/// Makes the blocks of one process. Queues have no bound of their own: a ring is held back, and its
/// memory bounded, by making those who want a block wait here.
pub(super) struct Blocks<'a> {
    alarm: &'a Alarm<'a>,
    row_bytes: usize,
    most_rows: usize,
    stock: Arc<Awaited<Stock>>,
}

impl<'a> Blocks<'a> {
    pub fn new(alarm: &'a Alarm<'a>, row_bytes: usize, most_rows: usize) -> Self {
        Self { alarm, row_bytes, most_rows, stock: Arc::default() }
    }

    /// A block with any contents, once fewer than `limit` are in use.
    pub fn take(&self, rows: Range<usize>, limit: usize) -> Result<Block> {
        let buffer = self.stock.wait(self.alarm, |stock| {
            (stock.in_use < limit).then(|| {
                stock.in_use += 1;
                stock.idle.pop()
            })
        })?;
        let stock = Arc::clone(&self.stock);
        let mut block = Block { rows, row_bytes: self.row_bytes, buffer, stock };
        if block.buffer.is_none() {
            let memory = HostBuffer::zeros(&Device::cpu(), self.most_rows * self.row_bytes)?;
            block.buffer = Some(Buffer { pin: None, memory });
        }
        Ok(block)
    }
}

/// The blocks of a result outlive this, and must not keep the idle buffers.
impl Drop for Blocks<'_> {
    fn drop(&mut self) {
        self.stock.change(|stock| stock.idle.clear());
    }
}
