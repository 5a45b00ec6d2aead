//! The time of a transform whose data is on the device, beside the peers and a copy.

use std::time::Duration;

use star_machine::DeviceKind;

use super::case::Problem;
use super::check::Check;
use super::libraries::{Job, Library};
use super::noise::{Noise, Real};
use super::runner::{Checked, Expected, Runner};
use crate::suite::Enter;
use crate::{Bench, Entrant, OURS, Result, Timing};

/// From the first of these sizes on, all threads are tried, and from the second on only all.
const POINTS_FOR_THREADS: usize = 1 << 12;
const POINTS_FOR_THREADS_ONLY: usize = 1 << 21;
const BUDGET_TO_CHOOSE: Duration = Duration::from_millis(5);

/// Refuses a problem for which there is no room.
pub(super) fn admit(bench: &Bench, problem: &Problem) -> Result<()> {
    // The input, the output, and a peer's scratch and tables, which a large prime makes large.
    let bytes = problem.bytes() as u128;
    bench.admit(if problem.is_smooth() { 4 } else { 12 } * bytes, bytes)
}

pub(super) fn line_up<T: Real>(
    bench: &Bench,
    problem: &Problem,
    noise: &Noise<T>,
    enter: &mut Enter<'_>,
) -> Result<()> {
    admit(bench, problem)?;
    let check = Check::new::<T>(problem);
    for library in [Library::OURS].into_iter().chain(Library::peers_on(bench.device.info().kind)) {
        enter(library.name, entrant(bench, library, problem, noise, Expected::Spectra(&check)));
    }
    let (pass, apart) = (Library::ONE_PASS, Problem { in_place: false, ..problem.clone() });
    enter(pass.name, entrant(bench, pass, &apart, noise, Expected::Copy));
    Ok(())
}

/// A library on the noise's device. A peer on the CPU gets one thread or all, whichever is faster.
pub(super) fn entrant<'a, T: Real>(
    bench: &Bench,
    library: Library<T>,
    problem: &'a Problem,
    noise: &'a Noise<T>,
    expected: Expected<'a>,
) -> Entrant<'a> {
    let (device, all) = (noise.device(), bench.settings.threads.get());
    let on = |threads| -> Entrant<'a> {
        let job = Job { device, problem, threads, is_timed: true };
        Ok(Box::new(Checked(Runner::new(library, job, noise)?, expected)))
    };
    let has_a_choice = library.name != OURS && device.info().kind == DeviceKind::Cpu && all > 1;
    let time_on = |threads| -> Result<f64> {
        let mut contender = on(threads)?;
        contender.time(1)?;
        Ok(Timing::of(&mut *contender, BUDGET_TO_CHOOSE)?.median_s)
    };
    match problem.batch * problem.points() {
        _ if !has_a_choice => on(all),
        ..POINTS_FOR_THREADS => on(1),
        POINTS_FOR_THREADS_ONLY.. => on(all),
        _ => on(if time_on(1)? <= time_on(all)? { 1 } else { all }),
    }
}
