//! A transform that has met its file, and its run on either engine.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use star_algos::paths::Precision;
use star_core::{Device, DeviceKind};
use star_fft::{Complex, Direction, Float, Transform, associative};

use super::grid::Grid;
use super::peaks::Search;
use super::samples::{Form, Samples, coordinates, index_of, spoken};
use super::{SignalFile, Spectrum};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};

/// What the associative engine takes and gives.
const WIDEST: Form = Form { precision: Precision::F64, is_complex: true };

/// The last bits of its results, which rounding reaches.
const NOISY_BITS: f64 = 5.0;

/// A transform of a file, with all of its settings decided.
pub(super) struct Job<'f> {
    pub file: &'f SignalFile,
    pub grid: Grid,
    pub is_inverse: bool,
    /// Whether the signal is known to be real, so that half of its spectrum mirrors the rest.
    pub is_real_signal: bool,
    /// Whether the spectrum that is read or written lacks that half.
    pub is_halved: bool,
    pub precision: Precision,
    /// Those of the associative engine, if that is to run.
    pub bits: Option<usize>,
    pub peaks: usize,
    pub notes: Vec<String>,
}

/// The shape and the type of an engine's input or output.
type Side = (Vec<usize>, Form);

impl<'f> Job<'f> {
    pub fn run(self, device: &Device) -> Result<Spectrum<'f>> {
        let (start, budget) = (Instant::now(), self.file.budget.remainder());
        let purpose = &format!("the transform of {} samples", spoken(&self.grid.shape));
        budget.remainder().claim(self.host_bytes(device), purpose)?;
        let memory = (&budget, purpose.as_str());

        let input = self.input(memory)?;
        let result = match (self.bits, input.form.is_single()) {
            (Some(bits), _) => self.on_bit_slices(&input, bits, device, memory),
            (None, true) => self.on_floats::<f32>(&input, device, memory),
            (None, false) => self.on_floats::<f64>(&input, device, memory),
        };
        let is_limited = budget.is_users_limit(device.memory_limit());
        let (values, plan_time) = result.map_err(|error| error.for_job(purpose, is_limited))?;
        refuse_overflow(&values)?;

        let is_real_signal =
            self.is_real_signal || self.is_inverse && self.grid.is_mirrored(&input);
        let (grid, rate) = (&self.grid, self.file.rate().unwrap_or(1.0));
        let bins = if self.is_inverse { &input } else { &values };
        let search =
            Search { grid, bins, is_mirrored: is_real_signal, rate, floor: self.noise_floor() };
        let peaks = search.strongest(self.peaks);
        let (device, solve_time) = (device.info().name.clone(), start.elapsed() - plan_time);
        let is_half = self.is_halved && !self.is_inverse;
        let shape = if is_half { grid.half_shape() } else { grid.shape.clone() };
        let job = Self { is_real_signal, ..self };
        Ok(Spectrum { job, values, shape, peaks, device, plan_time, solve_time })
    }

    /// The share of a peak that rounding may scatter to other bins. For floats it is the last
    /// quarter of the digits, since the samples were calculated too: `sin(x)` is only as exact as `x`.
    fn noise_floor(&self) -> f64 {
        let epsilon = self.file.samples.form.epsilon().max(Form::real(self.precision).epsilon());
        let bits = self.bits.filter(|_| !self.is_inverse);
        let fixed_point = bits.map_or(0.0, |bits| (NOISY_BITS - bits as f64).exp2().min(0.5));
        epsilon.powf(0.75).max(fixed_point)
    }

    /// What the engine takes, and what it gives.
    pub fn sides(&self) -> [Side; 2] {
        let (full, complex) = (|| self.grid.shape.clone(), Form::complex(self.precision));
        let [signal, spectrum] = match (self.bits, self.is_real_signal) {
            (Some(_), _) => [(full(), WIDEST), (full(), WIDEST)],
            (None, true) => {
                [(full(), Form::real(self.precision)), (self.grid.half_shape(), complex)]
            }
            (None, false) => [(full(), complex), (full(), complex)],
        };
        if self.is_inverse { [spectrum, signal] } else { [signal, spectrum] }
    }

    pub fn is_as_read(&self, (shape, form): &Side) -> bool {
        self.file.shape() == shape && self.file.samples.form == *form
    }

    /// The file's samples as the engine takes them: converted, and padded or mirrored.
    fn input(&self, memory: (&Budget, &str)) -> Result<Cow<'f, Samples>> {
        let ([side, _], read) = (self.sides(), &self.file.samples);
        if self.is_as_read(&side) {
            return Ok(Cow::Borrowed(read));
        }
        let (shape, form) = side;
        let copy = Samples::collect(&shape, form, memory, |offset| match () {
            () if shape == read.shape => read.at(offset),
            () if self.is_inverse && self.is_halved => {
                self.grid.value(read, &index_of(offset, &shape))
            }
            () => unpadded(offset, &shape, &read.shape).map_or(Complex::ZERO, |at| read.at(at)),
        })?;
        refuse_overflow(&copy)?;
        Ok(Cow::Owned(copy))
    }

    fn direction(&self) -> Direction {
        if self.is_inverse { Direction::Inverse } else { Direction::Forward }
    }

    /// The result of the tuned engine, and the time that planning took.
    fn on_floats<T: Float + Pod>(
        &self,
        input: &Samples,
        device: &Device,
        memory @ (budget, purpose): (&Budget, &str),
    ) -> Result<(Samples, Duration)> {
        let [_, (shape, form)] = self.sides();
        let mut output = Samples::zeros(&shape, form, memory)?;
        let (from, to) = (input.bytes(), output.bytes_mut());
        let (start, transform) =
            (Instant::now(), Transform::new(&self.grid.shape).axes(&self.grid.axes));
        let before = device.stats().bytes_in_use;
        // On a CPU, the plan's tables and its scratch are the host's memory too.
        let planned = |scratch: usize| -> Result<Duration> {
            let stats = device.stats();
            if device.info().kind == DeviceKind::Cpu {
                budget.claim(stats.bytes_in_use.saturating_sub(before) + scratch, purpose)?;
                // What planning left in the pool would stay beside a scratch that it cannot hold.
                if stats.bytes_pooled < scratch {
                    device.trim()?;
                }
            }
            Ok(start.elapsed())
        };
        let plan_time;
        if self.is_real_signal {
            let plan = transform.plan_real::<T>(device)?;
            plan_time = planned(plan.scratch_bytes())?;
            match self.is_inverse {
                true => plan
                    .inverse_into(cast_slice::<_, Complex<T>>(from), cast_slice_mut::<_, T>(to))?,
                false => plan
                    .forward_into(cast_slice::<_, T>(from), cast_slice_mut::<_, Complex<T>>(to))?,
            }
        } else {
            let plan = transform.plan::<T>(device)?;
            plan_time = planned(plan.scratch_bytes())?;
            let (from, to) =
                (cast_slice::<_, Complex<T>>(from), cast_slice_mut::<_, Complex<T>>(to));
            plan.run(self.direction(), from, to)?;
        }
        Ok((output, plan_time))
    }

    /// The result of the associative engine, and the time that planning took.
    fn on_bit_slices(
        &self,
        input: &Samples,
        bits: usize,
        device: &Device,
        memory: (&Budget, &str),
    ) -> Result<(Samples, Duration)> {
        let (start, Grid { shape, axes }) = (Instant::now(), &self.grid);
        let plan = associative::Plan::new(device, shape, axes, bits)?;
        let plan_time = start.elapsed();
        let result = plan.transform(self.direction(), cast_slice(input.bytes()))?;
        let form =
            Form { precision: self.precision, is_complex: !(self.is_inverse && self.is_halved) };
        Ok((Samples::collect(shape, form, memory, |offset| result[offset])?, plan_time))
    }
}

/// Where the sample at `offset` in the `padded` shape lies in `shape`, unless it is padding.
fn unpadded(offset: usize, padded: &[usize], shape: &[usize]) -> Option<usize> {
    let mut places = coordinates(offset, padded).zip(shape.iter().rev());
    let step = |(offset, stride), (here, &length): (usize, &usize)| {
        (here < length).then(|| (offset + here * stride, stride * length))
    };
    Some(places.try_fold((0, 1), step)?.0)
}

fn refuse_overflow(samples: &Samples) -> Result<()> {
    if samples.first_not_finite().is_none() {
        return Ok(());
    }
    let remedy = if samples.form.is_single() { "pass --precision f64" } else { "scale them down" };
    let range = samples.form.precision_name();
    let cause = format!("the samples or their sums are beyond the range of {range}; {remedy}");
    Err(Error::new(ErrorKind::Overflow, cause))
}
