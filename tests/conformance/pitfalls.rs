//! Faults that other bit-slice libraries have shipped.

use star_machine::{Device, Field, Scalar, Slice, Table};

use crate::support::expect;

on_every_device!(
    a_wide_key_is_never_truncated,
    a_bound_may_lie_beyond_the_width,
    negative_numbers_are_below_zero,
    widening_keeps_the_sign,
    keys_of_64_bits_compare_as_integers,
    a_column_of_nulls_or_of_one_value,
    there_is_no_maximum_of_no_rows,
    a_write_beyond_the_range_widens_or_is_refused,
    padding_never_shows,
);

fn rows(slice: Slice) -> Vec<usize> {
    slice.indices().to_vec().unwrap()
}

fn a_wide_key_is_never_truncated(device: &Device) {
    // 101 ends in the bits of 5.
    let five = Field::from_values(device, &[5_u32]).unwrap();
    assert_eq!(five.width(), 3);
    assert_eq!(rows(five.eq(101) | five.eq(Scalar::new(device, 101)) | five.ge(101)), [0_usize; 0]);
    assert_eq!(rows(five.is_in(&[101], ..) | five.matches(101, u32::MAX, ..)), [0_usize; 0]);
    assert_eq!(rows(five.lt(8) & five.into_table().ne(101)), [0]);
}

fn a_bound_may_lie_beyond_the_width(device: &Device) {
    let field = Field::from_values(device, &(1..=99).collect::<Vec<u8>>()).unwrap();
    assert_eq!(field.between(4, 129, ..).count().get().unwrap(), 96);
}

fn negative_numbers_are_below_zero(device: &Device) {
    assert_eq!(rows(Field::from_values(device, &[-3, 0, 4]).unwrap().lt(0)), [0]);
}

fn widening_keeps_the_sign(device: &Device) {
    let mut field = Field::from_values(device, &[-15_i32, 1]).unwrap();
    assert_eq!(field.widen(20).to_vec().unwrap(), [-15, 1]);
    field.set_row(1, 1 << 30);
    assert_eq!(field.to_vec().unwrap(), [-15, 1 << 30]);
}

fn keys_of_64_bits_compare_as_integers(device: &Device) {
    let unsigned = Field::from_values(device, &[0, (1 << 63) - 1, 1 << 63, u64::MAX]).unwrap();
    assert_eq!(rows(unsigned.between(1, 1 << 63, ..)), [1, 2]);
    let signed = Field::from_values(device, &[i64::MIN, -1, 0, i64::MAX]).unwrap();
    assert_eq!(rows(signed.between(-1, i64::MAX, ..)), [1, 2, 3]);
    assert_eq!(rows(signed.eq(i64::MIN)), [0]);
    assert_eq!(rows(signed.lt(i64::MIN)), [0_usize; 0]);
    assert_eq!(rows(signed.truncate(2).gt(i64::MIN)), [0, 1, 2, 3]);
}

fn a_column_of_nulls_or_of_one_value(device: &Device) {
    let present = Slice::zeros(device, 70);
    for value in [0, -1, 7] {
        let field = Field::from_values(device, &[value; 70]).unwrap();
        assert_eq!(rows(field.between(value, value, &present)), [0_usize; 0]);
        assert_eq!(field.sum(&present).get().unwrap(), 0_i128);
        assert_eq!(rows(field.eq(value) & field.min_rows(..) & field.max_rows(..)).len(), 70);
        assert_eq!(field.kth_smallest(69, ..).get().unwrap(), Some(value));
    }
}

fn there_is_no_maximum_of_no_rows(device: &Device) {
    let field = Field::from_values(device, &[0_u8, 3]).unwrap();
    assert_eq!(field.max(field.gt(3)).get().unwrap(), None);
    assert_eq!(field.section(..0).max(..).get().unwrap(), None);
    assert_eq!(rows(field.max_rows(field.gt(3))), [0_usize; 0]);
}

fn a_write_beyond_the_range_widens_or_is_refused(device: &Device) {
    let mut field = Field::from_values(device, &[1_i16, 2, 3]).unwrap();
    field.set_row(0, 1000);
    field.merge(-2000, field.eq(2));
    assert_eq!(field.to_vec().unwrap(), [1000, -2000, 3]);
    assert_eq!(field.min(..).get().unwrap(), Some(-2000));
    assert_eq!(rows(field.gt(999)), [0]);

    let mut table = Table::zeros(device, 3, 2);
    table.set_row(0, 4);
    expect::overflow(table.check(), 3, 2);
}

fn padding_never_shows(device: &Device) {
    assert_eq!((!Slice::zeros(device, 65)).count().get().unwrap(), 65);
    assert_eq!(Slice::ones(device, 65).count().get().unwrap(), 65);
    assert_eq!(Slice::mask(device, 128, 64..).count().get().unwrap(), 64);
    assert_eq!(Slice::mask(device, 128, 128..).first().get().unwrap(), None);
    // Padding holds zeros, which would be the least value, and would pass these searches.
    let sevens = Field::from_values(device, &[7_u8; 65]).unwrap();
    assert_eq!(sevens.min(..).get().unwrap(), Some(7));
    assert!((sevens.lt(7) | sevens.eq(0)).none().get().unwrap());
    assert_eq!(Slice::ones(device, 65).shift(1).shift(-1).count().get().unwrap(), 64);
}
