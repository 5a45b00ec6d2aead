//! Operations that give elements other places.

use std::ops::RangeBounds;

use super::ArrayShape;
use super::operand::host_number;
use super::{Array, ArrayOperand};
use crate::args::Span;
use crate::dense::{Axes, Beyond, Dense, Side};
use crate::error::Site;
use crate::isa::arrays::Edge;
use crate::value::Shape;
use crate::{Combine, Element, Error, Index, Integer, Item, Scalar, Slice};

/// What lies beyond the edges of an array.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Border<T> {
    /// This value.
    Value(T),
    /// The nearest element.
    Clamp,
    /// The other side of the array.
    Wrap,
}

impl<T: Item> Border<T> {
    fn beyond(self) -> Beyond<'static> {
        match self {
            Self::Value(fill) => Beyond { edge: Edge::Fill, fill: Side::Number(host_number(fill)) },
            Self::Clamp => Beyond { edge: Edge::Clamp, fill: Side::ZERO },
            Self::Wrap => Beyond { edge: Edge::Wrap, fill: Side::ZERO },
        }
    }
}

/// # Movement by a rule
///
/// In a [`Program`](crate::Program) these make no copy for the element-wise steps that use them,
/// but for an exchange of the last two axes.
impl<T: Item> Array<T> {
    /// Moves the element at `i` to `i + by`, with a number for each axis. The border comes in.
    ///
    /// ```
    /// # use star_core::*;
    /// let x = Array::from_values(&Device::cpu(), &[1, 2, 3])?;
    /// assert_eq!(x.shift([1], Border::Value(0)).to_vec()?, [0, 1, 2]);
    /// assert_eq!(x.shift([-1], Border::Clamp).to_vec()?, [2, 3, 3]);
    /// # Ok::<(), Error>(())
    /// ```
    #[track_caller]
    pub fn shift(&self, by: impl AsRef<[isize]>, border: Border<T>) -> Self {
        self.displaced("shift", (-1, by.as_ref()), border)
    }

    /// A [`shift`](Self::shift) around the ends.
    #[track_caller]
    pub fn rotate(&self, by: impl AsRef<[isize]>) -> Self {
        self.displaced("rotate", (-1, by.as_ref()), Border::Wrap)
    }

    /// For each element, the one that lies `offsets` from it in the direction `sign`.
    #[track_caller]
    pub(super) fn displaced(
        &self,
        operation: &'static str,
        (sign, offsets): (i128, &[isize]),
        border: Border<T>,
    ) -> Self {
        let offsets: Vec<i128> = offsets.iter().map(|&offset| sign * offset as i128).collect();
        self.derive(operation, &[], Ok(self.0.axes), |_| {
            self.0.neighbours(&offsets, border.beyond())
        })
    }

    /// The array with an axis backwards.
    #[doc(alias = "flip")]
    #[track_caller]
    pub fn reverse(&self, axis: usize) -> Self {
        self.derive("reverse", &[], Ok(self.0.axes), |_| self.0.reverse(axis))
    }

    /// Exchanges the last two axes.
    #[track_caller]
    pub fn transpose(&self) -> Self {
        let (last, lone) =
            (self.shape().len() - 1, || Error::invalid("the array has only one axis"));
        let axes = last.checked_sub(1).ok_or_else(lone).and_then(|x| self.0.axes.swapped(x, last));
        self.derive("transpose", &[], axes, |_| self.0.swap_axes(last - 1, last))
    }

    /// Exchanges two axes.
    #[track_caller]
    pub fn swap_axes(&self, a: usize, b: usize) -> Self {
        self.derive("swap_axes", &[], self.0.axes.swapped(a, b), |_| self.0.swap_axes(a, b))
    }

    /// The elements whose index on an axis is in a range.
    #[doc(alias = "slice")]
    #[track_caller]
    pub fn section(&self, axis: usize, range: impl RangeBounds<usize>) -> Self {
        let span = Span::new(&range, self.0.axes.along(axis).unwrap_or(0));
        let range = self.0.axes.along(axis).and(span.checked("index"));
        let axes = range.clone().and(self.0.axes.with(axis, |_| span.len()));
        self.derive("section", &[], axes, |_| self.0.section(axis, range?))
    }

    /// The elements whose index on an axis is a multiple of `step`.
    #[track_caller]
    pub fn step_by(&self, axis: usize, step: usize) -> Self {
        let axes = self.0.axes.with(axis, |len| len.div_ceil(step.max(1)));
        self.derive("step_by", &[], axes, |_| self.0.step_by(axis, step))
    }

    /// The elements with one index on an axis, which the result lacks: a row, a column or a page.
    #[doc(alias = "row", alias = "column")]
    #[track_caller]
    pub fn at(&self, axis: usize, index: impl Index) -> Self {
        let take = || self.0.at(axis, index.position(self.device())?);
        self.derive("at", &[], self.0.axes.without(axis), |_| take())
    }

    /// The element at a place among all.
    #[track_caller]
    pub fn element(&self, place: impl Index) -> Scalar<T> {
        let read = || self.0.element(place.position(self.device())?);
        Scalar::part_of(self.0.value.derive("element", Shape::bits(T::WIDTH), read), 0..T::WIDTH)
    }

    /// Overwrites the section from `start` on an axis with `part`, whose other axes are the same.
    #[track_caller]
    pub fn set_section(&mut self, axis: usize, start: impl Index, part: &Self) {
        self.0.modify(Site::of("set_section"), &[part.side()], |array| {
            array.set_section(axis, start.position(array.device())?, &part.0)
        });
    }

    /// This array and then `other` on an axis. Their other axes are the same.
    #[doc(alias = "cat")]
    #[track_caller]
    pub fn concat(&self, axis: usize, other: &Self) -> Self {
        let axes =
            self.0.axes.with(axis, |len| len.saturating_add(other.0.axes.along(axis).unwrap_or(0)));
        self.derive("concat", &[other.side()], axes, |_| self.0.concat(axis, &other.0))
    }

    /// The whole array several times on an axis: `a b a b`.
    #[doc(alias = "tile")]
    #[track_caller]
    pub fn repeat(&self, axis: usize, times: usize) -> Self {
        let axes = self.0.axes.with(axis, |len| len.saturating_mul(times));
        self.derive("repeat", &[], axes, |_| self.0.repeat(axis, times, false))
    }

    /// Each index of an axis several times: `a a b b`.
    #[track_caller]
    pub fn repeat_each(&self, axis: usize, times: usize) -> Self {
        let axes = self.0.axes.with(axis, |len| len.saturating_mul(times));
        self.derive("repeat_each", &[], axes, |_| self.0.repeat(axis, times, true))
    }

    /// The array in a larger shape, as an operand is broadcast.
    #[track_caller]
    pub fn broadcast(&self, shape: impl ArrayShape) -> Self {
        self.derive("broadcast", &[], Axes::new(shape.lengths()), |blank| {
            self.0.broadcast(blank.axes)
        })
    }
}

/// # Movement by indices and marks
///
/// An index is a place among all elements. One that is out of range is an error, and touches no
/// memory.
impl<T: Item> Array<T> {
    /// The elements at these indices, in the shape of the indices.
    #[track_caller]
    pub fn gather<I: Element + Integer>(&self, indices: &Array<I>) -> Self {
        self.derive("gather", &[indices.side()], Ok(indices.0.axes), |_| self.0.gather(&indices.0))
    }

    /// Writes each of `values`, which broadcast to the shape of the indices, to its index. Of several
    /// with one index, the last is written.
    #[track_caller]
    pub fn scatter<I: Element + Integer>(
        &mut self,
        indices: &Array<I>,
        values: impl ArrayOperand<T>,
    ) {
        let operands @ [_, values] = [indices.side(), values.side()];
        self.0.modify(Site::of("scatter"), &operands, |array| {
            array.scatter(None, &indices.0, values)
        });
    }

    /// As [`scatter`](Self::scatter), but each element is combined with all values that have its index.
    ///
    /// Sums of integers of 32 or 64 bits are the fastest. All else takes a sort, which makes the result
    /// repeat bit for bit.
    ///
    /// ```
    /// # use star_core::*;
    /// # let device = Device::cpu();
    /// let throws = Array::from_values(&device, &[2_u8, 0, 2, 2])?;
    /// let mut histogram = Array::<u32>::zeros(&device, 3);
    /// histogram.scatter_with(&throws, 1, Combine::Sum);
    /// assert_eq!(histogram.to_vec()?, [1, 0, 3]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "histogram")]
    #[track_caller]
    pub fn scatter_with<I: Element + Integer>(
        &mut self,
        indices: &Array<I>,
        values: impl ArrayOperand<T>,
        combine: Combine,
    ) {
        let operands @ [_, values] = [indices.side(), values.side()];
        let scatter = |array: &mut Dense| array.scatter(Some(combine), &indices.0, values);
        self.0.modify(Site::of("scatter_with"), &operands, scatter);
    }

    /// The marked elements, in their order. The host waits to learn how many there are, so a capture
    /// needs [`pack_padded`](Self::pack_padded).
    #[doc(alias = "compress", alias = "filter")]
    #[track_caller]
    pub fn pack(&self, marks: &Slice) -> Self {
        let marks = Dense::flags(marks);
        self.derive("pack", &[Side::Array(&marks)], Ok(Axes::flat(0)), |_| self.0.pack(&marks))
    }

    /// The marked elements, and then `fill` up to the length of this array.
    #[track_caller]
    pub fn pack_padded(&self, marks: &Slice, fill: T) -> Self {
        let (marks, axes) = (Dense::flags(marks), Axes::flat(self.len()));
        let pack = || self.0.pack_padded(&marks, host_number(fill));
        self.derive("pack_padded", &[Side::Array(&marks)], Ok(axes), |_| pack())
    }

    /// An array as long as the slice, with the first elements of this one in the marked places, and
    /// `fill` in the others.
    #[doc(alias = "expand")]
    #[track_caller]
    pub fn unpack(&self, marks: &Slice, fill: T) -> Self {
        let marks = Dense::flags(marks);
        let unpack = || self.0.unpack(&marks, host_number(fill));
        self.derive("unpack", &[Side::Array(&marks)], Ok(marks.axes), |_| unpack())
    }
}
