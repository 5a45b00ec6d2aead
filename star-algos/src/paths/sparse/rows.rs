//! From the costs that a search finds to the rows of a result.

use star_core::Simd;

use super::algebra::{Cost, Number};
use crate::paths::Result;
use crate::paths::problem::{Entry, Goal};
use crate::paths::vectors::on_vectors;

/// Where the answers for one source go.
pub(crate) struct Row<'a> {
    pub source: usize,
    pub goal: Goal,
    /// The level of the device, for the work on this row.
    pub simd: Simd,
    pub values: Entries<'a>,
    /// Empty unless they are wanted.
    pub predecessors: &'a mut [u32],
}

/// A row of values, so that the searches need not be compiled for each type.
pub(crate) enum Entries<'a> {
    Unwanted,
    U16(&'a mut [u16]),
    I32(&'a mut [i32]),
    I64(&'a mut [i64]),
    F32(&'a mut [f32]),
    F64(&'a mut [f64]),
}

impl Row<'_> {
    /// Writes the values of `costs` from the column `start` on, as far as the row goes.
    #[inline(never)]
    pub(super) fn store<C: Cost>(&mut self, start: usize, costs: &[C]) -> Result<()> {
        on_vectors(
            self.simd,
            #[inline(always)]
            || self.store_as_its_type(start, costs),
        )
    }

    #[inline(always)]
    fn store_as_its_type<C: Cost>(&mut self, start: usize, costs: &[C]) -> Result<()> {
        match (&mut self.values, C::ZERO.number()) {
            (Entries::Unwanted, _) => Ok(()),
            (Entries::U16(row), Number::Exact(_)) => store(self.goal, costs, &mut row[start..]),
            (Entries::I32(row), Number::Exact(_)) => store(self.goal, costs, &mut row[start..]),
            (Entries::I64(row), Number::Exact(_)) => store(self.goal, costs, &mut row[start..]),
            (Entries::F32(row), Number::Real(_)) => store(self.goal, costs, &mut row[start..]),
            (Entries::F64(row), Number::Real(_)) => store(self.goal, costs, &mut row[start..]),
            _ => unreachable!("exact costs go to integers, and others to floats"),
        }
    }
}

/// It has no early exit, so that it runs on vectors.
#[inline(always)]
fn store<C: Cost, T: Entry>(goal: Goal, costs: &[C], entries: &mut [T]) -> Result<()> {
    let [no_path, empty_path] = goal.ends::<T>();
    let is_negated = goal.wants_greatest();
    let mut all_fit = true;
    for (entry, &cost) in entries.iter_mut().zip(costs) {
        let (value, fits) = T::holding(if is_negated { cost.negated() } else { cost }.number());
        let (is_absent, is_empty) = (!cost.is_finite(), cost == C::INFINITE.negated());
        all_fit &= fits | is_absent | is_empty;
        let end = if is_absent { no_path } else { empty_path };
        *entry = if is_absent | is_empty { end } else { value };
    }
    if all_fit { Ok(()) } else { Err(T::TYPE.overflow()) }
}
