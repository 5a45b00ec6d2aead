//! Nested arrays: rows of unequal length.

use star_machine::control::for_range;
use star_machine::{Array, Combine, Device, Nested, Program};

use super::case::{Case, check, combinable, grid};
use super::folds::{PLACES, combinations, reduction_and_scans};
use crate::model::arrays::{Grid, Indexing, Op, Over, Ty};
use crate::support::arrays::offsets;
use crate::support::data::Random;

on_every_device!(each_type_and_combination, skewed_rows);
on_the_best_devices!(parts, in_programs);

fn cases(random: &mut Random, lengths: &[usize], (ty, combine): (Ty, Combine)) -> Vec<Case> {
    let (len, offsets) = (lengths.iter().sum(), &Grid::of_indices(offsets(lengths)));
    let values = &combinable(random, ty, &[len], combine);
    let places = PLACES.into_iter().filter(|_| matches!(combine, Combine::Min | Combine::Max));
    let folds = reduction_and_scans(combine).into_iter().chain(places);
    let mut cases: Vec<_> =
        folds.map(|fold| Case::new(Op::Fold(fold, Over::Rows), [values, offsets])).collect();
    if combine == Combine::Sum {
        let (for_rows, values) =
            (&grid(random, ty, &[lengths.len()]), &grid(random, Ty::U8, &[len]));
        cases.push(Case::new(Op::Indexing(Indexing::Spread), [for_rows, offsets, values]));
    }
    cases
}

fn each_type_and_combination(device: &Device) {
    let random = &mut Random::new(1);
    // A `usize` has the kernels of a `u64`, and bits combine alike with a sign and without.
    let is_distinct = |&(ty, combine): &(Ty, Combine)| match combine {
        Combine::Sum | Combine::Min | Combine::Max => ty != Ty::U64,
        _ => !ty.format().signed && ty != Ty::U64,
    };
    let of_kind = |kind| cases(random, &[0, 3, 1, 0, 0, 70, 2, 33, 0], kind);
    check(device, &combinations().filter(is_distinct).flat_map(of_kind).collect::<Vec<_>>());
}

fn skewed_rows(device: &Device) {
    let random = &mut Random::new(2);
    let layouts: [Vec<usize>; 11] = [
        vec![],
        vec![0; 5000],
        vec![1; 4097],
        vec![9000],
        vec![512; 9],
        vec![4096, 0, 4096, 1],
        [vec![0; 5000], vec![3], vec![0; 5000]].concat(),
        [vec![2; 300], vec![17_000], vec![0, 1, 0], vec![5; 300]].concat(),
        (0..130).collect(),
        (0..2000).map(|_| random.below(8)).collect(),
        (0..300).map(|_| 3000 / (1 + random.below(300))).collect(),
    ];
    let kinds = [
        (Ty::U8, Combine::Sum),
        (Ty::F32, Combine::Max),
        (Ty::C64, Combine::Sum),
        (Ty::F32, Combine::Sum),
    ];
    let mut all = Vec::new();
    for (i, lengths) in layouts.iter().enumerate() {
        all.extend(
            [0, 1].into_iter().flat_map(|j| cases(random, lengths, kinds[(i + j) % kinds.len()])),
        );
    }
    check(device, &all);
}

fn parts(device: &Device) {
    let layouts: [&[&[i16]]; 3] = [&[], &[&[], &[]], &[&[1, 2], &[], &[3], &[4, 5, 6], &[]]];
    for rows in layouts {
        describe!("{rows:?}");
        let lengths: Vec<usize> = rows.iter().map(|row| row.len()).collect();
        let values = Array::from_values(device, &rows.concat()).unwrap();
        let [its_lengths, its_offsets] = [&lengths, &offsets(&lengths)]
            .map(|numbers| Array::from_values(device, numbers).unwrap());
        let made = [
            Nested::from_rows(device, rows).unwrap(),
            Nested::from_lengths(&values, &its_lengths),
            Nested::from_offsets(&values, &its_offsets),
            Nested::from_offsets(&values.cast::<f64>(), &its_offsets).with_values(&values),
        ];
        for nested in made {
            nested.check().unwrap();
            assert_eq!((nested.len(), nested.is_empty()), (rows.len(), rows.is_empty()));
            assert_eq!(nested.to_rows().unwrap(), rows);
            assert_eq!(nested.values().to_vec().unwrap(), rows.concat());
            assert_eq!(nested.lengths().to_vec().unwrap(), lengths);
            assert_eq!(nested.offsets().to_vec().unwrap(), offsets(&lengths));
        }
    }
}

/// One program takes any rows of the same count and total length.
fn in_programs(device: &Device) {
    let nested = |rows: &[&[u32]]| Nested::from_rows(device, rows).unwrap();
    let (mut first, mut second) =
        (nested(&[&[1, 2, 3], &[], &[4]]), nested(&[&[5], &[1, 1], &[2]]));
    let program = Program::capture_update(device, &first, (), |rows, ()| {
        for_range(0..2, rows, |rows, _| *rows = rows.scan(Combine::Sum));
        rows.spread(&rows.reduce(Combine::Max))
    });
    let program = program.unwrap();
    let largest = program.update(&mut first, ()).unwrap();
    assert_eq!(first.to_rows().unwrap(), [&[1, 4, 10][..], &[], &[4]]);
    assert_eq!(largest.to_rows().unwrap(), [&[10, 10, 10][..], &[], &[4]]);
    let largest = program.update(&mut second, ()).unwrap();
    assert_eq!(second.to_rows().unwrap(), [&[5][..], &[1, 3], &[2]]);
    assert_eq!(largest.to_rows().unwrap(), [&[5][..], &[3, 3], &[2]]);
}
