//! Inputs, and their way to and from a device.

use std::f64::consts::TAU;

use rand::prelude::*;
use star_core::{Device, Field};
use star_fft::Complex;
use star_fft::associative::Signal;

use crate::model::Fixed;

pub fn full_scale(bits: usize) -> i64 {
    1 << (bits - 2)
}

/// Uniform over the whole range of the input.
pub fn noise(len: usize, bits: usize, seed: u64) -> Vec<Fixed> {
    let (mut random, range) = (StdRng::seed_from_u64(seed), -full_scale(bits)..full_scale(bits));
    let mut part = || random.random_range(range.clone());
    (0..len).map(|_| Fixed::new(part(), part())).collect()
}

/// The corners of the range that lie nearest to a tone. No input gives that tone's bin a larger part
/// in the direction of `phase`, which counts in turns.
pub fn square_wave(len: usize, bits: usize, bin: usize, phase: f64) -> Vec<Fixed> {
    let extreme = |part: f64| if part < 0.0 { -full_scale(bits) } else { full_scale(bits) - 1 };
    let tone = (0..len).map(|j| Complex::cis(TAU * ((j * bin % len) as f64 / len as f64 + phase)));
    tone.map(|z| Fixed::new(extreme(z.re), extreme(z.im))).collect()
}

pub fn floats(values: &[Fixed]) -> Vec<Complex<f64>> {
    values.iter().map(|z| Complex::new(z.re as f64, z.im as f64)).collect()
}

pub fn load(device: &Device, values: &[Fixed]) -> Signal {
    let field = |part: fn(&Fixed) -> i64| {
        let parts: Vec<i32> = values.iter().map(|z| part(z).try_into().unwrap()).collect();
        Field::from_values(device, &parts).unwrap()
    };
    Signal { re: field(|z| z.re), im: field(|z| z.im) }
}

pub fn read(signal: &Signal) -> Vec<Fixed> {
    let parts = signal.re.to_vec().unwrap().into_iter().zip(signal.im.to_vec().unwrap());
    parts.map(|(re, im)| Fixed::new(re.into(), im.into())).collect()
}
