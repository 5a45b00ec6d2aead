//! Each integer type at the ends of its range, against Rust's own operations on that type.

use star_machine::{Device, Field, Scalar};

use crate::support::expect;

macro_rules! integers {
    ($($test:ident: $type:ident -> $wide:ty, $difference:ty, $unsigned:ty, $sum:ty;)*) => {
        on_every_device!($($test),*);
        $(fn $test(device: &Device) {
            let values = [$type::MAX, $type::MIN, 1, $type::MAX / 3, 0, !0, $type::MIN + 1];
            let field = Field::from_values(device, &values).unwrap();
            let sum: Scalar<$sum> = field.sum(..);
            assert_eq!(sum.get().unwrap(), values.map(|x| x as $sum).iter().sum());
            assert_eq!(field.min(..).get().unwrap(), Some($type::MIN));
            assert_eq!(field.kth_smallest(6, ..).get().unwrap(), Some($type::MAX));
            let magnitudes: Vec<$unsigned> = field.abs().to_vec().unwrap();
            assert_eq!(magnitudes, values.map(|x| x.abs_diff(0)));

            for key in values {
                describe!("the key {key}");
                expect::slice(&field.lt(key), &values.map(|x| x < key));
                expect::slice(&field.is_in(&[key], ..), &values.map(|x| x == key));
                let distances = values.map(|x| (x ^ key).count_ones() as usize);
                assert_eq!(field.hamming_distance(key).to_vec().unwrap(), distances);
                let (sum, overflowed) = field.overflowing_add(key);
                assert_eq!(sum.to_vec().unwrap(), values.map(|x| x.wrapping_add(key)));
                expect::slice(&overflowed, &values.map(|x| x.checked_add(key).is_none()));
                let rest = field.saturating_sub(key).to_vec().unwrap();
                assert_eq!(rest, values.map(|x| x.saturating_sub(key)));

                // No type is wider than 64 bits, so those that wide give up half of them first.
                let spare = if $type::BITS == 64 { 32 } else { 0 };
                let (field, key) = (field.shr(spare), key >> spare);
                let exact = |rule: fn(i128, i128) -> i128| {
                    values.map(|x| rule((x >> spare) as i128, key as i128))
                };
                let sums: Vec<$wide> = field.widening_add(key).to_vec().unwrap();
                assert_eq!(sums, exact(|x, y| x + y).map(|x| <$wide>::try_from(x).unwrap()));
                let rests: Vec<$difference> = field.widening_sub(key).to_vec().unwrap();
                assert_eq!(rests, exact(|x, y| x - y).map(|x| <$difference>::try_from(x).unwrap()));
                let products: Vec<$wide> = field.widening_mul(key).to_vec().unwrap();
                assert_eq!(products, exact(|x, y| x * y).map(|x| <$wide>::try_from(x).unwrap()));
            }
        })*
    };
}

integers! {
    of_u8: u8 -> u16, i16, u8, u128;
    of_u16: u16 -> u32, i32, u16, u128;
    of_u32: u32 -> u64, i64, u32, u128;
    of_u64: u64 -> u64, i64, u64, u128;
    of_usize: usize -> usize, i64, usize, u128;
    of_i8: i8 -> i16, i16, u8, i128;
    of_i16: i16 -> i32, i32, u16, i128;
    of_i32: i32 -> i64, i64, u32, i128;
    of_i64: i64 -> i64, i64, u64, i128;
}
