//! Reading values, whatever the type in which they are kept.

use std::any::Any;
use std::ops::Range;

use super::{Entry, Goal, NumberType, Weights};
use crate::graph::{Closure, Summary, Weight};
use crate::paths::matrix::{Detail, Tally};
use crate::paths::{Matrix, Result, RingMatrix};

/// The values of all pairs, for the weights that they were solved for.
pub(super) trait Stored: Any + Send + Sync {
    fn value(&self, weights: &Weights<'_>, from: usize, to: usize) -> Result<Option<Weight>>;
    fn row(&self, weights: &Weights<'_>, from: usize) -> Result<Vec<Option<Weight>>>;
    fn row_into(&self, weights: &Weights<'_>, from: usize, row: &mut [f64]) -> Result<()>;
    fn summary(&self, weights: &Weights<'_>) -> Result<Summary>;

    fn on_ring(&self) -> Option<RingPart> {
        None
    }
}

/// Numbers that can be had a row at a time.
pub(super) trait Numbers: Any + Send + Sync {
    type Entry: Entry;

    fn entries(&self, from: usize) -> Result<Vec<Self::Entry>>;

    fn entry(&self, from: usize, to: usize) -> Result<Self::Entry> {
        Ok(self.entries(from)?[to])
    }

    /// Of those off the diagonal that are not absent.
    fn pairs(&self, absent: Self::Entry) -> Result<Tally<Self::Entry>>;

    fn on_ring(&self) -> Option<RingPart> {
        None
    }
}

impl<T: Entry> Numbers for Matrix<T> {
    type Entry = T;

    fn entries(&self, from: usize) -> Result<Vec<T>> {
        self.row(from)
    }

    fn entry(&self, from: usize, to: usize) -> Result<T> {
        self.get(from, to)
    }

    fn pairs(&self, absent: T) -> Result<Tally<T>> {
        Ok(self.survey_in(Detail::Sums, absent)?.pairs)
    }
}

/// The rows of one rank, with figures over those of all.
pub(super) struct OnRing<T: Entry> {
    pub matrix: RingMatrix<T>,
    pub pairs: Tally<T>,
}

/// What only the result of a ring has.
pub(super) struct RingPart {
    pub own_rows: Range<usize>,
    pub resumed_at: Option<usize>,
}

impl<T: Entry> Numbers for OnRing<T> {
    type Entry = T;

    fn entries(&self, from: usize) -> Result<Vec<T>> {
        self.matrix.row(from)
    }

    fn pairs(&self, _: T) -> Result<Tally<T>> {
        Ok(self.pairs)
    }

    fn on_ring(&self) -> Option<RingPart> {
        Some(RingPart { own_rows: self.matrix.own_rows(), resumed_at: self.matrix.resumed_at() })
    }
}

impl<T: Entry, N: Numbers<Entry = T>> Stored for N {
    fn on_ring(&self) -> Option<RingPart> {
        Numbers::on_ring(self)
    }

    fn value(&self, weights: &Weights<'_>, from: usize, to: usize) -> Result<Option<Weight>> {
        Ok(read(self.entry(from, to)?, weights, from == to))
    }

    fn row(&self, weights: &Weights<'_>, from: usize) -> Result<Vec<Option<Weight>>> {
        Ok((0..)
            .zip(self.entries(from)?)
            .map(|(to, entry)| read(entry, weights, from == to))
            .collect())
    }

    fn row_into(&self, weights: &Weights<'_>, from: usize, row: &mut [f64]) -> Result<()> {
        let ([absent, _], [no_path, empty_path]) = (weights.goal.ends::<T>(), weights.goal.ends());
        let decimals = weights.decimals();
        let scale = 10_f64.powi(decimals as i32);
        for (value, entry) in row.iter_mut().zip(self.entries(from)?) {
            let units = entry.to_f64();
            *value = match decimals {
                _ if entry == absent => no_path,
                0 => units,
                // Both operands are exact, so the quotient is rounded once.
                1..=22 if units.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64 => units / scale,
                _ => entry.weight(decimals).map_or(no_path, |weight| weight.to_f64()),
            };
        }
        if weights.goal.is_bottleneck() {
            row[from] = empty_path;
        }
        Ok(())
    }

    fn summary(&self, weights: &Weights<'_>) -> Result<Summary> {
        let [absent, _] = weights.goal.ends::<T>();
        let (pairs, decimals) = (self.pairs(absent)?, weights.decimals());
        let sum = T::total(pairs.sum, decimals).ok_or(NumberType::F64.overflow())?;
        let max = pairs.greatest.weight(decimals).filter(|_| pairs.count > 0);
        Ok(Summary { reachable_pairs: pairs.count, sum, max })
    }
}

fn read<T: Entry>(entry: T, weights: &Weights<'_>, is_diagonal: bool) -> Option<Weight> {
    let [absent, _] = weights.goal.ends::<T>();
    let is_infinite = entry == absent || is_diagonal && weights.goal.is_bottleneck();
    if is_infinite && weights.goal != Goal::Inverse {
        None
    } else {
        entry.weight(weights.decimals())
    }
}

impl Stored for Closure {
    fn value(&self, _: &Weights<'_>, from: usize, to: usize) -> Result<Option<Weight>> {
        Ok(self.reaches(from, to)?.then_some(Weight::ONE))
    }

    fn row(&self, _: &Weights<'_>, from: usize) -> Result<Vec<Option<Weight>>> {
        Ok(self.reachable_from(from)?.into_iter().map(|bit| bit.then_some(Weight::ONE)).collect())
    }

    fn row_into(&self, _: &Weights<'_>, from: usize, row: &mut [f64]) -> Result<()> {
        row.iter_mut().zip(self.reachable_from(from)?).for_each(|(value, bit)| *value = bit.into());
        Ok(())
    }

    fn summary(&self, _: &Weights<'_>) -> Result<Summary> {
        let reachable_pairs = self.reachable_pairs()?;
        let max = (reachable_pairs > 0).then_some(Weight::ONE);
        Ok(Summary { reachable_pairs, sum: reachable_pairs.into(), max })
    }
}
