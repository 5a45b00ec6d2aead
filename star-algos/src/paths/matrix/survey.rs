//! What a matrix holds, found where it lies.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use star_core::backend::Processor;

use super::Matrix;
use crate::paths::blocked::{cpu, cuda};
use crate::paths::{Error, Result, Value};

/// Figures over some entries. The least is NaN if any is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally<T: Value> {
    pub count: u64,
    pub sum: T::Wide,
    pub least: T,
    pub greatest: T,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RowSurvey<T: Value> {
    pub others: Tally<T>,
    /// Absent in a row that the diagonal does not reach.
    pub diagonal: T,
}

/// The entries that are not absent.
#[derive(Clone, Debug)]
pub(crate) struct Survey<T: Value> {
    /// Those off the diagonal.
    pub pairs: Tally<T>,
    pub all: Tally<T>,
    rows: Vec<Tally<T>>,
}

fn is_nan<T: Value>(value: T) -> bool {
    value.partial_cmp(&value).is_none()
}

impl<T: Value> Tally<T> {
    fn empty() -> Self {
        Self { count: 0, sum: T::Wide::default(), least: T::GREATEST, greatest: T::LEAST }
    }

    fn of(entries: &[T], absent: T) -> Self {
        // Several tallies side by side, since each step of one waits for the last.
        let mut tallies = [Self::empty(); 4];
        for run in entries.chunks(tallies.len()) {
            for (tally, &entry) in
                tallies.iter_mut().zip(run).filter(|(_, entry)| **entry != absent)
            {
                *tally =
                    tally.and(Self { count: 1, sum: entry.widen(), least: entry, greatest: entry });
            }
        }
        tallies.into_iter().fold(Self::empty(), Self::and)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            least: if other.least < self.least || is_nan(other.least) {
                other.least
            } else {
                self.least
            },
            greatest: if other.greatest > self.greatest { other.greatest } else { self.greatest },
        }
    }

    pub fn lies_in(&self, range: &RangeInclusive<T>) -> bool {
        self.count == 0 || range.contains(&self.least) && range.contains(&self.greatest)
    }
}

impl<T: Value> Matrix<T> {
    pub(crate) fn survey(&self, absent: T) -> Result<Survey<T>> {
        let rows = match self.device().backend().processor() {
            Processor::Cuda(gpu) => cuda::entries::survey(gpu, self, absent)?,
            Processor::Cpu { .. } => {
                let rows = self.host()?.par_chunks(self.stride()).enumerate();
                let rows = rows.map(|(index, row)| survey_row(&row[..self.columns], index, absent));
                self.device().on_threads(|| rows.collect())
            }
        };
        let pairs = rows.iter().fold(Tally::empty(), |tally, row| tally.and(row.others));
        let rows: Vec<_> =
            rows.iter().map(|row| row.others.and(Tally::of(&[row.diagonal], absent))).collect();
        Ok(Survey { pairs, all: rows.iter().copied().fold(Tally::empty(), Tally::and), rows })
    }

    /// Whether a closure has a value for each pair with a path, given its own survey. If it has one
    /// for each arc, that is so when the pairs that it joins are transitive.
    pub(super) fn lost_no_pair(&self, absent: T, survey: &Survey<T>) -> Result<bool> {
        if survey.pairs.count == self.pair_count() {
            return Ok(true);
        }
        let (n, words) = (self.rows, self.rows.div_ceil(64));
        let mut bits = vec![0_u64; n * words];
        for (index, row) in bits.chunks_mut(words).enumerate() {
            for (word, entries) in row.iter_mut().zip(self.row(index)?.chunks(64)) {
                *word =
                    entries.iter().rfold(0, |word, &entry| word << 1 | u64::from(entry != absent));
            }
        }
        cpu::bits::close(self.device(), &mut bits, n, words, None)?;
        Ok(bits.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() == survey.all.count)
    }

    /// Surveys the weights, and names the first that lies outside the domain.
    pub(super) fn admit(&self, absent: T, domain: &RangeInclusive<T>) -> Result<Survey<T>> {
        let survey = self.survey(absent)?;
        if let Some(from) = survey.rows.iter().position(|row| !row.lies_in(domain)) {
            let mut row = self.row(from)?.into_iter().enumerate();
            if let Some((to, weight)) =
                row.find(|(_, weight)| *weight != absent && !domain.contains(weight))
            {
                return Err(out_of_domain(from, to, weight, domain));
            }
        }
        Ok(survey)
    }
}

fn survey_row<T: Value>(row: &[T], index: usize, absent: T) -> RowSurvey<T> {
    let (before, rest) = row.split_at(index.min(row.len()));
    let (&diagonal, after) = rest.split_first().unwrap_or((&absent, &[]));
    RowSurvey { others: Tally::of(before, absent).and(Tally::of(after, absent)), diagonal }
}

pub(super) fn out_of_domain<T: Value>(
    from: usize,
    to: usize,
    weight: T,
    domain: &RangeInclusive<T>,
) -> Error {
    let domain = match (*domain.start(), *domain.end()) {
        ends if ends == (T::LEAST, T::GREATEST) => "a number".into(),
        ends if ends == (T::LEAST_FINITE, T::GREATEST_FINITE) => "a finite number".into(),
        (least, greatest) if greatest >= T::GREATEST => format!("{least} or more"),
        (least, greatest) if least <= T::LEAST => format!("{greatest} or less"),
        (least, greatest) => format!("between {least:?} and {greatest:?}"),
    };
    Error::OutOfDomain { from, to, weight: format!("{weight:?}"), domain }
}
