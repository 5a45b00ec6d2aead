//! Bad input is refused, with its cause.

use std::fmt::Debug;

use star_core::{Device, ErrorKind, Field, Options, Result};
use star_fft::Complex;
use star_fft::Direction::Forward;
use star_fft::associative::{Plan, Signal};

use crate::model::Fixed;
use crate::signals::{load, noise, read};

on_every_device!(values_must_leave_the_guard_bit_free, sizes_beyond_memory);

#[track_caller]
fn assert_fails<T: Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn shapes_and_axes() {
    let plan = |shape: &[usize], axes: &[usize]| Plan::new(&Device::cpu(), shape, axes, 16);
    assert_fails(plan(&[0], &[0]), "axis 0 of the shape [0] has length 0");
    assert_fails(plan(&[0, 8], &[1]), "has length 0");
    assert_fails(plan(&[8, 1000], &[0, 1]), "axis 1 has length 1000, but");
    assert_fails(plan(&[3], &[0]), "needs a power of two");
    assert_fails(plan(&[2, 2, 2], &[0, 1, 2]), "one or two axes, not 3");
    assert_fails(plan(&[8], &[]), "one or two axes, not 0");
    assert_fails(plan(&[], &[0]), "the shape has no axes");
    assert_fails(plan(&[8, 8], &[0, 2]), "axis 2 is out of range");
    assert_fails(plan(&[8, 8], &[1, 1]), "axis 1 is repeated");
    assert_fails(plan(&[1 << 32, 1 << 32], &[0]), "more elements than any memory holds");
}

#[test]
fn widths() {
    let plan = |len, bits| Plan::new(&Device::cpu(), &[len], &[0], bits);
    for bits in [0, 1, 3, 33, 64, usize::MAX] {
        assert_fails(plan(8, bits), &format!("takes 4 to 32 bits, not {bits}"));
    }
    assert_fails(plan(4, 4), "rounding could overflow 4 bits: 4 points need at least 5");
    assert_fails(plan(1024, 5), "1024 points need at least 7");
    assert_fails(plan(1 << 27, 8), "need at least 9");
}

#[test]
fn lengths() {
    let device = Device::cpu();
    let plan = Plan::new(&device, &[2, 4], &[1], 16).unwrap();
    for len in [0, 4, 9] {
        let cause = format!("the signal has {len} elements, but the shape [2, 4] has 8");
        assert_fails(plan.transform(Forward, &vec![Complex::ONE; len]), &cause);
        let signal = Signal { re: Field::zeros(&device, 8, 3), im: Field::zeros(&device, len, 3) };
        assert_fails(plan.run(Forward, &signal), &cause);
        assert_fails(plan.listing(Forward, &signal), &cause);
    }
}

#[test]
fn floats_must_be_finite() {
    let plan = Plan::new(&Device::cpu(), &[2], &[0], 16).unwrap();
    let with = |re, im| plan.transform(Forward, &[Complex::ONE, Complex::new(re, im)]);
    assert_fails(with(f64::NAN, 0.0), "element 1 is NaN+0i, which fixed point cannot hold");
    assert_fails(with(0.0, f64::NEG_INFINITY), "element 1 is 0-infi");
}

#[test]
fn a_signal_of_another_device_or_with_an_error() {
    let (device, other) = (Device::cpu(), Device::cpu_with(&Options::default()).unwrap());
    let plan = Plan::new(&device, &[8], &[0], 16).unwrap();
    let foreign = load(&other, &noise(8, 16, 0));
    assert_fails(plan.run(Forward, &foreign), "different devices");
    assert_fails(plan.listing(Forward, &foreign), "different devices");

    let mut failed = load(&device, &noise(8, 16, 0));
    failed.im.set_row(8, 0);
    assert_fails(plan.run(Forward, &failed), "row 8 is out of range");
}

fn values_must_leave_the_guard_bit_free(device: &Device) {
    let plan = Plan::new(device, &[2], &[0], 16).unwrap();
    for (re, im, culprit) in [(16384, 0, 16384), (0, -16385, -16385), (5, 1 << 30, 1 << 30)] {
        let signal = load(device, &[Fixed::ZERO, Fixed::new(re, im)]);
        let cause = format!("holds {culprit}, but 16 bits with a guard bit take -16384 to 16383");
        assert_fails(plan.run(Forward, &signal), &cause);
        assert_fails(plan.listing(Forward, &signal), &cause);
    }

    let Signal { re, im } = load(device, &[Fixed::new(16383, -16384); 2]);
    let spectrum = plan.run(Forward, &Signal { re: re.widen(32), im: im.widen(16) }).unwrap();
    assert_eq!(read(&spectrum), [Fixed::new(16383, -16384), Fixed::ZERO]);
}

fn sizes_beyond_memory(device: &Device) {
    for shape in [[1, 1 << 44], [1 << 20, 1 << 43], [usize::MAX, 1]] {
        let error = Plan::new(device, &shape, &[1], 32).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::OutOfMemory { .. }), "{error}");
    }
}

/// The limits fall in the twiddles, in the signal, and in the tables of the run.
#[test]
fn any_limit_on_memory_gives_the_result_or_says_so() {
    let values = vec![Complex::ONE; 1 << 14];
    let outcomes = [32, 256, 512, 768, 1024, 1536, 2048, 8192].map(|kibibytes| {
        let device = Device::cpu_with(&Options::default().memory_limit(kibibytes << 10)).unwrap();
        let plan = Plan::new(&device, &[values.len()], &[0], 16);
        match plan.and_then(|plan| plan.transform(Forward, &values)) {
            Ok(spectrum) => Some(spectrum[0].re),
            Err(error) if matches!(error.kind(), ErrorKind::OutOfMemory { .. }) => None,
            Err(error) => panic!("{error}"),
        }
    });
    assert!(outcomes.iter().flatten().all(|&sum| sum == 16384.0));
    assert!(outcomes[0].is_none() && outcomes[7].is_some());
}
