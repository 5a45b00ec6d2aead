//! Whatever is computed from a failed value carries the first error, and nothing else is harmed.

use star_machine::{Array, Comparison, Device, Field, Result, Scalar, Slice, Table, Word};

use crate::support::data::updated;
use crate::support::expect;

on_every_device!(spreads_from_a_field, spreads_from_bits, keeps_the_intended_shape, is_contained);

#[track_caller]
fn all_carry(first: Result<()>, results: &[Result<()>]) {
    let first = expect::failure(first).to_string();
    for (i, result) in results.iter().enumerate() {
        assert_eq!(result.as_ref().map_err(ToString::to_string), Err(first.clone()), "result {i}");
    }
}

fn spreads_from_a_field(device: &Device) {
    let good = Field::from_values(device, &[1_i64, -2, 3, 4]).unwrap();
    // A failed value may have any shape, which must not lead to a panic or to a second error.
    let failed = [
        good.wrapping_add(1, Slice::ones(device, 5)),
        good.widen(65),
        good.truncate(0),
        good.shl(usize::MAX),
        good.section(..usize::MAX),
    ];
    for bad in &failed {
        describe!("{} rows of {} columns", bad.len(), bad.width());
        let (table, bad_table) = (good.columns(..), bad.clone().into_table());
        let key: Scalar<i64> = bad.row(0);
        let results = [
            bad.to_vec().map(drop),
            bad.lend(|_| ()),
            bad.clone().lend_mut(|_| ()),
            bad.duplicate().check(),
            bad.lt(0).check(),
            bad.is_in(&[1], ..).check(),
            bad.nearest_rows(1, ..).check(),
            bad.top_k(1, ..).check(),
            bad.kth_smallest(0, ..).is_some().get().map(drop),
            bad.min(..).unwrap_or(0).to_word().check(),
            bad.sum(..).get().map(drop),
            bad.abs().check(),
            bad.widening_mul(3).check(),
            bad.saturating_add(3).check(),
            bad.rounding_shr(0).shr(1).shl(1).rounding_shr(1).check(),
            bad.cast::<i8>().check(),
            bad.column(0).check(),
            bad.rotate(1).reverse().shuffle(2).check(),
            bad_table.transpose().check(),
            Field::from_array(&bad.to_array()).check(),
            updated(bad, |x| x.clear(..)).check(),
            good.eq(bad).check(),
            good.eq(&key).check(),
            good.hamming_distance(bad).check(),
            good.maximum(bad).check(),
            good.overflowing_sub(bad).0.check(),
            good.saturating_add(bad).check(),
            good.widening_add(bad).check(),
            good.widening_sub(&key).check(),
            good.widening_mul(bad).check(),
            good.widening_mul(&key).check(),
            good.interleave(bad, 2).0.check(),
            table.minimum(&bad_table).check(),
            table.widening_mul(&bad_table).check(),
            table.widening_mul(bad_table.row(0)).check(),
            Field::<i64>::spread(bad, &good.gt(0)).check(),
            updated(&good, |x| x.merge(bad, ..)).check(),
            updated(&good, |x| x.set_row(0, &key)).check(),
            updated(&good, |x| x.set_section(0, bad)).check(),
            updated(&good, |x| x.set_row_band(0, bad)).check(),
            updated(&good, |x| x.set_band(0, &bad_table)).check(),
            updated(&table, |x| x.or_assign(bad_table.row(0), ..)).check(),
        ];
        all_carry(bad.check(), &results);
    }
}

fn spreads_from_bits(device: &Device) {
    let (good, field) = (Slice::ones(device, 4), Field::<u8>::zeros(device, 4, 2));
    for bad in &[Slice::mask(device, 4, ..5), Slice::zeros(device, usize::MAX), good.section(9..)] {
        describe!("{} bits", bad.len());
        let (word, mut indices) = (Word::from(bad.clone()), bad.indices());
        let results = [
            bad.to_bools().map(drop),
            bad.to_bitvec().map(drop),
            (!bad).first_only().none().get().map(drop),
            bad.clone().step().get().map(drop),
            (&good & bad).check(),
            word.to_number().map(drop),
            word.to_scalar::<u8>().get().map(drop),
            word.wrapping_add(1).cut(1).check(),
            Word::ones(device, 2).compare(Comparison::Less, &word).get().map(drop),
            Table::spread(&word, &good).check(),
            Table::spread(1, bad).check(),
            field.min_rows(bad).check(),
            field.widening_mul(field.max(bad).unwrap_or(0)).check(),
            field.pack(bad).check(),
            field.gather(&indices).check(),
            field.row(bad.first()).get().map(drop),
            field.column(bad.count()).check(),
            updated(&good, |x| x.set_bit(0, bad.any())).check(),
            updated(&good, |x| x.set_section(0, bad)).check(),
            updated(&field, |x| x.set_column(0, bad)).check(),
            indices.duplicate().check(),
            indices.copy_from(&[1]),
            indices.copy_to(&mut [1]),
            indices.lend_mut(|_| ()),
        ];
        all_carry(bad.check(), &results);
    }
}

fn keeps_the_intended_shape(device: &Device) {
    let (field, wrong) = (Field::<u8>::zeros(device, 4, 3), Field::<u8>::zeros(device, 9, 5));
    let product = field.widening_mul(&wrong);
    assert!(product.check().is_err());
    assert_eq!((product.len(), product.width(), product.device()), (4, 8, device));
    assert_eq!((product.eq(1).len(), product.to_array().len()), (4, 4));
    let transposed = product.columns(2..).transpose();
    assert_eq!((transposed.len(), transposed.width(), transposed.row(0).len()), (6, 4, 4));
}

fn is_contained(device: &Device) {
    let mut field = Field::from_array(&Array::from_values(device, &[1_u8, 2]).unwrap());
    let (clone, column) = (field.clone(), field.column(0));
    field.set_row(2, 0);
    assert!(field.check().is_err());
    device.synchronize().unwrap();
    assert_eq!(clone.to_vec().unwrap(), [1, 2]);
    expect::slice(&column, &[true, false]);
}
