//! The bits of one row.

use crate::element::sealed::Wrapper;
use crate::error::{Site, ensure_fits};
use crate::isa::{Calculation, Procedure};
use crate::position::Position;
use crate::program::recorder::{self, REGISTER_BITS};
use crate::value::{Input, Lanes, Shape, Value};
use crate::{Comparison, Device, Error, Number, Operand, Result, Scalar, Slice, Table};

/// The bits of one row of a [`Table`], of any length. As a number, bit `j` has the weight `2^j`.
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// let word = Word::from_number(&device, 12, 0xABC);
/// assert_eq!(word.section(4..).wrapping_add(1).to_number()?, 0xAC);
/// assert_eq!(Field::<u8>::from_table(word.cut(4)).to_vec()?, [0xC, 0xB, 0xA]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "CONVERT")]
#[must_use]
pub struct Word(pub(crate) Value);

/// # As a number
impl Word {
    /// A word of `len` bits that holds `number`, which must fit.
    #[track_caller]
    pub fn from_number(device: &Device, len: usize, number: u128) -> Self {
        Self(Value::create("from_number", device, Shape::bits(len), || {
            let number = Input::number(number.cast_signed(), false);
            ensure_fits(number.width, len)?;
            // In two steps, or a set top bit would be extended as a sign.
            let exact = Value::word_from(device, number, number.width)?;
            Value::word_from(device, Input::word(&exact, false), len)
        }))
    }

    /// Brings the number to the host. It must be below 2^128.
    #[track_caller]
    pub fn to_number(&self) -> Result<u128> {
        Site::of("to_number").run(|| {
            let bytes: Vec<u8> = self.0.read_vec(self.len().div_ceil(8))?;
            let top = bytes.iter().rposition(|&byte| byte != 0);
            ensure_fits(top.map_or(0, |top| top * 8 + bytes[top].ilog2() as usize + 1), 128)?;
            Ok(bytes.iter().take(16).rev().fold(0, |number, &byte| number << 8 | u128::from(byte)))
        })
    }

    /// The same bits as a `T`, which must have room for them. A signed `T` takes the last bit as
    /// its sign.
    #[track_caller]
    pub fn to_scalar<T: Number>(&self) -> Scalar<T> {
        let shape = Shape::bits(self.len().min(T::WIDTH));
        let checked = || ensure_fits(self.len(), T::WIDTH).map(|()| self.0.clone());
        Scalar::wrap(self.0.derive("to_scalar", shape, checked))
    }

    /// Whether this word compares so with another number, of any length.
    #[track_caller]
    pub fn compare(&self, comparison: Comparison, other: impl Operand<Self>) -> Scalar<bool> {
        let compare =
            || self.lane().compare(comparison, self.as_input(), other.input(), Input::ONES);
        Scalar::wrap(self.0.derive("compare", Shape::bits(1), compare))
    }

    /// `self + other`, modulo `2^len`.
    #[track_caller]
    pub fn wrapping_add(&self, other: impl Operand<Self>) -> Self {
        self.add("wrapping_add", false, other.input())
    }

    /// `self - other`, modulo `2^len`.
    #[track_caller]
    pub fn wrapping_sub(&self, other: impl Operand<Self>) -> Self {
        self.add("wrapping_sub", true, other.input())
    }

    /// Cuts the word into pieces of `width` bits, one for each row of a table.
    #[doc(alias = "WTRANS")]
    #[track_caller]
    pub fn cut(&self, width: usize) -> Table {
        let len = self.len();
        let shape = Shape { rows: len.checked_div(width).unwrap_or(0), columns: width };
        Table::wrap(self.0.derive("cut", shape, || {
            if width == 0 || !len.is_multiple_of(width) {
                return Err(Error::invalid(format!(
                    "{len} bits do not cut into pieces of {width}"
                )));
            }
            self.0.runs_as_rows(width, shape)
        }))
    }

    #[track_caller]
    fn add(&self, operation: &'static str, subtract: bool, other: Input<'_>) -> Self {
        Self(self.0.derive(operation, self.0.shape(), || {
            let is_short = self.len().max(other.width) < REGISTER_BITS && !other.is_table();
            if is_short && recorder::records(self.device()) {
                let add = if subtract { Calculation::Subtract } else { Calculation::Add };
                return recorder::with(|x| x.calculate(add, &[self.as_input(), other], self.len()));
            }
            let add = Procedure::Add { subtract, keep_others: false };
            self.lane()
                .compute(add, self.len(), [self.as_input(), other], Input::ONES)?
                .read_row("row", Position::START)
        }))
    }

    /// Arithmetic on words is that of a table with one row.
    fn lane(&self) -> Lanes<'_> {
        Lanes::new(self.device(), 1)
    }

    #[inline]
    pub(crate) fn as_input(&self) -> Input<'_> {
        Input::word(&self.0, false)
    }
}

impl Wrapper for Word {
    fn wrap(value: Value) -> Self {
        Self(value)
    }
}

impl From<Slice> for Word {
    /// The same bits, without a copy. This is `CONVERT`.
    fn from(slice: Slice) -> Self {
        Self(slice.0)
    }
}
