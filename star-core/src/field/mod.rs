//! Tables of bit columns, and the procedure library on them.
//!
//! Each procedure is a few instructions. Those that are a single loop over planes are defined in
//! `isa::procedures`.

mod arithmetic;
mod convert;
mod floats;
mod order;
mod parts;
mod search;

use std::marker::PhantomData;

pub(crate) use floats::Floats;

use crate::element::sealed::Wrapper;
use crate::error::ensure_fits;
use crate::isa::{Encoding, Gate, Procedure};
use crate::value::{Input, Lanes, Shape, Value};
use crate::{Device, Error, Operand, Result, Row, Slice, Word};

/// Numbers in vertical bit slices: one for each row, with column `j` holding their bits `2^j`.
///
/// A field is as narrow as its values allow, and a procedure's time grows with the columns that it
/// reads. Keys are never truncated to that width, and a write of a wider number widens the field.
///
/// Arguments come in the order operands, then rows: a [`Slice`](crate::Slice), or `..` for all.
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// let price = Field::from_values(&device, &[700_u32, 450, 120, 300])?;
/// let stock = Field::from_values(&device, &[5_u32, 2, 0, 9])?;
/// let offers = price.lt(500) & stock.gt(0);
/// assert_eq!(price.min_rows(&offers).first().get()?, Some(3));
/// assert_eq!(stock.sum(..).get()?, 16);
/// # Ok::<(), Error>(())
/// ```
///
/// Floats can be searched, ordered and moved, but have no arithmetic. They compare as in Rust:
/// `-0.0` equals `0.0`, and NaN passes only `ne`. Minima, maxima and ranks leave NaN out.
#[must_use]
pub struct Field<T>(pub(crate) Value, pub(crate) PhantomData<T>);

/// Rows by bit columns, of any width: a [`Field`] whose rows are [`Word`]s.
///
/// It has all the procedures of an unsigned field, but a write never changes its width.
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// // Warshall's closure of the path 0 -> 1 -> 2.
/// let mut reach = Table::from_ones(&device, 3, 3, [(0, 1), (1, 2)])?;
/// for k in 0..3 {
///     reach.or_assign(reach.row(k), reach.column(k));
/// }
/// assert_eq!(reach.row(0).to_bools()?, [false, true, true]);
/// # Ok::<(), Error>(())
/// ```
pub type Table = Field<Word>;

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T: Row> Wrapper for Field<T> {
    #[inline]
    fn wrap(value: Value) -> Self {
        Self(value, PhantomData)
    }
}

/// # Making
impl<T: Row> Field<T> {
    /// `len` rows of `width` zeros. A field of floats has their full width.
    #[track_caller]
    pub fn zeros(device: &Device, len: usize, width: usize) -> Self {
        Self::wrap(Value::create("zeros", device, Shape { rows: len, columns: width }, || {
            Self::ensure_width(width)?;
            Lanes::new(device, len).fill(width, Input::ZEROS)
        }))
    }

    /// `number` in the rows that `rows` marks, and zero in the others. It is as wide as `number`,
    /// and has at least one column.
    #[doc(alias = "WCOPY")]
    #[track_caller]
    pub fn spread(number: impl Operand<T>, rows: &Slice) -> Self {
        let (number, rows) = (number.input(), &rows.0);
        let width = if Self::IS_FLOAT { T::WIDTH } else { number.width.max(1) };
        Self::wrap(rows.derive("spread", Shape { rows: rows.rows(), columns: width }, || {
            let replace = Procedure::Logic(Gate::Replace);
            rows.lanes().compute(replace, width, [Input::ZEROS, number], rows.input())
        }))
    }

    /// The number of bit columns.
    pub fn width(&self) -> usize {
        self.0.columns()
    }
}

impl<T: Row> Field<T> {
    const IS_FLOAT: bool = matches!(T::ENCODING, Encoding::Float);
    const IS_TABLE: bool = T::WIDTH == usize::MAX;

    #[inline]
    pub(crate) fn is_signed(&self) -> bool {
        T::ENCODING.has_sign()
    }

    #[inline]
    pub(crate) fn as_input(&self) -> Input<'_> {
        Input::table(&self.0, self.is_signed())
    }

    #[inline]
    fn lanes(&self) -> Lanes<'_> {
        self.0.lanes()
    }

    /// Runs a public operation that gives a field with the same rows.
    #[track_caller]
    #[inline]
    fn derive<U: Row>(
        &self,
        operation: &'static str,
        width: usize,
        body: impl FnOnce() -> Result<Value>,
    ) -> Field<U> {
        self.combine(operation, Input::ZEROS, width, body)
    }

    /// As [`derive`](Self::derive), for a width that depends on `other`. A failed operand may
    /// have any width, so its own error comes first.
    #[track_caller]
    #[inline]
    fn combine<U: Row>(
        &self,
        operation: &'static str,
        other: Input<'_>,
        width: usize,
        body: impl FnOnce() -> Result<Value>,
    ) -> Field<U> {
        let checked = || other.check().and(Field::<U>::ensure_width(width)).and_then(|()| body());
        Field::wrap(self.0.derive(operation, Shape { rows: self.len(), columns: width }, checked))
    }

    /// Runs a public operation that marks rows.
    #[track_caller]
    #[inline]
    fn mark(&self, operation: &'static str, body: impl FnOnce() -> Result<Value>) -> Slice {
        Slice(self.0.derive(operation, Shape::bits(self.len()), body))
    }

    /// Fails unless a field of `T` may have that many columns.
    #[inline]
    fn ensure_width(width: usize) -> Result<()> {
        ensure_fits(width, T::WIDTH)?;
        let least = if Self::IS_FLOAT { T::WIDTH } else { usize::from(!Self::IS_TABLE) };
        if width < least {
            let name = T::NAME;
            return Err(Error::invalid(format!("a field of {name} cannot be {width} bits wide")));
        }
        Ok(())
    }
}
