//! Copies between the host and a GPU.
//!
//! The driver moves ordinary memory through a pinned buffer with one thread, at a fraction of the
//! bus's speed. Here all threads fill pinned chunks, while earlier chunks cross the bus.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cudarc::driver::{result, sys};
use rayon::prelude::*;
use star_core::Result;
use star_core::backend::Block;

use super::{Context, Doing, Event};

/// Large enough to hide a call to the driver, small enough to stay in a core's cache.
const CHUNK_BYTES: usize = 2 << 20;
/// How many idle or queued chunks there may be before a thread waits for one, not pins another.
const MOST_QUEUED: usize = 8;

#[derive(Debug)]
pub(crate) struct Transfers {
    context: Arc<Context>,
    /// The chunks that no thread holds, the longest unused first.
    chunks: Mutex<VecDeque<Chunk>>,
}

#[derive(Debug)]
struct Chunk {
    memory: Block,
    /// The end of the last copy that uses it.
    copied: Event,
}

impl Chunk {
    fn bytes(&mut self, len: usize) -> &mut [u8] {
        assert!(len <= CHUNK_BYTES);
        // SAFETY: the block is that large and zeroed at first, and callers wait for `copied`.
        unsafe { std::slice::from_raw_parts_mut(self.memory.address as *mut u8, len) }
    }
}

impl Transfers {
    pub fn new(context: &Arc<Context>) -> Self {
        Self { context: Arc::clone(context), chunks: Mutex::default() }
    }

    /// # Safety
    /// `address` must start that many bytes of device memory.
    pub unsafe fn upload(&self, source: &[u8], address: usize) -> Result<()> {
        // SAFETY: passed on from the caller; the device's stream lives as long as `self`.
        unsafe { self.upload_on(self.context.enter()? as usize, source, address) }
    }

    /// # Safety
    /// As for [`upload`](Self::upload).
    pub unsafe fn download(&self, address: usize, target: &mut [u8]) -> Result<()> {
        // SAFETY: as there.
        unsafe { self.download_on(self.context.enter()? as usize, address, target) }
    }

    /// # Safety
    /// As for [`upload`](Self::upload), and the stream must be a live one of this context.
    pub unsafe fn upload_on(&self, stream: usize, source: &[u8], address: usize) -> Result<()> {
        if source.is_empty() {
            return Ok(());
        }
        let queue = |source: &[u8], address: usize| {
            self.context.enter()?;
            // SAFETY: the caller vouches for the address. A pinned source is left alone until the
            // copy is done, and the driver has read any other when it returns.
            unsafe { result::memcpy_htod_async(address as u64, source, stream as sys::CUstream) }
                .doing("copy to the GPU")
        };
        if self.is_pinned(source)? {
            // SAFETY: the caller vouches for the stream.
            return queue(source, address).and_then(|()| unsafe { finish(stream) });
        }
        if source.len() <= CHUNK_BYTES {
            return queue(source, address);
        }
        source.par_chunks(CHUNK_BYTES).enumerate().try_for_each(|(i, part)| {
            self.with_chunk(|chunk| {
                chunk.bytes(part.len()).copy_from_slice(part);
                queue(chunk.bytes(part.len()), address + i * CHUNK_BYTES)?;
                // SAFETY: the caller vouches for the stream, and `queue` has entered the context.
                unsafe { chunk.copied.record_on(stream) }
            })
        })
    }

    /// # Safety
    /// As for [`upload_on`](Self::upload_on).
    pub unsafe fn download_on(
        &self,
        stream: usize,
        address: usize,
        target: &mut [u8],
    ) -> Result<()> {
        if target.is_empty() {
            return Ok(());
        }
        let queue = |address: usize, target: &mut [u8]| {
            self.context.enter()?;
            // SAFETY: the caller vouches for the address, and each copy is awaited below.
            unsafe { result::memcpy_dtoh_async(target, address as u64, stream as sys::CUstream) }
                .doing("copy from the GPU")
        };
        if target.len() <= CHUNK_BYTES || self.is_pinned(target)? {
            // SAFETY: the caller vouches for the stream.
            return queue(address, target).and_then(|()| unsafe { finish(stream) });
        }
        target.par_chunks_mut(CHUNK_BYTES).enumerate().try_for_each(|(i, part)| {
            self.with_chunk(|chunk| {
                queue(address + i * CHUNK_BYTES, chunk.bytes(part.len()))?;
                // SAFETY: the caller vouches for the stream, and `queue` has entered the context.
                unsafe { chunk.copied.record_on(stream)? };
                chunk.copied.wait()?;
                part.copy_from_slice(chunk.bytes(part.len()));
                Ok(())
            })
        })
    }

    /// Lends a chunk that no copy is using.
    fn with_chunk(&self, work: impl FnOnce(&mut Chunk) -> Result<()>) -> Result<()> {
        let reused = {
            let mut chunks = self.chunks();
            let ready = chunks.front().is_some_and(|oldest| oldest.copied.has_passed());
            if ready || chunks.len() >= MOST_QUEUED { chunks.pop_front() } else { None }
        };
        let mut chunk = reused.map_or_else(|| self.new_chunk(), Ok)?;
        chunk.copied.wait()?;
        work(&mut chunk)?;
        self.chunks().push_back(chunk);
        Ok(())
    }

    fn new_chunk(&self) -> Result<Chunk> {
        let memory = self.context.allocate_pinned(CHUNK_BYTES)?;
        Ok(Chunk { memory, copied: Event::untimed(&self.context)? })
    }

    fn chunks(&self) -> MutexGuard<'_, VecDeque<Chunk>> {
        self.chunks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_pinned(&self, bytes: &[u8]) -> Result<bool> {
        self.context.enter()?;
        let mut attribute = sys::CUpointer_attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
        let mut memory_type = 0_u32;
        let mut answer = (&raw mut memory_type).cast();
        // SAFETY: the driver writes one integer: zero for an address that it does not know.
        unsafe {
            sys::cuPointerGetAttributes(
                1,
                &raw mut attribute,
                &raw mut answer,
                bytes.as_ptr() as u64,
            )
        }
        .doing("examine host memory")?;
        Ok(memory_type == sys::CUmemorytype::CU_MEMORYTYPE_HOST as u32)
    }
}

/// # Safety
/// The stream must be a live one of the context that the thread has entered.
unsafe fn finish(stream: usize) -> Result<()> {
    // SAFETY: passed on from the caller.
    unsafe { result::stream::synchronize(stream as sys::CUstream) }.doing("finish its work")
}
