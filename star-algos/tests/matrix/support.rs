//! Devices, random matrices, and the plain loops that say what their results are.
//!
//! Weights are small integers or powers of two, so that every type holds every result exactly.

#[macro_use]
#[allow(dead_code, unused_macros, reason = "the conformance suite uses the rest")]
#[path = "../../../tests/conformance/support/devices.rs"]
pub mod devices;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use star_machine::Device;
use star_machine::paths::{Matrix, Routes, Semiring, Value};

/// Around the edges of vectors, tiles, tasks and rounds, on either device.
pub const SIZES: [usize; 16] = [0, 1, 2, 7, 17, 24, 31, 63, 64, 65, 127, 128, 129, 193, 256, 257];

pub trait Number: Value {
    fn of(number: f64) -> Self;
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Number for $type {
            fn of(number: f64) -> Self {
                number as Self
            }
        }
    )*};
}
numbers!(u16 i32 i64 f32 f64);

/// A semiring on `f64`, written without the library.
#[derive(Clone, Copy)]
pub struct Plain {
    pub zero: f64,
    pub one: f64,
    pub add: fn(f64, f64) -> f64,
    pub mul: fn(f64, f64) -> f64,
}

const INFINITY: f64 = f64::INFINITY;
pub const SHORTEST: Plain = Plain { zero: INFINITY, one: 0.0, add: f64::min, mul: |a, b| a + b };
pub const LONGEST: Plain = Plain { zero: -INFINITY, one: 0.0, add: f64::max, mul: |a, b| a + b };
pub const WIDEST: Plain = Plain { zero: -INFINITY, one: INFINITY, add: f64::max, mul: f64::min };
pub const MINIMAX: Plain = Plain { zero: INFINITY, one: -INFINITY, add: f64::min, mul: f64::max };
pub const RELIABLE: Plain = Plain { zero: 0.0, one: 1.0, add: f64::max, mul: |a, b| a * b };
pub const REAL: Plain = Plain { zero: 0.0, one: 1.0, add: |a, b| a + b, mul: |a, b| a * b };

/// A matrix on the host. A cast turns its infinities into the ends of an integer type.
#[derive(Clone, Debug)]
pub struct Dense {
    pub columns: usize,
    pub rows: Vec<Vec<f64>>,
}

impl Dense {
    /// `weight` gives each entry that is present, from its row and column.
    pub fn random(
        plain: Plain,
        [rows, columns]: [usize; 2],
        density: f64,
        seed: u64,
        mut weight: impl FnMut(&mut StdRng, usize, usize) -> f64,
    ) -> Self {
        let rng = &mut StdRng::seed_from_u64(seed);
        let mut entry =
            |i, j| if rng.random_bool(density) { weight(rng, i, j) } else { plain.zero };
        let rows = (0..rows).map(|i| (0..columns).map(|j| entry(i, j)).collect()).collect();
        Self { columns, rows }
    }

    pub fn of<T: Value + Into<f64>>(matrix: &Matrix<T>) -> Self {
        let row = |i| matrix.row(i).unwrap().into_iter().map(T::into).collect();
        Self { columns: matrix.columns(), rows: (0..matrix.rows()).map(row).collect() }
    }

    /// The greatest difference between two entries, which is NaN if any is.
    pub fn distance_to(&self, other: &Self) -> f64 {
        let pairs = self.rows.iter().flatten().zip(other.rows.iter().flatten());
        pairs.map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap_or(0.0)
    }

    pub fn entries<T: Number>(&self) -> Vec<T> {
        self.rows.iter().flatten().map(|&entry| T::of(entry)).collect()
    }

    pub fn on<T: Number>(&self, device: &Device) -> Matrix<T> {
        Matrix::from_values(device, self.rows.len(), self.columns, &self.entries()).unwrap()
    }

    /// The triple loop, for a semiring in which no cycle improves a path.
    pub fn closure(&self, Plain { one, add, mul, .. }: Plain) -> Self {
        let (mut d, n) = (self.rows.clone(), self.columns);
        (0..n).for_each(|i| d[i][i] = one);
        for k in 0..n {
            for i in 0..n {
                for j in 0..n {
                    d[i][j] = add(d[i][j], mul(d[i][k], d[k][j]));
                }
            }
        }
        Self { columns: n, rows: d }
    }

    pub fn product(&self, Plain { zero, add, mul, .. }: Plain, right: &Self) -> Self {
        let entry = |row: &[f64], j: usize| {
            row.iter().zip(&right.rows).fold(zero, |sum, (&a, b)| add(sum, mul(a, b[j])))
        };
        let rows = self.rows.iter().map(|row| (0..right.columns).map(|j| entry(row, j)).collect());
        Self { columns: right.columns, rows: rows.collect() }
    }

    #[track_caller]
    pub fn assert_is<T: Number>(&self, matrix: &Matrix<T>) {
        assert_eq!([matrix.rows(), matrix.columns()], [self.rows.len(), self.columns]);
        let pairs = matrix.to_vec().unwrap().into_iter().zip(self.entries::<T>()).enumerate();
        for (place, (found, right)) in pairs {
            assert!(
                found == right,
                "{matrix:?} has {found} for {right} at {:?}",
                (place / self.columns, place % self.columns)
            );
        }
    }

    /// Checks arc by arc that all paths have the values of `closure`.
    #[track_caller]
    pub fn assert_paths<T: Number>(&self, plain: Plain, closure: &Self, routes: &Routes<T>) {
        let n = self.columns;
        for from in 0..n {
            let before = routes.predecessors().row(from).unwrap();
            assert_eq!(before[from], u32::MAX);
            for to in (0..n).filter(|&to| to != from) {
                let (mut vertex, mut value, mut arcs) = (to, plain.one, 0);
                while let Some(tail) = Some(before[vertex] as usize).filter(|&tail| tail < n) {
                    assert!(
                        arcs < n && self.rows[tail][vertex] != plain.zero,
                        "{from} to {to} in {routes:?}"
                    );
                    (vertex, value, arcs) =
                        (tail, (plain.mul)(self.rows[tail][vertex], value), arcs + 1);
                }
                let is_reached = closure.rows[from][to] != plain.zero;
                assert_eq!(
                    vertex,
                    if is_reached { from } else { to },
                    "{from} to {to} in {routes:?}"
                );
                assert!(
                    !is_reached || value == closure.rows[from][to],
                    "{from} to {to} in {routes:?}"
                );
            }
        }
    }
}

/// About two arcs a vertex, which makes long paths and leaves some pairs without; or most arcs.
pub fn densities(n: usize) -> [f64; 2] {
    [(2.0 / n as f64).min(0.5), if n.is_multiple_of(2) { 1.0 } else { 0.6 }]
}

pub fn square<T: Value, S: Semiring<T> + Copy>(
    device: &Device,
    semiring: S,
    n: usize,
    arcs: &[(usize, usize, T)],
) -> Matrix<T> {
    Matrix::from_edges(device, semiring, n, arcs.iter().copied()).unwrap()
}
