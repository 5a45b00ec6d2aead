//! Arrays in rows of unequal length.

use super::Array;
use crate::dense::{Axes, Dense, Partition};
use crate::error::{Site, ensure_equal};
use crate::isa::arrays::Prefix;
use crate::{Combine, Device, Element, Item, Result};

/// An array that is cut into rows of any lengths, as the values of a sparse matrix are.
///
/// ```
/// # use star_core::*;
/// let rows = Nested::from_rows(&Device::cpu(), &[&[1, 2, 3][..], &[], &[4, 5]])?;
/// assert_eq!(rows.reduce(Combine::Sum).to_vec()?, [6, 0, 9]);
/// let squares = rows.with_values(&(rows.values() * rows.values()));
/// assert_eq!(squares.scan(Combine::Sum).to_rows()?, [&[1, 5, 14][..], &[], &[16, 41]]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "segmented", alias = "ragged")]
#[derive(Clone, Debug)]
#[must_use]
pub struct Nested<T: Item> {
    /// They carry the error of the offsets too.
    values: Array<T>,
    offsets: Array<usize>,
}

impl<T: Item> Nested<T> {
    /// Copies rows to a device.
    #[track_caller]
    pub fn from_rows(device: &Device, rows: &[impl AsRef<[T]>]) -> Result<Self> {
        let (mut values, mut offsets) = (Vec::new(), vec![0]);
        for row in rows {
            values.extend_from_slice(row.as_ref());
            offsets.push(values.len());
        }
        let (values, offsets) =
            (Array::from_values(device, &values)?, Array::from_values(device, &offsets)?);
        Ok(Self { values, offsets })
    }

    /// Row `i` is the elements `offsets[i]..offsets[i + 1]`. The offsets must rise from 0 to the number
    /// of values.
    #[track_caller]
    pub fn from_offsets(values: &Array<T>, offsets: &Array<usize>) -> Self {
        Self::cut("from_offsets", values, (offsets, 0), Partition::new)
    }

    /// The rows have these lengths, whose sum must be the number of values.
    #[track_caller]
    pub fn from_lengths(values: &Array<T>, lengths: &Array<usize>) -> Self {
        Self::cut("from_lengths", values, (lengths, 1), Partition::from_lengths)
    }

    /// `partition` makes `more` offsets than there are `numbers`.
    #[track_caller]
    fn cut(
        operation: &'static str,
        values: &Array<T>,
        (numbers, more): (&Array<usize>, usize),
        partition: fn(&Dense, usize) -> Result<Partition>,
    ) -> Self {
        let axes = Ok(Axes::flat(numbers.len() + more));
        let offsets: Array<usize> = values.derive(operation, &[numbers.side()], axes, |_| {
            values.device().ensure_same(numbers.device())?;
            Ok(partition(&numbers.0, values.len())?.offsets)
        });
        let axes = Ok(Axes::flat(values.len()));
        let values =
            values.derive(operation, &[offsets.side()], axes, |_| Ok(values.0.flattened()));
        Self { values, offsets }
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.values.device()
    }

    /// The elements, row after row.
    pub fn values(&self) -> &Array<T> {
        &self.values
    }

    /// Where each row starts, and then where the last one ends.
    pub fn offsets(&self) -> &Array<usize> {
        &self.offsets
    }

    /// The length of each row.
    #[track_caller]
    pub fn lengths(&self) -> Array<usize> {
        self.for_each_row("lengths", |rows| rows.lengths())
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The error that it carries, if an operation that led to it failed.
    pub fn check(&self) -> Result<()> {
        self.values.check()
    }

    /// Brings the rows to the host.
    #[track_caller]
    pub fn to_rows(&self) -> Result<Vec<Vec<T>>> {
        let (values, offsets) = (self.values.to_vec()?, self.offsets.to_vec()?);
        Ok(offsets.windows(2).map(|ends| values[ends[0]..ends[1]].to_vec()).collect())
    }

    /// As many other elements in the same rows, without a copy.
    #[track_caller]
    pub fn with_values<U: Item>(&self, values: &Array<U>) -> Nested<U> {
        self.remade(Site::of("with_values"), |_| {
            values.check().and(self.values.device().ensure_same(values.device()))?;
            ensure_equal("lengths", self.values.len(), values.len())?;
            Ok(values.0.flattened())
        })
    }

    /// The same rows, each filled with its own element of `of_rows`.
    #[track_caller]
    pub fn spread<U: Item>(&self, of_rows: &Array<U>) -> Nested<U> {
        let spread = |rows: &Partition| rows.spread(&of_rows.0, self.values.len());
        self.remade(Site::of("spread"), |rows| of_rows.check().and_then(|()| spread(rows)))
    }

    /// Combines the elements of each row.
    #[track_caller]
    pub fn reduce(&self, combine: Combine) -> Array<T> {
        self.for_each_row("reduce", |rows| rows.fold(&self.values.0, combine, None))
    }

    /// Combines each element with all before it in its row.
    #[track_caller]
    pub fn scan(&self, combine: Combine) -> Self {
        self.remade(Site::of("scan"), |rows| {
            rows.fold(&self.values.0, combine, Some(Prefix::Inclusive))
        })
    }

    /// For each element, combines all before it in its row.
    #[track_caller]
    pub fn scan_exclusive(&self, combine: Combine) -> Self {
        let scan = |rows: &Partition| rows.fold(&self.values.0, combine, Some(Prefix::Exclusive));
        self.remade(Site::of("scan_exclusive"), scan)
    }

    pub(crate) fn parts(&mut self) -> (&mut Array<T>, &mut Array<usize>) {
        (&mut self.values, &mut self.offsets)
    }

    fn partition(&self) -> Partition {
        Partition { offsets: self.offsets.0.clone() }
    }

    /// Runs a public operation that makes an element for each row.
    #[track_caller]
    fn for_each_row<U: Item>(
        &self,
        operation: &'static str,
        body: impl FnOnce(&Partition) -> Result<Dense>,
    ) -> Array<U> {
        self.values.derive(operation, &[], Ok(Axes::flat(self.len())), |_| body(&self.partition()))
    }

    /// Runs a public operation that makes new elements for the same rows.
    fn remade<U: Item>(
        &self,
        site: Site,
        body: impl FnOnce(&Partition) -> Result<Dense>,
    ) -> Nested<U> {
        let (blank, old) = (self.values.0.blank().of(U::ITEM_TYPE), [self.values.side()]);
        let values = blank.create(site, (&old, Ok(blank.axes)), |_| body(&self.partition()));
        Nested { values: Array::of(values), offsets: self.offsets.clone() }
    }
}

impl<T: Element> Nested<T> {
    /// In each row, the first index of the least element, or `usize::MAX` if it has no number.
    #[track_caller]
    pub fn argmin(&self) -> Array<usize> {
        self.for_each_row("argmin", |rows| rows.places_of_extremes(&self.values.0, Combine::Min))
    }

    /// As [`argmin`](Self::argmin), for the greatest.
    #[track_caller]
    pub fn argmax(&self) -> Array<usize> {
        self.for_each_row("argmax", |rows| rows.places_of_extremes(&self.values.0, Combine::Max))
    }
}
