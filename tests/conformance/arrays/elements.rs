//! The operations that treat each element by itself, and whose results are exact.

use star_machine::{Array, Comparison, Complex, Device, Scalar, Slice};

use super::case::{Case, LENS, SIZES, check, check_uncaptured, grid};
use crate::model::COMPARISONS;
use crate::model::arrays::{Axes, BINARIES, Binary, Grid, Op, TYPES, Ty, UNARIES, Unary};
use crate::support::arrays::{Palette, awkward};
use crate::support::data::Random;
use crate::support::expect;

on_every_device!(of_one_operand, casts, of_two_arrays, with_one_number, lengths, broadcasts);
on_the_best_devices!(ranges, forms_of_operators, known_answers);

/// Each awkward number, and some ordinary ones.
fn samples(ty: Ty) -> Grid {
    let ordinary = Random::new(1).grid(ty.shaped(Axes::of(&[45])), Palette::Ordinary);
    Grid::list(ty, [awkward(ty), ordinary.items.to_vec()].concat())
}

/// Each pair of awkward numbers, and some ordinary pairs.
fn pairs([first, second]: [Ty; 2]) -> [Grid; 2] {
    let (random, [xs, ys]) = (&mut Random::new(2), [first, second].map(awkward));
    let mut pairs: Vec<_> = xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y])).collect();
    pairs.extend((0..99).map(|_| [first, second].map(|ty| random.number(ty, Palette::Ordinary))));
    [(first, 0), (second, 1)].map(|(ty, i)| Grid::list(ty, pairs.iter().map(|xy| xy[i]).collect()))
}

/// The operations of two operands that give that type or compare it, with the operands' types.
fn of_two(ty: Ty) -> impl Iterator<Item = (Op, [Ty; 2])> {
    let is_defined = move |how: &Comparison| {
        !ty.is_complex() || matches!(how, Comparison::Equal | Comparison::NotEqual)
    };
    let functions =
        BINARIES.into_iter().filter_map(move |f| Some((Op::Binary(f), f.operands(ty)?)));
    functions.chain(
        COMPARISONS.into_iter().filter(is_defined).map(move |how| (Op::Compare(how), [ty; 2])),
    )
}

fn of_one_operand(device: &Device) {
    let mut cases = Vec::new();
    for x in TYPES.map(samples) {
        let defined = UNARIES.into_iter().filter(|function| function.result(x.ty).is_some());
        cases.extend(defined.map(|function| Case::new(Op::Unary(function), [&x])));
    }
    check(device, &cases);
}

fn casts(device: &Device) {
    let real = || TYPES.into_iter().filter(|ty| !ty.is_complex());
    let from = |x: Grid| real().map(move |to| Case::new(Op::Cast(to), [&x]));
    check(device, &real().map(samples).flat_map(from).collect::<Vec<_>>());
}

fn of_two_arrays(device: &Device) {
    let mut cases = Vec::new();
    for (op, types) in TYPES.into_iter().flat_map(of_two) {
        let [x, y] = &pairs(types);
        if let Op::Binary(function) = op
            && function.can_update()
        {
            cases.push(Case::new(Op::Update(function), [x, y]));
        }
        cases.push(Case::new(op, [x, y]));
    }
    check(device, &cases);
}

/// A back end may treat one number for all elements in a way of its own, as in a division.
fn with_one_number(device: &Device) {
    let mut cases = Vec::new();
    for (op, [first, second]) in TYPES.into_iter().flat_map(of_two) {
        let (x, is_arithmetic) =
            (&samples(first), matches!(op, Op::Binary(f) if f.is_arithmetic()));
        for (i, number) in awkward(second).into_iter().enumerate() {
            let y = &Grid::single(second, number);
            cases.push(Case::new(op.clone(), [x, y]).on_host(i % 2 == 0));
            cases.extend(is_arithmetic.then(|| Case::new(op.clone(), [y, x]).on_host(true)));
            if is_arithmetic && first.is_float() {
                let scalar = &Grid::single(first, x.items[i * 7 % x.items.len()]);
                cases.push(Case::new(op.clone(), [scalar, y]));
                cases.push(Case::new(Op::Unary(Unary::Sqrt), [y]));
            }
        }
    }
    check_uncaptured(device, &cases);
}

fn lengths(device: &Device) {
    let (random, mut cases) = (&mut Random::new(3), Vec::new());
    for (len, ty) in LENS.into_iter().flat_map(|len| SIZES.map(|ty| (len, ty))) {
        let [x, y, flags] = &[ty, ty, Ty::Flag].map(|ty| grid(random, ty, &[len]));
        let [a, b] = &[(); 2].map(|()| grid(random, ty, &[]));
        cases.extend([
            Case::new(Op::Binary(Binary::Sub), [x, y]),
            Case::new(Op::Update(Binary::Add), [x, a]),
            // It is true in the padding, unless that is cleared.
            Case::new(Op::Compare(Comparison::Equal), [x, x]),
            Case::new(Op::Select, [flags, x, y]),
            Case::new(Op::Select, [flags, a, b]).on_host(true),
            Case::new(Op::Merge, [x, b, flags]),
            Case::new(Op::Filled(x.shape), [a]),
        ]);
        cases.extend((!ty.is_complex()).then(|| Case::new(Op::Clamp, [x, a, y])));
    }
    check(device, &cases);
}

fn broadcasts(device: &Device) {
    let (random, mut cases) = (&mut Random::new(4), Vec::new());
    for (shape, ty) in
        [[2, 3, 5], [3, 67, 2], [2, 2, 515], [4, 0, 3], [9, 1, 8]].into_iter().zip(SIZES)
    {
        let (whole, len) = (&grid(random, ty, &shape), shape.iter().product());
        let flags = &grid(random, Ty::Flag, &[len]);
        for kept in 0..8 {
            let part =
                |kept: usize| [0, 1, 2].map(|i| if kept >> i & 1 == 1 { shape[i] } else { 1 });
            // Leading axes of one element may be left out.
            let x = &grid(random, ty, &part(kept)[(kept.trailing_zeros() as usize).min(2)..]);
            let rest = &grid(random, ty, &part(!kept));
            cases.extend([
                Case::new(Op::Binary(Binary::Sub), [x, rest]),
                Case::new(Op::Update(Binary::Sub), [whole, x]),
                Case::new(Op::Compare(Comparison::NotEqual), [x, whole]),
                Case::new(Op::Select, [flags, rest, x]),
                Case::new(Op::Merge, [whole, x, flags]),
                Case::new(Op::Filled(whole.shape), [x]),
            ]);
        }
    }
    check(device, &cases);
}

fn ranges(device: &Device) {
    let shapes: [&[usize]; 5] = [&[0], &[300], &[3, 130], &[300, 2], &[5, 3, 7]];
    let mut cases = Vec::new();
    for ty in [Ty::U8, Ty::I16, Ty::Usize, Ty::F32] {
        for form in shapes.map(|shape| ty.shaped(Axes::of(shape))) {
            cases.extend(
                (0..form.shape.len()).map(|axis| Case::new(Op::Coordinates(form, axis), [])),
            );
        }
    }
    check(device, &cases);

    for len in LENS {
        let wrapped: Vec<i8> = (0..len).map(|i| (100 - 3 * i as i64) as i8).collect();
        expect::same(&Array::range(device, len, 100_i8, -3).to_vec().unwrap(), &wrapped);
        let tenths: Vec<f32> = (0..len).map(|i| -1.0 + i as f32 * 0.1).collect();
        expect::same(&Array::range(device, len, -1_f32, 0.1).to_vec().unwrap(), &tenths);
    }
}

/// The model's operations pass everything by value.
fn forms_of_operators(device: &Device) {
    let [x, y] =
        [[9, 20], [2, 3]].map(|values| Array::<i32>::from_values(device, &values).unwrap());
    let two = Scalar::new(device, 2);
    let mut updated = x.clone();
    updated -= &y;
    updated *= &two;
    updated.merge(&updated / 7, ..);
    let results =
        [&x - &y, &x - y.clone(), x.clone() - &y, &x - &two, 1 - x.clone(), -&x, !&x, updated];
    let expected = [[7, 17], [7, 17], [7, 17], [7, 18], [-8, -19], [-9, -20], [-10, -21], [2, 4]];
    assert_eq!(results.map(|result| result.to_vec().unwrap()), expected);
    let results = [1 << &y, 7 % &y, Array::filled(device, [2], x.sum()) - &x, 64 >> y];
    assert_eq!(results.map(|result| result.to_vec().unwrap()), [[4, 8], [1, 1], [20, 9], [16, 8]]);
    assert_eq!(x.clamp(10, &two * 8).to_vec().unwrap(), [10, 16]);
    assert_eq!((x.sum().get().unwrap(), x.product().get().unwrap()), (29, 180));
}

/// The meanings that the manual states, written out, so that the model cannot drift with the product.
#[expect(clippy::modulo_one, reason = "arrays give it a meaning")]
fn known_answers(device: &Device) {
    let x = Array::from_values(device, &[i8::MIN, -7, 7, 127]).unwrap();
    let results = [&x / 0, &x % 0, &x / -1, &x % -1, &x % 4, &x + 1, x.abs(), &x << 8, &x >> -1];
    let expected = [
        [0, 0, 0, 0],
        [-128, -7, 7, 127],
        [-128, 7, -7, -127],
        [0, 0, 0, 0],
        [0, -3, 3, 3],
        [-127, -6, 8, -128],
        [-128, 7, 7, 127],
        [0, 0, 0, 0],
        [-1, -1, 0, 0],
    ];
    assert_eq!(results.map(|result| result.to_vec().unwrap()), expected);

    let x = Array::from_values(device, &[f32::NAN, -2.5, 0.0, 300.0]).unwrap();
    assert_eq!(x.cast::<u8>().to_vec().unwrap(), [0, 0, 0, 255]);
    let least = x.round().minimum(-0.0).to_bits();
    assert_eq!(least.to_vec().unwrap(), [-0.0, -3.0, -0.0, -0.0].map(f32::to_bits));

    assert_eq!(x.clamp(0.0, 1.0).to_vec().unwrap(), [0.0, 0.0, 0.0, 1.0]);
    let wide = Array::from_values(device, &[Complex::new(0.1_f64, -1e300)]).unwrap();
    let back = wide.cast::<f32>().cast::<f64>().to_vec().unwrap();
    assert_eq!(back, [Complex::new(f64::from(0.1_f32), f64::NEG_INFINITY)]);

    // The textbook's quotient would overflow on the way.
    let unit = 2_f32.powi(100);
    let huge = Array::from_values(device, &[Complex::new(3.0, 4.0) * unit]).unwrap();
    assert_eq!((&huge / Complex::new(0.0, unit)).to_vec().unwrap(), [Complex::new(4.0, -3.0)]);

    let signalling = Array::from_values(device, &[0x7f80_0001_u32, 0xffc1_2345]).unwrap();
    let chosen = Slice::ones(device, 2).select(Array::<f32>::from_bits(&signalling), 0.0);
    assert_eq!(chosen.to_bits().to_vec().unwrap(), signalling.to_vec().unwrap());
}
