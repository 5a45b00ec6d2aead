//! Movements that depend on the data: gather, scatter, pack, unpack and sort.

use star_machine::{Array, Combine, Device};

use super::case::{Case, LENS, SIZES, check, check_uncaptured, combinable, grid};
use super::folds::combinations;
use crate::model::arrays::{Axes, Grid, Indexing, Op, Sorted, TYPES, Ty};
use crate::support::arrays::Palette;
use crate::support::data::{DENSITIES, Random};

on_every_device!(gathers_and_scatters, combining_scatters, packs, sorts);
on_the_best_devices!(types_of_indices, a_sort_keeps_bits);

/// Indices below `limit`, of the kernels' two types and of one with a sign.
fn indices(random: &mut Random, shape: &[usize], limit: usize) -> Grid {
    let (ty, shape) = (random.pick(&[Ty::U32, Ty::Usize, Ty::I32]), Axes::of(shape));
    Grid::new(ty, shape, (0..shape.count()).map(|_| ty.whole(random.below(limit) as i128)))
}

/// The shapes of an array and of its indices: from all colliding to hardly any.
const TRAFFIC: [(&[usize], &[usize]); 9] = [
    (&[0], &[0]),
    (&[5], &[0]),
    (&[1], &[1]),
    (&[1], &[4097]),
    (&[3], &[65]),
    (&[7, 9], &[2, 3, 85]),
    (&[513], &[513]),
    (&[300], &[9000]),
    (&[9000], &[64]),
];

fn gathers_and_scatters(device: &Device) {
    let (random, mut cases) = (&mut Random::new(1), Vec::new());
    for ((shape, sent), ty) in TRAFFIC.into_iter().flat_map(|pair| SIZES.map(|ty| (pair, ty))) {
        let [x, source, single] = &[shape, sent, &[]].map(|shape| grid(random, ty, shape));
        let indices = &indices(random, sent, x.items.len());
        cases.extend([
            Case::new(Op::Indexing(Indexing::Gather), [x, indices]),
            Case::new(Op::Indexing(Indexing::Scatter(None)), [x, indices, source]),
            Case::new(Op::Indexing(Indexing::Scatter(None)), [x, indices, single]),
        ]);
    }
    check(device, &cases);
}

fn combining_scatters(device: &Device) {
    let sums = [Ty::U32, Ty::I64, Ty::F32].map(|ty| (ty, Combine::Sum));
    let each_traffic = TRAFFIC.into_iter().flat_map(|traffic| sums.map(|kind| (traffic, kind)));
    let each_kind = combinations().map(|kind| ((&[90][..], &[200][..]), kind));
    let random = &mut Random::new(2);
    let case = |((shape, sent), (ty, combine)): ((&[usize], &[usize]), _)| {
        let [x, source] = &[shape, sent].map(|shape| combinable(random, ty, shape, combine));
        let indices = &indices(random, sent, x.items.len());
        Case::new(Op::Indexing(Indexing::Scatter(Some(combine))), [x, indices, source])
    };
    check(device, &each_traffic.chain(each_kind).map(case).collect::<Vec<_>>());
}

fn types_of_indices(device: &Device) {
    let x = Array::from_values(device, &[10_u32, 11, 12]).unwrap();
    for ty in TYPES.into_iter().filter(|ty| ty.is_integer()) {
        describe!("{ty:?}");
        let (mut last, mut sums) = (x.clone(), x.clone());
        let gathered = typed!(integer ty, I => {
            let indices = Array::<I>::from_values(device, &[2, 0, 2]).unwrap();
            last.scatter(&indices, &x);
            sums.scatter_with(&indices, 1, Combine::Sum);
            x.gather(&indices)
        });
        let results = [gathered, last, sums].map(|result| result.to_vec().unwrap());
        assert_eq!(results, [[12, 10, 12], [11, 11, 12], [11, 11, 14]]);
    }
}

fn packs(device: &Device) {
    let (random, mut cases, mut exact) = (&mut Random::new(3), Vec::new(), Vec::new());
    for (i, len) in LENS.into_iter().chain([16_385]).enumerate() {
        for (density, &ty) in DENSITIES.into_iter().zip(SIZES.iter().cycle().skip(i)) {
            let (bits, fill) = (random.bits(len, density), random.number(ty, Palette::Ordinary));
            let (x, marks) = (&grid(random, ty, &[len]), &Grid::of_flags(&bits));
            let just_enough = &grid(random, ty, &[crate::model::ones(&bits).len()]);
            exact.push(Case::new(Op::Indexing(Indexing::Pack(None)), [x, marks]));
            cases.extend([
                Case::new(Op::Indexing(Indexing::Pack(Some(fill))), [x, marks]),
                Case::new(Op::Indexing(Indexing::Unpack(fill)), [x, marks]),
                Case::new(Op::Indexing(Indexing::Unpack(fill)), [just_enough, marks]),
            ]);
        }
    }
    check(device, &cases);
    check_uncaptured(device, &exact);
}

/// The ranks of equal elements show that it is stable, and those of NaNs and zeros which are equal.
fn sorts(device: &Device) {
    let random = &mut Random::new(4);
    let real = TYPES.into_iter().filter(|ty| !ty.is_complex());
    let mut arrays: Vec<Grid> = real.clone().map(|ty| grid(random, ty, &[7, 43])).collect();
    let palettes = [Palette::Awkward, Palette::Small, Palette::Ordinary].into_iter().cycle();
    for ((len, ty), palette) in LENS.into_iter().chain([9001]).zip(real.cycle()).zip(palettes) {
        arrays.push(random.grid(ty.shaped(Axes::of(&[len])), palette));
    }
    arrays.push(grid(random, Ty::F32, &[9001]));
    arrays.extend(
        [|i| i, |i| 5000 - i, |_| 7, |i| i << 40]
            .map(|key: fn(_) -> _| Grid::of_indices((0..5000).map(key))),
    );

    let mut cases = Vec::new();
    for (x, descending) in arrays.iter().flat_map(|x| [(x, false), (x, true)]) {
        let sorts = [Sorted::Values, Sorted::RankedValues, Sorted::Ranks];
        cases.extend(
            sorts.map(|gives| Case::new(Op::Indexing(Indexing::Sort { descending, gives }), [x])),
        );
    }
    check(device, &cases);
}

fn a_sort_keeps_bits(device: &Device) {
    let [one, zero, minus_zero] = [1.0, 0.0, -0.0].map(f32::to_bits);
    let nans = [0xffc0_0007, 0x7f80_0001, 0x7fc0_0000];
    let bits = [nans[0], zero, nans[1], one, minus_zero, nans[2], zero];
    let x = Array::<f32>::from_bits(&Array::from_values(device, &bits).unwrap());
    let [rising, falling] = [x.sort(), x.sort_descending()].map(|x| x.to_bits().to_vec().unwrap());
    assert_eq!(rising, [&[zero, minus_zero, zero, one][..], &nans].concat());
    assert_eq!(falling, [&[one, zero, minus_zero, zero][..], &nans].concat());
}
