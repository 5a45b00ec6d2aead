//! Each library's error against the reference, on the same noise.

use star_machine::Device;

use super::case::Problem;
use super::check::tolerance;
use super::libraries::{Job, Library};
use super::noise::{self, Noise, Real};
use super::reference::Reference;
use super::runner::Runner;
use crate::report::Findings;
use crate::{Bench, Error, Measure, OURS};

/// FFTW sets the standard, so it is examined beside a GPU too.
pub(super) fn examine<T: Real>(bench: &Bench, problem: &Problem) -> Vec<(&'static str, Findings)> {
    if let Err(error) = bench.admit(12 * problem.bytes() as u128, Reference::bytes(problem)) {
        return vec![(OURS, Err(error))];
    }
    let reference = Reference::new(problem, |row, column| noise::point::<T>(problem, row, column));
    let (here, on_host) = (Noise::new(&bench.device), Noise::new(&Device::cpu()));
    let libraries =
        [Library::<T>::OURS].into_iter().chain(Library::peers_on(bench.device.info().kind));
    let beside = (!bench.is_on_cpu()).then_some((Library::FFTW, &on_host));
    let all = libraries.map(|library| (library, &here)).chain(beside);
    all.map(|(library, noise)| (library.name, error_of(library, problem, noise, &reference)))
        .collect()
}

pub(super) fn error_of<T: Real>(
    library: Library<T>,
    problem: &Problem,
    noise: &Noise<T>,
    reference: &Reference,
) -> Findings {
    let job = Job { device: noise.device(), problem, threads: 1, is_timed: false };
    let mut runner = Runner::new(library, job, noise)?;
    runner.transform()?;
    let error = reference.error_of(noise::widen(&runner.read(0..problem.output_len())?));
    if error <= tolerance(problem.precision) {
        return Ok(vec![(Measure::Error, error)]);
    }
    noise.discard();
    Err(Error::Peer(format!("WRONG, by a relative error of {error:.1e}")))
}
