//! Reductions, scans and the sort.

use super::Array;
use crate::dense::Axes;
use crate::error::Site;
use crate::isa::FOUND_BIT;
use crate::isa::arrays::Prefix;
use crate::value::Shape;
use crate::{Combine, Element, Item, Scalar};

/// # Reductions and scans
///
/// Integers wrap, so [`cast`](Self::cast) them first for a wider sum. The order in which floats are
/// combined depends on the kind of device and on the shape alone, so results repeat bit for bit.
///
/// ```
/// # use star_core::*;
/// let x = Array::from_values(&Device::cpu(), &[3, 1, 4, 1, 5, 9])?.reshape([2, 3]);
/// assert_eq!(x.sum().get()?, 23);
/// assert_eq!(x.reduce_axis(1, Combine::Max).to_vec()?, [4, 9]);
/// assert_eq!(x.scan(Combine::Sum).to_vec()?, [3, 4, 8, 9, 14, 23]);
/// # Ok::<(), Error>(())
/// ```
impl<T: Item> Array<T> {
    /// Combines all elements.
    #[track_caller]
    pub fn reduce(&self, combine: Combine) -> Scalar<T> {
        self.total("reduce", combine)
    }

    /// The sum of all elements.
    #[track_caller]
    pub fn sum(&self) -> Scalar<T> {
        self.total("sum", Combine::Sum)
    }

    /// The product of all elements.
    #[track_caller]
    pub fn product(&self) -> Scalar<T> {
        self.total("product", Combine::Product)
    }

    /// Combines the elements along an axis, which the result lacks. A lone axis leaves one element.
    #[track_caller]
    pub fn reduce_axis(&self, axis: usize, combine: Combine) -> Self {
        let axes = self.0.axes.without(axis);
        self.derive("reduce_axis", &[], axes, |_| self.0.fold(combine, None, axis))
    }

    /// Combines each element with all before it.
    #[doc(alias = "cumsum", alias = "prefix")]
    #[track_caller]
    pub fn scan(&self, combine: Combine) -> Self {
        self.scanned("scan", combine, Prefix::Inclusive, None)
    }

    /// For each element, combines all before it.
    #[track_caller]
    pub fn scan_exclusive(&self, combine: Combine) -> Self {
        self.scanned("scan_exclusive", combine, Prefix::Exclusive, None)
    }

    /// A [`scan`](Self::scan) of each line along an axis.
    #[track_caller]
    pub fn scan_axis(&self, axis: usize, combine: Combine) -> Self {
        self.scanned("scan_axis", combine, Prefix::Inclusive, Some(axis))
    }

    /// A [`scan_exclusive`](Self::scan_exclusive) of each line along an axis.
    #[track_caller]
    pub fn scan_axis_exclusive(&self, axis: usize, combine: Combine) -> Self {
        self.scanned("scan_axis_exclusive", combine, Prefix::Exclusive, Some(axis))
    }

    #[track_caller]
    fn total(&self, operation: &'static str, combine: Combine) -> Scalar<T> {
        let word = self.0.value.derive(operation, Shape::bits(T::WIDTH), || self.0.total(combine));
        Scalar::part_of(word, 0..T::WIDTH)
    }

    #[track_caller]
    fn scanned(
        &self,
        operation: &'static str,
        combine: Combine,
        prefix: Prefix,
        axis: Option<usize>,
    ) -> Self {
        self.derive(operation, &[], Ok(self.0.axes), |blank| match axis {
            Some(axis) => self.0.fold(combine, Some(prefix), axis),
            None => {
                Ok(self.0.flattened().fold(combine, Some(prefix), 0)?.viewed(blank.axes, blank.ty))
            }
        })
    }
}

macro_rules! extremes {
    ($($combine:ident $word:literal: $value:ident, $place:ident, $places:ident;)*) => {$(
        #[doc = concat!("The ", $word, " element. NaN is left out, and with no number it is `None`.")]
        #[track_caller]
        pub fn $value(&self) -> Scalar<Option<T>> {
            let find = || self.0.extreme(Combine::$combine);
            Scalar::part_of(self.0.value.derive(stringify!($value), Shape::FINDING, find), 0..T::WIDTH)
        }

        #[doc = concat!("The first place, among all elements, of one that equals the ", $word, ".")]
        #[track_caller]
        pub fn $place(&self) -> Scalar<Option<usize>> {
            let find = || self.0.place_of_extreme(Combine::$combine);
            Scalar::part_of(self.0.value.derive(stringify!($place), Shape::FINDING, find), 0..FOUND_BIT)
        }

        #[doc = concat!("The first index of the ", $word, " along an axis, or `usize::MAX` where there is no number.")]
        #[track_caller]
        pub fn $places(&self, axis: usize) -> Array<usize> {
            let find = |_: crate::dense::Blank<'_>| self.0.places_of_extremes(Combine::$combine, axis);
            self.derive(stringify!($places), &[], self.0.axes.without(axis), find)
        }
    )*};
}

/// # Order
///
/// A sort takes all elements, and gives one axis. It is stable, `-0.0` equals `0.0` in it, and NaN
/// comes last in both directions.
impl<T: Element> Array<T> {
    extremes! {
        Min "least": min, argmin, argmin_axis;
        Max "greatest": max, argmax, argmax_axis;
    }

    /// The elements from the least to the greatest.
    #[track_caller]
    pub fn sort(&self) -> Self {
        self.sorted("sort", false)
    }

    /// The elements from the greatest to the least.
    #[track_caller]
    pub fn sort_descending(&self) -> Self {
        self.sorted("sort_descending", true)
    }

    /// As [`sort`](Self::sort), with the place that each element had. A [`gather`](Self::gather) by
    /// those puts another array in the same order.
    ///
    /// ```
    /// # use star_core::*;
    /// let (sorted, indices) = Array::from_values(&Device::cpu(), &[30, 10, 20, 10])?.sort_with_indices();
    /// assert_eq!(sorted.to_vec()?, [10, 10, 20, 30]);
    /// assert_eq!(indices.to_vec()?, [1, 3, 2, 0]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "argsort", alias = "rank")]
    #[track_caller]
    pub fn sort_with_indices(&self) -> (Self, Array<usize>) {
        self.ranked("sort_with_indices", false)
    }

    /// As [`sort_with_indices`](Self::sort_with_indices), from the greatest to the least.
    #[track_caller]
    pub fn sort_descending_with_indices(&self) -> (Self, Array<usize>) {
        self.ranked("sort_descending_with_indices", true)
    }

    #[track_caller]
    fn sorted(&self, operation: &'static str, descending: bool) -> Self {
        let axes = Ok(Axes::flat(self.len()));
        self.derive(operation, &[], axes, |_| Ok(self.0.sort(descending, false)?.remove(0)))
    }

    #[track_caller]
    fn ranked(&self, operation: &'static str, descending: bool) -> (Self, Array<usize>) {
        let both =
            Site::of(operation).run(|| self.check().and_then(|()| self.0.sort(descending, true)));
        let (axes, part) = (Axes::flat(self.len()), |i: usize| Ok(both.clone()?.remove(i)));
        (
            self.derive(operation, &[], Ok(axes), |_| part(0)),
            self.derive(operation, &[], Ok(axes), |_| part(1)),
        )
    }
}
