//! The `fft` suite: the speed and the error of transforms, against cuFFT, FFTW, RustFFT and PhastFT.

mod accuracy;
mod case;
mod check;
mod fixed;
mod host;
mod libraries;
mod noise;
mod pattern;
mod plans;
mod reference;
mod runner;
mod speed;
mod targets;
#[cfg(test)]
mod tests;
mod usual;

use star_machine::DeviceKind;

use crate::bench::subject;
use crate::suite::{Enter, visit_case};
use crate::{Bench, Listing, OURS, Report, Result, Suite, Visit};
use case::{Case, Part, Precision};
use noise::Noise;
use pattern::{Pattern, select};

#[derive(Debug, Default)]
pub(crate) struct Fft {
    patterns: Vec<Pattern>,
}

impl Fft {
    fn select(&self, bench: &Bench) -> Vec<Case> {
        select(&self.patterns, bench.device.info().kind, bench.settings.quick)
    }
}

impl Suite for Fft {
    fn name(&self) -> &'static str {
        "fft"
    }

    fn jobs(&self) -> Vec<&'static str> {
        let parts = Part::ALL.iter().map(|part| part.name());
        Precision::ALL.iter().map(|precision| precision.name()).chain(parts).collect()
    }

    fn add(&mut self, name: &str) -> Result<()> {
        name.parse().map(|pattern| self.patterns.push(pattern))
    }

    fn cases(&self, device: DeviceKind, quick: bool) -> Vec<Listing> {
        let listing = |case: Case| Listing {
            name: case.to_string(),
            size: case.problem.batch * case.problem.points(),
            work: None,
            targets: targets::of(&case, device),
        };
        select(&self.patterns, device, quick).into_iter().map(listing).collect()
    }

    fn examine(&self, bench: &Bench, report: &mut Report, starting: &mut dyn FnMut(&str)) {
        let cases = self.select(bench);
        let mut start = |case: &Case| {
            starting(&case.to_string());
            subject(self, &case.to_string(), bench.device.info())
        };
        for case in cases.iter().filter(|case| case.part == Part::Plan) {
            report.note(&start(case), OURS, plans::examine(bench, &case.problem));
        }
        plans::compile_ahead(bench, &cases);
        for case in cases.iter().filter(|case| case.part == Part::Accuracy) {
            let subject = start(case);
            let errors = match case.problem.precision {
                Precision::F32 => accuracy::examine::<f32>(bench, &case.problem),
                Precision::F64 => accuracy::examine::<f64>(bench, &case.problem),
            };
            errors.into_iter().for_each(|(library, error)| report.note(&subject, library, error));
            targets::judge_error(report, subject, &case.problem);
        }
    }

    fn for_each(&self, bench: &Bench, visit: &mut Visit<'_>) {
        let noise = (Noise::new(&bench.device), Noise::new(&bench.device));
        let is_timed = |case: &Case| !matches!(case.part, Part::Plan | Part::Accuracy);
        for case in self.select(bench).into_iter().filter(is_timed) {
            visit_case(bench, &case.to_string(), visit, |enter| {
                line_up(bench, &case, &noise, enter)
            });
        }
    }

    fn summarise(&self, bench: &Bench, report: &mut Report) {
        let (cases, info) = (self.select(bench), bench.device.info());
        let subject = |name: &str| subject(self, name, info);
        cases.iter().for_each(|case| report.count_passes(&subject(&case.to_string())));
        if !bench.is_on_cpu() {
            targets::judge_shapes(report, &cases, subject);
        }
        libraries::versions(info.kind).for_each(|version| report.machine.add_peer(info, version));
    }
}

fn line_up(
    bench: &Bench,
    Case { part, problem, bits }: &Case,
    (single, double): &(Noise<f32>, Noise<f64>),
    enter: &mut Enter<'_>,
) -> Result<()> {
    // The cases of one precision come together, and the other's noise would only take up memory.
    match problem.precision {
        Precision::F32 => double.discard(),
        Precision::F64 => single.discard(),
    }
    match (bits, part, problem.precision) {
        (Some(bits), ..) => fixed::line_up(bench, problem, *bits, single, enter),
        (_, Part::Host, Precision::F32) => host::line_up::<f32>(bench, problem, enter),
        (_, Part::Host, Precision::F64) => host::line_up::<f64>(bench, problem, enter),
        (.., Precision::F32) => speed::line_up(bench, problem, single, enter),
        (.., Precision::F64) => speed::line_up(bench, problem, double, enter),
    }
}
