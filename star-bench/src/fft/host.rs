//! A transform on a GPU of data that starts and ends on the host.

use std::cell::RefCell;

use star_machine::{Array, Device, HostBuffer};

use super::case::Problem;
use super::check::Check;
use super::libraries::Library;
use super::libraries::ours::Ours;
use super::noise::{Noise, Real};
use super::runner::Expected;
use super::speed;
use crate::random::fill;
use crate::suite::Enter;
use crate::trial::Trial;
use crate::{Bench, Entrant, Error, FROM_VEC, OURS, Result, TRANSFERS};

pub(super) fn line_up<T: Real>(
    bench: &Bench,
    problem: &Problem,
    enter: &mut Enter<'_>,
) -> Result<()> {
    if bench.is_on_cpu() {
        return Err(Error::Unavailable("needs a GPU".to_owned()));
    }
    let bytes = problem.bytes() as u128;
    bench.admit(4 * bytes, 4 * bytes)?;
    let check = Check::new::<T>(problem);
    round_trips::<T>(&bench.device, problem, &check, enter)?;
    let (fftw, noise) = (Library::<T>::FFTW, Noise::new(&Device::cpu()));
    enter(fftw.name, speed::entrant(bench, fftw, problem, &noise, Expected::Spectra(&check)));
    Ok(())
}

fn round_trips<T: Real>(
    device: &Device,
    problem: &Problem,
    check: &Check<'_>,
    enter: &mut Enter<'_>,
) -> Result<()> {
    let (input_len, output_len) = (problem.input_len(), problem.output_len());
    let plan = Ours::new(device, problem)?;
    let transform = |input: &[T], output: &mut [T]| plan.run_on_host(Some(input), output);
    let is_spectrum = |_: &[T], output: &[T]| check.passes(|range| Ok(&output[range]));

    let mut input = HostBuffer::zeros(device, input_len)?;
    let mut output = HostBuffer::zeros(device, output_len)?;
    fill(&mut input, T::noise);
    enter(OURS, trial(device, &input, &mut output, transform, is_spectrum));

    let on_device = RefCell::new(Array::zeros(device, input_len));
    let transfer = |input: &[T], output: &mut [T]| {
        on_device.borrow_mut().copy_from(input)?;
        Ok(on_device.borrow().copy_to(output)?)
    };
    let is_copy = |input: &[T], output: &[T]| Ok(input == output);
    enter(TRANSFERS, trial(device, &input, &mut output[..input_len], transfer, is_copy));
    drop((input, output, on_device));

    let (mut input, mut output) =
        (bytemuck::zeroed_vec(input_len), bytemuck::zeroed_vec(output_len));
    fill(&mut input, T::noise);
    enter(FROM_VEC, trial(device, &input, &mut output, transform, is_spectrum));
    Ok(())
}

fn trial<'a, T>(
    device: &Device,
    input: &'a [T],
    output: &'a mut [T],
    call: impl Fn(&[T], &mut [T]) -> Result<()> + 'a,
    check: impl Fn(&[T], &[T]) -> Result<bool> + 'a,
) -> Entrant<'a> {
    let output = std::rc::Rc::new(RefCell::new(output));
    Trial::new(device).of(
        move |_| Ok(output.clone()),
        move |output| call(input, &mut output.borrow_mut()),
        move |output, ()| check(input, &output.borrow()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fft::pattern::named;

    /// All but the pinning is the same on the CPU, where it can always be tested.
    #[test]
    fn each_round_trip_is_checked() {
        for case in named(&["f32/12x10/host", "f32/30/real/batch=4/host"]) {
            let (check, mut libraries) = (Check::new::<f32>(&case.problem), Vec::new());
            round_trips::<f32>(&Device::cpu(), &case.problem, &check, &mut |library, entrant| {
                let mut contender = entrant.unwrap();
                contender.time(2).unwrap();
                assert!(contender.verify().unwrap(), "{library} on {case}");
                libraries.push(library);
            })
            .unwrap();
            assert_eq!(libraries, [OURS, TRANSFERS, FROM_VEC]);
        }
    }
}
