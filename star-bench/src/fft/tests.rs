//! Libraries that are wrong on purpose.

use std::time::Duration;

use star_machine::Device;

use super::case::Problem;
use super::check::Check;
use super::libraries::{Job, Library, Operands, Planned, Transformer};
use super::noise::{self, Noise};
use super::pattern::named;
use super::reference::Reference;
use super::runner::Expected;
use super::{accuracy, speed};
use crate::{Bench, Report, Result, Settings, Subject};

/// What each does to a right result. The first does no harm.
const FAULTS: [fn(&mut [f32]); 7] = [
    |_| {},
    |output| output.fill(0.0),
    |output| output.iter_mut().for_each(|part| *part *= 1.001),
    |output| output.iter_mut().skip(1).step_by(2).for_each(|im| *im = -*im),
    |output| output[output.len() - 101] += 1.0,
    |output| output[44..48].rotate_left(2),
    |output| output[77] = f32::NAN,
];

struct Faulty<const FAULT: usize>(Box<dyn Transformer<f32>>);

impl<const FAULT: usize> Faulty<FAULT> {
    const LIBRARY: Library<f32> = Library { name: "faulty", plan: Self::plan };

    fn plan(job: Job<'_>) -> Planned<f32> {
        Ok(Box::new(Self((Library::OURS.plan)(job)?)))
    }
}

impl<const FAULT: usize> Transformer<f32> for Faulty<FAULT> {
    unsafe fn run(&mut self, operands: &mut Operands<'_, f32>) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self.0.run(operands)? };
        let Operands::Host { output, .. } = operands else { unreachable!("it runs on the CPU") };
        FAULTS[FAULT](output);
        Ok(())
    }
}

const LIBRARIES: [Library<f32>; FAULTS.len()] = [
    Faulty::<0>::LIBRARY,
    Faulty::<1>::LIBRARY,
    Faulty::<2>::LIBRARY,
    Faulty::<3>::LIBRARY,
    Faulty::<4>::LIBRARY,
    Faulty::<5>::LIBRARY,
    Faulty::<6>::LIBRARY,
];

fn problems() -> impl Iterator<Item = Problem> {
    let names = ["f32/2048,1500,12x10x9/batch=2", "f32/2050,20x15/real", "f32/16x30/real/inplace"];
    named(&names).into_iter().map(|case| case.problem)
}

#[test]
fn a_timed_library_that_is_wrong_in_any_way_is_caught() {
    let (device, settings) = (Device::cpu(), Settings::new(true));
    let (bench, noise) = (Bench::new(&device, &settings), Noise::new(&device));
    for problem in problems() {
        let (check, mut report) = (Check::new::<f32>(&problem), Report::new(&settings));
        for library in LIBRARIES {
            let subject = Subject { suite: "fft", case: String::new(), device: String::new() };
            let entrant =
                speed::entrant(&bench, library, &problem, &noise, Expected::Spectra(&check));
            report.measure(subject, library.name, entrant, &device, Duration::ZERO);
        }
        let verified = Vec::from_iter(report.results.iter().map(|result| result.verified));
        assert_eq!(verified, [true, false, false, false, false, false, false], "{problem:?}");
    }
}

#[test]
fn a_wrong_library_has_a_failure_in_place_of_an_error() {
    let noise = Noise::new(&Device::cpu());
    for problem in &Vec::from_iter(problems()) {
        let reference =
            Reference::new(problem, |row, column| noise::point::<f32>(problem, row, column));
        let [right, wrong @ ..] =
            LIBRARIES.map(|l| accuracy::error_of(l, problem, &noise, &reference));
        assert!((1e-8..5e-7).contains(&right.unwrap()[0].1), "{problem:?}");
        assert!(wrong.into_iter().all(|outcome| outcome.unwrap_err().is_failure()), "{problem:?}");
    }
}
