//! The answers in one process.

use rand::Rng;
use star_machine::paths::{Longest, Minimax, Real, Reliable, Ring, Semiring, Shortest, Widest};
use star_machine::{Device, Options};

use super::{N, blocked, close, entries, roads, rows_of};
use crate::own_semirings::{Counting, Walks};
use crate::support::devices::{another, is_cpu};
use crate::support::*;

on_every_device!(any_size_on_any_stages_is_the_triple_loops);
on_the_best_devices!(
    every_semiring_and_type_is_the_blocked_engines,
    floats_round_as_in_the_blocked_engine,
    a_matrix_beyond_the_devices_memory_is_streamed,
    a_matrix_beyond_the_hosts_memory_is_a_file,
    stages_of_two_kinds_work_together,
    an_inverse_is_the_pivoted_one,
    all_of_rayons_threads_solve_at_once,
);

fn any_size_on_any_stages_is_the_triple_loops(device: &Device) {
    for n in [0, 1, 2, 127, 128, 129, 259] {
        let weights = roads(n, n as u64);
        let right = weights.closure(SHORTEST).entries::<i32>();
        for stages in [1, 2, 3, 5] {
            let found = close(&Ring::new().stages(stages), device, Shortest, &weights).unwrap();
            assert!(entries::<i32>(&found) == right, "{n} vertices on {stages} stages");
            assert_eq!(found.layout().stages(), stages);
        }
    }
}

#[track_caller]
fn agree<T: Number>(
    device: &Device,
    semiring: impl Semiring<T> + Copy,
    weights: &Dense,
    stages: usize,
) {
    let found = close(&Ring::new().stages(stages), device, semiring, weights).unwrap();
    assert!(
        entries(&found) == blocked::<T>(device, semiring, weights),
        "{found:?}, {stages} stages"
    );
}

fn every_semiring_and_type_is_the_blocked_engines(device: &Device) {
    let random = |plain, weight: fn(f64, usize, usize) -> f64| {
        Dense::random(plain, [N, N], 0.01, 7, |rng, i, j| {
            weight(rng.random_range(1..9).into(), i, j)
        })
    };
    let shifted = random(SHORTEST, |w, i, j| w + (i * 31 % 101) as f64 - (j * 31 % 101) as f64);
    let acyclic = |zero| move |i, j| if i * 7 % N < j * 7 % N { 1.0 } else { zero };
    let dag =
        |plain: Plain| Dense::random(plain, [N, N], 0.01, 8, |_, i, j| acyclic(plain.zero)(i, j));
    for stages in [1, 2, 3, 5] {
        agree::<u16>(device, Shortest, &roads(N, 1), stages);
        agree::<i32>(device, Shortest, &shifted, stages);
    }
    agree::<i64>(device, Shortest, &shifted, 2);
    agree::<f64>(device, Shortest, &shifted, 3);
    agree::<i32>(device, Longest, &dag(LONGEST), 2);
    agree::<u16>(device, Widest, &random(WIDEST, |w, _, _| w), 3);
    agree::<f32>(device, Minimax, &random(MINIMAX, |w, _, _| w - 4.0), 5);
    // A sum that is not idempotent shows a block that meets a pivot twice.
    agree::<i32>(device, Counting, &dag(REAL), 3);
}

fn floats_round_as_in_the_blocked_engine(device: &Device) {
    let fractions = |plain, most| {
        Dense::random(plain, [N, N], 0.02, 9, |rng, _, _| rng.random_range(0.0..most))
    };
    for stages in [1, 3] {
        agree::<f32>(device, Shortest, &fractions(SHORTEST, 1.0), stages);
        agree::<f64>(device, Reliable, &fractions(RELIABLE, 1.0), stages);
        agree::<f64>(device, Walks, &fractions(REAL, 0.1), stages);
    }
}

fn a_matrix_beyond_the_devices_memory_is_streamed(device: &Device) {
    // Large enough for a GPU's deep rounds and large tiles, and for transfers in several chunks.
    let n = if is_cpu(device) { 1500 } else { 4333 };
    let (weights, limit) = (roads(n, 2), n * n * size_of::<i32>() * 2 / 3);
    let right = blocked::<i32>(device, Shortest, &weights);
    let limited = another(device, Options::default().memory_limit(limit));
    let found = close(&Ring::new(), &limited, Shortest, &weights).unwrap();
    let layout = found.layout();
    assert_eq!(layout.disk_bytes() > 0, is_cpu(device));
    assert!(layout.rounds() > 1 && layout.gpu_bytes() <= limit as u128);
    assert!(entries::<i32>(&found) == right);
}

fn a_matrix_beyond_the_hosts_memory_is_a_file(device: &Device) {
    let (folder, n) = (tempfile::tempdir().unwrap(), 1700);
    let weights = roads(n, 3);
    let right = blocked::<u16>(device, Shortest, &weights);
    for (stages, rows) in [(1, 950), (1, 1500), (2, 1500)] {
        let limit = rows * n * size_of::<u16>();
        let ring = Ring::new().stages(stages).host_memory_limit(limit).scratch(folder.path());
        let found = close(&ring, device, Shortest, &weights).unwrap();
        let layout = found.layout();
        assert_eq!(layout.scratch(), Some(folder.path()));
        assert!(layout.buffer_bytes() <= limit as u128 && layout.share_bytes() == 0);
        assert!(entries::<u16>(&found) == right, "{layout:?}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

fn stages_of_two_kinds_work_together(device: &Device) {
    let (other, weights) =
        (star_machine::open_with("cpu", &Options::default().threads(2)).unwrap(), roads(N, 4));
    let found = close(&Ring::new().also_on(&other).stages(3), device, Shortest, &weights).unwrap();
    assert!(entries::<u16>(&found) == blocked::<u16>(device, Shortest, &weights));
    assert!(other.stats().bytes_allocated > 0);
}

fn an_inverse_is_the_pivoted_one(device: &Device) {
    let n = 300;
    let small = Dense::random(REAL, [n, n], 1.0, 5, |rng, _, _| rng.random_range(-0.01..0.01));
    let mut rest = small.clone();
    for (i, row) in rest.rows.iter_mut().enumerate() {
        row.iter_mut().for_each(|entry| *entry = -*entry);
        row[i] += 1.0;
    }
    let right = Dense::of(&rest.on::<f64>(device).inverse().unwrap());
    let ring = Ring::new().stages(2);
    for found in
        [ring.inverse(device, n, rows_of(&rest)), close::<f64>(&ring, device, Real, &small)]
    {
        let rows = entries(&found.unwrap()).chunks(n).map(<[f64]>::to_vec).collect();
        assert!(Dense { columns: n, rows }.distance_to(&right) < 1e-13);
    }
}

/// Each sleeps while its ring works, so none is left to help one.
fn all_of_rayons_threads_solve_at_once(device: &Device) {
    // The shared CPU has threads of its own.
    let device = &if is_cpu(device) { Device::cpu() } else { device.clone() };
    let weights = roads(1100, 4);
    let right = blocked::<i32>(device, Shortest, &weights);
    for (ring, is_on_disk) in [
        (Ring::new(), false),
        (Ring::new().stages(2), false),
        (Ring::new().host_memory_limit(4 << 20), true),
    ] {
        for found in rayon::broadcast(|_| close(&ring, device, Shortest, &weights).unwrap()) {
            assert!(entries::<i32>(&found) == right, "{found:?}");
            assert_eq!(found.layout().disk_bytes() > 0, is_on_disk);
        }
    }
}
