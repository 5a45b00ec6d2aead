//! Convolution and correlation by way of the spectra's product.

mod extent;

use std::fmt;
use std::sync::Arc;

use star_core::{Array, Device, Item, Result, Site};

use crate::elementwise::{Product, Window, WindowAxis, WindowStep};
use crate::planned::Planned;
use crate::transform::{ensure_room, ensure_shape};
use crate::values::{ensure_axes_agree, ensure_filled, shaped};
use crate::{Complex, Direction, Float, Transform, Values};
pub use extent::Mode;
use extent::{Extent, extents};

/// What a signal is made of: `f32`, `f64`, or a complex number of either.
pub trait Sample: Item {
    /// Its precision.
    type Real: Float;
}

impl<T: Float> Sample for T {
    type Real = T;
}

impl<T: Float> Sample for Complex<T> {
    type Real = T;
}

/// The convolution of two signals of one axis: element `k` is the sum of `a[j] * b[k - j]`.
///
/// ```
/// # use star_fft::{self as fft, Mode};
/// let product = fft::convolve(&[1.0_f64, 2.0, 3.0], &[1.0, 10.0], Mode::Full)?;
/// assert!(product.iter().map(|x| x.round()).eq([1.0, 12.0, 23.0, 30.0]));
/// # Ok::<(), star_core::Error>(())
/// ```
///
/// Slices are convolved on the CPU, and arrays on their device. This plans at every call. For more
/// axes, or for many calls, make a [`Convolution`].
#[track_caller]
pub fn convolve<T: Sample, A: Values<T> + ?Sized>(
    a: &A,
    b: &(impl Values<T, Output = A::Output> + ?Sized),
    mode: Mode,
) -> A::Output {
    once(Site::of("convolve"), Operation::Convolve, a, b, mode)
}

/// As [`convolve`], with `b` reversed and conjugated. In the full result, element `k` is the sum of
/// `a[j + lag] * b[j].conj()`, for `lag = k - (b.len() - 1)`.
#[track_caller]
pub fn correlate<T: Sample, A: Values<T> + ?Sized>(
    a: &A,
    b: &(impl Values<T, Output = A::Output> + ?Sized),
    mode: Mode,
) -> A::Output {
    once(Site::of("correlate"), Operation::Correlate, a, b, mode)
}

fn once<T: Sample, A: Values<T> + ?Sized>(
    site: Site,
    operation: Operation,
    a: &A,
    b: &(impl Values<T> + ?Sized),
    mode: Mode,
) -> A::Output {
    let (device, lens) = (a.home_device(), [a.element_count(), b.element_count()]);
    A::give_values(site, (&device, mode.len(lens[0], lens[1])), || {
        let operands = [a.array_on(&device)?, b.array_on(&device)?];
        Convolution::plan(&device, [&[lens[0]], &[lens[1]]], mode)?.apply(site, operation, operands)
    })
}

#[derive(Clone, Copy)]
enum Operation {
    Convolve,
    Correlate,
}

/// The convolution and correlation of two row-major shapes, prepared for one device.
///
/// ```
/// # use star_core::*;
/// # use star_fft::*;
/// # let device = Device::cpu();
/// let blur = Convolution::<f32>::new(&device, &[480, 640], &[5, 5], Mode::Same)?;
/// let image = Array::from_values(&device, &vec![1.0; 480 * 640])?;
/// let weights = Array::from_values(&device, &[0.04; 25])?;
/// let blurred = blur.convolve(&image, &weights).to_vec()?;
/// assert!((blurred[240 * 640 + 320] - 1.0).abs() < 1e-5);
/// # Ok::<(), Error>(())
/// ```
///
/// An axis on which `b` has length 1 is a batch, and is not transformed. Rounding errors are
/// relative to the whole result, not to each element, and one NaN spoils all of it.
#[derive(Clone)]
pub struct Convolution<T: Sample> {
    operands: [Vec<usize>; 2],
    shape: Vec<usize>,
    planned: Arc<Planned>,
    /// By operand.
    pads: [Arc<WindowStep<T>>; 2],
    /// By operation.
    products: [Arc<Product<T::Real>>; 2],
    crops: [Arc<WindowStep<T>>; 2],
}

impl<T: Sample> Convolution<T> {
    /// Prepares them for operands of the shapes `a` and `b`, which have as many axes.
    #[track_caller]
    pub fn new(device: &Device, a: &[usize], b: &[usize], mode: Mode) -> Result<Self> {
        Site::of("Convolution::new").run(|| Self::plan(device, [a, b], mode))
    }

    /// The shape of a result.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// As [`convolve`], along every axis. Slices are copied to the device and back.
    #[track_caller]
    pub fn convolve<A: Values<T> + ?Sized>(
        &self,
        a: &A,
        b: &(impl Values<T, Output = A::Output> + ?Sized),
    ) -> A::Output {
        self.call(Site::of("convolve"), Operation::Convolve, a, b)
    }

    /// As [`correlate`], along every axis. Slices are copied to the device and back.
    #[track_caller]
    pub fn correlate<A: Values<T> + ?Sized>(
        &self,
        a: &A,
        b: &(impl Values<T, Output = A::Output> + ?Sized),
    ) -> A::Output {
        self.call(Site::of("correlate"), Operation::Correlate, a, b)
    }

    fn plan(device: &Device, operands: [&[usize]; 2], mode: Mode) -> Result<Self> {
        for shape in operands {
            ensure_shape(shape)?;
            ensure_room(device, shape, size_of::<T>())?;
        }
        let extents = extents(operands[0], operands[1], mode)?;
        let padded: Vec<usize> = extents.iter().map(|x| x.padded).collect();
        let axes: Vec<usize> = (0..padded.len()).filter(|&i| extents[i].is_transformed).collect();
        let real_bytes = size_of::<T::Real>();
        let halved = axes.last().copied().filter(|_| size_of::<T>() == real_bytes);
        let planned =
            Planned::new(&Transform::new(&padded).axes(&axes), device, real_bytes, halved)?;

        let window = |name, axis: fn(&Extent) -> WindowAxis| {
            Window::new(extents.iter().map(axis)).prepare(name, device)
        };
        let product = |conjugates| Product::new(device, planned.spectrum.len, conjugates);
        Ok(Self {
            operands: operands.map(<[usize]>::to_vec),
            shape: extents.iter().map(|x| x.len).collect(),
            pads: [window("pad", Extent::pad_of_a)?, window("pad", Extent::pad_of_b)?],
            products: [product(false)?, product(true)?],
            crops: [window("crop", Extent::convolution)?, window("crop", Extent::correlation)?],
            planned,
        })
    }

    fn call<A: Values<T> + ?Sized>(
        &self,
        site: Site,
        operation: Operation,
        a: &A,
        b: &(impl Values<T> + ?Sized),
    ) -> A::Output {
        let device = self.planned.device();
        A::give_values(site, (device, self.shape.iter().product()), || {
            self.apply(site, operation, [a.array_on(device)?, b.array_on(device)?])
        })
    }

    fn apply(&self, site: Site, operation: Operation, [a, b]: [Array<T>; 2]) -> Result<Array<T>> {
        for (shape, operand) in self.operands.iter().zip([&a, &b]) {
            ensure_filled(shape, operand.len()).and(ensure_axes_agree(operand.shape(), shape))?;
        }
        let source = a.shape().to_vec();
        let spectrum = |pad: &Arc<WindowStep<T>>, operand: Array<T>| -> Array<Complex<T::Real>> {
            self.planned.apply(site, Direction::Forward, &pad.apply(site, &operand))
        };
        let mut product = spectrum(&self.pads[0], a);
        self.products[operation as usize].apply(site, &mut product, &spectrum(&self.pads[1], b));
        let cyclic = self.planned.apply(site, Direction::Inverse, &product);
        drop(product);
        Ok(shaped(self.crops[operation as usize].apply(site, &cyclic), &self.shape, &source))
    }
}

impl<T: Sample> fmt::Debug for Convolution<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b] = &self.operands;
        write!(f, "convolution of {a:?} and {b:?} into {:?}, by a {}", self.shape, self.planned)
    }
}
