//! A job, run by the emulator and compared with the definition of the transform.

use std::f64::consts::TAU;

use num_complex::Complex;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use star_core::backend::GpuLimits;

use super::emulator;
use crate::cuda::schedule::Schedule;
use crate::cuda::tuning::Target;
use crate::engine::{Axis, Call, Job, Kind};
use crate::{Direction, Float};

/// What memory holds where no element is.
const GUARD: f64 = -77.0;

#[derive(Clone, Debug)]
pub struct Case {
    pub shape: Vec<usize>,
    pub axes: Vec<usize>,
    pub is_real: bool,
    pub direction: Direction,
    pub in_place: bool,
    /// Misaligns both sides. Out of place, it also leaves gaps, and shuffles the axes in memory.
    pub is_awkward: bool,
    pub limits: GpuLimits,
}

/// One side's elements in memory.
struct Placement {
    shape: Vec<usize>,
    strides: Vec<usize>,
    reals: usize,
}

impl Placement {
    /// Gives the axes another order in memory.
    fn shuffle(&mut self, random: &mut StdRng) {
        let mut stride = self.strides[self.shape.len() - 1];
        for axis in rand::seq::index::sample(random, self.shape.len(), self.shape.len()) {
            self.strides[axis] = stride;
            stride *= self.shape[axis];
        }
    }

    fn new(shape: &[usize], reals: usize, step: usize) -> Self {
        let strides = (0..shape.len()).map(|i| step * shape[i + 1..].iter().product::<usize>());
        Self { shape: shape.to_vec(), strides: strides.collect(), reals }
    }

    /// For each element in row-major order, the place of its real part.
    fn offsets(&self) -> Vec<usize> {
        self.shape.iter().zip(&self.strides).fold(vec![0], |starts, (&len, &stride)| {
            starts.iter().flat_map(|x| (0..len).map(move |i| x + i * stride * self.reals)).collect()
        })
    }
}

impl Case {
    fn halved(&self) -> Option<usize> {
        self.axes.last().copied().filter(|_| self.is_real)
    }

    /// The signal's and the spectrum's.
    fn placements(&self) -> [Placement; 2] {
        let mut bins = self.shape.clone();
        self.halved().into_iter().for_each(|axis| bins[axis] = bins[axis] / 2 + 1);
        let step = |step| if self.is_awkward && !self.in_place { step } else { 1 };
        let mut spectrum = Placement::new(&bins, 2, step(2));
        let mut signal = Placement::new(&self.shape, if self.is_real { 1 } else { 2 }, step(3));
        if self.is_real && self.in_place {
            let last = bins.len() - 1;
            (0..last).for_each(|axis| signal.strides[axis] = 2 * spectrum.strides[axis]);
        }
        if self.is_awkward && !self.in_place {
            let random = &mut StdRng::seed_from_u64(self.shape[0] as u64);
            [&mut signal, &mut spectrum].into_iter().for_each(|side| side.shuffle(random));
        }
        [signal, spectrum]
    }

    pub fn schedule<T: Float>(&self) -> Schedule {
        let is_forward = self.direction == Direction::Forward;
        let [signal, spectrum] = self.placements();
        let (input, output) = if is_forward { (signal, spectrum) } else { (spectrum, signal) };
        let axis = |i| Axis {
            len: self.shape[i],
            is_transformed: self.axes.contains(&i),
            input_stride: input.strides[i],
            output_stride: output.strides[i],
        };
        let kind = match self.halved() {
            None => Kind::Complex,
            Some(halved) if is_forward => Kind::RealToComplex { halved },
            Some(halved) => Kind::ComplexToReal { halved },
        };
        let axes = (0..self.shape.len()).map(axis).collect();
        let job = Job { kind, axes, in_place: self.in_place, is_aligned: !self.is_awkward };
        Schedule::new(&job, &Target { limits: self.limits, is_double: T::IS_DOUBLE })
    }

    /// A random signal, and its spectrum.
    fn signal_and_spectrum(&self) -> [Vec<Complex<f64>>; 2] {
        let mut random = StdRng::seed_from_u64(5);
        let mut number = || f64::from(random.random_range(-1.0_f32..1.0));
        let mut point = |_| Complex::new(number(), if self.is_real { 0.0 } else { number() });
        let signal: Vec<_> = (0..self.shape.iter().product()).map(&mut point).collect();
        let whole = Placement::new(&self.shape, 1, 1);
        let spectrum = self.axes.iter().fold(signal.clone(), |x, &axis| {
            let (len, stride) = (self.shape[axis], whole.strides[axis]);
            let roots: Vec<_> =
                (0..len).map(|k| Complex::cis(-TAU * k as f64 / len as f64)).collect();
            let bin = |at: usize| {
                let (k, x) = (at / stride % len, &x);
                (0..len).map(|j| x[at - k * stride + j * stride] * roots[j * k % len]).sum()
            };
            (0..x.len()).map(bin).collect()
        });
        let [_, Placement { shape, .. }] = self.placements();
        let kept = Placement { shape, ..whole }.offsets();
        [signal, kept.into_iter().map(|at| spectrum[at]).collect()]
    }

    pub fn check<T: Float>(&self) {
        let ([signal, spectrum], [at_signal, at_spectrum]) =
            (self.signal_and_spectrum(), self.placements());
        let points: usize = self.axes.iter().map(|&axis| self.shape[axis]).product();
        let (given, from, wanted, to, scale) = match self.direction {
            Direction::Forward => (signal, at_signal, spectrum, at_spectrum, 1.0),
            Direction::Inverse => (spectrum, at_spectrum, signal, at_signal, 1.0 / points as f64),
        };
        // Input, output and scratch share one allocation, with guards around each.
        let schedule = self.schedule::<T>();
        let room = 8 * given.len().max(wanted.len()) + 64;
        let mut memory =
            vec![T::round_from(GUARD); 2 * room + schedule.scratch_bytes / size_of::<T>() + 64];
        let aligned = 16 + memory.as_ptr().align_offset(2 * size_of::<T>());
        let input = aligned + usize::from(self.is_awkward);
        let (output, scratch) = (input + if self.in_place { 0 } else { room }, aligned + 2 * room);
        for (at, value) in from.offsets().into_iter().zip(given) {
            let parts = [value.re, value.im].map(T::round_from);
            memory[input + at..][..from.reals].copy_from_slice(&parts[..from.reals]);
        }
        let mut expected = memory.clone();
        let start = memory.as_mut_ptr();
        let address = |at: usize| start.wrapping_add(at) as usize;
        let call = Call {
            input: address(input),
            output: address(output),
            scratch: address(scratch),
            direction: self.direction,
            scale,
            stream: None,
        };
        // SAFETY: the memory holds all three, and is not used meanwhile.
        unsafe { emulator::run::<T>(&schedule, call) };

        let (mut error, mut energy) = (0.0, 0.0);
        for (at, value) in to.offsets().into_iter().zip(wanted) {
            for (at, part) in (output + at..).zip([value.re, value.im]).take(to.reals) {
                error += (memory[at].into() - part).powi(2);
                energy += part.powi(2);
                expected[at] = memory[at];
            }
        }
        // The definition's plain sums limit the bound in `f64`.
        let bound = if T::IS_DOUBLE { 1e-14 } else { 4e-7 };
        let passes: Vec<_> = schedule.kernels.iter().map(ToString::to_string).collect();
        assert!(
            (error / energy).sqrt() < bound,
            "{}: {self:?} {passes:#?}",
            (error / energy).sqrt()
        );
        let scratch = scratch..scratch + schedule.scratch_bytes.div_ceil(size_of::<T>());
        let padding = if self.is_real && self.in_place { input..input + room / 4 } else { 0..0 };
        let is_kept =
            |at| scratch.contains(&at) || padding.contains(&at) || memory[at] == expected[at];
        assert!((0..memory.len()).all(is_kept), "a stray write: {self:?} {passes:#?}");
    }
}
