//! A schedule that threads share.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread;

use super::schedule::{Schedule, Task};

/// Threads never sleep here, since waking one takes longer than most waits.
pub(super) struct Board {
    schedule: Mutex<Schedule>,
    /// Idle threads watch this, and leave the lock to the others.
    tasks_done: AtomicUsize,
    is_abandoned: AtomicBool,
}

/// One thread's part in the work. When it ends, by an error or a panic too, the others stop.
pub(super) struct Shift<'a>(&'a Board);

impl Board {
    pub fn new(schedule: Schedule) -> Self {
        Self { schedule: Mutex::new(schedule), tasks_done: 0.into(), is_abandoned: false.into() }
    }

    pub fn join(&self) -> Shift<'_> {
        Shift(self)
    }

    fn schedule(&self) -> MutexGuard<'_, Schedule> {
        loop {
            match self.schedule.try_lock() {
                Err(TryLockError::WouldBlock) => thread::yield_now(),
                Err(TryLockError::Poisoned(lock)) => return PoisonError::into_inner(lock),
                Ok(schedule) => return schedule,
            }
        }
    }
}

impl Shift<'_> {
    /// Runs tasks until all rounds before `end` are done, and tells whether they are.
    pub fn work_until(&self, end: usize, run: impl Fn(usize, Task)) -> bool {
        let Self(board @ Board { tasks_done, is_abandoned, .. }) = self;
        let mut schedule = board.schedule();
        while schedule.finished() < end {
            if is_abandoned.load(Ordering::Relaxed) {
                return false;
            }
            let (taken, seen) = (schedule.take(), tasks_done.load(Ordering::Relaxed));
            drop(schedule);
            if let Some((round, task)) = taken {
                run(round, task);
                schedule = board.schedule();
                schedule.finish(task);
                tasks_done.fetch_add(1, Ordering::Relaxed);
                continue;
            }
            while tasks_done.load(Ordering::Relaxed) == seen
                && !is_abandoned.load(Ordering::Relaxed)
            {
                thread::yield_now();
            }
            schedule = board.schedule();
        }
        true
    }
}

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.is_abandoned.store(true, Ordering::Relaxed);
    }
}
