//! Transforms that take several passes over memory, or more than fits in a cache.

use crate::devices::{each_simd_level, gpu};
use crate::support::case::{Case, complex, real};
use crate::support::check::check_all;
use crate::support::may_be_slow;
use crate::support::region::Layout::{Fortran, Padded, Spread};

cases! {
    one_or_two_passes: [complex(&[1 << 13]), complex(&[1 << 14]).times(3), complex(&[1 << 15]).times(3)];
    two_passes: [complex(&[1 << 16]).times(3), complex(&[1 << 17]).single(), complex(&[1 << 18]).double()];
    audio: [complex(&[44100]).times(3), complex(&[48000]).times(2)];
    real_audio: [real(&[48000]).times(3).single(), real(&[44100]).double()];
    odd_real: [real(&[3_usize.pow(10)]).times(2).single(), real(&[10007]).double()];
    primes: [complex(&[10007]).times(3), complex(&[65537]).single()];
    prime_factors: [complex(&[1009 * 64]).single(), complex(&[31 * 29 * 23 * 4]).double(), real(&[2 * 10007]).single()];
    in_place: [complex(&[1 << 17]).single(), complex(&[44100]).times(3).double(), real(&[1 << 17]).single()]
        .map(Case::in_place);
    long_first_axes: [
        complex(&[1 << 15, 6]).along(&[0]).single(),
        complex(&[2, 10000, 9]).along(&[1]).double(),
        complex(&[10007, 5]).along(&[0]).single(),
    ];
    long_real_first_axes: [real(&[48000, 3]).along(&[0]).single(), real(&[1 << 14, 10]).double()];
    strided: [
        complex(&[1 << 16]).times(2).single().laid(Spread, Fortran).offset(1),
        complex(&[48000]).times(2).double().laid(Spread, Spread).in_place(),
        real(&[300, 400]).single().laid(Padded, Spread).offset(1),
    ];
}

/// The CPU takes these on its best SIMD level, and only up to a size, unless it may be slow.
fn check_on_the_cpu(cases: impl IntoIterator<Item = Case>) {
    const MOST_ELEMENTS: usize = 1 << 21;
    let levels: Vec<_> = each_simd_level().collect();
    match may_be_slow() {
        true => check_all(&levels, cases),
        false => {
            let cases = cases.into_iter().filter(|case| case.len() <= MOST_ELEMENTS);
            check_all(&levels[levels.len() - 1..], cases);
        }
    }
}

macro_rules! huge_cases {
    ($($name:ident: $cases:expr;)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn cpu() {
                check_on_the_cpu($cases);
            }

            #[test]
            fn cuda() {
                check_all(gpu().as_slice(), $cases);
            }
        }
    )*};
}

huge_cases! {
    huge_single: [complex(&[1 << 20]).single(), complex(&[1 << 24]).single()];
    huge_double: [complex(&[1 << 21]).double().in_place(), complex(&[1 << 23]).double()];
    huge_mixed: [complex(&[1_000_000]), complex(&[3_usize.pow(13)]).single()];
    huge_prime: [complex(&[1_000_003])];
    huge_real: [real(&[1 << 20]), real(&[1 << 23]).single().in_place()];
    huge_planes: [complex(&[1080, 1920]).single(), complex(&[4096, 2048]).single().in_place()];
    huge_real_planes: [real(&[600, 1000]).double(), real(&[4096, 4096]).single()];
    huge_volumes: [complex(&[64, 96, 80]).double(), complex(&[256, 128, 256]).single()];
    huge_from_the_host: [
        complex(&[1 << 20]).single().on_host(),
        complex(&[700, 900]).single().laid(Padded, Spread).on_host(),
    ];

    // Those of over 64 MB do not fit a GPU's second cache, and may have their passes fused.
    huge_batches: [complex(&[1 << 16]).times(9).single(), complex(&[1 << 16]).times(141).single()];
    huge_double_batches: [complex(&[48000]).times(7).double(), complex(&[48000]).times(97).double()];
    huge_batches_of_planes: [
        complex(&[512, 512]).times(3).single().in_place(),
        complex(&[512, 512]).times(35).single().in_place(),
    ];
    huge_batches_of_primes: [complex(&[1009]).times(301).single(), complex(&[10007]).times(901).single()];
    huge_batches_in_place: [complex(&[1 << 16]).times(141).single().in_place(), complex(&[65537]).times(70).single().in_place()];
    huge_real_batches: [real(&[3_usize.pow(10)]).times(301).single(), real(&[300, 400]).times(150).single()];
    huge_batches_of_short_rows: [complex(&[8]).times(70_001).single(), real(&[1 << 17]).times(135).single()];
}
