//! Checking spectra of any size by direct sums.
//!
//! A few bins are summed from the signal, so every input counts. A few points of the signal are
//! summed back from the spectrum, so every bin counts: one wrong bin among 2^27 is noticed.

use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::ops::Range;

use rayon::prelude::*;
use star_machine::fft::Complex;

use super::case::{Precision, Problem};
use super::noise::{self, Real};
use crate::Result;
use crate::random::Stream;

const STREAM: Stream = Stream(15);
/// The sums in each direction.
const SUMS: usize = 4;
/// The terms of a row that share a table of roots.
const BLOCK: usize = 1 << 10;

type Sums = [Complex<f64>; SUMS];

/// The relative error above which a result is wrong, and not just imprecise.
pub(super) fn tolerance(precision: Precision) -> f64 {
    match precision {
        Precision::F32 => 2e-5,
        Precision::F64 => 1e-11,
    }
}

/// What must hold for the first, the last and a random transform of a batch of noise.
pub(super) struct Check<'a> {
    problem: &'a Problem,
    /// Rows and columns of the spectrum. The same ones serve for the signal.
    places: [(usize, usize); SUMS],
    /// Each transform's number, and its bins at those places.
    expected: Vec<(usize, Sums)>,
}

impl<'a> Check<'a> {
    pub fn new<T: Real>(problem: &'a Problem) -> Self {
        let (rows, batch) = (problem.rows(), problem.batch);
        let places = std::array::from_fn(|i| match i {
            0 => (0, 0),
            // Odd ones, where there are any, tell all bins of a power of two apart.
            _ => {
                let odd = |bound: usize, index| (STREAM.below(bound, index) | 1).min(bound - 1);
                (odd(rows, 2 * i), odd(problem.row_bins(), 2 * i + 1))
            }
        });
        let mut check = Self { problem, places, expected: Vec::new() };
        for transform in BTreeSet::from([0, STREAM.below(batch, 0), batch - 1]) {
            let signal = |row, column| noise::point::<T>(problem, transform * rows + row, column);
            check.expected.push((transform, check.sums(problem.row_len(), signal)));
        }
        check
    }

    /// `read` gives a range of the output's real numbers.
    pub fn passes<T: Real, S: AsRef<[T]>>(
        &self,
        read: impl Fn(Range<usize>) -> Result<S>,
    ) -> Result<bool> {
        let len = self.problem.output_len() / self.problem.batch;
        for (transform, bins) in &self.expected {
            let spectrum = read(transform * len..(transform + 1) * len)?;
            if !self.is_right(*transform, bins, spectrum.as_ref()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_right<T: Real>(&self, transform: usize, bins: &Sums, spectrum: &[T]) -> bool {
        let problem = self.problem;
        let (points, row_len, row_bins) =
            (problem.points() as f64, problem.row_len(), problem.row_bins());
        let bin = |row: usize, column: usize| {
            let at = 2 * (row * row_bins + column);
            Complex::<f64>::new(spectrum[at].into(), spectrum[at + 1].into())
        };
        // A real signal's bin stands for its mirror image too, unless that is kept as well.
        let has_twin = |column: usize| problem.is_real && column != 0 && 2 * column != row_len;
        let term = |row, column| bin(row, column).conj() * if has_twin(column) { 2.0 } else { 1.0 };
        let sums = self.sums(row_bins, term);

        // A point is about 1 in size, and a bin about the root of their number.
        let tolerance = tolerance(problem.precision);
        self.places.iter().zip(bins).zip(sums).all(|((&(row, column), expected), sum)| {
            let found = if problem.is_real { sum.re.into() } else { sum.conj() } / points;
            let point = noise::point::<T>(problem, transform * problem.rows() + row, column);
            (bin(row, column) - expected).norm() <= tolerance * points.sqrt()
                && (found - point).norm() <= tolerance
        })
    }

    /// The forward transform of `term`, which has that many columns, at each place.
    fn sums(&self, columns: usize, term: impl Fn(usize, usize) -> Complex<f64> + Sync) -> Sums {
        let roots = |row, column| self.places.map(|place| self.root((row, column), place));
        let table = Vec::from_iter((0..columns.min(BLOCK)).map(|column| roots(0, column)));
        let blocks = columns.div_ceil(BLOCK);
        let sum_block = |block: usize| {
            let (row, first) = (block / blocks, block % blocks * BLOCK);
            let mut sums = Sums::default();
            for (column, roots) in (first..columns).zip(&table) {
                let term = term(row, column);
                sums.iter_mut().zip(roots).for_each(|(sum, root)| *sum += term * root);
            }
            let roots = roots(row, first);
            std::array::from_fn(|i| sums[i] * roots[i])
        };
        let add = |a: Sums, b: Sums| std::array::from_fn(|i| a[i] + b[i]);
        (0..self.problem.rows() * blocks).into_par_iter().map(sum_block).reduce(Sums::default, add)
    }

    /// The entry of the transform's matrix for two places.
    fn root(&self, a: (usize, usize), b: (usize, usize)) -> Complex<f64> {
        let row_len = self.problem.row_len();
        let [mut a, mut b] = [a, b].map(|(row, column)| (row * row_len + column) as u128);
        let mut turns = 0.0;
        for len in self.problem.shape.iter().rev().map(|&len| len as u128) {
            turns += ((a % len) * (b % len) % len) as f64 / len as f64;
            (a, b) = (a / len, b / len);
        }
        Complex::cis(-TAU * turns)
    }
}
