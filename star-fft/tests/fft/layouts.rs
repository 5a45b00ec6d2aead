//! Transforms in place, with strides, at odd addresses, and from the host.

use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use star_fft::Scaling;

use crate::devices::{each_simd_level, gpu};
use crate::support::case::{Case, complex, real};
use crate::support::check::check_all;
use crate::support::region::Layout::{Fortran, Packed, Padded, Spread};
use crate::support::seeds;

cases! {
    in_place: [
        complex(&[1024]).times(5).single(),
        complex(&[1009]).times(5).double(),
        complex(&[64, 64]).single(),
        complex(&[30, 50]).single().laid(Spread, Spread),
    ]
    .map(Case::in_place);
    real_in_place: [
        real(&[1024]).times(5).single(),
        real(&[243]).times(5).double(),
        real(&[45, 27]).double().laid(Padded, Padded),
    ]
    .map(Case::in_place);
    real_in_place_on_the_first_axis: [real(&[50, 21]).along(&[0]).single().laid(Fortran, Fortran).in_place()];
    strided: [
        complex(&[1024]).times(5).single().laid(Spread, Padded),
        complex(&[1009]).times(5).double().laid(Fortran, Spread),
        complex(&[64, 64]).double().laid(Packed, Fortran),
        complex(&[6, 35, 11]).double().laid(Padded, Spread),
    ];
    real_strided: [
        real(&[100]).times(5).single().laid(Padded, Spread),
        real(&[64, 64]).single().laid(Spread, Padded),
        real(&[45, 27]).double().laid(Fortran, Fortran),
    ];
    misaligned: [1, 2].into_iter().flat_map(|offset| {
        let cases = [complex(&[1024]).times(5), real(&[1024]).times(5).single(), complex(&[64, 64]).single().in_place()];
        cases.map(|case| case.offset(offset))
    });
    from_the_host: [
        complex(&[64, 64]).single().offset(1),
        complex(&[64, 64]).single().laid(Spread, Padded),
        complex(&[64, 64]).double().laid(Packed, Fortran),
        complex(&[64, 64]).single().laid(Spread, Spread).in_place(),
        real(&[64, 64]).single().laid(Padded, Spread),
        real(&[1024]).times(5).single().laid(Padded, Padded).in_place(),
    ]
    .map(Case::on_host);
}

/// Any kind of transform, of up to four axes, on any kind of memory.
fn random_case(seed: u64) -> Case {
    const LENS: [usize; 20] =
        [1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 17, 30, 32, 37, 64, 81, 100, 256];
    const MOST_ELEMENTS: usize = 100_000;
    let random = &mut SmallRng::seed_from_u64(seed);
    let mut shape: Vec<usize> = LENS.choose_multiple(random, 4).copied().collect();
    shape.truncate(random.random_range(1..=4));
    while shape.iter().product::<usize>() > MOST_ELEMENTS {
        shape.pop();
    }
    let mut axes: Vec<usize> = (0..shape.len()).collect();
    axes.shuffle(random);
    axes.truncate(random.random_range(1..=shape.len()));

    let mut layout = || *[Packed, Packed, Padded, Spread, Fortran].choose(random).unwrap();
    let (signal, spectrum) = (layout(), layout());
    let scaling = *[Scaling::Backward, Scaling::Ortho, Scaling::Forward].choose(random).unwrap();
    let case = if random.random() { complex(&shape) } else { real(&shape) };
    let case = case.along(&axes).laid(signal, spectrum).scaled(scaling);
    let case = if random.random() { case.single() } else { case.double() };
    let case = case.offset(*[0, 0, 1, 2].choose(random).unwrap());
    let fits_in_place =
        case.halved().is_none_or(|x| spectrum.strides(&case.spectrum_shape())[x] == 1);
    if fits_in_place && random.random() { case.in_place() } else { case }
}

#[test]
fn random_cases_on_the_cpu() {
    check_all(&Vec::from_iter(each_simd_level()), seeds(0..600).map(random_case));
}

#[test]
fn even_random_cases_on_cuda() {
    check_all(gpu().as_slice(), seeds(0..8).filter(|seed| seed % 2 == 0).map(random_case));
}

#[test]
fn odd_random_cases_on_cuda() {
    check_all(gpu().as_slice(), seeds(0..8).filter(|seed| seed % 2 == 1).map(random_case));
}
