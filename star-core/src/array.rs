//! Ordinary dense storage on a device.

use std::marker::PhantomData;

use crate::element::sealed::Wrapper;
use crate::error::{Site, ensure_equal};
use crate::value::{Input, Lanes, Shape, Value};
use crate::{Device, Item, Result};

/// Elements side by side in a device's memory, as in a `Vec`.
///
/// It is the way between the host and a [`Field`](crate::Field), and the form in which other code
/// can [borrow](Self::lend) data.
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// let array = Array::from_slice(&device, &[3_i32, -1, 2])?;
/// let field = Field::from_array(&array);
/// assert_eq!(field.width(), 3);
/// assert_eq!(field.abs().to_array().to_vec()?, [3, 1, 2]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Array<T>(pub(crate) Value, PhantomData<T>);

impl<T: Item> Array<T> {
    /// `len` zeros.
    #[track_caller]
    pub fn zeros(device: &Device, len: usize) -> Self {
        let shape = Self::shape(len);
        let fill = || Lanes::new(device, shape.rows).fill(1, Input::ZEROS);
        Self::wrap(Value::create("zeros", device, shape, fill))
    }

    /// Copies elements to a device.
    #[track_caller]
    pub fn from_slice(device: &Device, elements: &[T]) -> Result<Self> {
        let rows = Self::shape(elements.len()).rows;
        let upload = || Value::upload(device, rows, bytemuck::cast_slice(elements));
        Site::of("from_slice").run(upload).map(Self::wrap)
    }

    /// Brings the elements to the host.
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        Site::of("to_vec").run(|| self.0.read_vec(self.len()))
    }

    /// Overwrites the array with as many elements from the host.
    #[track_caller]
    pub fn copy_from(&mut self, elements: &[T]) -> Result<()> {
        Site::of("copy_from").run(|| {
            self.ensure_len(elements.len())?;
            self.0.write_bytes(bytemuck::cast_slice(elements))
        })
    }

    /// Overwrites as many elements on the host with the array.
    #[track_caller]
    pub fn copy_to(&self, elements: &mut [T]) -> Result<()> {
        Site::of("copy_to").run(|| {
            self.ensure_len(elements.len())?;
            self.0.read_bytes(bytemuck::cast_slice_mut(elements))
        })
    }

    /// A copy in memory of its own. `clone` puts the copy off until one of the two is written.
    #[track_caller]
    pub fn duplicate(&self) -> Self {
        Self::wrap(self.0.derive("duplicate", self.0.shape(), || self.0.duplicate()))
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.0.device()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.rows() / T::WIDTH
    }

    /// Whether its length is zero.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The error that this array carries, if an operation that led to it failed.
    pub fn check(&self) -> Result<()> {
        self.0.check()
    }

    fn ensure_len(&self, len: usize) -> Result<()> {
        self.check().and(ensure_equal("lengths", self.len(), len))
    }

    /// A length whose bits cannot be counted is beyond every device, and so is the saturated one.
    pub(crate) fn shape(len: usize) -> Shape {
        Shape::bits(len.saturating_mul(T::WIDTH))
    }
}

impl<T: Item> Wrapper for Array<T> {
    fn wrap(value: Value) -> Self {
        Self(value, PhantomData)
    }
}
