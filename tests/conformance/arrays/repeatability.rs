//! Floats that round differently in every order still give the same bits: from run to run, with any
//! threads and instruction set, and captured or not.

use star_machine::{Array, Combine, Complex, Device, Nested, Options, Program, Simd};

use crate::model::arrays::{Axes, Ty};
use crate::support::arrays::{Dynamic, Palette, Snapshot, offsets};
use crate::support::data::Random;
use crate::support::devices::{another, is_cpu};

on_the_best_devices!(large_folds_of_floats);

/// Many tiles, and the last one not full.
const SHAPE: [usize; 3] = [7, 313, 131];
const LEN: usize = SHAPE[0] * SHAPE[1] * SHAPE[2];

type Inputs = (Array<f32>, Array<u32>, Array<usize>);

fn inputs(device: &Device) -> Inputs {
    let random = &mut Random::new(1);
    let x = random.period(Ty::F32.shaped(Axes::of(&[LEN])), Palette::Ordinary);
    let mut lengths: Vec<usize> = (0..2000).map(|_| 9000 / (1 + random.below(2000))).collect();
    lengths.insert(900, LEN - lengths.iter().sum::<usize>());
    let offsets = Array::from_values(device, &offsets(&lengths)).unwrap();
    (Dynamic::upload(device, &x).array(), Array::range(device, LEN, 0, 7919) % 100, offsets)
}

fn folds((x, indices, offsets): &Inputs) -> Vec<Dynamic> {
    let (near_one, wide) = (x * 1e-5 + 1.0, x.cast::<f64>() / 3.0);
    let complex: Array<Complex<f32>> = Array::from_parts(&near_one, x * 1e-4);
    let (rows, mut bins) = (Nested::from_offsets(x, offsets), Array::zeros(x.device(), 100));
    bins.scatter_with(indices, x, Combine::Sum);
    let mut results: Vec<Dynamic> = vec![
        x.sum().into(),
        wide.sum().into(),
        (x.sin() * x.reverse(0)).sum().into(),
        near_one.product().into(),
        complex.sum().into(),
        complex.product().into(),
        x.scan(Combine::Sum).into(),
        wide.scan_exclusive(Combine::Sum).into(),
        near_one.scan(Combine::Product).into(),
        rows.reduce(Combine::Sum).into(),
        rows.scan(Combine::Sum).values().clone().into(),
        bins.into(),
    ];
    for (shape, axis) in
        [(SHAPE, 0), (SHAPE, 1), (SHAPE, 2), ([1, 7, LEN / 7], 2), ([1, LEN / 7, 7], 1)]
    {
        results.push(x.reshape(shape).reduce_axis(axis, Combine::Sum).into());
        results.push(x.reshape(shape).scan_axis(axis, Combine::Sum).into());
    }
    results
}

fn large_folds_of_floats(shared: &Device) {
    let expected: Vec<Snapshot> = folds(&inputs(shared)).into_iter().map(Snapshot::read).collect();
    let cpu = |(&simd, threads)| {
        star_machine::open_with("cpu", &Options::default().simd(simd).threads(threads)).unwrap()
    };
    let devices: Vec<Device> = match is_cpu(shared) {
        true => Simd::available().iter().cycle().zip([1, 2, 7, 16]).map(cpu).collect(),
        false => vec![shared.clone(), another(shared, Options::default())],
    };
    for (i, device) in devices.iter().enumerate() {
        let inputs = &inputs(device);
        let program = Program::capture(device, inputs, folds).unwrap();
        let runs = [folds(inputs), program.run(inputs).unwrap(), program.run(inputs).unwrap()];
        for (run, results) in runs.into_iter().enumerate() {
            for (j, (result, expected)) in results.into_iter().zip(&expected).enumerate() {
                describe!("result {j} of run {run} on device {i}, {device}");
                Snapshot::read(result).expect(expected);
            }
        }
    }
}
