//! Runs a case between guards, on dirty scratch, and holds the result to the oracle.

use std::error::Error;

use star_core::{Device, Result, ViewMut};
use star_fft::{Complex, Direction, Plan, RealPlan};

use super::case::{Case, Sample};
use super::region::{Elements, Region};
use super::{Precision, relative_error};
use crate::devices::is_cpu;

type Outcome<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Fails with every case that is wrong on one of the devices.
#[track_caller]
pub fn check_all(devices: &[Device], cases: impl IntoIterator<Item = Case>) {
    const MOST_FAULTS: usize = 12;
    let runs = cases.into_iter().filter(|_| !devices.is_empty()).flat_map(|case| {
        let single = case.precisions.contains(&32).then(|| faults::<f32>(devices, &case));
        let double = case.precisions.contains(&64).then(|| faults::<f64>(devices, &case));
        single.into_iter().chain(double).flatten()
    });
    let faults: Vec<String> = runs.take(MOST_FAULTS).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}

fn faults<T: Precision>(devices: &[Device], case: &Case) -> Vec<String> {
    let oracle = case.oracle();
    let (samples, bound) = (oracle.samples::<T>(), oracle.bound::<T>());
    let check = |device: &Device| -> Outcome {
        let plan = match case.is_real {
            true => Planned::Real(case.transform().plan_real::<T>(device)?),
            false => Planned::Complex(case.transform().plan::<T>(device)?),
        };
        let trial = Trial { case, device, plan, bound };
        for sample in &samples {
            let explain = |fault| format!("{:?}: {fault}\n{:?}", sample.direction, trial.plan);
            trial.run(sample).map_err(explain)?;
        }
        Ok(())
    };
    let fault = |device: &Device| {
        let (fault, bits) = (check(device).err()?, 8 * size_of::<T>());
        Some(format!("f{bits} on {}: {case:?}\n{fault}", device.info().details))
    };
    devices.iter().filter_map(fault).collect()
}

#[derive(Debug)]
enum Planned<T> {
    Complex(Plan<T>),
    Real(RealPlan<T>),
}

struct Trial<'a, T> {
    case: &'a Case,
    device: &'a Device,
    plan: Planned<T>,
    bound: f64,
}

impl<T: Precision> Trial<'_, T> {
    fn run(&self, Sample { direction, input, expected }: &Sample) -> Outcome {
        let [signal, spectrum] = self.elements();
        let (from, to) = match direction {
            Direction::Forward => (&signal, &spectrum),
            Direction::Inverse => (&spectrum, &signal),
        };
        let home = if self.case.on_host { &Device::cpu() } else { self.device };
        let region = |room: &Elements, contents| {
            Region::<T>::new(home, (self.case.offset, room.extent()), contents)
        };
        let (found, changed) = if self.case.in_place {
            let mut data = region(&spectrum, Some((from, input)))?;
            self.run_in_place(*direction, &mut data.view(&spectrum))?;
            data.finish(Some(to), Some(&spectrum))?
        } else {
            let (mut source, mut target) = (region(from, Some((from, input)))?, region(to, None)?);
            self.run_apart(*direction, (&mut source, from), (&mut target, to))?;
            ensure_unchanged("input", source.finish(None, None)?.1)?;
            target.finish(Some(to), Some(to))?
        };
        ensure_unchanged("output's guard", changed)?;

        let error = relative_error(&found, expected);
        if error <= self.bound {
            return Ok(());
        }
        let miss = |&i: &usize| (found[i] - expected[i]).norm().min(f64::MAX);
        let worst = (0..found.len()).rev().max_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap();
        let (error, bound) = (error / T::EPSILON, self.bound / T::EPSILON);
        let (found, expected) = (found[worst], expected[worst]);
        Err(format!(
            "the error is {error:.3e} epsilons, over {bound:.2}; element {worst} is {found}, not {expected}"
        ))?
    }

    /// Those of the signal and of the spectrum.
    fn elements(&self) -> [Elements; 2] {
        let (case, bins) = (self.case, self.case.spectrum_shape());
        let spectrum = Elements { strides: case.layouts[1].strides(&bins), shape: bins, parts: 2 };
        let strides = match case.halved() {
            _ if !case.in_place => case.layouts[0].strides(&case.shape),
            None => spectrum.strides.clone(),
            Some(halved) => {
                let doubled = |(axis, stride)| if axis == halved { 1 } else { 2 * stride };
                spectrum.strides.iter().enumerate().map(doubled).collect()
            }
        };
        let parts = if case.is_real { 1 } else { 2 };
        [Elements { shape: case.shape.clone(), strides, parts }, spectrum]
    }

    fn run_apart(
        &self,
        direction: Direction,
        (source, from): (&mut Region<T>, &Elements),
        (target, to): (&mut Region<T>, &Elements),
    ) -> Outcome {
        match (&self.plan, direction) {
            (Planned::Complex(plan), _) => {
                let (input, output) = (&source.view(from), &mut target.view(to));
                let bytes = plan.scratch_bytes_for(input, output)?;
                self.with_scratch(direction, bytes, |x| {
                    plan.run_with_scratch(direction, input, output, x)
                })
            }
            (Planned::Real(plan), Direction::Forward) => {
                let (signal, spectrum) = (&source.view(from), &mut target.view(to));
                let bytes = plan.scratch_bytes_for(direction, signal, spectrum)?;
                self.with_scratch(direction, bytes, |x| {
                    plan.forward_into_with_scratch(signal, spectrum, x)
                })
            }
            (Planned::Real(plan), Direction::Inverse) => {
                let (spectrum, signal) = (&source.view(from), &mut target.view(to));
                let bytes = plan.scratch_bytes_for(direction, signal, spectrum)?;
                self.with_scratch(direction, bytes, |x| {
                    plan.inverse_into_with_scratch(spectrum, signal, x)
                })
            }
        }
    }

    fn run_in_place(&self, direction: Direction, data: &mut ViewMut<'_, Complex<T>>) -> Outcome {
        let bytes = match &self.plan {
            Planned::Complex(plan) => plan.scratch_bytes_in_place(data)?,
            Planned::Real(plan) => plan.scratch_bytes_in_place(direction, data)?,
        };
        self.with_scratch(direction, bytes, |scratch| match &self.plan {
            Planned::Complex(plan) => plan.run_in_place_with_scratch(direction, data, scratch),
            Planned::Real(plan) => plan.run_in_place_with_scratch(direction, data, scratch),
        })
    }

    /// Lends just that many bytes, aligned no better than they must be.
    fn with_scratch(
        &self,
        direction: Direction,
        bytes: usize,
        run: impl FnOnce(&mut ViewMut<'_, u8>) -> Result<()>,
    ) -> Outcome {
        let numbers = bytes.div_ceil(size_of::<T>());
        let mut scratch = Region::<T>::new(self.device, (2, numbers), None)?;
        run(&mut scratch.flat())?;
        let used = Elements { shape: vec![numbers], strides: vec![1], parts: 1 };
        ensure_unchanged("scratch's guard", scratch.finish(None, Some(&used))?.1)?;

        let data = self.case.spectrum_shape().iter().product::<usize>() * size_of::<Complex<T>>();
        let most = data * self.most_scratch_percent(direction) / 100;
        // A GPU also keeps a few counters there.
        if bytes > most + most / 10_000 && self.case.is_smooth(13) {
            Err(format!("{data} bytes of data need {bytes} of scratch"))?;
        }
        Ok(())
    }

    /// The manual's bound for lengths without large primes, in percent of the spectrum's size.
    fn most_scratch_percent(&self, direction: Direction) -> usize {
        let case = self.case;
        let Some(len) = case.halved().map(|axis| case.shape[axis]) else { return 100 };
        let may_copy_spectrum = (direction == Direction::Inverse && !case.in_place)
            && case.axes.len() > 1
            && (len == 1 || !is_cpu(self.device));
        (if len % 2 == 1 { 104 } else { 100 }) + if may_copy_spectrum { 100 } else { 0 }
    }
}

fn ensure_unchanged(what: &str, changed: Option<isize>) -> Outcome {
    changed.map_or(Ok(()), |place| Err(format!("the {what} was written at real number {place}"))?)
}
