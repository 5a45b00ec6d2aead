//! Marks in a stream, to wait for or to time.

use std::sync::Arc;
use std::time::Duration;

use cudarc::driver::result::{event, stream};
use cudarc::driver::sys::{CUevent, CUevent_flags, CUevent_wait_flags, CUstream};
use star_core::Result;

use super::{Context, Doing};

#[derive(Debug)]
pub(crate) struct Event {
    context: Arc<Context>,
    raw: CUevent,
}

// SAFETY: an event may be used from any thread that has entered its context.
unsafe impl Send for Event {}

impl Event {
    pub fn timed(context: &Arc<Context>) -> Result<Self> {
        Self::new(context, CUevent_flags::CU_EVENT_DEFAULT)
    }

    pub fn untimed(context: &Arc<Context>) -> Result<Self> {
        Self::new(context, CUevent_flags::CU_EVENT_DISABLE_TIMING)
    }

    fn new(context: &Arc<Context>, flags: CUevent_flags) -> Result<Self> {
        context.enter()?;
        Ok(Self {
            context: Arc::clone(context),
            raw: event::create(flags).doing("create an event")?,
        })
    }

    /// Puts the mark after all the work that is queued.
    pub fn record(&self) -> Result<()> {
        // SAFETY: the device's stream lives as long as `self`.
        unsafe { self.record_on(self.context.enter()? as usize) }
    }

    /// # Safety
    /// The stream must be a live one of this context, which the thread has entered.
    pub unsafe fn record_on(&self, stream: usize) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { event::record(self.raw, stream as CUstream) }.doing("record an event")
    }

    /// Makes later work on the stream `waiter` wait for what is now queued on `awaited`.
    ///
    /// # Safety
    /// Both must be live streams of this context.
    pub unsafe fn order(self, awaited: usize, waiter: usize) -> Result<()> {
        let flags = CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT;
        // SAFETY: passed on from the caller. The driver keeps an event until it has been passed.
        unsafe {
            event::record(self.raw, awaited as CUstream)
                .and_then(|()| stream::wait_event(waiter as CUstream, self.raw, flags))
        }
        .doing("order two streams")
    }

    pub fn wait(&self) -> Result<()> {
        self.context.enter()?;
        // SAFETY: the event lives as long as `self`.
        unsafe { event::synchronize(self.raw) }.doing("finish its work")
    }

    pub fn has_passed(&self) -> bool {
        // SAFETY: the event lives as long as `self`.
        self.context.enter().is_ok() && unsafe { event::query(self.raw) }.is_ok()
    }

    /// Waits for this mark, and gives the time since an earlier one.
    pub fn since(&self, start: &Self) -> Result<Duration> {
        self.wait()?;
        // SAFETY: both events are alive.
        let milliseconds =
            unsafe { event::elapsed(start.raw, self.raw) }.doing("read its timer")?;
        Ok(Duration::from_secs_f64(f64::from(milliseconds).max(0.0) / 1e3))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        if self.context.enter().is_ok() {
            // SAFETY: the event is not used again.
            let _ = unsafe { event::destroy(self.raw) };
        }
    }
}
