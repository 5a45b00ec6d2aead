//! The engine against the definition, on every instruction set that is present.

mod oracle;
mod plans;

use rand::prelude::*;
use star_core::{Options, Simd};

use super::*;
use crate::engine::{Axis, Kind};

/// A row-major job over `transformed`, padded if it is real and in place.
fn packed(kind: Kind, shape: &[usize], transformed: &[usize], in_place: bool) -> Job {
    let order: Vec<usize> = (0..shape.len()).rev().collect();
    laid_out(kind, shape, transformed, in_place, [&order; 2], &mut || 0)
}

/// A job whose input and output have their axes in these orders, innermost first, with gaps.
fn laid_out(
    kind: Kind,
    shape: &[usize],
    transformed: &[usize],
    in_place: bool,
    orders: [&[usize]; 2],
    gap: &mut dyn FnMut() -> usize,
) -> Job {
    let (halved, real_side) = match kind {
        Kind::Complex => (None, None),
        Kind::RealToComplex { halved } => (Some(halved), Some(0)),
        Kind::ComplexToReal { halved } => (Some(halved), Some(1)),
    };
    let mut strides_of = |order: &[usize], is_real: bool| {
        let (mut strides, mut order, mut stride) = (vec![0; shape.len()], order.to_vec(), 1);
        order.sort_by_key(|&axis| !(in_place && Some(axis) == halved));
        for axis in order {
            let is_halved = Some(axis) == halved;
            strides[axis] = stride + if in_place && is_halved { 0 } else { gap() };
            let len = if is_halved && !is_real { shape[axis] / 2 + 1 } else { shape[axis] };
            stride = strides[axis] * len;
        }
        strides
    };
    let mut strides =
        [0, 1].map(|side| strides_of(orders[side], !in_place && real_side == Some(side)));
    if in_place {
        strides[1] = strides[0].clone();
        for axis in (0..shape.len()).filter(|&axis| Some(axis) != halved) {
            real_side.into_iter().for_each(|side| strides[side][axis] *= 2);
        }
    }
    let axes = shape.iter().enumerate().map(|(axis, &len)| Axis {
        len,
        is_transformed: transformed.contains(&axis),
        input_stride: strides[0][axis],
        output_stride: strides[1][axis],
    });
    Job { kind, axes: axes.collect(), in_place, is_aligned: false }
}

fn kinds(halved: usize) -> [Kind; 3] {
    [Kind::Complex, Kind::RealToComplex { halved }, Kind::ComplexToReal { halved }]
}

fn engine(kernels: Kernels, job: &Job) -> Box<dyn Engine> {
    Box::new(CpuEngine::new(Target { device: &Device::cpu(), kernels }, job, 3).unwrap())
}

fn check_everywhere(job: &Job, rng: &mut StdRng) {
    let engines = |is_double| -> Vec<_> {
        Simd::available()
            .into_iter()
            .map(|simd| engine(Kernels::new(simd, is_double), job))
            .collect()
    };
    let mut singles = engines(false);
    singles.push(engine(Kernels::widest_portable(), job));
    oracle::check::<f32>(job, &singles, rng);
    oracle::check::<f64>(job, &engines(true), rng);
}

#[test]
fn every_short_length_alone_in_rows_and_in_columns() {
    let rng = &mut StdRng::seed_from_u64(1);
    for len in 1..=140 {
        for (shape, axis) in [(&[len][..], 0), (&[9, len], 1), (&[len, 11], 0)] {
            for kind in kinds(axis) {
                check_everywhere(&packed(kind, shape, &[axis], rng.random()), rng);
            }
        }
    }
}

#[test]
fn random_layouts() {
    let rng = &mut StdRng::seed_from_u64(2);
    for _ in 0..600 {
        let mut room = 6000;
        let mut shape: Vec<usize> = (0..rng.random_range(1..=4))
            .map(|_| {
                let most = *[1, 4, 20, 70, 700].choose(rng).unwrap();
                let len = rng.random_range(1..=room.min(most));
                room /= len;
                len
            })
            .collect();
        shape.shuffle(rng);
        let halved = rng.random_range(0..shape.len());
        let kind = *kinds(halved).choose(rng).unwrap();
        let is_needed = |axis| axis == halved && kind != Kind::Complex;
        let transformed: Vec<_> =
            (0..shape.len()).filter(|&axis| is_needed(axis) || rng.random()).collect();
        let mut orders = [(); 2].map(|()| (0..shape.len()).collect::<Vec<_>>());
        orders.iter_mut().for_each(|order| order.shuffle(rng));
        let in_place = rng.random();
        let gap = &mut || if rng.random_ratio(1, 4) { rng.random_range(1..4) } else { 0 };
        let job = laid_out(kind, &shape, &transformed, in_place, [&orders[0], &orders[1]], gap);
        check_everywhere(&job, rng);
    }
}

#[test]
fn long_lines() {
    let rng = &mut StdRng::seed_from_u64(3);
    let mixed = [256, 1000, 4096, 17 * 19 * 23, 127 * 127, 44100, 3usize.pow(10), 1 << 17];
    let with_large_primes = [1009, 1031, 2 * 1031, 8191];
    for len in mixed.into_iter().chain(with_large_primes) {
        for kind in kinds(0) {
            check_everywhere(&packed(kind, &[len], &[0], rng.random()), rng);
        }
    }
}

#[test]
fn long_odd_real_lines_in_any_layout() {
    let rng = &mut StdRng::seed_from_u64(8);
    for len in [525, 5 * 127, 1125, 2187, 17 * 127, 3 * 5 * 7 * 11 * 13] {
        for (kind, in_place) in kinds(1)[1..].iter().flat_map(|&kind| [(kind, false), (kind, true)])
        {
            for axes in [&[1][..], &[0, 1]] {
                let shape = [rng.random_range(1..4), len];
                let orders = [(); 2].map(|()| &[[0, 1], [1, 0]].choose(rng).unwrap()[..]);
                let gap = &mut || rng.random_range(0..2);
                check_everywhere(&laid_out(kind, &shape, axes, in_place, orders, gap), rng);
            }
        }
    }
}

/// Jobs are taken to come from memory only from some megabytes on.
#[test]
fn data_beyond_the_cache() {
    let rng = &mut StdRng::seed_from_u64(6);
    let cases = [
        (Kind::Complex, &[1050 * 1029][..], &[0][..], false),
        (Kind::Complex, &[1_071_875], &[0], true),
        (Kind::Complex, &[1080, 1001], &[0, 1], false),
        (Kind::ComplexToReal { halved: 1 }, &[22_003, 96], &[1], false),
        (Kind::RealToComplex { halved: 0 }, &[2_480_625], &[0], true),
        (Kind::ComplexToReal { halved: 0 }, &[2_480_625], &[0], false),
    ];
    for (kind, shape, axes, in_place) in cases {
        let job = packed(kind, shape, axes, in_place);
        let engines = [
            prepare::<f32>(&Device::cpu(), &job).unwrap(),
            engine(Kernels::widest_portable(), &job),
        ];
        oracle::check::<f32>(&job, &engines, rng);
    }
}

#[test]
fn large_arrays() {
    let rng = &mut StdRng::seed_from_u64(4);
    for shape in [&[4200, 18][..], &[19, 8192], &[24, 35, 81], &[131, 262]] {
        let axes: Vec<usize> = (0..shape.len()).collect();
        for kind in kinds(shape.len() - 1) {
            check_everywhere(&packed(kind, shape, &axes, rng.random()), rng);
        }
    }
}

#[test]
fn tables_beyond_memory_are_refused() {
    let device = Device::cpu_with(&Options::default().memory_limit(1 << 30)).unwrap();
    for len in [100_000_007, (1 << 58) + 1] {
        let error =
            prepare::<f32>(&device, &packed(Kind::Complex, &[len], &[0], false)).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::OutOfMemory { .. }), "{error}");
    }
}

#[test]
fn threads_do_not_change_a_bit() {
    let rng = &mut StdRng::seed_from_u64(5);
    let devices =
        [1, 2, 7].map(|threads| Device::cpu_with(&Options::default().threads(threads)).unwrap());
    for shape in [&[300_000][..], &[3, 1 << 17], &[600, 500], &[1200, 131]] {
        let axes: Vec<usize> = (0..shape.len()).collect();
        let job = packed(*kinds(shape.len() - 1).choose(rng).unwrap(), shape, &axes, rng.random());
        let engines = devices.each_ref().map(|device| prepare::<f32>(device, &job).unwrap());
        let results = oracle::check::<f32>(&job, &engines, rng);
        assert!(results.iter().all(|result| *result == results[0]), "{job:?}");
    }
}
