//! Numbers that stay on the device.

use star_machine::{Device, Element, Field, Number, Scalar, Slice};

use crate::model::bits;
use crate::support::expect;

on_every_device!(round_trip, options, results_serve_as_operands, generic_and_borrowed_keys);

fn round_trip(device: &Device) {
    fn check<T: Number>(device: &Device, width: usize, numbers: &[T], stored: fn(T) -> u128) {
        for &number in numbers {
            describe!("{number:?}");
            let scalar = Scalar::new(device, number);
            assert_eq!(scalar.device(), device);
            assert_eq!(stored(scalar.clone().get().unwrap()), stored(number));
            expect::word(&scalar.to_word(), &bits::of_number(stored(number), width));
            assert_eq!(stored(scalar.to_word().to_scalar().get().unwrap()), stored(number));
        }
    }
    macro_rules! integers {
        ($($type:ident)*) => {$(
            let numbers = [0, 1, !0, $type::MIN, $type::MIN + 1, $type::MAX / 3, $type::MAX];
            check(device, $type::BITS as usize, &numbers, |x: $type| x as u128);
        )*};
    }
    integers!(u8 u16 u32 u64 usize u128 i8 i16 i32 i64 i128);
    check(device, 1, &[false, true], u128::from);
    // A negative float is stored with all but its sign inverted.
    check(device, 32, &[0.0, -0.0, 1.5, -1e-40, f32::NEG_INFINITY, f32::NAN], |x| {
        (x.to_bits() ^ if x.is_sign_negative() { u32::MAX >> 1 } else { 0 }).into()
    });
    check(device, 64, &[0.0, -0.0, -1.5, f64::MAX, f64::INFINITY, -f64::NAN], |x| {
        (x.to_bits() ^ if x.is_sign_negative() { u64::MAX >> 1 } else { 0 }).into()
    });
}

fn options(device: &Device) {
    let field = Field::from_values(device, &[-3_i32, 2]).unwrap();
    let (some, none) = (field.min(..), field.min(Slice::zeros(device, 2)));
    assert!(some.is_some().get().unwrap());
    assert!(!none.is_some().get().unwrap());
    for default in [0, -1, 1, i32::MIN, i32::MAX] {
        assert_eq!(some.unwrap_or(default).get().unwrap(), -3);
        assert_eq!(none.unwrap_or(default).get().unwrap(), default);
        assert_eq!(none.unwrap_or(Scalar::new(device, default)).get().unwrap(), default);
    }
    assert_eq!(Slice::mask(device, 9, 4..).first().unwrap_or(usize::MAX).get().unwrap(), 4);
    assert_eq!(Slice::zeros(device, 9).first().unwrap_or(0).get().unwrap(), 0);

    let floats = Field::from_values(device, &[f32::NAN]).unwrap();
    assert_eq!(floats.max(..).unwrap_or(-2.5).get().unwrap(), -2.5);
}

fn results_serve_as_operands(device: &Device) {
    let field = Field::from_values(device, &[2_usize, 0, 3, 1]).unwrap();
    let count = field.gt(1).count();
    expect::slice(&field.eq(&count), &[true, false, false, false]);
    assert_eq!(field.row(field.row(&count)).get().unwrap(), 1);
    let spread = field.wrapping_sub(field.max(..).unwrap_or(0), ..);
    assert_eq!(spread.to_vec().unwrap(), [3, 1, 0, 2]);
}

fn generic_and_borrowed_keys(device: &Device) {
    fn below<T: Element>(field: &Field<T>, key: T) -> usize {
        field.lt(key).count().get().unwrap()
    }
    let field = Field::from_values(device, &[5_u16, 1, 3]).unwrap();
    for (key, count) in [2, 4, 6].iter().zip(1..) {
        assert_eq!(field.lt(key).count().get().unwrap(), count);
        assert_eq!(below(&field, *key), count);
    }
    assert!(field.row(2).check().is_ok());
    assert!(field.row(3).check().is_err());
}
