//! Values print as a person would want to read them.

use std::fmt::{Debug, Display};

use star_machine::{Array, Device, Field, HostBuffer, Scalar, Slice, Table, Word};

on_every_device!(short_values, long_values_are_cut, failed_values_show_their_error);

#[track_caller]
fn prints(value: impl Display + Debug, expected: &str) {
    assert_eq!(value.to_string(), expected);
    assert_eq!(format!("{value:?}"), expected);
}

fn short_values(device: &Device) {
    prints(Slice::mask(device, 10, 7..9), &format!("Slice(10 rows on {device}) [00000001 10]"));
    prints(Slice::zeros(device, 0), &format!("Slice(0 rows on {device}) []"));
    prints(Word::from_number(device, 4, 1), &format!("Word(4 bits on {device}) [1000]"));
    let table = Table::from_ones(device, 2, 3, [(0, 0), (1, 2)]).unwrap();
    prints(table, &format!("Table(2 rows x 3 columns on {device})\n  100\n  001"));
    let field = Field::from_values(device, &[-3_i16, 2]).unwrap();
    prints(&field, &format!("Field<i16>(2 rows x 3 bits on {device}) [-3, 2]"));
    let floats = Array::from_values(device, &[1.0, f32::NAN]).unwrap();
    prints(floats, &format!("Array<f32>(2 on {device}) [1.0, NaN]"));
    prints(Scalar::new(device, true), "true");
    prints(field.min(..), "Some(-3)");
    prints(field.gt(2).first(), "None");
    prints(Field::from_values(device, &[2.0_f64]).unwrap().max(..), "Some(2.0)");
    let buffer = HostBuffer::<u8>::zeros(device, 2).unwrap();
    assert_eq!(format!("{buffer:?}"), "HostBuffer<u8> [0, 0]");
}

fn long_values_are_cut(device: &Device) {
    let (bits, zeros) = (["11111111"; 16].join(" "), ["0"; 16].join(", "));
    let slice = format!("Slice(1000 rows on {device}) [{bits} ... 872 more]");
    prints(Slice::ones(device, 1000), &slice);
    let field = format!("Field<u8>(17 rows x 1 bits on {device}) [{zeros}, ... 1 more]");
    prints(Field::<u8>::zeros(device, 17, 1), &field);
    prints(Array::<u8>::zeros(device, 16), &format!("Array<u8>(16 on {device}) [{zeros}]"));
    let rows = "\n  00".repeat(16);
    let table = format!("Table(20 rows x 2 columns on {device}){rows}\n  ... 4 more rows");
    prints(Table::zeros(device, 20, 2), &table);
}

fn failed_values_show_their_error(device: &Device) {
    let field = Field::<u8>::zeros(device, 20, 9);
    let cause = format!("<failed: {}>", field.check().unwrap_err());
    let values: [&dyn Display; 7] = [
        &field,
        &field.eq(1),
        &field.columns(..),
        &field.columns(..).row(0),
        &field.to_array(),
        &field.sum(..),
        &field.max(..),
    ];
    for text in values.map(ToString::to_string) {
        assert!(text.ends_with(&cause), "{text}");
    }
}
