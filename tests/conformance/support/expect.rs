//! Comparison of what a device holds with what the model says.
//!
//! The model of a long value is one period of it, which keeps millions of rows cheap to check.

use std::fmt::Debug;

use star_machine::{Element, Error, ErrorKind, Field, Result, Row, Slice, Table, Word};

use crate::model;

/// Names the case under test, until the end of the block, in the output of any failure.
macro_rules! describe {
    ($($format:tt)*) => {
        let _description = $crate::support::expect::Description(format!($($format)*));
    };
}

pub struct Description(pub String);

impl Drop for Description {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in the case: {}", self.0);
        }
    }
}

/// `actual` repeats `period` for `len` items. A failure shows only the first difference.
#[track_caller]
pub fn repeats<T: PartialEq + Debug>(actual: &[T], len: usize, period: &[T]) {
    assert_eq!(actual.len(), len, "the length");
    for (round, run) in actual.chunks(period.len().max(1)).enumerate() {
        if *run != period[..run.len()] {
            let i = run.iter().zip(period).position(|(a, b)| a != b).unwrap();
            let row = round * period.len() + i;
            panic!("row {row} of {len} is {:?}, but should be {:?}", run[i], period[i]);
        }
    }
}

#[track_caller]
pub fn same<T: PartialEq + Debug>(actual: &[T], expected: &[T]) {
    repeats(actual, expected.len(), expected);
}

/// The sum of `len` items that repeat `period`.
fn periodic_sum(period: impl ExactSizeIterator<Item = u64>, len: usize) -> u128 {
    let (rounds, rest) = (len / period.len().max(1), len % period.len().max(1));
    let mut sum = 0;
    for (i, item) in period.enumerate() {
        sum += item as u128 * (rounds + (i < rest) as usize) as u128;
    }
    sum
}

/// The count is checked too, since it would show a stray bit in the padding.
#[track_caller]
pub fn periodic_slice(actual: &Slice, len: usize, period: &[bool]) {
    repeats(&actual.to_bools().unwrap(), len, period);
    let ones = periodic_sum(period.iter().map(|&bit| bit as u64), len);
    assert_eq!(actual.count().get().unwrap() as u128, ones, "the count");
}

#[track_caller]
pub fn slice(actual: &Slice, expected: &[bool]) {
    periodic_slice(actual, expected.len(), expected);
}

#[track_caller]
pub fn word(actual: &Word, expected: &[bool]) {
    slice(&actual.clone().into(), expected);
}

/// The table has `width` columns, at most 128, which hold the numbers modulo `2^width`.
#[track_caller]
pub fn periodic_table(actual: &Table, len: usize, width: usize, period: &[i128]) {
    actual.check().unwrap();
    assert_eq!((actual.len(), actual.width()), (len, width), "the shape");
    for start in (0..width).step_by(64) {
        let band = actual.columns(start..width.min(start + 64));
        let mask = u64::MAX >> (64 - band.width());
        let bits: Vec<u64> = period.iter().map(|&x| (x >> start) as u64 & mask).collect();
        match band.width() {
            ..=8 => band_repeats(&band, &bits, |x| x as u8),
            9..=32 => band_repeats(&band, &bits, |x| x as u32),
            _ => band_repeats(&band, &bits, |x| x),
        }
        // The sum would show a stray bit in the padding.
        assert_eq!(band.sum(..).get().unwrap(), periodic_sum(bits.into_iter(), len), "the sum");
    }
}

#[track_caller]
fn band_repeats<T: Element>(band: &Table, period: &[u64], narrow: fn(u64) -> T) {
    let period: Vec<T> = period.iter().map(|&x| narrow(x)).collect();
    repeats(&Field::<T>::from_table(band.clone()).to_vec().unwrap(), band.len(), &period);
}

#[track_caller]
pub fn field<T: Row>(actual: &Field<T>, width: usize, expected: &[i128]) {
    periodic_table(&actual.columns(..), expected.len(), width, expected);
}

/// A table of any width, read through the shorter of its two sides.
#[track_caller]
pub fn table(actual: &Table, width: usize, rows: &[model::Bits]) {
    actual.check().unwrap();
    assert_eq!((actual.len(), actual.width()), (rows.len(), width), "the shape");
    if rows.len() < width.div_ceil(64) {
        for (i, row) in rows.iter().enumerate() {
            describe!("row {i}");
            word(&actual.row(i), row);
        }
        return;
    }
    for start in (0..width).step_by(64) {
        let columns = start..width.min(start + 64);
        describe!("columns {columns:?}");
        let band = rows.iter().map(|row| model::bits::to_number(&row[columns.clone()]) as i128);
        field(&actual.columns(columns.clone()), columns.len(), &band.collect::<Vec<_>>());
    }
}

#[track_caller]
pub fn failure<T>(result: Result<T>) -> Error {
    result.err().expect("the operation should have failed")
}

#[track_caller]
pub fn overflow<T>(result: Result<T>, needed: usize, available: usize) {
    assert_eq!(*failure(result).kind(), ErrorKind::Overflow { needed, available });
}
