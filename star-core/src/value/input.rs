//! What an instruction reads, before it is resolved to an address.

use std::ops::Range;

use super::{Hold, Value};
use crate::error::ensure_equal;
use crate::isa::{Operand, Planes, bits_of};
use crate::{Device, Result};

/// A number for each row, `width` bits wide.
// Public only because sealed traits mention it.
#[allow(missing_debug_implementations)]
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) first: usize,
    pub(crate) width: usize,
    pub(crate) signed: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Table(&'a Value),
    Word(&'a Value),
    Number(i128),
    /// The output of the instruction, as it was before.
    Target,
    /// An array in the host's memory, which a CPU reads where it lies.
    Host(&'a [u8]),
}

impl<'a> Input<'a> {
    /// The number whose every bit is one.
    pub(crate) const ALL: i128 = -1;
    pub(crate) const ZEROS: Self = Self::number(0, false);
    pub(crate) const ONES: Self = Self::number(Self::ALL, true);

    #[inline(always)]
    pub(crate) fn table(value: &'a Value, signed: bool) -> Self {
        Self { source: Source::Table(value), first: 0, width: value.columns(), signed }
    }

    /// One plane, read as the same number for all rows.
    #[inline(always)]
    pub(crate) fn word(value: &'a Value, signed: bool) -> Self {
        Self::part_of_word(value, 0..value.rows(), signed)
    }

    #[inline(always)]
    pub(crate) fn part_of_word(value: &'a Value, bits: Range<usize>, signed: bool) -> Self {
        Self { source: Source::Word(value), first: bits.start, width: bits.len(), signed }
    }

    /// A number from the host, as narrow as it can be. If not `signed`, it is a `u128`'s bits.
    #[inline(always)]
    pub(crate) const fn number(number: i128, signed: bool) -> Self {
        let magnitude = if signed && number < 0 { !number } else { number };
        let width = (i128::BITS - magnitude.leading_zeros()) as usize + signed as usize;
        Self { source: Source::Number(number), first: 0, width, signed }
    }

    #[inline(always)]
    pub(crate) fn count(count: usize) -> Self {
        Self::number(count as i128, false)
    }

    pub(crate) fn target(width: usize, signed: bool) -> Self {
        Self { source: Source::Target, first: 0, width, signed }
    }

    pub(crate) fn host(bytes: &'a [u8]) -> Self {
        Self { source: Source::Host(bytes), first: 0, width: 1, signed: false }
    }

    /// The bits in `range`, for a sweep that reads no more than those.
    pub(crate) fn bits(self, range: Range<usize>) -> Self {
        let signed = self.signed && range.end >= self.width;
        // A range wholly past the top of a signed number still starts with its sign.
        let start = range.start.min(self.width.saturating_sub(usize::from(signed)));
        Self { first: self.first + start, width: range.end.min(self.width) - start, signed, ..self }
    }

    /// The value, if the host has it.
    pub(crate) fn as_number(self) -> Option<i128> {
        match self.source {
            Source::Number(number) => Some(number >> self.first),
            _ => None,
        }
    }

    /// Whether it will have a value only when a program runs.
    pub(crate) fn is_recorded(self) -> bool {
        matches!(self.source, Source::Table(x) | Source::Word(x) if x.as_recorded().is_some())
    }

    /// Waits for a number of at most 128 bits, which is to be used on `device`.
    pub(crate) fn read(self, device: &Device) -> Result<i128> {
        match self.source {
            Source::Word(word) => {
                let bits = word.read_number()?;
                device.ensure_same(word.device())?;
                Ok(bits_of(bits, self.first, self.width, self.signed))
            }
            _ => Ok(self.as_number().expect("only words and numbers are read")),
        }
    }

    pub(crate) fn is_table(self) -> bool {
        matches!(self.source, Source::Table(_))
    }

    #[inline(always)]
    pub(crate) fn check(self) -> Result<()> {
        match self.source {
            Source::Table(value) | Source::Word(value) => value.check(),
            _ => Ok(()),
        }
    }

    /// Fails unless this input is sound, and can take part in a row-wise step on `rows` rows.
    #[inline(always)]
    pub(crate) fn ensure_rows(self, rows: usize) -> Result<()> {
        self.check()?;
        match self.source {
            Source::Table(value) => ensure_equal("lengths", rows, value.rows()),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn operand(
        self,
        device: &Device,
        target: Planes,
        hold: &mut Hold,
    ) -> Result<Operand> {
        let Self { first, width, .. } = self;
        let signed = self.signed && width > 0;
        Ok(match self.source {
            Source::Table(value) => {
                Operand::Table { planes: value.planes_on(device, hold)?.band(first, width), signed }
            }
            Source::Word(value) if value.is_known() => Operand::Number(self.read(device)?),
            Source::Word(value) => Operand::Word {
                address: value.planes_on(device, hold)?.address,
                first,
                width,
                signed,
            },
            Source::Number(number) => Operand::Number(number >> first),
            Source::Target => Operand::Table { planes: target, signed },
            Source::Host(bytes) => {
                let (address, rows) = (bytes.as_ptr() as usize, bytes.len() * 8);
                Operand::Table { planes: Planes { address, stride: 0, rows, columns: 1 }, signed }
            }
        })
    }
}
