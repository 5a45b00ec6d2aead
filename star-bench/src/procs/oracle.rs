//! The right answers, worked out row by row with no code of any contender.

use rayon::prelude::*;

use super::case::{Case, Procedure};
use super::generate::{Keys, Value, WORD_ROWS};

/// A contender's result, on the host.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Answer<'a, T> {
    Bits(&'a [u64]),
    Values(&'a [T]),
    Number(Option<u128>),
}

/// A case and its inputs, on the host and without padding.
pub(crate) struct Oracle<'a, T> {
    pub case: Case,
    pub left: &'a [T],
    /// The same as `left` if the procedure has one input.
    pub right: &'a [T],
    pub mask: &'a [u64],
}

impl<T: Value> Oracle<'_, T> {
    pub fn accepts(&self, keys: Keys<T>, answer: Answer<'_, T>) -> bool {
        use Procedure as P;
        let (zero, largest) = (T::truncate(0), self.case.largest());
        let sum = |a: T, b: T| T::truncate(a.into().wrapping_add(b.into()) & largest);
        match self.case.procedure {
            P::Match => self.has_bits(answer, |a, _| a == keys.key),
            P::Less => self.has_bits(answer, |a, _| a < keys.key),
            P::Between => self.has_bits(answer, |a, _| (keys.low <= a) & (a <= keys.high)),
            P::Compare => self.has_bits(answer, |a, b| a < b),
            P::And => self.has_bits(answer, |a, b| (a != zero) & (b != zero)),
            P::Add => self.has_values(answer, |a, b, on| pick(on, sum(a, b), zero)),
            P::Merge => self.has_values(answer, |a, b, on| pick(on, b, a)),
            P::Min => {
                let top = T::truncate(u64::MAX);
                let least = |rows: Rows<T>| rows.map(|(a, _, on)| pick(on, a, top)).min();
                is_number(answer, self.words().filter_map(least).min().map(wide))
            }
            P::Sum | P::Count => {
                let total = |rows: Rows<T>| rows.map(|(a, _, on)| wide(pick(on, a, zero))).sum();
                is_number(answer, Some(self.words().map::<_, u128>(total).sum()))
            }
            P::First => {
                is_number(answer, self.left.iter().position(|&a| a != zero).map(|row| row as u128))
            }
            P::ToField
            | P::ToArray
            | P::Upload
            | P::Download
            | P::UploadPinned
            | P::DownloadPinned => self.has_values(answer, |a, _, _| a),
        }
    }

    /// The rows, in groups that share a word of the mask.
    fn words(&self) -> impl IndexedParallelIterator<Item = Rows<'_, T>> {
        (self.left.par_chunks(WORD_ROWS), self.right.par_chunks(WORD_ROWS), self.mask)
            .into_par_iter()
            .map(|(left, right, &mask)| Rows { values: left.iter().zip(right), mask })
    }

    fn has_bits(&self, answer: Answer<'_, T>, test: impl Fn(T, T) -> bool + Sync) -> bool {
        let Answer::Bits(words) = answer else { return false };
        let expected = |rows: Rows<T>| {
            let bits = rows.map(|(a, b, selected)| u64::from(selected & test(a, b)));
            bits.enumerate().fold(0, |word, (row, bit)| word | (bit << row))
        };
        words.len() == self.mask.len()
            && self.words().zip(words).all(|(rows, &word)| expected(rows) == word)
    }

    fn has_values(&self, answer: Answer<'_, T>, expected: impl Fn(T, T, bool) -> T + Sync) -> bool {
        let Answer::Values(values) = answer else { return false };
        values.len() == self.left.len()
            && self.words().zip(values.par_chunks(WORD_ROWS)).all(|(rows, values)| {
                rows.zip(values).all(|((a, b, selected), &value)| expected(a, b, selected) == value)
            })
    }
}

/// Yields each row's two values, and whether it is selected.
struct Rows<'a, T> {
    values: std::iter::Zip<std::slice::Iter<'a, T>, std::slice::Iter<'a, T>>,
    mask: u64,
}

impl<T: Copy> Iterator for Rows<'_, T> {
    type Item = (T, T, bool);

    fn next(&mut self) -> Option<Self::Item> {
        let (&left, &right) = self.values.next()?;
        let selected = self.mask & 1 == 1;
        self.mask >>= 1;
        Some((left, right, selected))
    }
}

/// A branch on a random mask would make verifying several times slower.
fn pick<T>(selected: bool, yes: T, no: T) -> T {
    std::hint::select_unpredictable(selected, yes, no)
}

pub(crate) fn wide<T: Value>(value: T) -> u128 {
    u128::from(value.into())
}

fn is_number<T>(answer: Answer<'_, T>, expected: Option<u128>) -> bool {
    matches!(answer, Answer::Number(number) if number == expected)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::procs::case::Data;

    fn accepts(procedure: Procedure, answer: Answer<'_, u8>) -> bool {
        let case = Case { rows: 5, bits: 4, data: Data::Uniform, procedure, masked: true };
        let oracle =
            Oracle { case, left: &[0, 9, 7, 3, 15], right: &[1, 8, 7, 4, 0], mask: &[0b11110] };
        oracle.accepts(Keys { key: 7, low: 7, high: 9 }, answer)
    }

    #[test]
    fn any_flipped_bit_is_wrong() {
        use Procedure::*;
        for (procedure, right) in
            [(Match, 0b100), (Less, 0b1000), (Between, 0b110), (Compare, 0b1000), (And, 0b1110)]
        {
            assert!(accepts(procedure, Answer::Bits(&[right])), "{procedure:?}");
            assert!((0..64).all(|bit| !accepts(procedure, Answer::Bits(&[right ^ (1 << bit)]))));
            assert!(!accepts(procedure, Answer::Bits(&[])));
        }
    }

    #[test]
    fn any_changed_or_missing_value_is_wrong() {
        for (procedure, right) in [
            (Procedure::Add, [0, 1, 14, 7, 15]),
            (Procedure::Merge, [0, 8, 7, 4, 0]),
            (Procedure::ToArray, [0, 9, 7, 3, 15]),
        ] {
            assert!(accepts(procedure, Answer::Values(&right)), "{procedure:?}");
            assert!(!accepts(procedure, Answer::Values(&right[..4])));
            for row in 0..right.len() {
                let mut wrong = right;
                wrong[row] ^= 16;
                assert!(!accepts(procedure, Answer::Values(&wrong)));
            }
        }
    }

    #[test]
    fn another_number_is_wrong() {
        for (procedure, right) in [(Procedure::Min, 3), (Procedure::Sum, 34), (Procedure::First, 1)]
        {
            assert!(accepts(procedure, Answer::Number(Some(right))), "{procedure:?}");
            assert!(!accepts(procedure, Answer::Number(Some(right - 1))));
            assert!(!accepts(procedure, Answer::Number(None)));
        }
    }
}
