//! The public face of the transform: checks its arguments, and runs the listing.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_complex::Complex;
use star_core::{Device, ErrorKind, Field, Program, Result};

use super::Signal;
use super::butterfly::{cannot_overflow, full_scale};
use super::floats::Scale;
use super::geometry::Geometry;
use super::listing::Listing;
use crate::{Direction, invalid};

/// A fixed-point transform of one shape and width, captured for one device. Clones share it.
///
/// | Call | Takes and gives | Scaling |
/// |---|---|---|
/// | [`transform`](Self::transform) | Floats on the host | numpy's |
/// | [`run`](Self::run) | Integers on the device | Divided by the number of points, in both directions |
/// | [`listing`](Self::listing) | The same, inside a program of your own | The same |
#[derive(Clone)]
pub struct Plan {
    listing: Arc<Listing>,
    program: Program<Signal, Signal>,
}

impl Plan {
    /// The widths that a plan may have.
    pub const BITS: RangeInclusive<usize> = 4..=32;

    /// Plans a transform over one or two `axes` of a row-major `shape`, whose lengths must be powers
    /// of two. The other axes are a batch of any size; it costs least when they come first.
    ///
    /// `bits` is the width of a real or an imaginary part, with its sign and one guard bit. A width
    /// so small that rounding alone could overflow it is refused: 8 bits do for 2^26 points.
    #[track_caller]
    pub fn new(device: &Device, shape: &[usize], axes: &[usize], bits: usize) -> Result<Self> {
        let geometry = Geometry::new(shape, axes)?;
        ensure_width(bits, &geometry)?;
        let zeros = Field::zeros(device, geometry.len, bits - 1);
        zeros.check()?;
        let listing = Arc::new(Listing::new(device, geometry, bits)?);
        let example = Signal { re: zeros.clone(), im: zeros };
        let program = Program::capture(device, &example, |signal| listing.forward(signal))?;
        Ok(Self { listing, program })
    }

    /// What `numpy.fft.fftn` or `ifftn` gives, to the accuracy of the plan's width.
    ///
    /// The values are rounded to fixed point with their largest part at full scale. A batch shares
    /// that scale, so its quieter signals keep fewer bits. NaN and infinity are errors.
    pub fn transform(
        &self,
        direction: Direction,
        values: &[Complex<f64>],
    ) -> Result<Vec<Complex<f64>>> {
        self.ensure_len(values.len())?;
        let scale = Scale::fitting(values, self.bits())?;
        let result = self.run(direction, &scale.load(self.program.device(), values)?)?;
        let gain = match direction {
            Direction::Forward => self.listing.geometry.points() as f64,
            Direction::Inverse => 1.0,
        };
        scale.read(&result, gain)
    }

    /// Runs the captured program. Every stage halves, so either direction gives its sums divided by
    /// the number of points, in fields of [`bits`](Self::bits) columns.
    ///
    /// The input must leave the guard bit free: its parts lie in `-2^(bits-2)..2^(bits-2)`. Nothing
    /// then overflows. Only a field of `bits` or more columns has to be searched to check that.
    ///
    /// ```
    /// # use star_core::Field;
    /// # use star_fft::Direction;
    /// # use star_fft::associative::{Plan, Signal};
    /// # let device = star_core::Device::cpu();
    /// let re = Field::from_values(&device, &[100, 200, 300, 400])?;
    /// let signal = Signal { re, im: Field::zeros(&device, 4, 1) };
    /// let spectrum = Plan::new(&device, &[4], &[0], 12)?.run(Direction::Forward, &signal)?;
    /// assert_eq!(spectrum.re.to_vec()?, [250, -50, -50, -50]);
    /// assert_eq!(spectrum.im.to_vec()?, [0, 50, 0, -50]);
    /// # Ok::<(), star_core::Error>(())
    /// ```
    #[track_caller]
    pub fn run(&self, direction: Direction, signal: &Signal) -> Result<Signal> {
        let spectrum = self.program.run(&oriented(direction, self.admit(signal)?))?;
        Ok(oriented(direction, spectrum))
    }

    /// As [`run`](Self::run), but as plain operations: they become part of the program that is being
    /// captured, or else run one by one. In a program, a value out of range fails its run.
    #[track_caller]
    pub fn listing(&self, direction: Direction, signal: &Signal) -> Result<Signal> {
        let spectrum = self.listing.forward(&oriented(direction, self.admit(signal)?));
        spectrum.re.check().and(spectrum.im.check())?;
        Ok(oriented(direction, spectrum))
    }

    /// What a run costs on the STAR machine, as [`Stats`](star_core::Stats) counts it.
    pub fn model_steps(&self) -> u64 {
        self.listing.model_steps()
    }

    /// The width of a part, with its sign and the guard bit.
    pub fn bits(&self) -> usize {
        self.listing.bits
    }

    /// The shape of the input and of the output.
    pub fn shape(&self) -> &[usize] {
        &self.listing.geometry.shape
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        self.program.device()
    }

    /// The same numbers, in all columns but the guard bit's.
    #[track_caller]
    fn admit(&self, signal: &Signal) -> Result<Signal> {
        Ok(Signal { re: self.admit_part(&signal.re)?, im: self.admit_part(&signal.im)? })
    }

    #[track_caller]
    fn admit_part(&self, part: &Field<i32>) -> Result<Field<i32>> {
        part.check()?;
        self.ensure_len(part.len())?;
        let (bits, width) = (self.bits(), self.bits() - 1);
        if part.width() <= width {
            return Ok(part.widen(width));
        }
        for extreme in [part.min(..), part.max(..)] {
            let extreme = extreme.unwrap_or(0);
            match extreme.narrow(width).check() {
                Err(error) if matches!(error.kind(), ErrorKind::Overflow { .. }) => {
                    let (value, limit) = (extreme.get()?, full_scale(bits));
                    return Err(invalid(format!(
                        "the signal holds {value}, but {bits} bits with a guard bit take {} to {}",
                        -limit,
                        limit - 1
                    )));
                }
                outcome => outcome?,
            }
        }
        Ok(part.truncate(width))
    }

    fn ensure_len(&self, found: usize) -> Result<()> {
        let Geometry { ref shape, len, .. } = self.listing.geometry;
        if found == len {
            return Ok(());
        }
        let message = format!("the signal has {found} elements, but the shape {shape:?} has {len}");
        Err(ErrorKind::Shape(message).into())
    }
}

/// An inverse transform is a forward one with the parts exchanged, before and after.
fn oriented(direction: Direction, signal: Signal) -> Signal {
    match direction {
        Direction::Forward => signal,
        Direction::Inverse => Signal { re: signal.im, im: signal.re },
    }
}

fn ensure_width(bits: usize, geometry: &Geometry) -> Result<()> {
    let (fewest, most) = Plan::BITS.into_inner();
    if !Plan::BITS.contains(&bits) {
        return Err(invalid(format!(
            "the associative FFT takes {fewest} to {most} bits, not {bits}"
        )));
    }
    let needed =
        (bits..most).find(|&bits| cannot_overflow(bits, geometry.stages())).unwrap_or(most);
    if needed > bits {
        let points = geometry.points();
        return Err(invalid(format!(
            "rounding could overflow {bits} bits: {points} points need at least {needed}"
        )));
    }
    Ok(())
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Geometry { shape, axes, .. } = &self.listing.geometry;
        let (bits, device, steps) = (self.bits(), self.program.device(), self.model_steps());
        write!(
            f,
            "associative FFT of {shape:?} over axes {axes:?} in {bits} bits on {device}: \
             {steps} model steps"
        )
    }
}

/// Adds the passes of the program.
impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}\n{}", self.program.passes())
    }
}
