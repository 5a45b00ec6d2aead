//! The DFT in `f64`, with no code of the library's: by its definition, and by a textbook FFT.

use std::f64::consts::FRAC_PI_2;

use rayon::prelude::*;

use super::{C64, noise, relative_error};

/// `exp(-2 pi i power / order)`. Integers take out the nearest quarter turn, which is exact.
pub fn root(power: u128, order: usize) -> C64 {
    let (quarters, order) = (4 * (power % order as u128) as i64, order as i64);
    let turns = (quarters + order / 2) / order;
    let (sin, cos) = (FRAC_PI_2 * ((quarters - turns * order) as f64 / order as f64)).sin_cos();
    C64::new(cos, -sin) * [C64::ONE, -C64::I, -C64::ONE, C64::I][turns as usize % 4]
}

/// The forward transform of one length.
pub enum Method {
    /// By the definition, with all roots of that order.
    Direct(Vec<C64>),
    Halving(Halving),
    /// As a convolution with a chirp, whose spectrum is `filter`.
    Bluestein {
        chirp: Vec<C64>,
        filter: Vec<C64>,
        inner: Halving,
    },
}

/// Radix 2, with the first half of the roots of each order up to the length.
pub struct Halving(Vec<Vec<C64>>);

impl Method {
    /// Up to here, the definition is quick enough.
    const SHORT: usize = 64;

    pub fn direct(len: usize) -> Self {
        Self::Direct((0..len).map(|power| root(power as u128, len)).collect())
    }

    pub fn quick(len: usize) -> Self {
        if len <= Self::SHORT {
            return Self::direct(len);
        }
        if len.is_power_of_two() {
            return Self::Halving(Halving::new(len));
        }
        let padded = (2 * len - 1).next_power_of_two();
        let chirp: Vec<C64> = (0..len as u128).map(|j| root(j * j, 2 * len)).collect();
        let mut filter = vec![C64::ZERO; padded];
        for (j, factor) in chirp.iter().enumerate() {
            (filter[j], filter[(padded - j) % padded]) = (factor.conj(), factor.conj());
        }
        let inner = Halving::new(padded);
        inner.scramble(&mut filter);
        Self::Bluestein { chirp, filter, inner }
    }

    /// A bound on its own relative error, in epsilons of `f64`.
    pub fn error(&self) -> f64 {
        let depth = |inner: &Halving| (inner.0.len() as f64).sqrt();
        match self {
            Self::Direct(_) => 0.6,
            Self::Halving(inner) => 0.45 * depth(inner),
            Self::Bluestein { inner, .. } => 0.75 * depth(inner),
        }
    }

    pub fn forward(&self, mut line: Vec<C64>) -> Vec<C64> {
        let len = line.len();
        match self {
            Self::Direct(roots) => {
                let term = |j: usize, k: usize| line[j] * roots[j * k % len];
                (0..len).map(|k| compensated_sum((0..len).map(|j| term(j, k)))).collect()
            }
            Self::Halving(inner) => {
                inner.scramble(&mut line);
                (0..len).map(|k| line[k.reverse_bits() >> (usize::BITS - len.ilog2())]).collect()
            }
            Self::Bluestein { chirp, filter, inner } => {
                line.iter_mut().zip(chirp).for_each(|(x, factor)| *x *= factor);
                line.resize(filter.len(), C64::ZERO);
                inner.scramble(&mut line);
                line.iter_mut().zip(filter).for_each(|(x, factor)| *x *= factor);
                inner.unscramble(&mut line);
                line.iter().zip(chirp).map(|(x, factor)| x * factor / filter.len() as f64).collect()
            }
        }
    }
}

impl Halving {
    /// From here on, the halves go to two threads.
    const SHARED: usize = 1 << 16;

    fn new(len: usize) -> Self {
        let mut levels = vec![Vec::from_iter((0..len / 2).map(|power| root(power as u128, len)))];
        while levels[0].len() > 1 {
            levels.insert(0, levels[0].iter().step_by(2).copied().collect());
        }
        Self(levels)
    }

    /// The forward transform, with its bins in bit-reversed order.
    fn scramble(&self, data: &mut [C64]) {
        let (low, high) = data.split_at_mut(data.len() / 2);
        let roots = &self.0[low.len().ilog2() as usize];
        for ((a, b), root) in low.iter_mut().zip(&mut *high).zip(roots) {
            (*a, *b) = (*a + *b, (*a - *b) * root);
        }
        Self::on_both(low, high, |half| self.scramble(half));
    }

    /// The way back, without the division by the length.
    fn unscramble(&self, data: &mut [C64]) {
        let (low, high) = data.split_at_mut(data.len() / 2);
        Self::on_both(low, high, |half| self.unscramble(half));
        let roots = &self.0[low.len().ilog2() as usize];
        for ((a, b), root) in low.iter_mut().zip(high).zip(roots) {
            let turned = *b * root.conj();
            (*a, *b) = (*a + turned, *a - turned);
        }
    }

    fn on_both(low: &mut [C64], high: &mut [C64], work: impl Fn(&mut [C64]) + Sync) {
        match low.len() {
            1 => {}
            ..Self::SHARED => [low, high].into_iter().for_each(work),
            _ => _ = rayon::join(|| work(low), || work(high)),
        }
    }
}

/// A sum that keeps what each addition rounds away.
pub fn compensated_sum(terms: impl Iterator<Item = C64>) -> C64 {
    let (sum, lost) = terms.fold((C64::ZERO, C64::ZERO), |(sum, lost), term| {
        let next = sum + term;
        let taken = next - sum;
        (next, lost + ((sum - (next - taken)) + (term - taken)))
    });
    sum + lost
}

/// Replaces each line along an axis by what `change` makes of it, and gives `shape` its length.
pub fn along(
    data: &[C64],
    shape: &mut [usize],
    axis: usize,
    change: impl Fn(Vec<C64>) -> Vec<C64> + Sync,
) -> Vec<C64> {
    let (len, inner) = (shape[axis], shape[axis + 1..].iter().product::<usize>());
    let line = |number: usize| {
        let start = number / inner * inner * len + number % inner;
        change((0..len).map(|j| data[start + j * inner]).collect())
    };
    let lines: Vec<Vec<C64>> = (0..data.len() / len).into_par_iter().map(line).collect();
    shape[axis] = lines[0].len();
    let mut changed = Vec::with_capacity(lines.len() * shape[axis]);
    for slab in lines.chunks(inner) {
        (0..shape[axis]).for_each(|k| changed.extend(slab.iter().map(|line| line[k])));
    }
    changed
}

pub fn conjugated(mut values: Vec<C64>) -> Vec<C64> {
    values.iter_mut().for_each(|value| *value = value.conj());
    values
}

#[test]
fn the_definition_gives_known_spectra() {
    let ramp = Method::direct(4).forward([1.0, 2.0, 3.0, 4.0].map(C64::from).into());
    assert_eq!(
        ramp,
        [(10.0, 0.0), (-2.0, 2.0), (-2.0, 0.0), (-2.0, -2.0)].map(|x| C64::new(x.0, x.1))
    );

    let tone = (0..7).map(|j| C64::cis(std::f64::consts::TAU * 2.0 * f64::from(j) / 7.0));
    let peak = [0.0, 0.0, 7.0, 0.0, 0.0, 0.0, 0.0].map(C64::from);
    assert!(relative_error(&Method::direct(7).forward(tone.collect()), &peak) < 2e-15);
}

#[test]
fn the_quick_methods_agree_with_the_definition() {
    for len in [65, 127, 128, 129, 1000, 1023, 1024, 2048, 2053] {
        let (signal, quick) = (noise(len, 1), Method::quick(len));
        let expected = Method::direct(len).forward(signal.clone());
        let error = relative_error(&quick.forward(signal), &expected) / f64::EPSILON;
        assert!(error <= quick.error(), "{len}: {error} epsilons, over {}", quick.error());
    }
}
