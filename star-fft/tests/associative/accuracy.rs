//! How near the results are to the definition of the DFT.

use std::f64::consts::PI;

use star_core::Device;
use star_fft::Complex;
use star_fft::Direction::{self, Forward, Inverse};
use star_fft::associative::Plan;

use crate::model::dft;
use crate::signals::{floats, full_scale, load, noise, read, square_wave};

on_every_device!(noise_reaches_its_ratio, a_square_wave_fits, floats_follow_numpy);

/// The ratio of signal to error, in decibels.
fn decibels(found: &[Complex<f64>], exact: &[Complex<f64>]) -> f64 {
    assert_eq!(found.len(), exact.len());
    let signal: f64 = exact.iter().map(Complex::norm_sqr).sum();
    let error: f64 = found.iter().zip(exact).map(|(found, exact)| (found - exact).norm_sqr()).sum();
    10.0 * (signal / error).log10()
}

fn scaled(values: &[Complex<f64>], factor: f64) -> Vec<Complex<f64>> {
    values.iter().map(|value| value * factor).collect()
}

fn numpy(
    direction: Direction,
    values: &[Complex<f64>],
    shape: &[usize],
    axes: &[usize],
) -> Vec<Complex<f64>> {
    let points: usize = axes.iter().map(|&axis| shape[axis]).product();
    let factor = if direction == Forward { 1.0 } else { 1.0 / points as f64 };
    scaled(&dft(direction, values, shape, axes), factor)
}

/// The noise has more bits than the plan, so its rounding counts as error too.
fn noise_reaches_its_ratio(device: &Device) {
    for (bits, least) in [(16, 56.0), (24, 104.0)] {
        let plan = Plan::new(device, &[1024], &[0], bits).unwrap();
        for (seed, direction) in (0..8).zip([Forward, Inverse].into_iter().cycle()) {
            let values = floats(&noise(1024, 50, seed));
            let found = plan.transform(direction, &values).unwrap();
            let ratio = decibels(&found, &numpy(direction, &values, &[1024], &[0]));
            assert!(ratio >= least, "{ratio} dB at {bits} bits, with seed {seed}");
        }
    }
}

/// With `--nocapture`, this prints the table of the manual.
#[test]
fn a_bit_gains_six_decibels_and_a_stage_loses_three() {
    for shape in [[1, 64], [1, 1024], [256, 256]] {
        let points = shape[0] * shape[1];
        let batch = [(1 << 16) / points, shape[0], shape[1]];
        let values = floats(&noise(1 << 16, 50, 3));
        let exact = dft(Forward, &values, &batch, &[1, 2]);
        let ratios = [12, 16, 24, 32].map(|bits| {
            let plan = Plan::new(&Device::cpu(), &batch, &[1, 2], bits).unwrap();
            let ratio = decibels(&plan.transform(Forward, &values).unwrap(), &exact);
            let expected = 6.02 * bits as f64 - 3.01 * f64::from(points.ilog2()) - 9.0;
            assert!((ratio - expected).abs() < 1.0, "{ratio} dB: {plan}");
            format!("{bits} bits: {ratio:.1} dB, {} steps", plan.model_steps())
        });
        println!("{shape:?}: {}", ratios.join("; "));
    }
}

fn a_square_wave_fits(device: &Device) {
    for bits in [16, 24] {
        let (plan, wave) =
            (Plan::new(device, &[1024], &[0], bits), square_wave(1024, bits, 1, 1e-9));
        let found = floats(&read(&plan.unwrap().run(Forward, &load(device, &wave)).unwrap()));
        let exact = scaled(&dft(Forward, &floats(&wave), &[1024], &[0]), 1.0 / 1024.0);
        assert!((found[1].re / full_scale(bits) as f64 - 4.0 / PI).abs() < 1e-3);
        assert!(found.iter().zip(&exact).all(|(found, exact)| (found - exact).norm() < 3.0));
    }
}

fn floats_follow_numpy(device: &Device) {
    let cases: [(&[usize], &[usize]); 4] =
        [(&[1], &[0]), (&[2], &[0]), (&[3, 16, 32], &[1, 2]), (&[64, 3], &[0])];
    for (shape, axes) in cases {
        let plan = Plan::new(device, shape, axes, 24).unwrap();
        let values = floats(&noise(shape.iter().product(), 50, 1));
        for direction in [Forward, Inverse] {
            let found = plan.transform(direction, &values).unwrap();
            let ratio = decibels(&found, &numpy(direction, &values, shape, axes));
            assert!(ratio > 105.0, "{ratio} dB: {direction:?}, {plan}");
        }
    }
}

#[test]
fn floats_of_any_size_are_brought_to_full_scale() {
    let plan = Plan::new(&Device::cpu(), &[4], &[0], 16).unwrap();
    for size in [0.0, f64::from_bits(1), 1e-300, 1.0, -1e300, f64::MAX] {
        let constant = [Complex::new(size, -size); 4];
        let found = plan.transform(Inverse, &constant).unwrap();
        assert_eq!(found, [constant[0], Complex::ZERO, Complex::ZERO, Complex::ZERO]);
    }
}

/// Every butterfly on the way to bin 0 is a tie half of the time. Rounding those up would add 2.
#[test]
fn rounding_has_no_bias() {
    let (device, batch, len) = (Device::cpu(), 1000, 256);
    let values = noise(batch * len, 12, 2);
    let plan = Plan::new(&device, &[batch, len], &[1], 12).unwrap();
    let spectra = floats(&read(&plan.run(Forward, &load(&device, &values)).unwrap()));
    let found: Complex<f64> = spectra.iter().step_by(len).sum();
    let exact = floats(&values).iter().sum::<Complex<f64>>() / len as f64;
    assert!((found - exact).norm() / (batch as f64) < 0.06, "{found} and {exact}");
}
