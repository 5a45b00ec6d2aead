//! The forms that an argument may take: on the host or on the device, one number or one a row.

use std::ops::{Bound, Range, RangeBounds, RangeFull};

use crate::error::{ensure_below, ensure_equal};
use crate::value::Input;
use crate::{Error, Field, Number, Result, Row, Scalar, Slice, Word};

mod sealed {
    use super::Input;

    pub trait Numbers<T> {
        fn input(&self) -> Input<'_>;
    }

    pub trait Selection {
        fn input(&self) -> Input<'_>;
    }
}

/// The other side of a comparison, a sum or a write.
///
/// For a `Field<T>` it is a `T`, a [`Scalar<T>`], or a [`Field<T>`] of the same length, taken row
/// by row. For a [`Table`](crate::Table) it is a `u64`, a [`Word`] or a table. References to these
/// do as well.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an operand for rows of `{T}`",
    note = "a `Scalar` of an `Option` needs `unwrap_or`, and a field of another type needs `cast`"
)]
pub trait Operand<T>: sealed::Numbers<T> {}

#[diagnostic::do_not_recommend]
impl<T, O: sealed::Numbers<T>> Operand<T> for O {}

/// The other side of an operation on a [`Scalar<T>`]: a `T`, a scalar, or a reference to one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an operand for a scalar of `{T}`",
    note = "a `Scalar` of an `Option` needs `unwrap`, and one of another type needs `cast`"
)]
pub trait ScalarOperand<T>: Operand<T> {}

impl<T: Number> ScalarOperand<T> for T {}
impl<T: Number> ScalarOperand<T> for Scalar<T> {}
impl<T: Number> ScalarOperand<T> for &Scalar<T> {}

macro_rules! host_operands {
    ($($type:ident)*) => {$(
        host_operands!($type: $type);
    )*};
    ($row:ident: $type:ident) => {
        impl sealed::Numbers<$row> for $type {
            #[inline]
            fn input(&self) -> Input<'_> {
                host_input(*self)
            }
        }

        impl sealed::Numbers<$row> for &$type {
            #[inline]
            fn input(&self) -> Input<'_> {
                host_input(**self)
            }
        }
    };
}

host_operands!(bool u8 u16 u32 u64 usize u128 i8 i16 i32 i64 i128 f32 f64);
host_operands!(Word: u64);

#[inline]
pub(crate) fn host_input<T: Number>(number: T) -> Input<'static> {
    Input::number(number.to_key(), T::ENCODING.has_sign())
}

macro_rules! device_operands {
    ($([$($generics:tt)*] $row:ty: $type:ty;)*) => {$(
        impl<$($generics)*> sealed::Numbers<$row> for $type {
            #[inline]
            fn input(&self) -> Input<'_> {
                <$type>::as_input(self)
            }
        }

        impl<$($generics)*> sealed::Numbers<$row> for &$type {
            #[inline]
            fn input(&self) -> Input<'_> {
                <$type>::as_input(self)
            }
        }
    )*};
}

device_operands! {
    [T: Number] T: Scalar<T>;
    [T: Row] T: Field<T>;
    [] Word: Word;
}

/// The rows that an operation works on: those that a [`Slice`] marks, or `..` for all.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not select rows",
    note = "pass a `Slice`, or `..` for all rows; `Slice::mask` makes one from a range"
)]
pub trait Rows: sealed::Selection {}

#[diagnostic::do_not_recommend]
impl<R: sealed::Selection> Rows for R {}

impl sealed::Selection for RangeFull {
    #[inline]
    fn input(&self) -> Input<'_> {
        Input::ONES
    }
}

impl sealed::Selection for Slice {
    #[inline]
    fn input(&self) -> Input<'_> {
        self.0.input()
    }
}

impl<R: sealed::Selection> sealed::Selection for &R {
    #[inline]
    fn input(&self) -> Input<'_> {
        (**self).input()
    }
}

/// The run of `len` items from `start`, which must end at or before `limit`.
#[inline]
pub(crate) fn run(
    what: &'static str,
    start: usize,
    len: usize,
    limit: usize,
) -> Result<Range<usize>> {
    match len.checked_sub(1) {
        Some(last) => ensure_below(what, start.saturating_add(last), limit)?,
        None if start > limit => ensure_below(what, start, limit)?,
        None => {}
    }
    Ok(start..start + len)
}

/// A range of a user's, with its open ends filled in but not yet checked.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    start: usize,
    end: usize,
    limit: usize,
}

impl Span {
    pub fn new(range: &impl RangeBounds<usize>, limit: usize) -> Self {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => limit.max(start),
        };
        Self { start, end, limit }
    }

    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub fn checked(self, what: &'static str) -> Result<Range<usize>> {
        let Self { start, end, limit } = self;
        if start > end {
            return Err(Error::invalid(format!("the range {start}..{end} runs backwards")));
        }
        run(what, start, self.len(), limit)
    }
}

/// Fails unless `source` can be written to a word or a table `width` bits wide. A number from the
/// host must fit; anything else must have just that width, since another is likely a mistake.
pub(crate) fn ensure_writable(source: Input<'_>, width: usize) -> Result<()> {
    match source.as_number() {
        Some(_) => crate::error::ensure_fits(source.width, width),
        None => source.check().and(ensure_equal("widths", width, source.width)),
    }
}
