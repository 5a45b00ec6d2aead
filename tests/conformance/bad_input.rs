//! A bad argument gives an error that names the operation, the cause and the caller's line.

use std::panic::Location;

use star_machine::{
    Array, Comparison, Device, ErrorKind, Field, Options, Result, Scalar, Slice, Table, Word,
};

use crate::support::data::updated;
use crate::support::devices::another;
use crate::support::expect;

on_every_device!(
    mismatched_lengths,
    mismatched_widths,
    mismatched_devices,
    indices_out_of_range,
    none_as_an_index,
    meaningless_arguments,
);

/// The call that failed is on the same line as this one.
#[track_caller]
fn fails<T>(operation: &str, cause: &str, result: Result<T>) {
    let (error, here) = (expect::failure(result), Location::caller());
    let place = error.location().unwrap();
    assert_eq!((place.file(), place.line()), (here.file(), here.line()), "{error}");
    assert!(error.to_string().starts_with(&format!("`{operation}` at {place}: ")), "{error}");
    assert!(error.kind().to_string().contains(cause), "{error}");
}

/// The state of a clone after an update.
macro_rules! after {
    ($value:expr, $update:expr) => {
        updated(&$value, $update).check()
    };
}

/// Four rows of three bits, as a field and as a table, and a slice and a word that fit them.
fn values(device: &Device) -> (Field<u8>, Table, Slice, Word) {
    let field = Field::from_values(device, &[1, 7, 0, 2]).unwrap();
    (field.clone(), field.into_table(), Slice::ones(device, 4), Word::ones(device, 3))
}

/// Every way for another field, or a slice, to meet the values of `device`.
fn operands_are_refused(device: &Device, cause: &str, y: &Field<u8>, s: &Slice) {
    let (x, _, slice, _) = values(device);
    fails("&", cause, (&slice & s).check());
    fails("|", cause, (&slice | s).check());
    fails("^=", cause, after!(slice, |slice| *slice ^= s));
    fails("and_not", cause, slice.and_not(s).check());
    fails("interleave", cause, slice.interleave(s, 2).1.check());
    fails("pack", cause, x.pack(s).check());
    fails("eq", cause, x.eq(y).check());
    fails("compare", cause, x.compare(Comparison::Less, 1, s).check());
    fails("greater_and_less", cause, x.greater_and_less(y).1.check());
    fails("between", cause, x.between(0, y, ..).check());
    fails("is_in", cause, x.is_in(&[], s).check());
    fails("matches", cause, x.matches(0, y, ..).check());
    fails("hamming_distance", cause, x.hamming_distance(y).check());
    fails("min_rows", cause, x.min_rows(s).check());
    fails("max", cause, x.max(s).get());
    fails("sum", cause, x.sum(s).get());
    fails("top_k", cause, x.top_k(1, s).check());
    fails("kth_smallest", cause, x.kth_smallest(1, s).get());
    fails("wrapping_add", cause, x.wrapping_add(y, ..).check());
    fails("wrapping_sub", cause, x.wrapping_sub(1, s).check());
    fails("overflowing_add", cause, x.overflowing_add(y).1.check());
    fails("saturating_sub", cause, x.saturating_sub(y).check());
    fails("widening_add", cause, x.widening_add(y).check());
    fails("widening_mul", cause, x.widening_mul(y).check());
    fails("minimum", cause, x.minimum(y).check());
    fails("spread", cause, Field::<u8>::spread(y, &slice).check());
    fails("merge", cause, after!(x, |x| x.merge(y, ..)));
    fails("clear", cause, after!(x, |x| x.clear(s)));
    fails("or_assign", cause, after!(x, |x| x.or_assign(1, s)));
    fails("wrapping_add_assign", cause, after!(x, |x| x.wrapping_add_assign(y, ..)));
    fails("set_column", cause, after!(x, |x| x.set_column(0, s)));
    fails("set_band", cause, after!(x, |x| x.set_band(0, &y.columns(..1))));
    let floats = Field::from_values(device, &[1.0_f32; 4]).unwrap();
    fails("compare", cause, floats.compare(Comparison::NotEqual, f32::NAN, s).check());
    fails("max_rows", cause, floats.max_rows(s).check());
    assert_eq!(x.sum(&slice).get().unwrap(), 10, "the device and the operands are still good");
}

fn mismatched_lengths(device: &Device) {
    for len in [0, 1, 5, 1000] {
        let (field, slice) = (Field::zeros(device, len, 3), Slice::ones(device, len));
        operands_are_refused(device, &format!("mismatched lengths: 4 and {len}"), &field, &slice);
    }
    let mut array = Array::<u8>::zeros(device, 4);
    fails("copy_from", "lengths: 4 and 3", array.copy_from(&[1; 3]));
    fails("copy_to", "lengths: 4 and 5", array.copy_to(&mut [1; 5]));
    assert_eq!(array.to_vec().unwrap(), [0; 4]);
    let error = expect::failure((Word::ones(device, 3) & Word::ones(device, 2)).check());
    assert_eq!(*error.kind(), ErrorKind::Mismatch { what: "lengths", left: 3, right: 2 });
}

fn mismatched_widths(device: &Device) {
    let (field, table, _, word) = values(device);
    let (narrow, short) = (table.columns(1..), word.section(1..));
    fails("merge", "widths: 3 and 2", after!(table, |t| t.merge(&narrow, ..)));
    fails("or_assign", "widths: 3 and 2", after!(table, |t| t.or_assign(&short, ..)));
    fails("set_row", "widths: 2 and 3", after!(narrow, |t| t.set_row(0, &word)));
    fails("set_section", "widths: 3 and 2", after!(table, |t| t.set_section(0, &narrow)));
    fails("merge", "need 4 bits, but there is room for 3", after!(table, |t| t.merge(8, ..)));
    fails("zeros", "need 9 bits", Field::<u8>::zeros(device, 4, 9).check());
    fails("zeros", "cannot be 0 bits", Field::<u8>::zeros(device, 4, 0).check());
    fails("zeros", "cannot be 31 bits", Field::<f32>::zeros(device, 4, 31).check());
    fails("from_table", "cannot be 3 bits", Field::<f64>::from_table(table).check());
    fails("widen", "need 9 bits", field.widen(9).check());
    fails("shl", "room for 8", field.shl(usize::MAX).check());
    fails("truncate", "cannot be 0 bits", field.truncate(0).check());
    let pack = |width| Field::from_array_with_width(&field.to_array(), width).check();
    assert!(pack(0).is_err() && pack(usize::MAX).is_err());
}

fn mismatched_devices(device: &Device) {
    const CAUSE: &str = "the operands are on different devices";
    for other in [Device::cpu(), another(device, Options::default())] {
        describe!("{device} and {other}");
        let (y, _, s, w) = values(&other);
        operands_are_refused(device, CAUSE, &y, &s);
        let (x, table, slice, word) = values(device);
        let (key, index) = (y.row(0), Scalar::new(&other, 1_usize));
        fails("lt", CAUSE, x.lt(&key).check());
        fails("set_row", CAUSE, after!(table, |t| t.set_row(0, &w)));
        fails("set_section", CAUSE, after!(slice, |t| t.set_section(0, &s)));
        fails("set_bit", CAUSE, after!(slice, |t| t.set_bit(0, s.any())));
        fails("wrapping_add", CAUSE, word.wrapping_add(&w).check());
        fails("gather", CAUSE, x.gather(&s.indices()).check());
        fails("unwrap_or", CAUSE, x.min(..).unwrap_or(&key).get());
        fails("row", CAUSE, x.row(&index).get());
        fails("column", CAUSE, x.column(s.first()).check());
        fails("top_k", CAUSE, x.top_k(&index, ..).check());
    }
}

fn indices_out_of_range(device: &Device) {
    const PAST: &str = "is out of range";
    let (x, table, slice, word) = values(device);
    for i in [4, 64, 512, 1 << 32, usize::MAX - 1, usize::MAX] {
        describe!("the index {i}");
        let named = |what: &str, limit: usize| format!("{what} {i} {PAST}: there are {limit}");
        let (scalar, array) =
            (Scalar::new(device, i), Array::from_values(device, &[0, i]).unwrap());
        fails("bit", &named("bit", 4), slice.bit(i).get());
        fails("set_bit", &named("bit", 3), after!(word, |w| w.set_bit(&scalar, true)));
        fails("row", &named("row", 4), x.row(&scalar).get());
        fails("set_row", &named("row", 4), after!(x, |x| x.set_row(i, 0)));
        fails("column", &named("column", 3), x.column(i).check());
        fails("set_column", &named("column", 3), after!(x, |x| x.set_column(i, &slice)));
        fails("band", &named("band", 1), x.band(i, 2).check());
        fails("set_band", &named("band", 1), after!(x, |x| x.set_band(i, &table)));
        fails("row_band", &named("band", 2), x.row_band(&scalar, 2).check());
        fails("set_row_band", &named("band", 1), after!(x, |t| t.set_row_band(i, &x)));
        fails("gather", &named("row", 4), x.gather(&array).check());
        fails("from_ones", &named("row", 4), Table::from_ones(device, 4, 3, [(i, 0)]));
        fails("from_ones", &named("column", 3), Table::from_ones(device, 4, 3, [(0, i)]));
        fails("mask", PAST, Slice::mask(device, 4, ..=i).check());
        fails("section", PAST, word.section(i..).check());
        fails("section", PAST, x.section(1..=i).check());
        fails("columns", PAST, table.columns(..i).check());
        fails("band", PAST, table.band(0, i).check());
        fails("set_columns", PAST, after!(x, |x| x.set_columns(i, &table)));
        fails("set_section", PAST, after!(x, |t| t.set_section(i, &x)));
        fails("set_section", PAST, after!(slice, |s| s.set_section(i, &slice)));
    }
    fails("set_columns", "column 3 is out", after!(x, |x| x.set_columns(1, &table)));
    fails("truncate", "column 3 is out", x.truncate(4).check());
    fails("row", "there are 0", x.section(..0).row(0).get());
    fails("gather", "there are 0", x.section(..0).gather(&slice.indices()).check());
    assert_eq!(x.row(3).get().unwrap(), 2);
}

fn none_as_an_index(device: &Device) {
    const NONE: &str = "the index is None";
    let (x, _, slice, _) = values(device);
    let none = (!&slice).first();
    fails("bit", NONE, slice.bit(&none).get());
    fails("row", NONE, x.row(&none).get());
    fails("column", NONE, x.column(&none).check());
    fails("band", NONE, x.band(&none, 1).check());
    fails("top_k", NONE, x.top_k(&none, ..).check());
    fails("set_row", NONE, after!(x, |x| x.set_row(&none, 1)));
    fails("set_section", NONE, after!(x, |t| t.set_section(&none, &x)));
}

fn meaningless_arguments(device: &Device) {
    let (x, table, slice, word) = values(device);
    let (high, low) = (3, 1);
    fails("section", "runs backwards", x.section(high..low).check());
    fails("columns", "runs backwards", x.columns(high..low).check());
    fails("mask", "runs backwards", Slice::mask(device, 4, high..low).check());
    fails("band", "cannot be empty", table.band(0, 0).check());
    fails("row_band", "cannot be empty", table.row_band(0, 0).check());
    fails("set_row", "not a whole table", after!(x, |t| t.set_row(0, &x)));
    for size in [0, 2, 8, usize::MAX] {
        fails("cut", &format!("pieces of {size}"), word.cut(size).check());
        fails("shuffle", &format!("segments of {size}"), word.shuffle(size).check());
        fails("unshuffle", &format!("segments of {size}"), word.unshuffle(size).check());
    }
    fails("bit_reverse", "not a power of two", word.bit_reverse(3).check());
    fails("bit_reverse", "not a power of two", word.bit_reverse(0).check());
    fails("bit_reverse", "segments of 8", slice.bit_reverse(8).check());
    fails("interleave", "no two equal halves", word.interleave(&word, 3).0.check());
    fails("interleave", "segments of 0", x.interleave(&x, 0).0.check());
}
