//! A stream beside the device's own, on which copies overlap kernels.

use std::sync::Arc;

use cudarc::driver::result::stream;
use cudarc::driver::sys::CUstream;
use star_core::Result;
use star_core::backend::GpuStream;

use super::{Context, Doing, Event, Transfers};

#[derive(Debug)]
pub(crate) struct Stream {
    context: Arc<Context>,
    transfers: Arc<Transfers>,
    raw: CUstream,
}

// SAFETY: a stream may be used from any thread that has entered its context.
unsafe impl Send for Stream {}

impl Stream {
    pub fn new(context: &Arc<Context>, transfers: &Arc<Transfers>) -> Result<Self> {
        context.enter()?;
        let raw = stream::create(stream::StreamKind::NonBlocking).doing("create a stream")?;
        Ok(Self { context: Arc::clone(context), transfers: Arc::clone(transfers), raw })
    }

    fn synchronize(&self) -> Result<()> {
        self.context.enter()?;
        // SAFETY: the stream lives as long as `self`.
        unsafe { stream::synchronize(self.raw) }.doing("finish its work")
    }
}

impl GpuStream for Stream {
    unsafe fn upload(&self, source: &[u8], address: usize) -> Result<()> {
        // SAFETY: passed on from the caller; the stream is live.
        let queued = unsafe { self.transfers.upload_on(self.raw as usize, source, address) };
        self.synchronize().and(queued)
    }

    fn follow_device(&self) -> Result<()> {
        let own = self.context.enter()? as usize;
        // SAFETY: both streams live as long as `self`.
        unsafe { Event::untimed(&self.context)?.order(own, self.raw as usize) }
    }

    unsafe fn download(&self, address: usize, target: &mut [u8]) -> Result<()> {
        // Otherwise every thread of the pool would wait here, and none be left for an upload.
        self.synchronize()?;
        // SAFETY: passed on from the caller; the stream is live.
        unsafe { self.transfers.download_on(self.raw as usize, address, target) }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.context.enter().is_ok() {
            // SAFETY: the stream is not used again, and the driver keeps it until its work is done.
            let _ = unsafe { stream::destroy(self.raw) };
        }
    }
}
