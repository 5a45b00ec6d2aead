//! The rows that travel together, in buffers that are counted and reused.

use std::ops::Range;
use std::sync::Arc;

use star_core::{Device, HostBuffer};

use super::alarm::{Alarm, Awaited};
use crate::paths::Result;

/// Consecutive rows in host memory, padded as a matrix's are.
pub(super) struct Block {
    pub rows: Range<usize>,
    pub row_bytes: usize,
    /// Absent only while it is dropped.
    buffer: Option<HostBuffer<u8>>,
    stock: Arc<Awaited<Stock>>,
}

impl Block {
    pub fn bytes(&self) -> &[u8] {
        &self.buffer.as_deref().unwrap_or_default()[..self.rows.len() * self.row_bytes]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.buffer.as_deref_mut().unwrap_or_default()[..self.rows.len() * self.row_bytes]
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
    idle: Vec<HostBuffer<u8>>,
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
            // Not pinned even for a GPU: that takes longer than a whole solve's staging copies.
            block.buffer =
                Some(HostBuffer::zeros(&Device::cpu(), self.most_rows * self.row_bytes)?);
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
