//! Arithmetic on all rows at once.

use super::Field;
use crate::element::sealed::Wrapper;
use crate::isa::{Gate, Procedure};
use crate::value::{Input, Shape, Value};
use crate::{Comparison, Integer, Operand, Result, Row, Rows, Slice};

const ADD: bool = false;
const SUBTRACT: bool = true;

/// # Arithmetic
///
/// The wrapping, overflowing and saturating forms keep the width of `self`, which for a field
/// loaded from values may be far less than that of its type: [`widen`](Self::widen) it first to
/// make room. The widening forms are exact, and an error if that takes more than 64 columns;
/// a [`Table`](crate::Table) has no such limit.
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// let x = Field::from_values(&device, &[1_u8, 6])?; // 3 bits wide
/// assert_eq!(x.wrapping_add(3, ..).to_vec()?, [4, 1]);
/// assert_eq!(x.saturating_add(3).to_vec()?, [4, 7]);
/// assert_eq!(x.widening_add(3).to_vec()?, [4, 9]);
/// # Ok::<(), Error>(())
/// ```
impl<T: Integer> Field<T> {
    /// `self + other` in the selected rows, wrapped to the width of `self`; zero in the others.
    #[doc(alias = "ADDV", alias = "ADDC")]
    #[track_caller]
    pub fn wrapping_add(&self, other: impl Operand<T>, rows: impl Rows) -> Self {
        let add = || self.add(ADD, self.width(), other.input(), rows.input());
        self.derive("wrapping_add", self.width(), add)
    }

    /// `self - other` in the selected rows, wrapped to the width of `self`; zero in the others.
    #[doc(alias = "SUBTV", alias = "SUBTC")]
    #[track_caller]
    pub fn wrapping_sub(&self, other: impl Operand<T>, rows: impl Rows) -> Self {
        let subtract = || self.add(SUBTRACT, self.width(), other.input(), rows.input());
        self.derive("wrapping_sub", self.width(), subtract)
    }

    /// Adds `other` to the selected rows, wrapping at the width of `self`.
    #[doc(alias = "ADDC1", alias = "ADDROW")]
    #[track_caller]
    pub fn wrapping_add_assign(&mut self, other: impl Operand<T>, rows: impl Rows) {
        self.0.modify("wrapping_add_assign", |x| add_from(x, 0, ADD, other.input(), rows.input()));
    }

    /// Subtracts `other` from the selected rows, wrapping at the width of `self`.
    #[doc(alias = "SUBTC1")]
    #[track_caller]
    pub fn wrapping_sub_assign(&mut self, other: impl Operand<T>, rows: impl Rows) {
        self.0.modify("wrapping_sub_assign", |x| {
            add_from(x, 0, SUBTRACT, other.input(), rows.input())
        });
    }

    /// The wrapped sum, and the rows whose exact sum does not fit the width of `self`.
    #[track_caller]
    pub fn overflowing_add(&self, other: impl Operand<T>) -> (Self, Slice) {
        self.overflowing("overflowing_add", ADD, other.input())
    }

    /// The wrapped difference, and the rows whose exact one does not fit the width of `self`.
    #[track_caller]
    pub fn overflowing_sub(&self, other: impl Operand<T>) -> (Self, Slice) {
        self.overflowing("overflowing_sub", SUBTRACT, other.input())
    }

    /// The sum, or the nearest number that the width of `self` holds.
    #[track_caller]
    pub fn saturating_add(&self, other: impl Operand<T>) -> Self {
        self.derive("saturating_add", self.width(), || self.saturating(ADD, other.input()))
    }

    /// The difference, or the nearest number that the width of `self` holds.
    #[track_caller]
    pub fn saturating_sub(&self, other: impl Operand<T>) -> Self {
        self.derive("saturating_sub", self.width(), || self.saturating(SUBTRACT, other.input()))
    }

    /// The exact sum, one column wider than the wider operand.
    #[track_caller]
    pub fn widening_add(&self, other: impl Operand<T>) -> Field<T::Wide> {
        self.exact("widening_add", ADD, other.input())
    }

    /// The exact difference, one column wider than the wider operand. It may be negative, so it is
    /// signed; that of tables has its sign in the last column.
    #[track_caller]
    pub fn widening_sub(&self, other: impl Operand<T>) -> Field<T::Difference> {
        self.exact("widening_sub", SUBTRACT, other.input())
    }

    /// The exact product, as wide as both operands together.
    #[track_caller]
    pub fn widening_mul(&self, other: impl Operand<T>) -> Field<T::Wide> {
        let other = other.input();
        let width = self.width().saturating_add(other.width);
        self.combine("widening_mul", other, width, || {
            other.ensure_rows(self.len())?;
            if !self.is_signed() {
                return multiply(&self.0, other, width);
            }
            // With its sign flipped a number is `2^top` more, and has no sign to extend.
            let top = self.width() - 1;
            let (flip, operands) = (Gate::Xor, [self.0.input(), Input::count(1 << top)]);
            let raised =
                self.lanes().compute(Procedure::Logic(flip), top + 1, operands, Input::ONES)?;
            let mut product = multiply(&raised, other, width)?;
            add_from(&mut product, top, SUBTRACT, other, Input::ONES).map(|()| product)
        })
    }

    /// The lesser of `self` and `other` in each row.
    #[track_caller]
    pub fn minimum(&self, other: impl Operand<T>) -> Self {
        self.pick("minimum", false, other.input())
    }

    /// The greater of `self` and `other` in each row.
    #[track_caller]
    pub fn maximum(&self, other: impl Operand<T>) -> Self {
        self.pick("maximum", true, other.input())
    }

    /// The absolute value, which always fits the same width without a sign.
    #[track_caller]
    pub fn abs(&self) -> Field<T::Unsigned> {
        self.derive("abs", self.width(), || {
            if !self.is_signed() {
                return Ok(self.0.clone());
            }
            let sign = self.as_input().bits(self.width() - 1..self.width());
            let (invert, operands) = (Procedure::Logic(Gate::Xor), [self.as_input(), Input::ONES]);
            let mut magnitude = self.lanes().compute(invert, self.width(), operands, sign)?;
            add_from(&mut magnitude, 0, ADD, Input::count(1), sign).map(|()| magnitude)
        })
    }

    /// Each number times `2^bits`, in that many more columns.
    #[track_caller]
    pub fn shl(&self, bits: usize) -> Self {
        let width = self.width().saturating_add(bits);
        self.derive("shl", width, || {
            let mut shifted = self.lanes().fill(width, Input::ZEROS)?;
            let replace = Procedure::Logic(Gate::Replace);
            shifted.update_columns(bits..width, replace, self.as_input(), Input::ONES)?;
            Ok(shifted)
        })
    }

    /// Each number divided by `2^bits` and rounded down, in that many fewer columns.
    #[track_caller]
    pub fn shr(&self, bits: usize) -> Self {
        let width = self.width().saturating_sub(bits).max(1);
        self.derive("shr", width, || {
            if bits < self.width() {
                self.0.view(bits..self.width())
            } else {
                self.lanes().fill(1, self.as_input().bits(bits..usize::MAX))
            }
        })
    }

    /// Each number divided by `2^bits` and rounded to the nearest, halves upwards. That takes one
    /// column more than [`shr`](Self::shr).
    #[track_caller]
    pub fn rounding_shr(&self, bits: usize) -> Self {
        let Some(half) = bits.checked_sub(1) else { return self.clone() };
        let width = self.width().saturating_sub(bits) + 1;
        self.derive("rounding_shr", width, || {
            let quotient = self.as_input().bits(bits..usize::MAX);
            let mut rounded = self.lanes().fill(width, quotient)?;
            let round_up = self.as_input().bits(half..bits);
            add_from(&mut rounded, 0, ADD, Input::count(1), round_up).map(|()| rounded)
        })
    }

    #[track_caller]
    fn exact<U: Row>(&self, operation: &'static str, subtract: bool, other: Input<'_>) -> Field<U> {
        let width = self.exact_width(other);
        self.combine(operation, other, width, || self.add(subtract, width, other, Input::ONES))
    }

    fn exact_width(&self, other: Input<'_>) -> usize {
        self.width().max(other.width).saturating_add(1)
    }

    #[inline]
    fn add(
        &self,
        subtract: bool,
        width: usize,
        other: Input<'_>,
        rows: Input<'_>,
    ) -> Result<Value> {
        let add = Procedure::Add { subtract, keep_others: false };
        self.lanes().compute(add, width, [self.as_input(), other], rows)
    }

    #[track_caller]
    fn pick(&self, operation: &'static str, largest: bool, other: Input<'_>) -> Self {
        let (width, operands) = (self.width().max(other.width), [self.as_input(), other]);
        let pick =
            || self.lanes().compute(Procedure::Pick { largest }, width, operands, Input::ONES);
        self.combine(operation, other, width, pick)
    }

    #[track_caller]
    fn overflowing(
        &self,
        operation: &'static str,
        subtract: bool,
        other: Input<'_>,
    ) -> (Self, Slice) {
        let shapes = [self.0.shape(), Shape::bits(self.len())];
        let add = || self.add_with_overflow(subtract, other);
        let [wrapped, overflowed] = self.0.derive_pair(operation, shapes, add);
        (Self::wrap(wrapped), Slice(overflowed))
    }

    fn add_with_overflow(&self, subtract: bool, other: Input<'_>) -> Result<[Value; 2]> {
        if other.width <= self.width() {
            let add = Procedure::Add { subtract, keep_others: false };
            return self.lanes().compute_with_flag(add, self.width(), [self.as_input(), other]);
        }
        let exact = self.add(subtract, self.exact_width(other), other, Input::ONES)?;
        let exact = Input::table(&exact, self.is_signed());
        let wrapped = self.lanes().fill(self.width(), exact)?;
        let kept = Input::table(&wrapped, self.is_signed());
        let overflowed = self.lanes().compare(Comparison::NotEqual, exact, kept, Input::ONES)?;
        Ok([wrapped, overflowed])
    }

    fn saturating(&self, subtract: bool, other: Input<'_>) -> Result<Value> {
        let [mut result, overflowed] = self.add_with_overflow(subtract, other)?;
        if !self.is_signed() {
            let bound = if subtract { Input::ZEROS } else { Input::ONES };
            return result.apply(Gate::Replace, bound, overflowed.input()).map(|()| result);
        }
        // `self` was in range, so the sign of `other` tells on which side the result left it.
        let downwards = if subtract { Comparison::Greater } else { Comparison::Less };
        let too_low = self.lanes().compare(downwards, other, Input::ZEROS, overflowed.input())?;
        let highest = (1 << (self.width() - 1)) - 1;
        result.apply(Gate::Replace, Input::number(highest, true), overflowed.input())?;
        result.apply(Gate::Replace, Input::number(!highest, true), too_low.input())?;
        Ok(result)
    }
}

/// The product of unsigned numbers and any others, as wide as both. The columns above each partial
/// sum are still zero, so a carry goes only one column past the factor.
fn multiply(factor: &Value, other: Input<'_>, width: usize) -> Result<Value> {
    let mut product = factor.lanes().fill(width, Input::ZEROS)?;
    for bit in 0..other.width {
        let rows = other.bits(bit..bit + 1);
        if rows.as_number().is_none_or(|bits| bits & 1 == 1) {
            // A sign bit has a negative weight.
            let add = Procedure::Add { subtract: rows.signed, keep_others: true };
            product.update_columns(bit..bit + factor.columns() + 1, add, factor.input(), rows)?;
        }
    }
    Ok(product)
}

/// Adds `other * 2^column` to the selected rows of `target`, or subtracts it.
#[inline]
fn add_from(
    target: &mut Value,
    column: usize,
    subtract: bool,
    other: Input<'_>,
    rows: Input<'_>,
) -> Result<()> {
    let add = Procedure::Add { subtract, keep_others: true };
    target.update_columns(column..target.columns(), add, other, rows)
}
