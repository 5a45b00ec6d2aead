//! Reductions and scans, of whole arrays and along an axis.

use star_machine::{Array, Combine, Device};

use super::case::{Case, LENS, SIZES, check, combinable, grid};
use crate::model::arrays::{COMBINES, Fold, Grid, Num, Op, Over, TYPES, Ty, suits};
use crate::support::data::Random;

on_every_device!(each_type_and_combination, lengths, axes, extremes);
on_the_best_devices!(with_no_numbers, long_sums_are_accurate);

pub fn reduction_and_scans(combine: Combine) -> [Fold; 3] {
    [Fold::Reduce(combine), Fold::Scan(combine), Fold::ScanExclusive(combine)]
}

pub const PLACES: [Fold; 2] = [Fold::Place { largest: false }, Fold::Place { largest: true }];

/// Each type with each combination that suits it.
pub fn combinations() -> impl Iterator<Item = (Ty, Combine)> {
    let pairs = TYPES.into_iter().flat_map(|ty| COMBINES.map(|combine| (ty, combine)));
    pairs.filter(|&(ty, combine)| suits(combine, ty))
}

fn each_type_and_combination(device: &Device) {
    let (random, mut cases) = (&mut Random::new(1), Vec::new());
    for (ty, combine) in combinations() {
        let x = &combinable(random, ty, &[9, 67], combine);
        let [reduce, scan, exclusive] = reduction_and_scans(combine);
        let folds = [
            (reduce, Over::All),
            (scan, Over::All),
            (exclusive, Over::All),
            (reduce, Over::Axis(1)),
        ];
        cases.extend(folds.map(|(fold, over)| Case::new(Op::Fold(fold, over), [x])));
        let empty = &grid(random, ty, &[0]);
        cases.extend(
            [Over::All, Over::Axis(0)].map(|over| Case::new(Op::Fold(reduce, over), [empty])),
        );
    }
    check(device, &cases);
}

fn lengths(device: &Device) {
    let (random, mut cases) = (&mut Random::new(2), Vec::new());
    for (len, ty) in LENS.into_iter().chain([16_385]).flat_map(|len| SIZES.map(|ty| (len, ty))) {
        let x = &combinable(random, ty, &[len], Combine::Sum);
        let folds = reduction_and_scans(Combine::Sum);
        cases.extend(folds.map(|fold| Case::new(Op::Fold(fold, Over::All), [x])));
    }
    check(device, &cases);
}

/// Runs that are none, empty, short and long; few and many; side by side and far apart.
fn axes(device: &Device) {
    #[rustfmt::skip]
    let shapes: [&[usize]; 20] = [
        &[70], &[0, 5], &[3, 0, 2], &[1, 1, 1], &[1, 700], &[2, 3, 5], &[31, 33], &[32, 32],
        &[64, 65], &[3, 4097], &[4099, 2], &[1000, 7], &[129, 17], &[16, 513], &[2, 9001],
        &[17, 17, 17], &[2, 1030, 3], &[300, 2, 9], &[3, 5, 260], &[5, 70, 33],
    ];
    let kinds = [
        (Ty::U8, Combine::Sum),
        (Ty::I16, Combine::Max),
        (Ty::F32, Combine::Sum),
        (Ty::I64, Combine::Product),
        (Ty::C64, Combine::Sum),
        (Ty::F64, Combine::Min),
        (Ty::U32, Combine::Xor),
    ];
    let (random, mut kinds, mut cases) = (&mut Random::new(3), kinds.into_iter().cycle(), vec![]);
    for shape in shapes {
        for (axis, (ty, combine)) in (0..shape.len()).zip(&mut kinds) {
            let x = &combinable(random, ty, shape, combine);
            let place = (!ty.is_complex()).then(|| random.pick(&PLACES));
            let folds = reduction_and_scans(combine).into_iter().chain(place);
            cases.extend(folds.map(|fold| Case::new(Op::Fold(fold, Over::Axis(axis)), [x])));
        }
    }
    check(device, &cases);
}

/// Awkward numbers have many ties, NaNs, both zeros and the identities themselves.
fn extremes(device: &Device) {
    let (random, mut cases) = (&mut Random::new(4), Vec::new());
    for ty in TYPES.into_iter().filter(|ty| !ty.is_complex()) {
        let mut arrays = [0, 1, 3, 65, 4097].map(|len| grid(random, ty, &[len])).to_vec();
        if ty.is_float() {
            let nan = f64::NAN;
            let special: [&[f64]; 4] =
                [&[nan; 70], &[nan, 0.0, -0.0], &[-0.0, 0.0, nan], &[nan, f64::INFINITY]];
            arrays.extend(
                special.map(|xs| Grid::list(ty, xs.iter().map(|&x| Num::Float(x)).collect())),
            );
        } else {
            let ends = [ty.format().min(), ty.format().max()];
            arrays.extend(ends.map(|end| Grid::list(ty, vec![Num::Int(end); 70])));
        }
        let default = &Grid::single(ty, ty.whole(42));
        for (x, largest) in arrays.iter().flat_map(|x| [(x, false), (x, true)]) {
            cases.extend([
                Case::new(Op::Extreme { largest }, [x, default]),
                Case::new(Op::Fold(Fold::Place { largest }, Over::All), [x]),
                Case::new(Op::Fold(Fold::Place { largest }, Over::Axis(0)), [x]),
            ]);
        }
    }
    check(device, &cases);
}

fn with_no_numbers(device: &Device) {
    for numbers in [&[][..], &[f32::NAN; 3]] {
        let x = Array::from_values(device, numbers).unwrap();
        assert_eq!([x.min(), x.max()].map(|extreme| extreme.get().unwrap()), [None; 2]);
        assert_eq!([x.argmin(), x.argmax()].map(|place| place.get().unwrap()), [None; 2]);
        assert!(x.reduce(Combine::Min).get().unwrap().is_nan());
    }
    let none = Array::<i16>::zeros(device, 0);
    assert_eq!((none.min().get().unwrap(), none.argmax().get().unwrap()), (None, None));
    assert_eq!((none.sum().get().unwrap(), none.product().get().unwrap()), (0, 1));
}

/// From left to right, a sum of 2^24 tenths would be wrong by 15%.
fn long_sums_are_accurate(device: &Device) {
    const LEN: usize = 1 << 24;
    let tenths = Array::filled(device, [LEN], 0.1_f32);
    let expect_sum = |what: &str, sum: f32, count: usize| {
        let error = (f64::from(sum) / (f64::from(0.1_f32) * count as f64) - 1.0).abs();
        assert!(error < 1e-4, "{what} of {count} is {sum}, with a relative error of {error:e}");
    };
    expect_sum("the sum", tenths.sum().get().unwrap(), LEN);
    expect_sum("the scan", tenths.scan(Combine::Sum).element(LEN - 1).get().unwrap(), LEN);
    for (shape, axis) in [([4, LEN / 4], 1), ([LEN / 4, 4], 0)] {
        for sum in tenths.reshape(shape).reduce_axis(axis, Combine::Sum).to_vec().unwrap() {
            expect_sum(&format!("the sum along axis {axis}"), sum, LEN / 4);
        }
    }
}
