//! What the functions around a transform take and give: arrays for arrays, and vectors for slices.

use star_core::{Array, Device, ErrorKind, Item, Result, Site, control};

/// Elements side by side: an [`Array`] on a device, or a slice, array or `Vec` on the host.
///
/// A function of `Array`s stays on their device, can be captured, and gives an `Array` that carries
/// any error. A function of the others gives a `Result<Vec<T>>`.
pub trait Values<T>: sealed::Values<T> {
    /// What a function of them gives.
    type Output;

    /// What `body` makes, as that type. `len` is the length of a result that fails.
    #[doc(hidden)]
    fn give_values(
        site: Site,
        at: (&Device, usize),
        body: impl FnOnce() -> Result<Array<T>>,
    ) -> Self::Output;

    /// As `give_values`, but on the host the result is what `of_slice` makes.
    #[doc(hidden)]
    fn map_values(
        &self,
        site: Site,
        of_slice: impl FnOnce(&[T]) -> Result<Vec<T>>,
        of_array: impl FnOnce(&Array<T>) -> Result<Array<T>>,
    ) -> Self::Output;
}

pub(crate) mod sealed {
    use super::{Array, Device, Result};

    pub trait Values<T> {
        fn element_count(&self) -> usize;

        /// Their device, which for the host's is the CPU.
        fn home_device(&self) -> Device;

        /// The array itself, if it is sound and on `device`, or a copy there of the host's.
        fn array_on(&self, device: &Device) -> Result<Array<T>>;
    }
}

impl<T: Item> sealed::Values<T> for Array<T> {
    fn element_count(&self) -> usize {
        self.len()
    }

    fn home_device(&self) -> Device {
        self.device().clone()
    }

    fn array_on(&self, device: &Device) -> Result<Self> {
        self.check().and(device.ensure_same(self.device())).map(|()| self.clone())
    }
}

impl<T: Item> Values<T> for Array<T> {
    type Output = Self;

    fn give_values(site: Site, at: (&Device, usize), body: impl FnOnce() -> Result<Self>) -> Self {
        Self::or_failed(site, at, body)
    }

    fn map_values(
        &self,
        site: Site,
        _: impl FnOnce(&[T]) -> Result<Vec<T>>,
        of_array: impl FnOnce(&Self) -> Result<Self>,
    ) -> Self {
        Self::give_values(site, (self.device(), self.len()), || {
            self.check().and_then(|()| of_array(self))
        })
    }
}

macro_rules! slices {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<T: Item, $($generics)*> sealed::Values<T> for $type {
            fn element_count(&self) -> usize {
                self.len()
            }

            fn home_device(&self) -> Device {
                Device::cpu()
            }

            fn array_on(&self, device: &Device) -> Result<Array<T>> {
                Array::from_values(device, self)
            }
        }

        impl<T: Item, $($generics)*> Values<T> for $type {
            type Output = Result<Vec<T>>;

            fn give_values(site: Site, _: (&Device, usize), body: impl FnOnce() -> Result<Array<T>>) -> Self::Output {
                site.run(|| control::at_once(|| body()?.to_vec()))
            }

            fn map_values(
                &self,
                site: Site,
                of_slice: impl FnOnce(&[T]) -> Result<Vec<T>>,
                _: impl FnOnce(&Array<T>) -> Result<Array<T>>,
            ) -> Self::Output {
                site.run(|| of_slice(self))
            }
        }
    )*};
}

slices! { [] [T]; [const N: usize] [T; N]; [] Vec<T>; [] star_core::HostBuffer<T>; }

/// An array of one axis is read as any shape. One of more must have the `expected` one.
pub(crate) fn ensure_axes_agree(shape: &[usize], expected: &[usize]) -> Result<()> {
    if shape.len() == 1 || shape == expected {
        return Ok(());
    }
    Err(ErrorKind::Shape(format!("the array has the shape {shape:?}, not {expected:?}")).into())
}

/// A result in its `shape`, unless it was made of an array of one axis.
pub(crate) fn shaped<T: Item>(result: Array<T>, shape: &[usize], source: &[usize]) -> Array<T> {
    if source.len() > 1 && source.len() == shape.len() { result.reshape(shape) } else { result }
}

/// Fails unless `len` elements have that shape.
pub(crate) fn ensure_filled(shape: &[usize], len: usize) -> Result<()> {
    if shape.iter().try_fold(1_usize, |count, &len| count.checked_mul(len)) == Some(len) {
        return Ok(());
    }
    Err(ErrorKind::Shape(format!("{len} elements do not have the shape {shape:?}")).into())
}
