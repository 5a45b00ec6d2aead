//! One limb of a column's keys on the host, in the narrowest integers that hold it.

use star_core::{Device, Field};

use crate::budget;
use crate::error::Result;
use crate::table::Chunk;

/// A signed integer per row. Eight bytes for each one-digit cell would be four times the file.
pub(super) struct Limb {
    /// Words, so that every narrower type is aligned.
    words: Vec<u64>,
    rows: usize,
    bytes_per_row: usize,
}

/// The rows of a [`Limb`] that one chunk fills.
pub(super) enum LimbPart<'a> {
    One(&'a mut [i8]),
    Two(&'a mut [i16]),
    Four(&'a mut [i32]),
    Eight(&'a mut [i64]),
}

/// The size of the narrowest signed integer that holds any number of this many digits.
pub(super) fn bytes_for_digits(digits: usize) -> usize {
    match digits {
        ..=2 => 1,
        3..=4 => 2,
        5..=9 => 4,
        _ => 8,
    }
}

impl Limb {
    pub fn zeros(rows: usize, bytes_per_row: usize) -> Result<Self> {
        let bytes = rows * bytes_per_row;
        let words = bytemuck::try_zeroed_vec(bytes.div_ceil(size_of::<u64>()))
            .map_err(|()| budget::refused(bytes, "loading a column"))?;
        Ok(Self { words, rows, bytes_per_row })
    }

    /// One part for each of `chunks`, which cover the rows in order.
    pub fn parts<'a>(&'a mut self, chunks: &[Chunk]) -> Vec<LimbPart<'a>> {
        use bytemuck::cast_slice_mut as cast;
        let bytes_per_row = self.bytes_per_row;
        let mut rest: &mut [u8] = cast(&mut self.words);
        let part = |chunk: &Chunk| {
            let bytes;
            (bytes, rest) =
                std::mem::take(&mut rest).split_at_mut(chunk.rows.len() * bytes_per_row);
            match bytes_per_row {
                1 => LimbPart::One(cast(bytes)),
                2 => LimbPart::Two(cast(bytes)),
                4 => LimbPart::Four(cast(bytes)),
                _ => LimbPart::Eight(cast(bytes)),
            }
        };
        chunks.iter().map(part).collect()
    }

    /// The limb in bit slices, as narrow as its values allow.
    pub fn upload(&self, device: &Device) -> Result<Field<i64>> {
        use bytemuck::cast_slice as cast;
        let bytes = &cast::<_, u8>(&self.words)[..self.rows * self.bytes_per_row];
        Ok(match self.bytes_per_row {
            1 => Field::<i8>::from_values(device, cast(bytes))?.cast(),
            2 => Field::<i16>::from_values(device, cast(bytes))?.cast(),
            4 => Field::<i32>::from_values(device, cast(bytes))?.cast(),
            _ => Field::from_values(device, cast(bytes))?,
        })
    }
}

impl LimbPart<'_> {
    pub fn get(&self, row: usize) -> i64 {
        match self {
            Self::One(part) => part[row].into(),
            Self::Two(part) => part[row].into(),
            Self::Four(part) => part[row].into(),
            Self::Eight(part) => part[row],
        }
    }

    /// Stores a value that has no more digits than the limb was sized for.
    pub fn set(&mut self, row: usize, value: i64) {
        match self {
            Self::One(part) => part[row] = value as i8,
            Self::Two(part) => part[row] = value as i16,
            Self::Four(part) => part[row] = value as i32,
            Self::Eight(part) => part[row] = value,
        }
        debug_assert_eq!(self.get(row), value);
    }
}
