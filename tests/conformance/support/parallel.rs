//! Cases side by side, for tests whose time goes into compiling kernels.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// No more cases are started once this many have failed.
const MOST_FAILURES: usize = 4;

/// Checks the cases on a thread for each core.
///
/// These are not rayon's threads. One of those that waits within a case would start another, even
/// in the middle of a capture.
pub fn for_each<T>(cases: impl Iterator<Item = T> + Send, check: impl Fn(T) + Sync) {
    let (cases, failures) = (Mutex::new(cases), AtomicUsize::new(0));
    let next = || cases.lock().unwrap().next();
    let work = || {
        while failures.load(Ordering::Relaxed) < MOST_FAILURES
            && let Some(case) = next()
        {
            let has_failed = catch_unwind(AssertUnwindSafe(|| check(case))).is_err();
            failures.fetch_add(has_failed.into(), Ordering::Relaxed);
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    assert_eq!(failures.into_inner(), 0, "cases have failed");
}
