//! Changes to a whole matrix, made where it lies.

use std::ops::Range;

use rayon::prelude::*;
use star_core::backend::Processor;

use super::Matrix;
use crate::paths::blocked::cuda::entries::{self, Block};
use crate::paths::semiring::lanes::Op;
use crate::paths::{Result, Value};

/// A rule for each entry: negate it, shift it, and bring it within bounds. Integers wrap.
#[derive(Clone, Debug)]
pub(crate) struct Rewrite<T> {
    /// This entry is only replaced.
    pub absent: T,
    pub new_absent: T,
    pub negates: bool,
    pub offset: T,
    /// In place of the offset, entry `(i, j)` gains `potentials[i] - potentials[j]`.
    pub potentials: Option<Vec<T>>,
    pub least: T,
    pub greatest: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Rows,
    Columns,
}

impl<T: Value> Rewrite<T> {
    /// A rule that changes nothing else.
    pub fn replacing(absent: T, new_absent: T) -> Self {
        let (least, greatest) = (T::LEAST, T::GREATEST);
        Self {
            absent,
            new_absent,
            negates: false,
            offset: T::NOUGHT,
            potentials: None,
            least,
            greatest,
        }
    }

    pub fn apply_to_row(&self, index: usize, row: &mut [T]) {
        let &Self { absent, new_absent, negates, offset, least, greatest, .. } = self;
        let apply = |entry: &mut T, shift: T| {
            let moved = match negates {
                true => T::apply(Op::WrappingSub, shift, *entry),
                false => T::apply(Op::WrappingAdd, shift, *entry),
            };
            let bounded = T::apply(Op::Min, T::apply(Op::Max, moved, least), greatest);
            *entry = if *entry == absent { new_absent } else { bounded };
        };
        match &self.potentials {
            None => row.iter_mut().for_each(|entry| apply(entry, offset)),
            Some(all) => (row.iter_mut().zip(all)).for_each(|(entry, &head)| {
                apply(entry, T::apply(Op::WrappingSub, all[index], head))
            }),
        }
    }
}

impl<T: Value> Matrix<T> {
    pub(super) fn rewrite(&mut self, rule: &Rewrite<T>) -> Result<()> {
        assert!(
            rule.potentials.as_ref().is_none_or(|all| [self.rows, self.columns] == [all.len(); 2])
        );
        match self.device().clone().backend().processor() {
            Processor::Cuda(gpu) => entries::rewrite(gpu, self, rule),
            Processor::Cpu { .. } => self.for_each_row(|index, row| rule.apply_to_row(index, row)),
        }
    }

    pub(super) fn add_identity(&mut self) -> Result<()> {
        match self.device().clone().backend().processor() {
            Processor::Cuda(gpu) => entries::add_identity(gpu, self),
            Processor::Cpu { .. } => {
                self.for_each_row(|index, row| row[index] = T::apply(Op::Add, row[index], T::UNIT))
            }
        }
    }

    /// Exchanges each pair of rows or columns of a square matrix, in order.
    pub(super) fn exchange(&mut self, axis: Axis, pairs: &[[u32; 2]]) -> Result<()> {
        let lines = || pairs.iter().map(|pair| pair.map(|line| line as usize));
        match (self.device().clone().backend().processor(), axis) {
            (Processor::Cuda(gpu), _) => entries::exchange(gpu, self, axis, pairs),
            (_, Axis::Columns) => {
                self.for_each_row(|_, row| lines().for_each(|[a, b]| row.swap(a, b)))
            }
            (_, Axis::Rows) => {
                let (stride, entries) = (self.stride(), self.host_mut()?);
                for pair in lines() {
                    // A row that stays where it is overlaps itself, and is refused here.
                    if let Ok([a, b]) =
                        entries.get_disjoint_mut(pair.map(|row| row * stride..(row + 1) * stride))
                    {
                        a.swap_with_slice(b);
                    }
                }
                Ok(())
            }
        }
    }

    /// Brings a block to the host, row after row.
    pub(super) fn read_block(&self, rows: Range<usize>, columns: Range<usize>) -> Result<Vec<T>> {
        let Processor::Cuda(gpu) = self.device().backend().processor() else {
            let rows = self.host()?.chunks(self.stride()).skip(rows.start).take(rows.len());
            return Ok(rows.flat_map(|row| &row[columns.clone()]).copied().collect());
        };
        let mut block = Self::zeroed(self.device(), rows.len(), columns.len())?;
        entries::copy(gpu, Block::of(self, rows, columns)?, &mut block, T::NOUGHT)?;
        block.to_vec()
    }

    fn for_each_row(&mut self, change: impl Fn(usize, &mut [T]) + Sync) -> Result<()> {
        let (device, stride, columns) = (self.device().clone(), self.stride(), self.columns);
        let rows = self.host_mut()?.par_chunks_mut(stride).enumerate();
        device.on_threads(|| rows.for_each(|(index, row)| change(index, &mut row[..columns])));
        Ok(())
    }
}
