//! Sizes at which a GPU uses other tiles, and at which n² passes 2³¹. Some rows of each result are
//! checked against a search.

use std::collections::VecDeque;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use star_machine::Device;
use star_machine::paths::{Matrix, Selective, Shortest, Widest};

use crate::bits;
use crate::support::devices::{is_cpu, report_skip, turn_for_memory};
use crate::support::*;

on_the_best_devices!(
    every_tile,
    beyond_32_bits,
    bits_beyond_32_bits,
    a_tall_product,
    a_wide_inverse
);

fn check<T: Number, S: Selective<T> + Copy>(device: &Device, semiring: S, plain: Plain, n: usize) {
    let rng = &mut StdRng::seed_from_u64(n as u64);
    let mut leaving = vec![Vec::new(); n];
    bits::random_arcs(n, 3 * n)
        .into_iter()
        .for_each(|(tail, head)| leaving[tail].push((head, f64::from(rng.random_range(1..99)))));
    let arcs = (0..n).flat_map(|tail| {
        leaving[tail].iter().map(move |&(head, weight)| (tail, head, T::of(weight)))
    });
    let matrix = Matrix::from_edges(device, semiring, n, arcs).unwrap();
    let (closure, routes) =
        (matrix.clone().closure(semiring).unwrap(), matrix.routes(semiring).unwrap());

    for source in (0..n).rev().step_by(n / 23) {
        let (mut best, mut open) = (vec![plain.zero; n], VecDeque::from([source]));
        best[source] = plain.one;
        while let Some(tail) = open.pop_front() {
            for &(head, weight) in &leaving[tail] {
                let offer = (plain.add)(best[head], (plain.mul)(best[tail], weight));
                open.extend((std::mem::replace(&mut best[head], offer) != offer).then_some(head));
            }
        }
        let row: Vec<_> = best.iter().map(|&value| T::of(value)).collect();
        assert!(
            closure.row(source).unwrap() == row && routes.values().row(source).unwrap() == row,
            "{closure:?}"
        );
        for target in (0..n).rev().step_by(n / 50) {
            let arc = |ends: &[usize]| {
                leaving[ends[0]]
                    .iter()
                    .filter(|arc| arc.0 == ends[1])
                    .map(|arc| arc.1)
                    .fold(plain.zero, plain.add)
            };
            let path = routes.path(source, target).unwrap();
            assert_eq!(
                path.map_or(plain.zero, |path| path.windows(2).map(arc).fold(plain.one, plain.mul)),
                best[target]
            );
        }
    }
}

fn every_tile(device: &Device) {
    let sizes: &[usize] = if is_cpu(device) { &[700] } else { &[700, 1601, 4099] };
    for &n in sizes {
        check::<u16, _>(device, Shortest, SHORTEST, n);
        check::<i32, _>(device, Shortest, SHORTEST, n);
        check::<i64, _>(device, Shortest, SHORTEST, n);
        check::<f32, _>(device, Shortest, SHORTEST, n);
        check::<f64, _>(device, Shortest, SHORTEST, n);
        check::<u16, _>(device, Widest, WIDEST, n);
    }
    if !is_cpu(device) {
        check::<i64, _>(device, Shortest, SHORTEST, 8201);
        check::<f64, _>(device, Shortest, SHORTEST, 8201);
    }
}

/// A CPU would take an hour.
fn beyond_32_bits(device: &Device) {
    let _turn = turn_for_memory();
    if !is_cpu(device) && device.memory_available() > 30 << 30 {
        check::<u16, _>(device, Shortest, SHORTEST, 46_567);
    } else {
        report_skip(&format!("46,567 vertices on {device}: they need a GPU with 30 GiB free"));
    }
}

fn bits_beyond_32_bits(device: &Device) {
    let (_turn, n) = (turn_for_memory(), 66_000);
    bits::check(device, n, &bits::random_arcs(n, n + n / 5), 997);
}

/// It has more tiles than a GPU's grid is high.
fn a_tall_product(device: &Device) {
    let (_turn, rows) = (turn_for_memory(), 8_400_000);
    let left = Matrix::from_fn(device, rows, 1, |i, row| row[0] = i as i32).unwrap();
    let product =
        left.product(Widest, &Matrix::from_values(device, 1, 1, &[8_399_990]).unwrap()).unwrap();
    assert!(product.to_vec().unwrap().into_iter().eq((0..rows as i32).map(|i| i.min(8_399_990))));
}

fn a_wide_inverse(device: &Device) {
    let n = if is_cpu(device) { 600 } else { 4099 };
    let matrix = Dense::random(REAL, [n, n], 1.0, 1, |rng, _, _| rng.random_range(-1.0..1.0));
    let vector = Dense::random(REAL, [n, 1], 1.0, 2, |rng, _, _| rng.random_range(-1.0..1.0));
    let inverse = Dense::of(&matrix.on::<f64>(device).inverse().unwrap());
    assert!(inverse.product(REAL, &matrix.product(REAL, &vector)).distance_to(&vector) < 1e-8);
}
