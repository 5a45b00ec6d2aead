mod case;
mod emulator;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use star_core::backend::GpuLimits;

use super::block::Block;
use super::schedule::Schedule;
use crate::Direction::{Forward, Inverse};
use case::Case;

const H100: GpuLimits =
    GpuLimits { multiprocessors: 132, shared_bytes: 227 << 10, cache_bytes: 50 << 20 };
const TURING: GpuLimits =
    GpuLimits { multiprocessors: 40, shared_bytes: 64 << 10, cache_bytes: 4 << 20 };
/// A card so small that short transforms take several passes, and fuse them.
const TOY: GpuLimits =
    GpuLimits { multiprocessors: 1, shared_bytes: 3 << 10, cache_bytes: 150 << 10 };

fn complex(shape: &[usize], axes: &[usize], limits: GpuLimits) -> Case {
    let (shape, axes) = (shape.to_vec(), axes.to_vec());
    Case {
        shape,
        axes,
        is_real: false,
        direction: Forward,
        in_place: false,
        is_awkward: false,
        limits,
    }
}

fn check_all(cases: Vec<Case>) {
    if !emulator::has_compiler() {
        assert!(std::env::var_os("STAR_REQUIRE_PEERS").is_none(), "g++ is missing");
        return eprintln!("skipped, since g++ is missing");
    }
    cases.par_iter().enumerate().for_each(|(i, case)| match i % 2 {
        0 => case.check::<f32>(),
        _ => case.check::<f64>(),
    });
}

#[test]
fn emulated_kernels_of_every_kind_agree_with_the_definition() {
    let mut cases = Vec::new();
    let lens = [
        (1, H100),
        (2, H100),
        (15, H100),
        (120, H100),
        (74, H100),
        (1024, TOY),
        (945, TOY),
        (1890, TOY),
        (6075, TOY),
        (2700, TOY),
        (422, TOY),
    ];
    for (i, (len, limits)) in lens.into_iter().enumerate() {
        let case = complex(&[3, len], &[1], limits);
        cases.push(Case { direction: [Forward, Inverse][i % 2], ..case.clone() });
        cases.push(Case { is_real: true, in_place: i % 2 == 0, ..case.clone() });
        cases.push(Case { is_real: true, direction: Inverse, in_place: i % 2 == 1, ..case });
    }
    check_all(cases);
}

#[test]
fn emulated_fused_passes_agree_with_the_definition() {
    let cases = vec![
        complex(&[45, 512], &[1], TOY),
        Case { in_place: true, ..complex(&[55, 400], &[1], TOY) },
        complex(&[45, 211], &[1], TOY),
        Case { is_real: true, ..complex(&[55, 800], &[1], TOY) },
        complex(&[128, 256], &[0], TOY),
        Case { is_real: true, direction: Inverse, ..complex(&[70, 20, 30], &[1, 2], TOY) },
        // The batch lies between the two axes.
        Case { in_place: true, ..complex(&[832, 16, 2], &[0, 2], TOY) },
        complex(&[34, 32, 20], &[0, 1, 2], TOY),
    ];
    for case in &cases {
        assert!(case.schedule::<f32>().kernels.iter().any(|x| x.fusion.is_some()), "{case:?}");
    }
    assert!(cases[2].schedule::<f32>().kernels[0].ring > 0);
    check_all(cases);
}

/// Each shape is listed twice, for the two precisions.
#[test]
fn emulated_batches_of_whole_lines_agree_with_the_definition() {
    let twice = |shapes: &[[usize; 2]], limits| -> Vec<_> {
        shapes.iter().flat_map(|shape| vec![complex(shape, &[1], limits); 2]).collect()
    };
    let (copied, prefetched) =
        (twice(&[[700, 7], [70, 35]], H100), twice(&[[45, 144], [45, 67]], TOY));
    for case in &copied {
        assert!(case.schedule::<f64>().kernels[0].to_string().contains(" 1, "), "{case:?}");
    }
    for case in &prefetched {
        assert!(case.schedule::<f64>().kernels[0].lines_ahead > 0, "{case:?}");
    }
    check_all([copied, prefetched, twice(&[[3, 500]], H100)].concat());
}

#[test]
fn emulated_random_jobs_agree_with_the_definition() {
    let seeds = std::env::var("STAR_TEST_SEEDS").unwrap_or("0..6".into());
    let (first, end) = seeds.split_once("..").expect("STAR_TEST_SEEDS is a range, such as 0..100");
    let case = |seed| {
        let mut random = StdRng::seed_from_u64(seed);
        let mut shape: Vec<usize> = Vec::new();
        for _ in 0..random.random_range(1..=3) {
            let most = (40_000 / shape.iter().product::<usize>())
                .min(*[4, 40, 200, 2000].choose(&mut random).unwrap());
            let step = *[1, 2, 16].choose(&mut random).unwrap();
            shape.insert(
                random.random_range(0..=shape.len()),
                random.random_range(1..=most).next_multiple_of(step).min(most),
            );
        }
        let count = random.random_range(1..=shape.len());
        let axes = rand::seq::index::sample(&mut random, shape.len(), count).into_vec();
        let is_real = random.random();
        Case {
            is_real,
            direction: if random.random() { Forward } else { Inverse },
            in_place: random.random() && (!is_real || axes[count - 1] + 1 == shape.len()),
            is_awkward: random.random_ratio(1, 3),
            ..complex(&shape, &axes, if random.random_ratio(1, 3) { H100 } else { TOY })
        }
    };
    // Few jobs can be fused, so each seed also gives the first of a series that is.
    let is_fused = |case: &Case| case.schedule::<f32>().kernels.iter().any(|x| x.fusion.is_some());
    let pair = |seed: u64| [Some(case(seed)), (seed << 32..).map(case).find(is_fused)];
    check_all((first.parse().unwrap()..end.parse().unwrap()).flat_map(pair).flatten().collect());
}

/// Many shapes, for checks of the plan alone.
fn planned(limits: GpuLimits) -> impl ParallelIterator<Item = (Case, Schedule)> {
    let mut random = StdRng::seed_from_u64(9);
    let mut smooth = |_| {
        let primes =
            std::iter::repeat_with(|| *[2, 2, 2, 3, 5, 7, 13, 31].choose(&mut random).unwrap());
        primes.take(7).product::<usize>()
    };
    let lens: Vec<_> = (0..60).map(&mut smooth).chain((0..36).map(|power| 1 << power)).collect();
    let lens = lens.into_iter().flat_map(|len| [len, len + 1]).collect::<Vec<_>>();
    lens.into_par_iter().enumerate().map(move |(i, len)| {
        let inner = [1, 1, 5, 64][i / 2 % 4];
        let case = Case { in_place: i % 5 == 0, ..complex(&[300, len, inner], &[1], limits) };
        let schedule = if i % 3 == 0 { case.schedule::<f64>() } else { case.schedule::<f32>() };
        (case, schedule)
    })
}

#[test]
fn every_block_fits_an_old_card_and_a_new_one() {
    for limits in [TURING, H100] {
        planned(limits).for_each(|(case, schedule)| {
            let fits =
                |block: Block| block.shared_bytes <= limits.shared_bytes && block.threads <= 1024;
            assert!(schedule.kernels.iter().all(|kernel| fits(kernel.block)), "{case:?}");
        });
    }
}

#[test]
fn long_transforms_take_few_kernels() {
    let kernels =
        |shape: &[usize], axes| complex(shape, axes, H100).schedule::<f32>().kernels.len();
    for len in [1 << 14, 1 << 20, 44_100, 1_000_000, 10_007, 65_537] {
        assert_eq!(kernels(&[512, len], &[1]), 1, "{len}");
    }
    assert_eq!(kernels(&[1 << 25], &[0]), 2);
    assert_eq!(kernels(&[16_384, 8192], &[0, 1]), 2);
}

#[test]
fn the_size_of_a_batch_makes_no_new_kernel() {
    let sources = |batch| complex(&[batch, 1 << 16], &[1], H100).schedule::<f32>().sources;
    assert_eq!(sources(200), sources(2001));
}

#[test]
fn every_kind_of_kernel_compiles() {
    let real =
        |len, direction| Case { is_real: true, direction, ..complex(&[400, len], &[1], H100) };
    let cases = [
        real(74, Forward),
        real(1 << 16, Forward),
        real(44_102, Forward),
        real(45, Forward),
        Case { is_awkward: true, ..real(45, Inverse) },
        real(64, Inverse),
        complex(&[400, 65_537], &[1], H100),
        complex(&[1 << 32], &[0], H100),
        complex(&[400, 3000], &[1], H100),
    ];
    let sources = |(i, case): (usize, &Case)| match i % 2 {
        0 => case.schedule::<f32>().sources,
        _ => case.schedule::<f64>().sources,
    };
    let sources: Vec<_> = cases.iter().enumerate().flat_map(sources).collect();
    star_gpu::compile_for_tests(&sources).unwrap();
}
