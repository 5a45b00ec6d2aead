//! Every device gives the bits of the integer model.

use star_core::Device;
use star_fft::Direction::{Forward, Inverse};
use star_fft::associative::Plan;

use crate::devices::is_cpu;
use crate::model::{Fixed, fixed_fft};
use crate::signals::{full_scale, load, noise, read, square_wave};

on_every_device!(lengths, widths, batches, two_axes, inner_batches, many_rows, worst_cases);

#[track_caller]
fn check_values(device: &Device, shape: &[usize], axes: &[usize], bits: usize, values: &[Fixed]) {
    let (plan, signal) = (Plan::new(device, shape, axes, bits).unwrap(), load(device, values));
    for direction in [Forward, Inverse] {
        let result = plan.run(direction, &signal).unwrap();
        assert_eq!([result.re.width(), result.im.width()], [bits; 2]);
        let (found, expected) = (read(&result), fixed_fft(direction, values, shape, axes, bits));
        let wrong = (0..values.len()).find(|&i| found[i] != expected[i]);
        assert_eq!(wrong.map(|i| (i, found[i], expected[i])), None, "{direction:?}, {plan}");
    }
    assert!(read(&signal) == values, "the input has changed");
}

#[track_caller]
fn check(device: &Device, shape: &[usize], axes: &[usize], bits: usize) {
    let len = shape.iter().product();
    check_values(device, shape, axes, bits, &noise(len, bits, (len * bits) as u64));
}

fn lengths(device: &Device) {
    let depths = if is_cpu(device) { (0..=13).collect() } else { vec![0, 1, 2, 10] };
    depths.into_iter().for_each(|depth| check(device, &[1 << depth], &[0], 16));
}

fn widths(device: &Device) {
    check(device, &[99, 2], &[1], 4);
    check(device, &[99, 8], &[1], 5);
    let widths = if is_cpu(device) { (6..=32).collect() } else { vec![24, 32] };
    widths.into_iter().for_each(|bits| check(device, &[3, 64], &[1], bits));
}

fn batches(device: &Device) {
    for shape in [[1, 7, 1], [1, 333, 2], [5, 13, 4], [1, 33, 32], [3, 1, 128], [1, 5, 512]] {
        check(device, &shape, &[2], 10);
    }
}

fn two_axes(device: &Device) {
    for shape in [[1, 2, 2], [1, 64, 64], [3, 4, 256], [5, 128, 2], [2, 1, 16], [2, 16, 1]] {
        check(device, &shape, &[1, 2], 10);
    }
    check(device, &[8, 32], &[1, 0], 10);
    check(device, &[1, 1], &[0, 1], 10);
}

fn inner_batches(device: &Device) {
    check(device, &[64, 5], &[0], 10);
    check(device, &[3, 16, 7], &[1], 10);
    check(device, &[8, 3, 16], &[2, 0], 10);
    check(device, &[2, 16, 8, 3], &[1, 2], 10);
    check(device, &[16, 1], &[0], 10);
}

/// More than a block of the CPU's or of a GPU's.
fn many_rows(device: &Device) {
    check(device, &[1 << 18], &[0], 20);
    check(device, &[2051, 8, 8], &[1, 2], 10);
}

/// The model cannot overflow, so to agree with it is not to. Each width is given the longest
/// transform that it allows, up to 256 points.
fn worst_cases(device: &Device) {
    let cases = [(4, 2), (5, 8), (6, 64), (7, 256), (16, 256), (32, 256)];
    for (bits, len) in cases.into_iter().filter(|&(bits, _)| is_cpu(device) || bits % 2 == 0) {
        let phases = (0..8).map(|eighth| f64::from(eighth) / 8.0 + 1e-9);
        let waves = phases.flat_map(|phase| (0..len).map(move |bin| (bin, phase)));
        let values: Vec<_> = waves.flat_map(|(bin, at)| square_wave(len, bits, bin, at)).collect();
        check_values(device, &[8 * len, len], &[1], bits, &values);

        let spectra = fixed_fft(Forward, &values, &[8 * len, len], &[1], bits);
        let uses_guard_bit = spectra.iter().any(|bin| bin.re.abs() > full_scale(bits));
        assert!(uses_guard_bit || len == 2, "{bits} bits");
    }
}
