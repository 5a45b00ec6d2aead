//! A comparison as a user would write it, bit by bit, beside the library's own.

use rayon::prelude::*;
use star_machine::prelude::*;

use super::case::{Case, Data};
use crate::heat::Heat;
use crate::random::{self, Stream};
use crate::trial::Trial;
use crate::{Bench, Entrant, OURS, Outcomes, Result, UNCAPTURED};

pub(super) const LIBRARY: &str = "star-library";

const VALUES: Stream = Stream(1);
const KEYS: Stream = Stream(2);
/// What close values have in common, and the bits in which they differ: so few that any group of
/// rows has one equal to the key.
const COMMON: u32 = 0xB4D2_6C39;
const DIFFERING: u32 = 0b111;

/// The rows below `key`, from the top column down.
fn less(field: &Field<u32>, key: &Scalar<u32>) -> Slice {
    let mut below = Slice::zeros(field.device(), field.len());
    let mut undecided = !&below;
    for j in (0..field.width()).rev() {
        let (column, bit) = (field.column(j), Slice::filled(field.len(), key.bit(j)));
        let (smaller, greater) = (!&column & &bit, column & !bit);
        below |= &undecided & &smaller;
        undecided &= !(smaller | greater);
    }
    below
}

pub(super) fn line_up(bench: &Bench, case: Case, heat: Heat<'_>) -> Result<Outcomes> {
    // The array and its field, and the slices of an uncaptured step.
    bench.admit(10 * case.size as u128, 4 * case.size as u128)?;
    let device = &bench.device;
    let field = &{
        let mut values = vec![0; case.size];
        random::fill(&mut values, |row| value(case, VALUES, row));
        Field::from_array_with_width(&Array::from_values(device, &values)?, case.bits as usize)
    };
    field.check()?;

    let (trial, program) = Trial::capturing(device, || {
        Program::capture(device, (field, 0_u32), |(field, key)| less(field, key))
    })?;
    let uncaptured = |key| Ok(less(field, &Scalar::new(device, key)));
    Ok(heat
        .enter(OURS, || search(trial, case, |key| Ok(program.run((field, key))?)))
        .enter(LIBRARY, || search(Trial::new(device), case, |key| Ok(field.lt(key))))
        .enter(UNCAPTURED, || search(Trial::new(device), case, uncaptured))
        .finish())
}

fn value(case: Case, stream: Stream, index: u64) -> u32 {
    let random = stream.at(index) as u32;
    case.largest() & if case.data == Data::Close { COMMON ^ random & DIFFERING } else { random }
}

fn search<'a>(trial: Trial, case: Case, call: impl Fn(u32) -> Result<Slice> + 'a) -> Entrant<'a> {
    trial.of(
        move |call| Ok(value(case, KEYS, call as u64)),
        move |&mut key| call(key),
        move |&key, found| is_right(case, key, found),
    )
}

fn is_right(case: Case, key: u32, found: &Slice) -> Result<bool> {
    let mut bits = found.to_bitvec()?;
    bits.set_uninitialized(false);
    let expected = |word: usize| {
        let rows = 64 * word..case.size.min(64 * (word + 1));
        rows.map(|row| u64::from(value(case, VALUES, row as u64) < key) << (row % 64)).sum::<u64>()
    };
    let words = bits.as_raw_slice().par_iter().enumerate();
    Ok(bits.len() == case.size && words.all(|(index, &word)| word == expected(index)))
}
