//! A library's plan with its buffers on a device, as a contender.

use std::ops::Range;
use std::time::Duration;

use star_machine::Array;

use super::case::{BYTES_IN_CACHE, Problem};
use super::check::Check;
use super::libraries::{Job, Library, Operands, Transformer, copy};
use super::noise::{Noise, Real};
use crate::peer::lend;
use crate::{Contender, Measure, Result};

pub(super) struct Runner<'a, T> {
    problem: &'a Problem,
    plan: Box<dyn Transformer<T>>,
    noise: &'a Noise<T>,
    input: Array<T>,
    /// Zeros at first, so that no library inherits the last one's result.
    output: Array<T>,
}

impl<'a, T: Real> Runner<'a, T> {
    /// The job must be on the noise's device.
    pub fn new(library: Library<T>, job: Job<'a>, noise: &'a Noise<T>) -> Result<Self> {
        let Job { device, problem, .. } = job;
        assert!(device == noise.device() && problem.precision == T::PRECISION);
        let plan = (library.plan)(job)?;
        let input = noise.at_least(problem.input_len())?;
        Ok(Self { problem, plan, noise, input, output: Array::zeros(device, problem.output_len()) })
    }

    /// Restores the input, and times that many transforms. Where a library overwrites its input,
    /// all but the first work on what the last one left.
    pub fn time(&mut self, calls: u64) -> Result<Duration> {
        let device = self.noise.device();
        self.with_operands(|plan, operands| {
            plan.load(operands);
            device.synchronize()?;
            let mut outcome = Ok(());
            // SAFETY: `new` made the buffers for the job that it planned.
            let run = || outcome = (0..calls).try_for_each(|_| unsafe { plan.run(operands) });
            let elapsed = device.time(run)?;
            outcome.map(|()| elapsed)
        })
    }

    /// Transforms the input once more, and leaves the spectra where [`read`](Self::read) finds them.
    pub fn transform(&mut self) -> Result<()> {
        self.with_operands(|plan, operands| {
            plan.load(operands);
            // SAFETY: as in `time`.
            unsafe { plan.run(operands)? };
            plan.store(operands);
            Ok(())
        })
    }

    /// A range of the output, which may be far too large to bring to the host whole.
    pub fn read(&self, range: Range<usize>) -> Result<Vec<T>> {
        assert!(range.end <= self.output.len());
        let mut values = bytemuck::zeroed_vec(range.len());
        let (start, bytes) = (range.start * size_of::<T>(), bytemuck::cast_slice_mut(&mut values));
        lend(&self.output, |place| {
            // SAFETY: the range lies within the array, which is on this device.
            let done =
                unsafe { self.noise.device().backend().download(place.address + start, bytes) };
            Ok(done?)
        })?;
        Ok(values)
    }

    fn with_operands<R>(
        &mut self,
        body: impl FnOnce(&mut dyn Transformer<T>, &mut Operands<'_, T>) -> Result<R>,
    ) -> Result<R> {
        let Self { problem, plan, input, output, .. } = self;
        input.lend(|input| {
            output.lend_mut(|mut output| {
                let mut operands = Operands::of(&input, &mut output, problem)?;
                if problem.in_place {
                    // SAFETY: both buffers have at least the problem's lengths.
                    unsafe {
                        copy::input_to_output(
                            &mut operands,
                            problem.input_len(),
                            problem.bytes() > BYTES_IN_CACHE,
                        )?
                    };
                    operands = operands.in_place();
                }
                body(&mut **plan, &mut operands)
            })
        })??
    }
}

/// What a runner's output must be.
#[derive(Clone, Copy)]
pub(super) enum Expected<'a> {
    Spectra(&'a Check<'a>),
    /// The input, of which both ends are compared.
    Copy,
}

pub(super) struct Checked<'a, T>(pub Runner<'a, T>, pub Expected<'a>);

impl<T: Real> Contender for Checked<'_, T> {
    fn time(&mut self, calls: u64) -> Result<Duration> {
        self.0.time(calls)
    }

    fn verify(&mut self) -> Result<bool> {
        let Self(runner, expected) = self;
        runner.transform()?;
        let is_right = match expected {
            Expected::Spectra(check) => check.passes(|range| runner.read(range))?,
            Expected::Copy => {
                let last = runner.problem.input_len() - 1;
                runner.read(0..1)? == [T::noise(0)]
                    && runner.read(last..last + 1)? == [T::noise(last as u64)]
            }
        };
        if !is_right {
            runner.noise.discard();
        }
        Ok(is_right)
    }

    fn figures(&self) -> Vec<(Measure, f64)> {
        let scratch = self.0.plan.scratch_bytes();
        scratch.map(|bytes| (Measure::ScratchBytes, bytes as f64)).into_iter().collect()
    }
}
