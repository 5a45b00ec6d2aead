//! Signal files, their transforms, their peaks and their plots.

mod arrays;
mod columns;
mod peaks;
mod pictures;
mod plots;
mod sounds;
mod transforms;

use std::f64::consts::TAU;

use rand::prelude::*;
use star_core::Device;
use star_fft::Complex;
use star_io::{Result, SignalFile, SignalOptions, Spectrum, SpectrumQuery};

use crate::{assert_refused, doubles, gzip, npy};

type Values = Vec<Complex<f64>>;

fn read_with(bytes: impl AsRef<[u8]>, set: impl FnOnce(&mut SignalOptions)) -> Result<SignalFile> {
    let mut options = SignalOptions::default();
    set(&mut options);
    SignalFile::from_reader("test", bytes.as_ref(), &options)
}

fn read(bytes: impl AsRef<[u8]>) -> Result<SignalFile> {
    read_with(bytes, |_| {})
}

#[track_caller]
fn reals(file: Result<SignalFile>) -> Vec<f64> {
    file.unwrap().samples().map(|sample| sample.re).collect()
}

/// A `complex128` array. If no value has an imaginary part, it is one of `float64`.
fn array(shape: &[usize], values: &[Complex<f64>]) -> SignalFile {
    let shape =
        format!("({})", shape.iter().map(|length| format!("{length},")).collect::<String>());
    if values.iter().all(|value| value.im == 0.0) {
        return read(doubles(&shape, &values.iter().map(|v| v.re).collect::<Vec<_>>())).unwrap();
    }
    read(npy("'<c16'", "False", &shape, bytemuck::cast_slice(values))).unwrap()
}

fn query() -> SpectrumQuery {
    SpectrumQuery::default()
}

#[track_caller]
fn run(file: &SignalFile, query: SpectrumQuery) -> Spectrum<'_> {
    query.run(&Device::cpu(), file).unwrap()
}

/// Every index of an array, in order.
fn indices(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![Vec::new()], |starts, &length| {
        let longer = |start: Vec<usize>| (0..length).map(move |i| [&start[..], &[i]].concat());
        starts.into_iter().flat_map(longer).collect()
    })
}

fn noise(shape: &[usize], is_complex: bool, random: &mut StdRng) -> Values {
    let mut part = |exists| if exists { random.random_range(-1.0..1.0) } else { 0.0 };
    (0..shape.iter().product()).map(|_: usize| Complex::new(part(true), part(is_complex))).collect()
}

/// A shape of up to four short axes, and some of those in any order.
fn random_grid(random: &mut StdRng) -> (Vec<usize>, Vec<usize>) {
    let rank = random.random_range(1..=4);
    let longest = [40, 11, 6, 4][rank - 1];
    let mut axes: Vec<_> = (0..rank).collect();
    axes.shuffle(random);
    axes.truncate(random.random_range(1..=rank));
    ((0..rank).map(|_| random.random_range(1..=longest)).collect(), axes)
}

fn along(axes: &[usize]) -> SpectrumQuery {
    query().axes(&axes.iter().map(|&axis| axis as isize).collect::<Vec<_>>())
}

/// The forward transform over `axes`, summed as its definition has it.
fn dft(shape: &[usize], axes: &[usize], values: &[Complex<f64>]) -> Values {
    let all = indices(shape);
    let bin = |k: &Vec<usize>| {
        let shares_batch = |n: &[usize]| (0..n.len()).all(|a| axes.contains(&a) || n[a] == k[a]);
        let terms = all.iter().zip(values).filter(|(n, _)| shares_batch(n)).map(|(n, value)| {
            let turns: f64 = axes.iter().map(|&a| (n[a] * k[a]) as f64 / shape[a] as f64).sum();
            value * Complex::cis(-TAU * turns)
        });
        terms.sum()
    };
    all.iter().map(bin).collect()
}
