//! Ordinary dense storage on a device, and its data-parallel operations.

mod arithmetic;
mod folds;
mod host;
#[cfg(feature = "ndarray")]
mod host_ndarray;
mod map;
mod maths;
mod movement;
mod nested;
mod operand;
mod reversed;
mod shape;

use std::marker::PhantomData;

pub use map::Cell;
pub use movement::Border;
pub use nested::Nested;
pub use operand::ArrayOperand;
pub use shape::ArrayShape;

use crate::dense::{Axes, Blank, Dense, Side};
use crate::element::sealed::Wrapper;
use crate::error::{Site, ensure_equal};
use crate::isa::arrays::Function;
use crate::program::fused;
use crate::value::{Input, Lanes, Shape, Value};
use crate::{Device, Element, ErrorKind, Item, Result};

/// Numbers side by side in a device's memory, on one to three axes, the last one fastest.
///
/// Operators and functions work element by element. An [operand](ArrayOperand) is a number, a
/// scalar or an array, and shapes broadcast: their last axes meet, and an axis that is missing or
/// of length 1 is repeated. A comparison gives a [`Slice`](crate::Slice), so searches of fields and
/// arithmetic on arrays mix. In a [`Program`](crate::Program), a chain of such steps and the
/// reductions at its end are one pass over memory.
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// let prices = Array::from_values(&device, &[4.0_f32, 2.0, 1.0, 8.0, 6.0, 3.0])?.reshape([2, 3]);
/// let amounts = Array::from_values(&device, &[1.0, 0.0, 10.0])?;
/// let mut costs = &prices * &amounts;
/// costs.merge(25.0, costs.gt(25.0));
/// assert_eq!(costs.reduce_axis(1, Combine::Sum).to_vec()?, [14.0, 33.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// Integers wrap. `x / 0` is 0 and `x % 0` is `x`, and a shift by the type's width or more leaves
/// only the sign. Floats round each operation as IEEE 754 does.
///
/// An array is also the way between the host and a [`Field`](crate::Field), and the form in which
/// other code can [borrow](Self::lend) data.
#[derive(Clone)]
#[must_use]
pub struct Array<T>(pub(crate) Dense, PhantomData<T>);

impl<T: Item> Array<T> {
    /// An array of that shape, filled with zeros.
    #[track_caller]
    pub fn zeros(device: &Device, shape: impl ArrayShape) -> Self {
        let lengths = shape.lengths();
        // As bits, all types share one kernel.
        let plane = Self::plane(lengths.iter().fold(1, |all, &len| len.saturating_mul(all)));
        let fill = || Lanes::new(device, plane.rows).fill(1, Input::ZEROS);
        let flat = Self::wrap(Value::create("zeros", device, plane, fill));
        if lengths.len() == 1 {
            return flat;
        }
        flat.derive("zeros", &[], Axes::new(lengths), |Blank { axes, ty, .. }| {
            Ok(flat.0.viewed(axes, ty))
        })
    }

    /// An array of that shape, filled with `value`.
    #[track_caller]
    pub fn filled(device: &Device, shape: impl ArrayShape, value: impl ArrayOperand<T>) -> Self {
        let (axes, value) = (Axes::new(shape.lengths()), value.side());
        Self::create("filled", device, &[value], axes, |blank| blank.fill(value))
    }

    /// Copies elements to a device.
    #[track_caller]
    pub fn from_values(device: &Device, elements: &[T]) -> Result<Self> {
        Self::upload(Site::of("from_values"), device, elements)
    }

    /// Brings the elements to the host.
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        Site::of("to_vec").run(|| self.0.value.read_vec(self.len()))
    }

    /// Overwrites the array with as many elements from the host.
    #[track_caller]
    pub fn copy_from(&mut self, elements: &[T]) -> Result<()> {
        Site::of("copy_from").run(|| {
            self.ensure_len(elements.len())?;
            self.0.value.write_bytes(bytemuck::cast_slice(elements))
        })
    }

    /// Overwrites as many elements on the host with the array.
    #[track_caller]
    pub fn copy_to(&self, elements: &mut [T]) -> Result<()> {
        Site::of("copy_to").run(|| {
            self.ensure_len(elements.len())?;
            self.0.value.read_bytes(bytemuck::cast_slice_mut(elements))
        })
    }

    /// A copy in memory of its own. `clone` puts the copy off until one of the two is written.
    #[track_caller]
    pub fn duplicate(&self) -> Self {
        self.derive("duplicate", &[], Ok(self.0.axes), |blank| blank.fill(self.side()))
    }

    /// The same elements in the same order, in another shape, without a copy.
    #[track_caller]
    pub fn reshape(&self, shape: impl ArrayShape) -> Self {
        self.derive("reshape", &[], Axes::new(shape.lengths()), |Blank { axes, ty, .. }| {
            let (len, wanted) = (self.len(), axes.elements());
            if wanted == len {
                return Ok(self.0.viewed(axes, ty));
            }
            Err(ErrorKind::Shape(format!("the shape {axes:?} has {wanted} elements, not {len}"))
                .into())
        })
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.0.device()
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.0.axes
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether its length is zero.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The error that this array carries, if an operation that led to it failed.
    pub fn check(&self) -> Result<()> {
        self.0.value.check()
    }

    fn upload(site: Site, device: &Device, elements: &[T]) -> Result<Self> {
        let rows = Self::plane(elements.len()).rows;
        site.run(|| Value::upload(device, rows, bytemuck::cast_slice(elements))).map(Self::wrap)
    }

    fn ensure_len(&self, len: usize) -> Result<()> {
        self.check().and(ensure_equal("lengths", self.len(), len))
    }

    /// A length whose bits cannot be counted is beyond every device, and so is the saturated one.
    pub(crate) fn plane(len: usize) -> Shape {
        Shape::bits(len.saturating_mul(T::WIDTH))
    }

    pub(crate) fn of(array: Dense) -> Self {
        assert!(array.ty == T::ITEM_TYPE, "an array has the type of its elements");
        Self(array, PhantomData)
    }

    fn side(&self) -> Side<'_> {
        Side::Array(&self.0)
    }

    /// Runs a public operation that makes an array in the shape `axes`.
    #[track_caller]
    fn create(
        operation: &'static str,
        device: &Device,
        operands: &[Side<'_>],
        axes: Result<Axes>,
        body: impl FnOnce(Blank<'_>) -> Result<Dense>,
    ) -> Self {
        let blank = Blank { device, axes: Axes::flat(0), ty: T::ITEM_TYPE };
        Self::of(blank.create(Site::of(operation), (operands, axes), body))
    }

    /// As [`create`](Self::create), from this array and more operands.
    #[track_caller]
    fn derive<U: Item>(
        &self,
        operation: &'static str,
        operands: &[Side<'_>],
        axes: Result<Axes>,
        body: impl FnOnce(Blank<'_>) -> Result<Dense>,
    ) -> Array<U> {
        let operands = [&[self.side()], operands].concat();
        Array::of(self.0.blank().of(U::ITEM_TYPE).create(
            Site::of(operation),
            (&operands, axes),
            body,
        ))
    }
}

/// # Index ranges
impl<T: Element> Array<T> {
    /// An array of that shape in which each element is its own index on an axis, converted as by
    /// [`cast`](Self::cast).
    #[doc(alias = "indices", alias = "iota")]
    #[track_caller]
    pub fn coordinates(device: &Device, shape: impl ArrayShape, axis: usize) -> Self {
        Self::create("coordinates", device, &[], Axes::new(shape.lengths()), |blank| {
            fused(device, || blank.coordinates(axis)?.convert(T::ITEM_TYPE))
        })
    }

    /// The `len` numbers `start + i * step`.
    #[doc(alias = "sequence", alias = "arange")]
    #[track_caller]
    pub fn range(
        device: &Device,
        len: usize,
        start: impl ArrayOperand<T>,
        step: impl ArrayOperand<T>,
    ) -> Self {
        let operands @ [start, step] = [start.side(), step.side()];
        Self::create("range", device, &operands, Axes::new(&[len]), |blank| {
            fused(device, || {
                let mut numbers = blank.places()?.convert(T::ITEM_TYPE)?;
                numbers.update(Function::Multiply, step)?;
                numbers.update(Function::Add, start).map(|()| numbers)
            })
        })
    }
}

impl<T: Item> Wrapper for Array<T> {
    fn wrap(value: Value) -> Self {
        Self::of(Dense { axes: Axes::flat(value.rows() / T::WIDTH), value, ty: T::ITEM_TYPE })
    }
}
