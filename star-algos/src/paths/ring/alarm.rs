//! Threads that wait for each other, and all stop when one fails.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::{Barrier, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use star_core::Watch;

use super::Ranks;
use crate::paths::{Error, Result};

/// How often a waiting thread looks at the alarm.
const GLANCE: Duration = Duration::from_millis(20);
const THREAD_NAME: &str = "star-ring";

/// The work of one thread.
pub(super) type Duty<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;
type Guarded<'a> = Box<dyn FnOnce() + Send + 'a>;

/// The first error of a solve.
pub(super) struct Alarm<'a> {
    watch: &'a Watch,
    ranks: &'a dyn Ranks,
    error: OnceLock<Error>,
}

impl<'a> Alarm<'a> {
    pub fn new(watch: &'a Watch, ranks: &'a dyn Ranks) -> Self {
        Self { watch, ranks, error: OnceLock::new() }
    }

    /// Fails if the solve has, or was interrupted.
    pub fn check(&self) -> Result<()> {
        self.watch.check()?;
        self.error.get().cloned().map_or(Ok(()), Err)
    }

    /// Gives each duty a thread, and waits for them all.
    pub fn run(&self, duties: Vec<Duty<'_>>) -> Result<()> {
        let duties = Vec::from_iter(duties.into_iter().map(|duty| self.guarded(duty)));
        // The duties wait for rayon's threads. If the caller is one of those, all may be asleep here.
        if rayon::current_thread_index().is_some() {
            let helpers = rayon::current_num_threads() - 1;
            self.on_threads(vec![self.guarded(Box::new(move || in_own_pool(duties, helpers)))]);
        } else {
            self.on_threads(duties);
        }
        self.check()
    }

    /// A duty whose failure stops the others.
    fn guarded<'d>(&'d self, duty: Duty<'d>) -> Guarded<'d> {
        /// Stops the others if its thread unwinds.
        struct Sentry<'s>(&'s Alarm<'s>);
        impl Drop for Sentry<'_> {
            fn drop(&mut self) {
                if thread::panicking() {
                    self.0.raise(star_core::Error::from(star_core::ErrorKind::Interrupted).into());
                }
            }
        }
        Box::new(|| {
            let _sentry = Sentry(self);
            duty().unwrap_or_else(|error| self.raise(error));
        })
    }

    fn on_threads(&self, duties: Vec<Guarded<'_>>) {
        thread::scope(|scope| {
            for duty in duties {
                let thread = thread::Builder::new().name(THREAD_NAME.into());
                if let Err(cause) = thread.spawn_scoped(scope, duty) {
                    return self.raise(no_thread(cause));
                }
            }
        });
    }

    fn raise(&self, error: Error) {
        let _ = self.error.set(error);
        self.ranks.fail();
    }
}

/// Gives each duty a thread of a new pool, whose other threads help with the duties' parallel work.
fn in_own_pool(duties: Vec<Guarded<'_>>, helpers: usize) -> Result<()> {
    let threads = duties.len() + helpers;
    let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| THREAD_NAME.into());
    let pool = pool.build().map_err(no_thread)?;
    let (duties, all) = (Mutex::new(duties), Barrier::new(pool.current_num_threads()));
    pool.broadcast(|_| {
        // A thread that waits inside one duty's work must not take up another, which may wait for it.
        all.wait();
        let duty = duties.lock().unwrap_or_else(PoisonError::into_inner).pop();
        duty.map(|duty| duty())
    });
    Ok(())
}

fn no_thread(cause: impl Display) -> Error {
    let cause = format!("cannot start a thread for the ring: {cause}");
    star_core::Error::from(star_core::ErrorKind::Backend(cause)).into()
}

/// A state on which threads wait.
#[derive(Default)]
pub(super) struct Awaited<S> {
    state: Mutex<S>,
    changed: Condvar,
}

impl<S> Awaited<S> {
    pub fn change(&self, change: impl FnOnce(&mut S)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    /// Sleeps until `take` gives something.
    pub fn wait<R>(&self, alarm: &Alarm<'_>, take: impl Fn(&mut S) -> Option<R>) -> Result<R> {
        let mut state = self.lock();
        loop {
            alarm.check()?;
            if let Some(taken) = take(&mut state) {
                return Ok(taken);
            }
            let woken = self.changed.wait_timeout(state, GLANCE);
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn lock(&self) -> MutexGuard<'_, S> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Items that one thread hands to another, in order.
pub(super) struct Queue<'a, I> {
    alarm: &'a Alarm<'a>,
    items: Awaited<VecDeque<I>>,
}

impl<'a, I> Queue<'a, I> {
    pub fn new(alarm: &'a Alarm<'a>) -> Self {
        Self { alarm, items: Awaited::default() }
    }

    pub fn push(&self, item: I) {
        self.items.change(|items| items.push_back(item));
    }

    pub fn pop(&self) -> Result<I> {
        self.items.wait(self.alarm, VecDeque::pop_front)
    }
}
