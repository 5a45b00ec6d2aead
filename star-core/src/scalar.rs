//! One number on a device.

use std::marker::PhantomData;

use crate::args::host_input;
use crate::element::sealed::Wrapper;
use crate::error::Site;
use crate::isa::{Gate, Procedure};
use crate::value::{Input, Lanes, Shape, Value};
use crate::{Device, Number, Operand, Result, Word};

/// A count, index, flag or key that stays on its device until [`get`](Self::get).
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// let ages = Field::from_values(&device, &[31_u8, 58, 44])?;
/// let second: Scalar<u8> = ages.row(1);
/// assert_eq!(ages.lt(&second).count().get()?, 2);
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub struct Scalar<T> {
    /// A word, which may be narrower than `T`.
    value: Value,
    /// For an `Option`, the bit that says whether it is `Some`.
    found: Option<Value>,
    kind: PhantomData<T>,
}

impl<T> Scalar<T> {
    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.value.device()
    }
}

// One `get` for numbers and options alike, so that it resolves while `T` is still being inferred.
impl<T: sealed::Contents> Scalar<T> {
    /// Waits for the number, or for the `Option` of one, and brings it to the host.
    #[track_caller]
    pub fn get(&self) -> Result<T> {
        Site::of("get").run(|| T::read(self))
    }
}

mod sealed {
    use super::{Result, Scalar};

    pub trait Contents: Sized {
        fn read(scalar: &Scalar<Self>) -> Result<Self>;
    }
}

impl<T: Number> sealed::Contents for T {
    #[inline]
    fn read(scalar: &Scalar<Self>) -> Result<Self> {
        read(&scalar.value)
    }
}

impl<T: Number> sealed::Contents for Option<T> {
    #[inline]
    fn read(scalar: &Scalar<Self>) -> Result<Self> {
        read::<bool>(scalar.found())?.then(|| read(&scalar.value)).transpose()
    }
}

impl<T> Clone for Scalar<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), found: self.found.clone(), kind: PhantomData }
    }
}

impl<T: Number> Wrapper for Scalar<T> {
    #[inline]
    fn wrap(value: Value) -> Self {
        Self { value, found: None, kind: PhantomData }
    }
}

impl<T: Number> Scalar<T> {
    /// Puts a number on a device.
    #[track_caller]
    pub fn new(device: &Device, number: T) -> Self {
        let input = host_input(number);
        let len = input.width.max(1);
        let make = || Value::word_from(device, input, len);
        Self::wrap(Value::create("Scalar::new", device, Shape::bits(len), make))
    }

    /// All the bits of the number, as a [`Field`](crate::Field) of full width would store them.
    #[track_caller]
    pub fn to_word(&self) -> Word {
        let extend = || Value::word_from(self.device(), self.as_input(), T::WIDTH);
        Word(self.value.derive("to_word", Shape::bits(T::WIDTH), extend))
    }

    #[inline]
    pub(crate) fn as_input(&self) -> Input<'_> {
        Input::word(&self.value, T::ENCODING.has_sign())
    }
}

impl<T: Number> Scalar<Option<T>> {
    #[inline]
    pub(crate) fn optional([value, found]: [Value; 2]) -> Self {
        Self { value, found: Some(found), kind: PhantomData }
    }

    fn found(&self) -> &Value {
        self.found.as_ref().expect("`optional` makes every scalar of an `Option`")
    }

    /// Whether there is a number.
    pub fn is_some(&self) -> Scalar<bool> {
        Scalar::wrap(self.found().clone())
    }

    /// The number, or else `default`, without a visit to the host.
    #[track_caller]
    pub fn unwrap_or(&self, default: impl Operand<T>) -> Scalar<T> {
        let choices = [default.input(), Input::word(&self.value, T::ENCODING.has_sign())];
        let width = choices[0].width.max(choices[1].width);
        Scalar::wrap(self.value.derive("unwrap_or", Shape::bits(width), || {
            let (choose, found) = (Procedure::Logic(Gate::Replace), self.found().input());
            Lanes::new(self.device(), 1).compute(choose, width, choices, found)?.read_row(0)
        }))
    }
}

#[inline]
fn read<T: Number>(word: &Value) -> Result<T> {
    word.read_number(T::ENCODING.has_sign()).map(T::from_key)
}
