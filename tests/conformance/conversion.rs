//! Between fields and the host, arrays, tables and other types, for every integer type.

use star_machine::{Array, Device, Element, Field, Word};

use crate::model::Format;
use crate::support::case::Case;
use crate::support::data::{self, PERIOD, Random, SPREADS, Spread};
use crate::support::expect;
use crate::support::kind::Kind;
use crate::support::sampling::sampled;

on_every_device!(round_trips, one_wide_value_anywhere, changes_of_width, casts, generated_fields);

fn round_trips(device: &Device) {
    macro_rules! of {
        ($($type:ident)*) => {$(
            for (len, width, spread) in sampled(shapes(<$type>::LIMIT)) {
                check_round_trip::<$type>(device, len, width, spread);
            }
        )*};
    }
    of!(u8 u16 u32 u64 usize i8 i16 i32 i64);
}

/// Every length, and every width.
fn shapes(limit: usize) -> impl Iterator<Item = (usize, usize, Spread)> {
    let widths = [limit, 1, limit / 2 + 1];
    let lens =
        data::lens().enumerate().map(move |(i, len)| (len, widths[i % 3], SPREADS[i / 3 % 6]));
    lens.chain((1..=limit).map(|width| (130, width, Spread::Uniform)))
}

pub fn check_round_trip<T>(device: &Device, len: usize, width: usize, spread: Spread)
where
    T: Kind<Host = T> + Element,
{
    describe!("{len} {spread:?} values of {width} bits as {}", std::any::type_name::<T>());
    let format = Format { width, ..T::FULL };
    let numbers = Random::new(len + width).numbers(len.min(PERIOD), format, spread);
    let ends = numbers.iter().min().into_iter().chain(numbers.iter().max());
    let needed = ends.map(|&x| format.width_of(x)).max().unwrap_or(0).max(1);
    let values = data::repeated(&numbers.iter().map(|&x| T::host(x)).collect::<Vec<_>>(), len);

    let field = Field::from_values(device, &values).unwrap();
    assert_eq!((field.len(), field.width(), field.device()), (len, needed, device));
    expect::same(&field.to_vec().unwrap(), &values);
    // Reading columns does not unpack, so this catches two errors that would undo each other.
    for j in [0, needed / 2, needed - 1] {
        let column: Vec<bool> = numbers.iter().map(|x| x >> j & 1 == 1).collect();
        expect::periodic_slice(&field.column(j), len, &column);
    }

    let array = Array::from_values(device, &values).unwrap();
    expect::periodic_table(&Field::from_array(&array).into_table(), len, needed, &numbers);
    let full = Field::from_array_with_width(&array, T::LIMIT);
    expect::same(&full.to_array().to_vec().unwrap(), &values);
    expect::periodic_table(&full.into_table(), len, T::LIMIT, &numbers);
    if needed > 1 {
        let too_narrow = Field::from_array_with_width(&array, needed - 1);
        expect::overflow(too_narrow.check(), needed, needed - 1);
    }
}

/// The width may be guessed from a sample, which the one wide value escapes.
fn one_wide_value_anywhere(device: &Device) {
    const LEN: usize = 100_001;
    for (row, wide, width) in [(0, -70_000, 18), (50_000, i32::MAX, 32), (LEN - 1, 4, 4)] {
        describe!("{wide} in row {row}");
        let mut values = data::repeated(&[1, -2, 0], LEN);
        values[row] = wide;
        let array = Array::from_values(device, &values).unwrap();
        for field in [Field::from_values(device, &values).unwrap(), Field::from_array(&array)] {
            assert_eq!(field.width(), width);
            expect::same(&field.to_vec().unwrap(), &values);
        }
        expect::overflow(Field::from_array_with_width(&array, 2).check(), width, 2);
    }
}

fn changes_of_width(device: &Device) {
    fn check<T: Kind>(Case { field, model, .. }: &Case<T>) {
        let (width, other) = (field.width(), model.plan.other_width);
        if other >= width {
            model.holds(&field.widen(other), other, &|r| r.x);
        } else {
            expect::overflow(field.widen(other).check(), width, other);
            model.holds(&field.truncate(other), other, &|r| r.x);
        }
    }
    for_each_case!(device, check, u8, i64, Word);
}

fn casts(device: &Device) {
    let bytes = Field::from_values(device, &[255_u8, 3]).unwrap();
    assert_eq!(bytes.cast::<u64>().to_vec().unwrap(), [255, 3]);
    expect::field(&bytes.cast::<i16>(), 9, &[255, 3]);
    expect::field(&bytes.cast::<Word>(), 8, &[255, 3]);
    expect::overflow(bytes.cast::<i8>().check(), 9, 8);
    assert_eq!(bytes.cast::<Word>().cast::<i32>().to_vec().unwrap(), [255, 3]);

    let signed = Field::from_values(device, &[-128_i64, 5]).unwrap();
    assert_eq!(signed.cast::<i8>().to_vec().unwrap(), [-128, 5]);
    assert_eq!(signed.truncate(3).to_vec().unwrap(), [0, -3]);
    assert!(expect::failure(signed.cast::<u64>().check()).to_string().contains("no negative"));
    assert_eq!(Field::<u8>::from_table(signed.clone().into_table()).to_vec().unwrap(), [128, 5]);
    expect::overflow(Field::<u8>::from_table(signed.widen(9).into_table()).check(), 9, 8);
}

fn generated_fields(device: &Device) {
    for len in data::lens() {
        describe!("{len} rows");
        let numbers: Vec<i128> = (0..len as i128).collect();
        let width = u64::FULL.width_of(numbers.last().copied().unwrap_or(0)).max(1);
        expect::field(&Field::row_numbers(device, len), width, &numbers);
        expect::periodic_table(&Field::<i16>::zeros(device, len, 11).into_table(), len, 11, &[0]);
    }
}
