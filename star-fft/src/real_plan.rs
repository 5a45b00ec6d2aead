//! The plan of a transform between real numbers and half of their spectrum.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use star_core::{Array, Device, Result, Site};

use crate::Direction::{self, Forward, Inverse};
use crate::planned::Placement::{Apart, InPlace};
use crate::planned::Planned;
use crate::{Complex, Float, Input, Output};

/// A [`Transform`](crate::Transform) of real numbers, prepared for one device.
///
/// The spectrum holds the bins from 0 to `len / 2` of the last transformed axis, since the others
/// mirror them. The inverse comes to that axis last, and there ignores the imaginary parts that no
/// real signal has: that of bin 0 and, for an even length, that of the last bin.
///
/// ```
/// # use star_core::*;
/// # use star_fft::*;
/// # let device = Device::cpu();
/// let plan = Transform::new(&[4]).plan_real::<f32>(&device)?;
/// let mut spectrum = [Complex::ZERO; 3];
/// plan.forward_into(&[2.0, 1.0, 0.0, 1.0], &mut spectrum)?;
/// assert_eq!(spectrum, [4.0, 2.0, 0.0].map(Complex::from));
/// # Ok::<(), Error>(())
/// ```
///
/// What [`Plan`](crate::Plan) says of sharing, captures, streams and scratch holds here too.
#[derive(Clone)]
pub struct RealPlan<T>(Arc<Planned>, PhantomData<T>);

impl<T: Float> RealPlan<T> {
    pub(crate) fn new(planned: Arc<Planned>) -> Self {
        Self(planned, PhantomData)
    }

    /// The shape of the signal.
    pub fn shape(&self) -> &[usize] {
        &self.0.signal.shape
    }

    /// The shape of the spectrum.
    pub fn spectrum_shape(&self) -> &[usize] {
        &self.0.spectrum.shape
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        self.0.device()
    }
}

/// # On arrays
impl<T: Float> RealPlan<T> {
    /// The spectrum of a signal.
    #[track_caller]
    pub fn forward(&self, signal: &Array<T>) -> Array<Complex<T>> {
        self.0.apply(Site::of("forward"), Forward, signal)
    }

    /// The signal of a spectrum.
    #[track_caller]
    pub fn inverse(&self, spectrum: &Array<Complex<T>>) -> Array<T> {
        self.0.apply(Site::of("inverse"), Inverse, spectrum)
    }
}

/// # On borrowed memory
impl<T: Float> RealPlan<T> {
    /// Writes the spectrum of `signal`, which stays as it is.
    #[track_caller]
    pub fn forward_into(
        &self,
        signal: &(impl Input<T> + ?Sized),
        spectrum: &mut (impl Output<Complex<T>> + ?Sized),
    ) -> Result<()> {
        self.0.run("forward_into", Forward, Apart(signal.buffer()?, spectrum.buffer_mut()?), None)
    }

    /// Writes the signal of `spectrum`, which stays as it is.
    #[track_caller]
    pub fn inverse_into(
        &self,
        spectrum: &(impl Input<Complex<T>> + ?Sized),
        signal: &mut (impl Output<T> + ?Sized),
    ) -> Result<()> {
        self.0.run("inverse_into", Inverse, Apart(spectrum.buffer()?, signal.buffer_mut()?), None)
    }

    /// Transforms `data`, which has the shape of the spectrum, where it lies.
    ///
    /// As in FFTW, each row of the signal lies at the start of its row of bins, two numbers to a
    /// bin, and the one or two after it mean nothing. The halved axis must have the stride 1.
    #[track_caller]
    pub fn run_in_place(
        &self,
        direction: Direction,
        data: &mut (impl Output<Complex<T>> + ?Sized),
    ) -> Result<()> {
        self.0.run("run_in_place", direction, InPlace(data.buffer_mut()?), None)
    }
}

/// # With the caller's scratch
impl<T: Float> RealPlan<T> {
    /// The scratch for the forward transform of packed data out of place that starts at multiples
    /// of a complex number's size.
    pub fn scratch_bytes(&self) -> usize {
        self.0.first().scratch_bytes
    }

    /// The scratch for a transform between these two. This prepares it.
    #[track_caller]
    pub fn scratch_bytes_for(
        &self,
        direction: Direction,
        signal: &(impl Input<T> + ?Sized),
        spectrum: &(impl Input<Complex<T>> + ?Sized),
    ) -> Result<usize> {
        let placement = match direction {
            Forward => Apart(signal.buffer()?, spectrum.buffer()?),
            Inverse => Apart(spectrum.buffer()?, signal.buffer()?),
        };
        self.0.scratch_bytes("scratch_bytes_for", direction, placement)
    }

    /// The scratch for a transform of `data` in place. This prepares it.
    #[track_caller]
    pub fn scratch_bytes_in_place(
        &self,
        direction: Direction,
        data: &(impl Input<Complex<T>> + ?Sized),
    ) -> Result<usize> {
        self.0.scratch_bytes("scratch_bytes_in_place", direction, InPlace(data.buffer()?))
    }

    /// As [`forward_into`](Self::forward_into), with no scratch from the device's pool.
    #[track_caller]
    pub fn forward_into_with_scratch(
        &self,
        signal: &(impl Input<T> + ?Sized),
        spectrum: &mut (impl Output<Complex<T>> + ?Sized),
        scratch: &mut (impl Output<u8> + ?Sized),
    ) -> Result<()> {
        let placement = Apart(signal.buffer()?, spectrum.buffer_mut()?);
        self.0.run("forward_into_with_scratch", Forward, placement, Some(scratch.buffer_mut()?))
    }

    /// As [`inverse_into`](Self::inverse_into), with no scratch from the device's pool.
    #[track_caller]
    pub fn inverse_into_with_scratch(
        &self,
        spectrum: &(impl Input<Complex<T>> + ?Sized),
        signal: &mut (impl Output<T> + ?Sized),
        scratch: &mut (impl Output<u8> + ?Sized),
    ) -> Result<()> {
        let placement = Apart(spectrum.buffer()?, signal.buffer_mut()?);
        self.0.run("inverse_into_with_scratch", Inverse, placement, Some(scratch.buffer_mut()?))
    }

    /// As [`run_in_place`](Self::run_in_place), with no scratch from the device's pool.
    #[track_caller]
    pub fn run_in_place_with_scratch(
        &self,
        direction: Direction,
        data: &mut (impl Output<Complex<T>> + ?Sized),
        scratch: &mut (impl Output<u8> + ?Sized),
    ) -> Result<()> {
        let placement = InPlace(data.buffer_mut()?);
        self.0.run("run_in_place_with_scratch", direction, placement, Some(scratch.buffer_mut()?))
    }
}

impl<T> fmt::Display for RealPlan<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl<T> fmt::Debug for RealPlan<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
