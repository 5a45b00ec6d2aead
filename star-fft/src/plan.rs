//! The plan of a complex transform.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use star_core::{Array, Device, Result, Site};

use crate::planned::Placement::{Apart, InPlace};
use crate::planned::Planned;
use crate::{Complex, Direction, Float, Input, Output};

/// A [`Transform`](crate::Transform) of complex numbers, prepared for one device.
///
/// ```
/// # use star_core::*;
/// # use star_fft::*;
/// # let device = Device::cpu();
/// let plan = Transform::new(&[4]).plan::<f64>(&device)?;
/// let signal = [0.0, 1.0, 0.0, 0.0].map(Complex::from);
///
/// let mut spectrum = [Complex::ZERO; 4];
/// plan.run(Direction::Forward, &signal, &mut spectrum)?;
/// assert_eq!(spectrum, [Complex::ONE, -Complex::I, -Complex::ONE, Complex::I]);
///
/// let on_device = Array::from_values(&device, &spectrum)?;
/// assert_eq!(plan.inverse(&on_device).to_vec()?, signal);
/// # Ok::<(), Error>(())
/// ```
///
/// Planning prepares the transform of packed data out of place. Any other layout or placement is
/// prepared at its first use, and kept. Clones share all that, and threads may run a plan at once.
/// It prints its passes over memory.
#[derive(Clone)]
pub struct Plan<T>(Arc<Planned>, PhantomData<T>);

impl<T: Float> Plan<T> {
    pub(crate) fn new(planned: Arc<Planned>) -> Self {
        Self(planned, PhantomData)
    }

    /// The shape of the signal, and of its spectrum.
    pub fn shape(&self) -> &[usize] {
        &self.0.signal.shape
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        self.0.device()
    }
}

/// # On arrays
///
/// A capture records these. If one fails, its result carries the error.
impl<T: Float> Plan<T> {
    /// The spectrum of a signal.
    #[track_caller]
    pub fn forward(&self, signal: &Array<Complex<T>>) -> Array<Complex<T>> {
        self.0.apply(Site::of("forward"), Direction::Forward, signal)
    }

    /// The signal of a spectrum.
    #[track_caller]
    pub fn inverse(&self, spectrum: &Array<Complex<T>>) -> Array<Complex<T>> {
        self.0.apply(Site::of("inverse"), Direction::Inverse, spectrum)
    }

    /// Replaces a signal by its spectrum. No clone of the array sees the change.
    #[track_caller]
    pub fn forward_in_place(&self, data: &mut Array<Complex<T>>) {
        self.0.apply_in_place(Site::of("forward_in_place"), Direction::Forward, data);
    }

    /// Replaces a spectrum by its signal. No clone of the array sees the change.
    #[track_caller]
    pub fn inverse_in_place(&self, data: &mut Array<Complex<T>>) {
        self.0.apply_in_place(Site::of("inverse_in_place"), Direction::Inverse, data);
    }
}

/// # On borrowed memory
///
/// A GPU copies the host's memory over and back, and waits. Work on its own memory is only queued:
/// on the stream of the output, after the work on the stream of every other argument, and before
/// their later work.
impl<T: Float> Plan<T> {
    /// Transforms `input`, which stays as it is, into `output`.
    #[track_caller]
    pub fn run(
        &self,
        direction: Direction,
        input: &(impl Input<Complex<T>> + ?Sized),
        output: &mut (impl Output<Complex<T>> + ?Sized),
    ) -> Result<()> {
        self.0.run("run", direction, Apart(input.buffer()?, output.buffer_mut()?), None)
    }

    /// Transforms `data` where it lies.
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
///
/// The scratch must be on the plan's device, and start at a multiple of a complex number's size.
/// What it holds does not matter.
impl<T: Float> Plan<T> {
    /// The scratch for packed data out of place that starts at multiples of a complex number's size.
    pub fn scratch_bytes(&self) -> usize {
        self.0.first().scratch_bytes
    }

    /// The scratch for a transform between these two, in either direction. This prepares it.
    #[track_caller]
    pub fn scratch_bytes_for(
        &self,
        input: &(impl Input<Complex<T>> + ?Sized),
        output: &(impl Input<Complex<T>> + ?Sized),
    ) -> Result<usize> {
        let placement = Apart(input.buffer()?, output.buffer()?);
        self.0.scratch_bytes("scratch_bytes_for", Direction::Forward, placement)
    }

    /// The scratch for a transform of `data` in place, in either direction. This prepares it.
    #[track_caller]
    pub fn scratch_bytes_in_place(
        &self,
        data: &(impl Input<Complex<T>> + ?Sized),
    ) -> Result<usize> {
        self.0.scratch_bytes("scratch_bytes_in_place", Direction::Forward, InPlace(data.buffer()?))
    }

    /// As [`run`](Self::run), with no scratch from the device's pool.
    #[track_caller]
    pub fn run_with_scratch(
        &self,
        direction: Direction,
        input: &(impl Input<Complex<T>> + ?Sized),
        output: &mut (impl Output<Complex<T>> + ?Sized),
        scratch: &mut (impl Output<u8> + ?Sized),
    ) -> Result<()> {
        let placement = Apart(input.buffer()?, output.buffer_mut()?);
        self.0.run("run_with_scratch", direction, placement, Some(scratch.buffer_mut()?))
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

impl<T> fmt::Display for Plan<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl<T> fmt::Debug for Plan<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
