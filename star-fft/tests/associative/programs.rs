//! The transform as a STAR program: alone, and as a part of another.

use star_core::{Device, ErrorKind, Program};
use star_fft::Direction::{Forward, Inverse};
use star_fft::associative::{Plan, Signal};

use crate::devices::is_cpu;
use crate::model::{Fixed, fixed_fft};
use crate::signals::{load, noise, read, square_wave};

on_every_device!(the_listing_runs_uncaptured, a_filter_is_one_program, model_steps_are_counted);

fn the_listing_runs_uncaptured(device: &Device) {
    let (shape, axes, values) = ([4, 3, 32], [0, 2], noise(384, 10, 0));
    let plan = Plan::new(device, &shape, &axes, 10).unwrap();
    for direction in [Forward, Inverse] {
        let found = plan.listing(direction, &load(device, &values)).unwrap();
        assert_eq!(read(&found), fixed_fft(direction, &values, &shape, &axes, 10));
    }
}

/// Keeps the bins whose real part is positive, found by a search.
fn a_filter_is_one_program(device: &Device) {
    let (plan, values) = (Plan::new(device, &[64], &[0], 10).unwrap(), noise(64, 10, 1));
    let filter = Program::capture(device, &load(device, &values), |signal| {
        let Signal { mut re, mut im } = plan.listing(Forward, signal).unwrap();
        let unwanted = re.le(0);
        re.clear(&unwanted);
        im.clear(&unwanted);
        plan.listing(Inverse, &Signal { re, im }).unwrap()
    });
    let filter = filter.unwrap();

    let mut spectrum = fixed_fft(Forward, &values, &[64], &[0], 10);
    spectrum.iter_mut().filter(|bin| bin.re <= 0).for_each(|bin| *bin = Fixed::ZERO);
    let found = filter.run(&load(device, &values)).unwrap();
    assert_eq!(read(&found), fixed_fft(Inverse, &spectrum, &[64], &[0], 10));

    // This spectrum needs the guard bit, so it is no input for the inverse.
    let loud = load(device, &square_wave(64, 10, 1, 1e-9));
    let error = filter.run(&loud).unwrap_err();
    assert_eq!(*error.kind(), ErrorKind::Overflow { needed: 10, available: 9 });
}

fn model_steps_are_counted(device: &Device) {
    let cases: [(&[usize], &[usize], usize); 9] = [
        (&[1024], &[0], 16),
        (&[8, 3, 16], &[0, 2], 10),
        (&[1024], &[0], 24),
        (&[77, 1024], &[1], 16),
        (&[5, 1], &[1], 9),
        (&[2], &[0], 4),
        (&[4, 5], &[0], 32),
        (&[16, 64], &[0, 1], 13),
        (&[16, 1], &[0, 1], 13),
    ];
    for &(shape, axes, bits) in if is_cpu(device) { &cases[..] } else { &cases[..2] } {
        let plan = Plan::new(device, shape, axes, bits).unwrap();
        let signal = load(device, &noise(shape.iter().product(), bits, 0));
        let before = device.stats().model_steps;
        plan.run(Forward, &signal).unwrap();
        assert_eq!(device.stats().model_steps - before, plan.model_steps(), "{plan}");
    }
}

#[test]
fn threads_share_a_plan() {
    let (device, plan) = (Device::cpu(), Plan::new(&Device::cpu(), &[256], &[0], 12).unwrap());
    std::thread::scope(|scope| {
        for seed in 0..4 {
            let (device, plan, values) = (&device, &plan, noise(256, 12, seed));
            scope.spawn(move || {
                let found = plan.run(Forward, &load(device, &values)).unwrap();
                assert_eq!(read(&found), fixed_fft(Forward, &values, &[256], &[0], 12));
            });
        }
    });
}

/// One kernel holds the whole loop, with the text of a single stage.
#[test]
fn the_kernel_compiles() {
    let device = Device::cpu();
    let plan = Plan::new(&device, &[32, 64], &[0, 1], 16).unwrap();
    let signal = load(&device, &noise(2048, 16, 0));
    let program = Program::capture(&device, &signal, |x| plan.listing(Forward, x).unwrap());
    let sources = star_gpu::cuda_source(&program.unwrap());
    assert_eq!(sources.len(), 1);
    star_gpu::compile_for_tests(&sources).unwrap();
}
