//! Reading values, whatever the type in which they are kept.

use std::any::Any;

use super::{Entry, Goal, NumberType, Weights};
use crate::graph::{Closure, Summary, Weight};
use crate::paths::{Matrix, Result};

/// The values of all pairs, for the weights that they were solved for.
pub(super) trait Stored: Any + Send + Sync {
    fn value(&self, weights: &Weights<'_>, from: usize, to: usize) -> Result<Option<Weight>>;
    fn row(&self, weights: &Weights<'_>, from: usize) -> Result<Vec<Option<Weight>>>;
    fn row_into(&self, weights: &Weights<'_>, from: usize, row: &mut [f64]) -> Result<()>;
    fn summary(&self, weights: &Weights<'_>) -> Result<Summary>;
}

impl<T: Entry> Stored for Matrix<T> {
    fn value(&self, weights: &Weights<'_>, from: usize, to: usize) -> Result<Option<Weight>> {
        Ok(read(self.get(from, to)?, weights, from == to))
    }

    fn row(&self, weights: &Weights<'_>, from: usize) -> Result<Vec<Option<Weight>>> {
        Ok((0..).zip(self.row(from)?).map(|(to, entry)| read(entry, weights, from == to)).collect())
    }

    fn row_into(&self, weights: &Weights<'_>, from: usize, row: &mut [f64]) -> Result<()> {
        let ([absent, _], [no_path, empty_path]) = (weights.goal.ends::<T>(), weights.goal.ends());
        let decimals = weights.decimals();
        let scale = 10_f64.powi(decimals as i32);
        for (value, entry) in row.iter_mut().zip(self.row(from)?) {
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
        let (pairs, decimals) = (self.survey(absent)?.pairs, weights.decimals());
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
