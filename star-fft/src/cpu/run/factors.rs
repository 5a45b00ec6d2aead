//! The tables of the maps.

use std::{iter, slice};

use num_complex::Complex;
use star_core::{Result, Workspace};

use super::Target;
use super::tables::{Powers, Table};
use crate::Direction;
use crate::cpu::tuning::SPAN;
use crate::engine::{Axis, Call, Job, Kind};
use crate::roots::{chirp, root};

/// Those of `Short`, forward or inverse.
pub fn short(target: Target<'_>, [a, b]: [usize; 2], is_inverse: bool) -> Result<Table> {
    let lanes = target.kernels.registers.lanes;
    let twiddles = a * b.next_multiple_of(lanes);
    Table::new(target, twiddles + a + b, |entry| match entry.checked_sub(twiddles) {
        None => {
            let twiddle =
                root(entry / lanes % a * (entry / (lanes * a) * lanes + entry % lanes), a * b);
            if is_inverse { twiddle.conj() } else { twiddle }
        }
        Some(power) if power < a => root(power, a).conj(),
        Some(power) => root(power - a, b).conj(),
    })
}

/// Those of `Untangle`: one for each item of the first span, then one for each span.
pub fn untangling(target: Target<'_>, half: usize) -> Result<Table> {
    let powers = Powers::new(2 * half);
    let (items, spans) = ((half / 2).min(SPAN), (half / 2).div_ceil(SPAN));
    Table::new(target, items + spans, |entry| match entry.checked_sub(items) {
        None => powers.get(entry + 1) * -Complex::I,
        Some(span) => powers.get(span * SPAN),
    })
}

pub fn chirps(target: Target<'_>, len: usize) -> Result<Table> {
    Table::new(target, len, |index| chirp(index, len))
}

/// The spectrum of the conjugate chirp, wrapped around `padded` points and divided by their number.
pub fn filter(target: Target<'_>, len: usize, padded: usize) -> Result<Table> {
    let wrap = |signal: &mut [Complex<f64>]| {
        for index in 0..len {
            signal[index] = chirp(index, len).conj();
            signal[(padded - index) % padded] = signal[index];
        }
    };
    // The true spectrum is even, so the mean of a bin and its mirror image has less error than either.
    of_spectrum(target, padded, wrap, |bins, bin| {
        (bins[bin] + bins[(padded - bin) % padded]) / (2 * padded) as f64
    })
}

/// The spectrum of the roots in the order of the generator's negative powers, divided by its length.
pub fn rader_filter(target: Target<'_>, prime: usize) -> Result<Table> {
    let (len, powers) = (prime - 1, generator_powers(prime));
    let roots = |signal: &mut [Complex<f64>]| {
        for (index, point) in signal.iter_mut().enumerate() {
            *point = root(powers[(len - index) % len] as usize, prime);
        }
    };
    // The bins are Gauss sums, so their sizes are known, and only their angles need be taken.
    of_spectrum(target, len, roots, |bins, bin| match bin {
        0 => Complex::from(-1.0 / len as f64),
        _ => bins[bin] * ((prime as f64 / bins[bin].norm_sqr()).sqrt() / len as f64),
    })
}

pub fn rader_order(target: Target<'_>, prime: usize) -> Result<Table> {
    Table::of_indices(target, &[generator_powers(prime), vec![0]].concat())
}

pub fn natural_order(target: Target<'_>, prime: usize) -> Result<Table> {
    let len = prime - 1;
    let mut indices = vec![len as u32; prime];
    for (exponent, power) in generator_powers(prime).into_iter().enumerate() {
        indices[power as usize] = ((len - exponent) % len) as u32;
    }
    Table::of_indices(target, &indices)
}

/// All the powers, from 1 on, of the least number that has every nonzero residue among them.
fn generator_powers(prime: usize) -> Vec<u32> {
    let cycle = |base: usize| -> Vec<u32> {
        let next = |&power: &usize| Some(power * base % prime).filter(|&next| next != 1);
        iter::successors(Some(1), next).map(|power| power as u32).collect()
    };
    (2..prime).map(cycle).find(|powers| powers.len() == prime - 1).expect("a prime has a generator")
}

/// A table made from the spectrum of a signal that `fill` writes over zeros. It is calculated in
/// `f64`, so that an `f32` convolution has the error of two transforms and not of three.
fn of_spectrum(
    target: Target<'_>,
    len: usize,
    fill: impl FnOnce(&mut [Complex<f64>]),
    entry: impl Fn(&[Complex<f64>], usize) -> Complex<f64>,
) -> Result<Table> {
    let axis = Axis { len, is_transformed: true, input_stride: 1, output_stride: 1 };
    let job = Job { kind: Kind::Complex, axes: vec![axis], in_place: true, is_aligned: true };
    let engine = crate::cpu::prepare::<f64>(target.device, &job)?;
    let bytes = len * size_of::<Complex<f64>>();
    // In one piece, the pool can hand this on to the convolution as its scratch.
    let memory = Workspace::new(target.device, bytes + engine.scratch_bytes())?;
    let start = memory.address() as *mut Complex<f64>;
    // SAFETY: the memory is the host's, new, aligned and that large; it is filled before it is read.
    let spectrum = unsafe {
        start.write_bytes(0, len);
        fill(slice::from_raw_parts_mut(start, len));
        engine.run(&Call {
            input: memory.address(),
            output: memory.address(),
            scratch: memory.address() + bytes,
            direction: Direction::Forward,
            scale: 1.0,
            stream: None,
        })?;
        slice::from_raw_parts(start, len)
    };
    Table::new(target, len, |bin| entry(spectrum, bin))
}
