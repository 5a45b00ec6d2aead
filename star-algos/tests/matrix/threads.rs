//! The CPU's rounds overlap, on however many threads there are.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rand::Rng;
use star_machine::paths::{Lanes, Matrix, Semiring, Shortest};
use star_machine::{Device, Options};

use crate::support::*;

/// Five rounds, of which the last is short.
const SIZE: usize = 530;

fn with_threads(threads: usize) -> Device {
    Device::cpu_with(&Options::default().threads(threads)).unwrap()
}

fn weights() -> Dense {
    Dense::random(SHORTEST, [SIZE; 2], 0.01, 1, |rng, _, _| rng.random_range(0..99).into())
}

#[test]
fn their_number_changes_no_bit() {
    let (weights, mut first) = (weights(), None);
    let closure = weights.closure(SHORTEST);
    let reals = Dense::random(REAL, [SIZE; 2], 1.0, 2, |rng, _, _| rng.random_range(-1.0..1.0));
    for threads in [1, 2, 3, 7, 40] {
        let device = with_threads(threads);
        closure.assert_is(&weights.on::<f32>(&device).closure(Shortest).unwrap());
        let routes = weights.on::<i32>(&device).routes(Shortest).unwrap();
        closure.assert_is(routes.values());
        let inverse = reals.on::<f64>(&device).inverse().unwrap();
        let found = (routes.predecessors().to_vec().unwrap(), inverse.to_vec().unwrap());
        let first = first.get_or_insert_with(|| {
            weights.assert_paths(SHORTEST, &closure, &routes);
            found.clone()
        });
        assert!(found == *first, "{threads} threads");
    }
}

#[test]
fn callers_share_them() {
    let (device, weights) = (with_threads(4), weights());
    let closure = weights.closure(SHORTEST);
    let solve = || closure.assert_is(&weights.on::<u16>(&device).closure(Shortest).unwrap());
    thread::scope(|scope| (0..6).for_each(|_| _ = scope.spawn(solve)));
}

/// Shortest paths, until its steps are used up.
struct Brittle;

static STEPS_LEFT: AtomicUsize = AtomicUsize::new(0);

impl Semiring<f32> for Brittle {
    const ZERO: f32 = f32::INFINITY;
    const ONE: f32 = 0.0;

    #[inline(always)]
    fn add<L: Lanes<f32>>(a: L, b: L) -> L {
        a.min(b)
    }

    #[inline(always)]
    fn mul<L: Lanes<f32>>(a: L, b: L) -> L {
        assert!(STEPS_LEFT.fetch_sub(1, Ordering::Relaxed) > 0, "no step is left");
        a + b
    }
}

#[test]
fn a_panic_on_any_of_them_reaches_the_caller() {
    let device = with_threads(4);
    let ones = || Matrix::from_fn(&device, SIZE, SIZE, |_, row| row.fill(1_f32)).unwrap();
    // In the first history, the first strips, and the bands of the first two rounds.
    for steps in [0, 400_000, 1_500_000, 4_000_000] {
        STEPS_LEFT.store(steps, Ordering::Relaxed);
        let panic = catch_unwind(AssertUnwindSafe(|| ones().closure(Brittle))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"no step is left"));
    }
    assert_eq!(ones().closure(Shortest).unwrap().get(5, 6).unwrap(), 1.0);
}
