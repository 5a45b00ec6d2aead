//! Convolution and correlation, against their sums.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use star_core::{Array, Device, Program};
use star_fft::{Complex, Convolution, Mode, convolve, correlate};

use crate::devices::is_cpu;
use crate::support::{C64, assert_close, assert_fails, indices, noise, seeds, widened};

on_every_device!(
    one_axis,
    several_axes,
    a_batch_shares_its_filter,
    a_capture_stays_on_the_device,
    bad_operands,
);

const MODES: [Mode; 3] = [Mode::Full, Mode::Same, Mode::Valid];

/// The shape and the elements of the convolution, summed pair by pair.
fn summed([a, b]: [&[C64]; 2], shapes: [&[usize]; 2], mode: Mode) -> (Vec<usize>, Vec<C64>) {
    let kept = |(&a, &b): (&usize, &usize)| match mode {
        Mode::Full => (0, a + b - 1),
        Mode::Same => ((b - 1) / 2, a),
        _ => (a.min(b) - 1, a.max(b) - a.min(b) + 1),
    };
    let (starts, shape): (Vec<usize>, Vec<usize>) =
        shapes[0].iter().zip(shapes[1]).map(kept).unzip();
    let mut sums = vec![C64::ZERO; shape.iter().product()];
    let places_of_b = indices(shapes[1]);
    for (i, x) in indices(shapes[0]).iter().zip(a) {
        for (j, y) in places_of_b.iter().zip(b) {
            let place = (0..shape.len()).try_fold(0, |place, axis| {
                let k = (i[axis] + j[axis]).checked_sub(starts[axis])?;
                (k < shape[axis]).then_some(place * shape[axis] + k)
            });
            place.into_iter().for_each(|place| sums[place] += x * y);
        }
    }
    (shape, sums)
}

fn reversed_conjugate(values: &[C64]) -> Vec<C64> {
    values.iter().rev().map(C64::conj).collect()
}

/// An offset keeps a short result from being all cancellation.
fn operand(shape: &[usize], seed: u64) -> Vec<Complex<f32>> {
    noise(shape.iter().product(), seed).iter().map(|x| x + 2.0).collect()
}

fn check_complex(device: &Device, shapes: [&[usize]; 2], mode: Mode) {
    let (a, b) = (operand(shapes[0], 1), operand(shapes[1], 2));
    let plan = Convolution::new(device, shapes[0], shapes[1], mode).unwrap();
    let (shape, expected) = summed([&widened(&a), &widened(&b)], shapes, mode);
    assert_eq!(plan.shape(), shape);
    assert_close(&plan.convolve(&a, &b).unwrap(), &expected);
    let (_, expected) = summed([&widened(&a), &reversed_conjugate(&widened(&b))], shapes, mode);
    assert_close(&plan.correlate(&a, &b).unwrap(), &expected);
}

fn check_real(device: &Device, shapes: [&[usize]; 2], mode: Mode) {
    let numbers = |i: usize| operand(shapes[i], i as u64).iter().map(|x| x.re.into()).collect();
    let [a, b]: [Vec<f64>; 2] = [0, 1].map(numbers);
    let complex = |numbers: &[f64]| Vec::from_iter(numbers.iter().map(C64::from));
    let plan = Convolution::new(device, shapes[0], shapes[1], mode).unwrap();
    let arrays = [&a, &b].map(|numbers| Array::from_values(device, numbers).unwrap());
    let results = [plan.convolve(&arrays[0], &arrays[1]), plan.correlate(&arrays[0], &arrays[1])];
    for (found, b) in results.iter().zip([complex(&b), reversed_conjugate(&complex(&b))]) {
        let (_, expected) = summed([&complex(&a), &b], shapes, mode);
        assert_close(&complex(&found.to_vec().unwrap()), &expected);
    }
}

fn one_axis(device: &Device) {
    for mode in MODES {
        check_complex(device, [&[1000], &[24]], mode);
    }
    check_real(device, [&[24], &[1000]], Mode::Valid);
    if is_cpu(device) {
        check_real(device, [&[200_000], &[3]], Mode::Same);
    }
}

fn several_axes(device: &Device) {
    check_complex(device, [&[60, 58], &[5, 6]], Mode::Full);
    check_real(device, [&[9, 4, 12], &[3, 7, 2]], Mode::Same);
}

fn a_batch_shares_its_filter(device: &Device) {
    check_complex(device, [&[5, 1000], &[1, 25]], Mode::Full);
    check_real(device, [&[40, 7], &[4, 1]], Mode::Valid);
}

#[test]
fn random_shapes_on_the_cpu() {
    for seed in seeds(0..300) {
        let mut random = SmallRng::seed_from_u64(seed);
        let (rank, mode) = (random.random_range(1..=3), MODES[random.random_range(0..3)]);
        let mut shape = || Vec::from_iter((0..rank).map(|_| random.random_range(1..=12 / rank)));
        let (mut a, mut b) = (shape(), shape());
        if mode == Mode::Valid {
            let (larger, smaller) = if seed % 2 == 0 { (&mut a, &b) } else { (&mut b, &a) };
            larger.iter_mut().zip(smaller).for_each(|(len, other)| *len += other - 1);
        }
        println!("seed {seed}: {a:?} and {b:?}, {mode:?}");
        check_complex(&Device::cpu(), [&a, &b], mode);
        check_real(&Device::cpu(), [&a, &b], mode);
    }
}

/// These are what `scipy.signal` gives.
#[test]
fn the_conventions_are_scipys() {
    let whole = |values: Vec<f64>| Vec::from_iter(values.iter().map(|x| x.round() as i64));
    let (a, b) = ([1.0, 2.0, 3.0], [1.0, 10.0, 100.0, 1000.0]);
    assert_eq!(whole(convolve(&a, &b, Mode::Same).unwrap()), [12, 123, 1230]);
    assert_eq!(whole(convolve(&b, &a, Mode::Same).unwrap()), [12, 123, 1230, 2300]);
    assert_eq!(whole(correlate(&a, &b, Mode::Full).unwrap()), [1000, 2100, 3210, 321, 32, 3]);
    assert_eq!(whole(correlate(&a, &b, Mode::Same).unwrap()), [2100, 3210, 321]);
    assert_eq!(whole(correlate(&a, &b, Mode::Valid).unwrap()), [3210, 321]);
    assert_close(&correlate(&[C64::ONE], &[C64::I], Mode::Full).unwrap(), &[-C64::I]);
}

fn a_capture_stays_on_the_device(device: &Device) {
    let [a, b] = [1, 2].map(|seed| Array::from_values(device, &operand(&[512], seed)).unwrap());
    // Both operands have one spectrum here, which the product must not overwrite while it reads it.
    let program = Program::capture(device, &a, |a| {
        let known = convolve(&[1.0_f32, 1.0], &[1.0, 1.0], Mode::Valid).unwrap();
        assert_eq!(known.len(), 1);
        correlate(a, a, Mode::Full)
    });
    let before = device.stats().round_trips;
    let found = program.unwrap().run(&b).unwrap();
    assert_eq!(device.stats().round_trips, before);
    let b = widened(&b.to_vec().unwrap());
    let (_, expected) = summed([&b, &reversed_conjugate(&b)], [&[512]; 2], Mode::Full);
    assert_close(&found.to_vec().unwrap(), &expected);
}

fn bad_operands(device: &Device) {
    let plan =
        |a: &[usize], b: &[usize], mode| Convolution::<Complex<f32>>::new(device, a, b, mode);
    assert_fails(plan(&[4], &[0], Mode::Full), "has length 0");
    assert_fails(plan(&[4], &[4, 4], Mode::Full), "numbers of axes: 1 and 2");
    assert_fails(plan(&[4, 2], &[3, 3], Mode::Valid), "neither of [4, 2] and [3, 3] covers");
    assert_fails(plan(&[usize::MAX], &[usize::MAX], Mode::Full), "out of memory");
    assert_fails(plan(&[1 << 22, 1], &[1, 1 << 22], Mode::Full), "out of memory");
    assert_fails(convolve::<f32, _>(&[], &[], Mode::Full), "has length 0");

    let plan = plan(&[1000], &[24], Mode::Full).unwrap();
    let (a, b) = (Array::zeros(device, 1000), Array::zeros(device, 25));
    assert_eq!(plan.convolve(&a, &b).len(), 1023);
    assert_fails(plan.convolve(&a, &b).check(), "25 elements do not have the shape [24]");
    let foreign = Array::zeros(&Device::cpu(), 24);
    assert_fails(plan.correlate(&a, &foreign).check(), "different devices");
    assert_fails(convolve(&a, &foreign, Mode::Same).check(), &format!("`convolve` at {}", file!()));
}
