//! The number of a row, column or band, which during a capture may not be known yet.

use crate::args;
use crate::isa::Calculation;
use crate::value::Input;
use crate::{Device, Error, Result, Scalar};

/// The number of a row, column or band: a `usize`, or a [`Scalar`] that holds one.
///
/// An index is checked before it is used. A [`Program`](crate::Program) does that on its device;
/// any other call waits for the value. A scalar that holds `None` is an error.
pub trait Index: sealed::Locate {}

impl<I: sealed::Locate> Index for I {}

pub(crate) use sealed::Locate;

mod sealed {
    use super::{Device, Position, Result};

    pub trait Locate {
        /// The index, for use on `device`.
        fn position(&self, device: &Device) -> Result<Position>;

        /// The device and the width of the scalar, if it is one.
        fn scalar(&self) -> Option<(&Device, usize)>;
    }
}

impl sealed::Locate for usize {
    #[inline]
    fn position(&self, _: &Device) -> Result<Position> {
        Ok(Position::Host(*self))
    }

    fn scalar(&self) -> Option<(&Device, usize)> {
        None
    }
}

impl sealed::Locate for Scalar<usize> {
    fn position(&self, device: &Device) -> Result<Position> {
        if self.0.word.as_recorded().is_some() {
            return Ok(Position::Recorded(self.clone()));
        }
        self.as_input().read(device).map(|index| Position::Host(index as usize))
    }

    fn scalar(&self) -> Option<(&Device, usize)> {
        Some((self.device(), self.width()))
    }
}

impl sealed::Locate for Scalar<Option<usize>> {
    fn position(&self, device: &Device) -> Result<Position> {
        self.check().and(device.ensure_same(self.device()))?;
        self.present("index")?.position(device)
    }

    fn scalar(&self) -> Option<(&Device, usize)> {
        Some((self.device(), self.width()))
    }
}

impl<I: sealed::Locate> sealed::Locate for &I {
    #[inline]
    fn position(&self, device: &Device) -> Result<Position> {
        (**self).position(device)
    }

    fn scalar(&self) -> Option<(&Device, usize)> {
        (**self).scalar()
    }
}

// Public only because a sealed trait mentions it.
#[allow(missing_debug_implementations)]
pub enum Position {
    Host(usize),
    Recorded(Scalar<usize>),
}

impl Position {
    pub(crate) const START: Self = Self::Host(0);

    #[inline(always)]
    pub(crate) fn input(&self) -> Input<'_> {
        match self {
            Self::Host(index) => Input::count(*index),
            Self::Recorded(index) => index.as_input(),
        }
    }

    /// The index for an instruction that runs at once.
    #[inline(always)]
    pub(crate) fn now(&self, device: &Device) -> Result<usize> {
        match self {
            Self::Host(index) => Ok(*index),
            Self::Recorded(index) => index.as_input().read(device).map(|index| index as usize),
        }
    }

    /// The same, once it is known to be below `limit`.
    #[inline]
    pub(crate) fn below(self, what: &'static str, limit: usize) -> Result<Self> {
        self.starting(what, 1, limit)
    }

    /// The same, once `len` items from here on are known to end at or before `limit`.
    #[inline]
    pub(crate) fn starting(self, what: &'static str, len: usize, limit: usize) -> Result<Self> {
        match self {
            Self::Host(start) => args::run(what, start, len, limit).map(|_| self),
            Self::Recorded(start) => {
                calculated(&start, Calculation::Within { what }, [len, limit], start.width())
            }
        }
    }

    /// The start of this band, when `limit` items are cut into bands of `size`.
    pub(crate) fn band(self, size: usize, limit: usize) -> Result<Self> {
        let Some(bands) = limit.checked_div(size) else {
            return Err(Error::invalid("a band cannot be empty"));
        };
        match self.below("band", bands)? {
            Self::Host(band) => Ok(Self::Host(band * size)),
            Self::Recorded(band) => {
                calculated(&band, Calculation::Advance, [size, 0], usize::BITS as usize)
            }
        }
    }
}

/// A position of `width` bits, calculated from `index` and two counts.
fn calculated(
    index: &Scalar<usize>,
    calculation: Calculation,
    counts: [usize; 2],
    width: usize,
) -> Result<Position> {
    let inputs = [index.as_input(), Input::count(counts[0]), Input::count(counts[1])];
    let word = crate::value::Value::calculate(index.device(), calculation, &inputs, width)?;
    Ok(Position::Recorded(Scalar::part_of(word, 0..width)))
}
