//! Each semiring in each type, with and without paths.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use star_machine::paths::{Longest, Minimax, Reliable, Selective, Shortest, Widest};
use star_machine::{Device, Options};

use crate::support::devices::another;
use crate::support::*;

on_every_device!(shortest, negative_weights, longest, widest, minimax, reliable);
on_the_best_devices!(paths_in_little_memory);

fn check<T: Number, S: Selective<T> + Copy>(
    device: &Device,
    semiring: S,
    plain: Plain,
    weights: &Dense,
    closure: &Dense,
) {
    let matrix = weights.on::<T>(device);
    closure.assert_is(&matrix.clone().closure(semiring).unwrap());
    let routes = matrix.routes(semiring).unwrap();
    closure.assert_is(routes.values());
    weights.assert_paths(plain, closure, &routes);
}

/// `$weight` makes, for each size, the function that draws a weight.
macro_rules! check_all {
    ($device:ident, $semiring:ident, $plain:ident, [$($type:ty),*], $weight:expr) => {
        for n in SIZES {
            for density in densities(n) {
                let weights = Dense::random($plain, [n, n], density, n as u64, $weight(n));
                let closure = weights.closure($plain);
                $(check::<$type, _>($device, $semiring, $plain, &weights, &closure);)*
            }
        }
    };
}

/// At odd sizes most weights tie and many are `least`, so that many cycles cost nothing.
fn at_least(least: u32, n: usize) -> impl Fn(&mut StdRng, usize, usize) -> f64 {
    move |rng, _, _| rng.random_range(least..least + if n % 2 == 1 { 3 } else { 200 }).into()
}

fn shuffled(n: usize) -> Vec<f64> {
    let mut ranks: Vec<_> = (0..n).map(|rank| rank as f64).collect();
    ranks.shuffle(&mut StdRng::seed_from_u64(7));
    ranks
}

fn shortest(device: &Device) {
    check_all!(device, Shortest, SHORTEST, [u16, i32, i64, f32, f64], |n| at_least(0, n));
}

fn negative_weights(device: &Device) {
    let tilted = |n| {
        let (height, weight) = (shuffled(n), at_least(0, n));
        move |rng: &mut StdRng, i: usize, j: usize| weight(rng, i, j) + height[i] - height[j]
    };
    check_all!(device, Shortest, SHORTEST, [i32, i64, f32, f64], tilted);
}

fn longest(device: &Device) {
    let acyclic = |n| {
        let rank = shuffled(n);
        move |rng: &mut StdRng, i: usize, j: usize| {
            if rank[i] < rank[j] { rng.random_range(-20..50).into() } else { LONGEST.zero }
        }
    };
    check_all!(device, Longest, LONGEST, [i32, i64, f32, f64], acyclic);
}

fn widest(device: &Device) {
    check_all!(device, Widest, WIDEST, [u16, i32, i64, f32, f64], |n| at_least(1, n));
}

fn minimax(device: &Device) {
    check_all!(device, Minimax, MINIMAX, [u16, i32, i64, f32, f64], |n| at_least(0, n));
}

fn reliable(device: &Device) {
    let halvings = |_| |rng: &mut StdRng, _, _| 0.5_f64.powi(rng.random_range(0..3));
    check_all!(device, Reliable, RELIABLE, [f32, f64], halvings);
}

/// A GPU then cannot keep the panels of all rounds.
fn paths_in_little_memory(device: &Device) {
    let n = 449;
    let weights = Dense::random(SHORTEST, [n, n], 0.01, 1, at_least(0, n));
    let closure = weights.closure(SHORTEST);
    for limit in [2_400_000, 4_000_000] {
        let device = another(device, Options::default().memory_limit(limit));
        weights.assert_paths(
            SHORTEST,
            &closure,
            &weights.on::<i32>(&device).routes(Shortest).unwrap(),
        );
    }
}
