//! What the compiler makes of steps on arrays, as its listing and the device's counters show it.

use star_machine::control::for_range;
use star_machine::{Array, Border, Combine, Device, Options, Program, Scalar};

use crate::support::cost::{lines_with, measured};
use crate::support::devices::another;
use crate::support::expect;

on_the_best_devices!(
    a_chain_and_a_sum_are_one_launch,
    flags_and_several_totals_share_a_pass,
    a_stencil_is_one_pass,
    a_stencil_loop_copies_no_array,
    updates_are_in_place,
    more_than_one_formula_holds,
);

const SIDE: usize = 300;
const LEN: usize = SIDE * SIDE;

/// Whole numbers below 13, on a device whose counters no other test moves.
fn numbers(shared: &Device) -> (Array<f32>, Vec<f32>) {
    let values: Vec<f32> = (0..LEN).map(|i| (i * i % 13) as f32).collect();
    (Array::from_values(&another(shared, Options::default()), &values).unwrap(), values)
}

fn a_chain_and_a_sum_are_one_launch(shared: &Device) {
    let (x, values) = &numbers(shared);
    let program = Program::capture(x.device(), (x, 0_f32), |(x, k)| {
        ((((x * k + 1.0) * x - 3.0).abs().sqrt().floor() + x).minimum(20.0) * 2.0).sum()
    });
    let program = program.unwrap();
    describe!("{program:?}");
    assert_eq!(lines_with(&program.passes(), "pass over"), 1);
    for k in [2.0, -5.0] {
        let chain = |x: &f32| (((x * k + 1.0) * x - 3.0).abs().sqrt().floor() + x).min(20.0) * 2.0;
        let (sum, cost) = measured(x.device(), || program.run((x, k)).unwrap());
        assert_eq!(cost.launches, 1);
        assert!(cost.bytes < LEN / 8, "{} bytes would hold a temporary", cost.bytes);
        assert_eq!(sum.get().unwrap(), values.iter().map(chain).sum::<f32>());
    }
}

fn flags_and_several_totals_share_a_pass(shared: &Device) {
    let (x, values) = &numbers(shared);
    let program = Program::capture(x.device(), x, |x| {
        let kept = (x.gt(2.0) & !x.eq(9.0)).select(x, 0.0).cast::<u32>();
        [kept.sum(), kept.reduce(Combine::Max), (&kept * &kept).reduce(Combine::Xor)]
    });
    let program = program.unwrap();
    describe!("{program:?}");
    let (totals, cost) = measured(x.device(), || program.run(x).unwrap());
    assert_eq!((cost.launches, lines_with(&program.passes(), "pass over")), (1, 1));
    assert!(cost.bytes < LEN / 8, "{} bytes would hold the flags", cost.bytes);
    let kept = || values.iter().map(|&x| x as u32).filter(|&x| x > 2 && x != 9);
    let expected = [kept().sum(), 12, kept().fold(0, |all, x| all ^ (x * x))];
    assert_eq!(totals.map(|total| total.get().unwrap()), expected);
}

fn smoothed(x: &Array<f32>) -> Array<f32> {
    x.map(Border::Value(0.0), |cell| {
        let [up, down, left, right] =
            [[-1, 0], [1, 0], [0, -1], [0, 1]].map(|at| cell.neighbour(at));
        (up + down + left + right) * 0.25
    })
}

fn smoothed_in_model(values: &[f32]) -> Vec<f32> {
    let at = |y: usize, x: usize| if y < SIDE && x < SIDE { values[y * SIDE + x] } else { 0.0 };
    let mean = |(y, x): (usize, usize)| {
        (at(y.wrapping_sub(1), x) + at(y + 1, x) + at(y, x.wrapping_sub(1)) + at(y, x + 1)) * 0.25
    };
    (0..LEN).map(|i| mean((i / SIDE, i % SIDE))).collect()
}

fn a_stencil_is_one_pass(shared: &Device) {
    let (x, values) = numbers(shared);
    let (x, expected) = (&x.reshape([SIDE, SIDE]), smoothed_in_model(&values));
    let by_shifts = Program::capture(x.device(), x, |x| {
        let moved = |by| x.shift(by, Border::Value(0.0));
        (moved([1, 0]) + moved([-1, 0]) + moved([0, 1]) + moved([0, -1])) * 0.25
    });
    let by_shifts = by_shifts.unwrap();
    describe!("{by_shifts:?}");
    // A map fuses even outside a capture.
    let ways: [&dyn Fn() -> Array<f32>; 2] = [&|| by_shifts.run(x).unwrap(), &|| smoothed(x)];
    for way in ways {
        let (result, cost) = measured(x.device(), way);
        assert_eq!(cost.launches, 1);
        assert!(cost.bytes < 5 * LEN, "{} bytes are more than the result", cost.bytes);
        expect::same(&result.to_vec().unwrap(), &expected);
    }
}

fn a_stencil_loop_copies_no_array(shared: &Device) {
    let (x, mut values) = numbers(shared);
    let (device, mut x) = (&x.device().clone(), x.reshape([SIDE, SIDE]).duplicate());
    let program = Program::capture_update(device, &x, 0_usize, |x, turns| {
        for_range(Scalar::new(device, 0)..turns.clone(), x, |x, _| *x = smoothed(x));
    });
    let program = program.unwrap();
    describe!("{program:?}");
    for turns in [0, 1, 4, 7] {
        let ((), cost) = measured(device, || program.update(&mut x, turns).unwrap());
        assert_eq!(cost.launches, turns as u64, "a copy would be a launch");
        assert!(cost.bytes < 5 * LEN, "{} bytes are more than a second array", cost.bytes);
        (0..turns).for_each(|_| values = smoothed_in_model(&values));
        expect::same(&x.to_vec().unwrap(), &values);
    }
}

fn updates_are_in_place(shared: &Device) {
    let (mut x, values) = numbers(shared);
    let (device, y) = (&x.device().clone(), &x.duplicate());
    let program = Program::capture_update(device, &x, y, |x, y| {
        for_range(0..3, x, |x, _| x.merge(&*x * 2.0 + y, y.gt(5.0)));
    });
    let program = program.unwrap();
    describe!("{program:?}");
    let ((), cost) = measured(device, || {
        x += y;
        x = x.reshape([SIDE, SIDE]).reshape([LEN]);
        program.update(&mut x, y).unwrap();
    });
    assert_eq!(cost.launches, 4);
    assert!(cost.bytes < LEN, "{} bytes would hold a copy", cost.bytes);
    let expected: Vec<f32> = values.iter().map(|&y| y * if y > 5.0 { 23.0 } else { 2.0 }).collect();
    expect::same(&x.to_vec().unwrap(), &expected);
}

/// More arrays, numbers, movements and totals than a kernel has room for.
fn more_than_one_formula_holds(device: &Device) {
    const COUNT: usize = 150;
    let arrays: Vec<_> = (0..COUNT).map(|i| Array::range(device, 70, i as u32, 1)).collect();
    let program = Program::capture(device, &arrays, |arrays| {
        let term = |i: usize| arrays[i].rotate([isize::from(i.is_multiple_of(3))]) * (i as u32 + 2);
        let total = (1..COUNT).fold(term(0), |total, i| total + term(i));
        (total, arrays[..40].iter().map(|x| x.sum()).collect::<Vec<_>>())
    });
    let (total, sums) = program.unwrap().run(&arrays).unwrap();
    let term = |i: usize, j: usize| {
        ((i + (j + 70 - usize::from(i.is_multiple_of(3))) % 70) * (i + 2)) as u32
    };
    let expected: Vec<u32> = (0..70).map(|j| (0..COUNT).map(|i| term(i, j)).sum()).collect();
    expect::same(&total.to_vec().unwrap(), &expected);
    for (i, sum) in (0..).zip(sums) {
        assert_eq!(sum.get().unwrap(), (i..i + 70).sum::<u32>());
    }
}
