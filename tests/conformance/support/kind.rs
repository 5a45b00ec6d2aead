//! The integer row types, as the tests see them: the model holds every number as an `i128`.

use star_machine::{Device, Field, Integer, Operand, Scalar, Table, Word};

use crate::model::Format;

pub trait Kind: Integer<OnDevice: Operand<Self> + Clone> + Sized {
    /// The widest field that the tests make.
    const FULL: Format;
    /// The most columns that a field may have.
    const LIMIT: usize;
    /// The most columns that a widening operation may give.
    const WIDE_LIMIT: usize = match Self::LIMIT {
        usize::MAX | 64 => Self::LIMIT,
        bits => 2 * bits,
    };
    const IS_TABLE: bool = Self::LIMIT == usize::MAX;

    /// A number on the host.
    type Host: Operand<Self> + Copy;

    fn host(number: i128) -> Self::Host;
    /// The number on the device, and its width there. Only a word takes the `width` asked for.
    fn single(device: &Device, number: i128, width: usize) -> (Self::OnDevice, usize);
    fn read(single: &Self::OnDevice) -> i128;
    fn read_sum(sum: &Scalar<Self::Sum>) -> i128;
    fn of_table(table: Table) -> Field<Self>;
}

macro_rules! elements {
    ($($type:ident)*) => {$(
        impl Kind for $type {
            const FULL: Format = Format { width: Self::LIMIT, signed: $type::MIN != 0 };
            const LIMIT: usize = $type::BITS as usize;

            type Host = Self;

            fn host(number: i128) -> Self {
                number.try_into().unwrap()
            }

            fn single(device: &Device, number: i128, _: usize) -> (Scalar<Self>, usize) {
                let width = Self::FULL.width_of(number).max(1);
                // One kind of scalar lies in the device's memory, and the host keeps the other.
                let scalar = match number % 3 {
                    0 => Scalar::new(device, Self::host(number)).narrow(width),
                    _ => Field::from_values(device, &[Self::host(number)]).unwrap().row(0),
                };
                (scalar, width)
            }

            fn read(single: &Scalar<Self>) -> i128 {
                single.get().unwrap() as i128
            }

            fn read_sum(sum: &Scalar<Self::Sum>) -> i128 {
                sum.get().unwrap() as i128
            }

            fn of_table(table: Table) -> Field<Self> {
                Field::from_table(table)
            }
        }
    )*};
}

elements!(u8 u16 u32 u64 usize i8 i16 i32 i64);

impl Kind for Word {
    const FULL: Format = u64::FULL;
    const LIMIT: usize = usize::MAX;

    type Host = u64;

    fn host(number: i128) -> u64 {
        u64::host(number)
    }

    fn single(device: &Device, number: i128, width: usize) -> (Self, usize) {
        (Self::from_number(device, width, number as u128), width)
    }

    fn read(single: &Self) -> i128 {
        single.to_number().unwrap() as i128
    }

    fn read_sum(sum: &Scalar<u128>) -> i128 {
        u64::read_sum(sum)
    }

    fn of_table(table: Table) -> Table {
        table
    }
}
