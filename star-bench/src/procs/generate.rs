//! Random values, masks and keys.

use rayon::prelude::*;
use star_machine::{Element, Integer, Operand};

use super::case::{Case, Data};
use crate::random::{self, Stream};

/// Rows in a word of a mask.
pub(crate) const WORD_ROWS: usize = 64;
/// Calls before the keys repeat; the list stays in the first cache.
const KEYS: usize = 256;

pub(crate) const COLUMN_STREAMS: [Stream; 2] = [Stream(1), Stream(2)];
const MASK_STREAM: Stream = Stream(3);
const KEY_STREAM: Stream = Stream(4);

/// A native type that holds a case's values.
pub(crate) trait Value:
    Element + Integer<Sum = u128> + Operand<Self> + Ord + Into<u64>
{
    /// Keeps the low bits.
    fn truncate(value: u64) -> Self;
}

macro_rules! values {
    ($($type:ty)*) => {$(
        impl Value for $type {
            fn truncate(value: u64) -> Self {
                value as Self
            }
        }
    )*};
}
values!(u8 u16 u32 u64);

/// Fills a column with the case's kind of data.
pub(crate) fn fill<T: Value>(values: &mut [T], case: &Case, stream: Stream) {
    let (bits, largest) = (u64::from(case.bits), case.largest());
    let gap = 2f64.powi(case.bits as i32) / case.rows as f64;
    match case.data {
        Data::Uniform => fill_with(values, |row| stream.at(row) & largest),
        Data::Skewed => fill_with(values, |row| {
            let shift = ((stream.at(2 * row) >> 32) * bits) >> 32;
            (stream.at(2 * row + 1) & largest) >> shift
        }),
        // Each row falls at random within its own share of the range.
        Data::Sorted => fill_with(values, |row| {
            let within = f64::from(stream.at(row) as u32) / 2f64.powi(32);
            (((row as f64 + within) * gap) as u64).min(largest)
        }),
        Data::Equal => fill_with(values, |_| 0xB4D2_6C39_A5E1_78C3 >> (64 - bits)),
    }
}

fn fill_with<T: Value>(values: &mut [T], value_at: impl Fn(u64) -> u64 + Sync) {
    random::fill(values, |row| T::truncate(value_at(row)));
}

/// The words of a mask that selects every row, or a random half that includes the first.
pub(crate) fn mask(rows: usize, half: bool) -> Vec<u64> {
    let word = |index: usize| {
        let present = u64::MAX >> (WORD_ROWS - (rows - index * WORD_ROWS).min(WORD_ROWS));
        // With the first row in, there is always a minimum.
        let chosen = MASK_STREAM.at(index as u64) | u64::from(index == 0);
        if half { present & chosen } else { present }
    };
    (0..rows.div_ceil(WORD_ROWS)).into_par_iter().map(word).collect()
}

/// What one call searches for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keys<T> {
    pub key: T,
    pub low: T,
    pub high: T,
}

/// Keys for successive calls: the values of random rows, so that they are distributed as the data.
pub(crate) struct KeySequence<T> {
    keys: Vec<Keys<T>>,
    latest: usize,
}

impl<T: Value> KeySequence<T> {
    pub fn new(values: &[T]) -> Self {
        let pick = |index| values[KEY_STREAM.below(values.len(), index)];
        let keys = (0..KEYS).map(|call| {
            let (key, other) = (pick(2 * call), pick(2 * call + 1));
            Keys { key, low: key.min(other), high: key.max(other) }
        });
        Self { keys: keys.collect(), latest: 0 }
    }

    pub fn advance(&mut self) -> Keys<T> {
        self.latest = (self.latest + 1) % KEYS;
        self.latest()
    }

    pub fn latest(&self) -> Keys<T> {
        self.keys[self.latest]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::procs::case::Procedure;

    fn column(bits: u32, data: Data) -> Vec<u64> {
        let case = Case { rows: 100_000, bits, data, procedure: Procedure::Less, masked: false };
        let mut values = vec![0; case.rows];
        fill(&mut values, &case, COLUMN_STREAMS[0]);
        values
    }

    #[test]
    fn each_kind_of_data_has_its_shape_and_fills_the_width() {
        for bits in [4, 20, 64] {
            let percent_large = |values: &[u64]| {
                let highest = values.iter().max().unwrap();
                assert_eq!(highest.ilog2() + 1, bits);
                values.iter().filter(|&&value| value >> (bits - 1) == 1).count() / 1000
            };
            let (sorted, equal) = (column(bits, Data::Sorted), column(bits, Data::Equal));
            assert!((49..=50).contains(&percent_large(&column(bits, Data::Uniform))));
            assert!(percent_large(&column(bits, Data::Skewed)) <= 12);
            assert!(sorted.is_sorted() && (49..=50).contains(&percent_large(&sorted)));
            assert!(percent_large(&equal) == 100 && equal.iter().all(|&value| value == equal[0]));
        }
    }

    #[test]
    fn masks_leave_out_the_padding() {
        assert_eq!(mask(67, false), [u64::MAX, 0b111]);
        let half: u32 = mask(100_001, true).iter().map(|word| word.count_ones()).sum();
        assert!((49_000..51_000).contains(&half));
    }

    #[test]
    fn keys_change_between_calls() {
        let mut keys = KeySequence::new(&column(32, Data::Uniform));
        assert_eq!(BTreeSet::from_iter((0..20).map(|_| keys.advance().key)).len(), 20);
    }
}
