//! One number on a device.

use std::marker::PhantomData;
use std::ops::Range;

use crate::args::host_input;
use crate::element::sealed::Wrapper;
use crate::error::Site;
use crate::isa::{FOUND_BIT, Gate, Procedure};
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
    /// For an `Option`, a finding.
    word: Value,
    /// Where the number lies in the word. It may have fewer bits than `T`.
    bits: Range<usize>,
    kind: PhantomData<T>,
}

mod sealed {
    use std::ops::Range;

    /// A number, or an `Option` of one.
    pub trait Contents {
        fn decode(word: i128, bits: Range<usize>) -> Self;
    }
}

impl<T: Number> sealed::Contents for T {
    #[inline]
    fn decode(word: i128, bits: Range<usize>) -> Self {
        if bits.is_empty() {
            return T::from_key(0);
        }
        let (at_top, spare) = (word << (128 - bits.end), 128 - bits.len());
        let unsigned = (at_top.cast_unsigned() >> spare).cast_signed();
        T::from_key(if T::ENCODING.has_sign() { at_top >> spare } else { unsigned })
    }
}

impl<T: Number> sealed::Contents for Option<T> {
    #[inline]
    fn decode(finding: i128, bits: Range<usize>) -> Self {
        (finding >> FOUND_BIT & 1 == 1).then(|| T::decode(finding, bits))
    }
}

// One `get` for numbers and options alike, so that it resolves while `T` is still being inferred.
impl<T: sealed::Contents> Scalar<T> {
    /// Waits for the number, or for the `Option` of one, and brings it to the host.
    #[track_caller]
    pub fn get(&self) -> Result<T> {
        Site::of("get").run(|| Ok(T::decode(self.word.read_number()?, self.bits.clone())))
    }
}

impl<T> Scalar<T> {
    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.word.device()
    }

    /// The error that this scalar carries, if an operation that led to it failed. It does not wait.
    pub fn check(&self) -> Result<()> {
        self.word.check()
    }

    #[inline]
    pub(crate) fn part_of(word: Value, bits: Range<usize>) -> Self {
        Self { word, bits, kind: PhantomData }
    }

    #[inline]
    fn number<N: Number>(&self) -> Input<'_> {
        Input::part_of_word(&self.word, self.bits.clone(), N::ENCODING.has_sign())
    }
}

impl<T> Clone for Scalar<T> {
    fn clone(&self) -> Self {
        Self::part_of(self.word.clone(), self.bits.clone())
    }
}

impl<T: Number> Wrapper for Scalar<T> {
    #[inline]
    fn wrap(word: Value) -> Self {
        let bits = 0..word.rows();
        Self::part_of(word, bits)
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
        Word(self.word.derive("to_word", Shape::bits(T::WIDTH), extend))
    }

    #[inline]
    pub(crate) fn as_input(&self) -> Input<'_> {
        self.number::<T>()
    }
}

impl<T: Number> Scalar<Option<T>> {
    /// Whether there is a number.
    pub fn is_some(&self) -> Scalar<bool> {
        Scalar::part_of(self.word.clone(), FOUND_BIT..FOUND_BIT + 1)
    }

    /// The number, or else `default`, without a visit to the host.
    #[track_caller]
    pub fn unwrap_or(&self, default: impl Operand<T>) -> Scalar<T> {
        let (choices, found) = ([default.input(), self.number::<T>()], self.is_some());
        let width = choices[0].width.max(choices[1].width);
        Scalar::wrap(self.word.derive("unwrap_or", Shape::bits(width), || {
            let choose = Procedure::Logic(Gate::Replace);
            let lane = Lanes::new(self.device(), 1);
            lane.compute(choose, width, choices, found.as_input())?.read_row(0)
        }))
    }
}
