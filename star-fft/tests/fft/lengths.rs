//! Packed transforms of every short length, radix and kind.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use star_fft::Scaling;

use crate::devices::{each_simd_level, gpu};
use crate::support::case::{Case, complex, real};
use crate::support::check::check_all;
use crate::support::seeds;

const EVERY_LENGTH_TO: usize = 4500;

#[test]
fn every_complex_length_on_the_cpu() {
    let cases = (1..=EVERY_LENGTH_TO).map(|len| complex(&[len]));
    check_all(&Vec::from_iter(each_simd_level()), cases);
}

#[test]
fn every_real_length_on_the_cpu() {
    let cases = (1..=EVERY_LENGTH_TO).map(|len| real(&[len]));
    check_all(&Vec::from_iter(each_simd_level()), cases);
}

/// Batches that fill no vector and no block evenly.
fn batches(kind: fn(&[usize]) -> Case, lens: impl IntoIterator<Item = usize>) -> Vec<Case> {
    lens.into_iter().map(|len| kind(&[len]).times(if len < 100 { 131 } else { 5 })).collect()
}

/// The precisions by turns, since each costs a GPU a compile.
fn alternating(cases: Vec<Case>) -> impl Iterator<Item = Case> {
    let by_turns =
        |(i, case): (usize, Case)| if i % 2 == 0 { case.single() } else { case.double() };
    cases.into_iter().enumerate().map(by_turns)
}

cases! {
    radices_to_8: batches(complex, 1..=8);
    radices_to_16: batches(complex, 9..=16);
    radices_to_22: batches(complex, 17..=22);
    radices_to_27: batches(complex, 23..=27);
    radices_to_32: batches(complex, 28..=32);
    powers_of_two: batches(complex, [64, 128, 256, 512, 1024, 2048, 4096]);
    small_factors: alternating(batches(complex, [60, 343, 360, 1000, 1001, 2187, 3125, 3360]));
    larger_factors: alternating(batches(complex, [17 * 19, 23 * 29, 31 * 32, 31 * 31, 6 * 13 * 17]));
    primes: alternating(batches(complex, [37, 41, 61, 67, 127, 257, 2 * 37, 12 * 101]));
    long_primes: batches(complex, [1009, 4093]);
    short_real: alternating(batches(real, [1, 2, 3, 4, 6, 15, 32]));
    even_real: alternating(batches(real, [100, 510, 1024, 4096, 2 * 1009]));
    odd_real: alternating(batches(real, [37, 243, 1001, 1009]));

    // The oracle's own error hides less here.
    by_definition: [1000, 1024, 1009].map(|len| complex(&[len]).times(5).double().by_definition());

    planes: [complex(&[64, 64]), complex(&[30, 50]).single(), complex(&[37, 48]).times(3).double()];
    volumes: [complex(&[16, 8, 32]).single(), complex(&[6, 35, 11]).double(), real(&[5, 6, 7]).single()];
    real_planes: [real(&[64, 64]).single(), real(&[45, 27]).double(), real(&[41, 12]).times(3).single()];
    chosen_axes: [
        complex(&[100, 33]).along(&[0]).single(),
        complex(&[3, 128, 20]).along(&[1]).double(),
        complex(&[12, 5, 18]).along(&[2, 0]).single(),
        complex(&[67, 9]).along(&[0]).double(),
        complex(&[2, 3, 4, 5, 6]).along(&[1, 3]).single(),
        complex(&[7, 9]).along(&[]).single(),
    ];
    chosen_real_axes: [
        real(&[50, 21]).along(&[0]).single(),
        real(&[9, 4, 10]).along(&[2, 0]).double(),
        real(&[4, 16, 6]).along(&[0, 1]).single(),
    ];
    scalings: [Scaling::Ortho, Scaling::Forward].into_iter().flat_map(|scaling| {
        let cases = [complex(&[64, 64]), complex(&[1009]).times(5), real(&[45, 27]).double()];
        cases.map(|case| case.scaled(scaling))
    });
}

/// Any length of the range that the CPU covers, of any kind.
fn sampled(seed: u64) -> Case {
    let mut random = SmallRng::seed_from_u64(seed);
    let kind = if random.random_bool(0.6) { complex } else { real };
    let case = kind(&[random.random_range(33..=EVERY_LENGTH_TO)]).times(random.random_range(1..9));
    if random.random() { case.single() } else { case.double() }
}

macro_rules! samples {
    ($($name:ident: $share:literal)*) => {$(
        #[test]
        fn $name() {
            let share = seeds(0..20).filter(|seed| seed % 4 == $share);
            check_all(gpu().as_slice(), share.map(sampled));
        }
    )*};
}

samples!(sample_0_on_cuda: 0 sample_1_on_cuda: 1 sample_2_on_cuda: 2 sample_3_on_cuda: 3);
