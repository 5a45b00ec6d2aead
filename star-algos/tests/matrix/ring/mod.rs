//! The ring, against plain loops and the blocked engine.

mod checkpoints;
mod faults;
mod ranks;
mod results;

use rand::Rng;
use star_machine::Device;
use star_machine::paths::{Result, Ring, RingMatrix, Semiring};

use crate::support::*;

/// Five blocks, of which the last is short.
const N: usize = 601;

fn roads(n: usize, seed: u64) -> Dense {
    Dense::random(SHORTEST, [n, n], densities(n)[0], seed, |rng, _, _| {
        rng.random_range(0..50).into()
    })
}

fn rows_of<T: Number>(weights: &Dense) -> impl Fn(usize, &mut [T]) + Sync {
    |row, entries| (entries.iter_mut().zip(&weights.rows[row])).for_each(|(e, &w)| *e = T::of(w))
}

fn close<T: Number>(
    ring: &Ring,
    device: &Device,
    semiring: impl Semiring<T>,
    weights: &Dense,
) -> Result<RingMatrix<T>> {
    ring.closure(device, semiring, weights.columns, rows_of(weights))
}

fn blocked<T: Number>(device: &Device, semiring: impl Semiring<T>, weights: &Dense) -> Vec<T> {
    weights.on::<T>(device).closure(semiring).unwrap().to_vec().unwrap()
}

fn entries<T: Number>(matrix: &RingMatrix<T>) -> Vec<T> {
    matrix.own_rows().flat_map(|row| matrix.row(row).unwrap()).collect()
}
