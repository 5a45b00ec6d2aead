//! Products of rectangular matrices.

use rand::Rng;
use rand::rngs::StdRng;
use star_machine::Device;
use star_machine::paths::{Longest, Minimax, Real, Reliable, Shortest, Widest};

use crate::support::*;

on_every_device!(every_semiring_and_type);

const SHAPES: [[usize; 3]; 9] = [
    [0, 3, 2],
    [2, 0, 3],
    [3, 2, 0],
    [1, 1, 1],
    [1, 300, 1],
    [130, 1, 67],
    [25, 129, 131],
    [64, 128, 64],
    [65, 63, 257],
];

macro_rules! check {
    ($device:ident, $semiring:ident, $plain:ident, [$($type:ty),*], $weights:expr, $unit:expr) => {
        for (seed, [rows, depth, columns]) in (0..).zip(SHAPES) {
            let weight = |rng: &mut StdRng, _, _| f64::from(rng.random_range($weights)) * $unit;
            let density = (1.0 / (depth as f64).sqrt()).min(0.8);
            let left = Dense::random($plain, [rows, depth], density, seed, weight);
            let right = Dense::random($plain, [depth, columns], density, seed + 100, weight);
            let product = left.product($plain, &right);
            $(product.assert_is(&left.on::<$type>($device).product($semiring, &right.on($device)).unwrap());)*
        }
    };
}

fn every_semiring_and_type(device: &Device) {
    check!(device, Shortest, SHORTEST, [u16, i32, i64, f32, f64], 20_000..30_000, 1.0);
    check!(device, Shortest, SHORTEST, [i32, i64, f32, f64], -99..99, 1.0);
    check!(device, Longest, LONGEST, [i32, i64, f32, f64], -99..99, 1.0);
    check!(device, Widest, WIDEST, [u16, i32, i64, f32, f64], 1..60_000, 1.0);
    check!(device, Minimax, MINIMAX, [u16, i32, i64, f32, f64], 0..60_000, 1.0);
    check!(device, Widest, WIDEST, [i32, i64, f32, f64], -99..99, 1.0);
    check!(device, Reliable, RELIABLE, [f32, f64], 1..65, 1.0 / 64.0);
    check!(device, Real, REAL, [f32, f64], -99..99, 1.0);
}
