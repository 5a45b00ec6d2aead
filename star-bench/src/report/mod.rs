//! The outcomes of a run, as plain data.

mod machine;
mod rates;
mod render;
mod tables;
#[cfg(test)]
mod tests;

use std::time::Duration;

use serde::Serialize;
use star_machine::Device;

pub use machine::Machine;
pub(crate) use rates::Work;
pub use rates::{Ceiling, Rate};
pub use render::Format;

use crate::{Costs, Entrant, Error, OURS, Settings, Timing, UNCAPTURED};

/// Everything that a run found.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// What it ran on.
    pub machine: Machine,
    /// One entry for each case, device and library.
    pub results: Vec<Measurement>,
    /// The speed of each form of the inner loop, by device and type.
    pub ceilings: Vec<Ceiling>,
    /// The project's targets that apply to the cases.
    pub targets: Vec<Verdict>,
    /// What did not run, and why.
    pub skipped: Vec<Skipped>,
}

/// One case on one device.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Subject {
    /// The suite, such as `procs`.
    pub suite: &'static str,
    /// The case's name within its suite.
    pub case: String,
    /// The device's name, such as `cuda:0`.
    pub device: String,
}

/// How one library did.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// What was measured.
    #[serde(flatten)]
    pub subject: Subject,
    /// Who did the work.
    pub library: &'static str,
    /// The time of one call.
    #[serde(flatten)]
    pub timing: Timing,
    /// Whether the result was right. A wrong one is never ranked.
    pub verified: bool,
    /// For us: the device memory that the result occupies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes_held: Option<usize>,
    /// For us: all the device memory that one call asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes_allocated: Option<usize>,
    /// For a captured program of ours: its capture, launches, round trips and compiles.
    #[serde(flatten)]
    pub costs: Option<Costs>,
    /// For a right result of Warshall-Floyd: its speed.
    #[serde(flatten)]
    pub rate: Option<Rate>,
}

/// A library that did not run a case.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// What was not measured.
    #[serde(flatten)]
    pub subject: Subject,
    /// Who did not run it.
    pub library: &'static str,
    /// Why.
    pub reason: String,
    /// Whether something broke, as opposed to being absent or too large.
    pub failed: bool,
}

/// A bound that our result should keep.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "measure", content = "bound", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Goal {
    /// The peer's time over ours is at least this.
    Speedup(f64),
    /// A call takes at most this long.
    Seconds(f64),
    /// A call does at least this many updates a second.
    UpdatesPerSecond(f64),
    /// A call reaches at least this share of the ceiling.
    ShareOfCeiling(f64),
    /// The result occupies at most this much.
    BytesHeld(usize),
    /// A call asks for at most this much.
    BytesAllocated(usize),
    /// A call makes at most this many launches.
    Launches(u64),
    /// A call waits for the device at most this often.
    RoundTrips(u64),
    /// The calls after the first compile at most this many kernels.
    KernelsCompiledLater(usize),
}

/// A goal, and the library that a speedup is over: the best peer, unless one is named. A name that
/// ends in `*` means the best of those that start so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    pub goal: Goal,
    pub peer: Option<&'static str>,
}

impl From<Goal> for Target {
    fn from(goal: Goal) -> Self {
        Self { goal, peer: None }
    }
}

/// A goal, and whether it was met.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What the goal applies to.
    #[serde(flatten)]
    pub subject: Subject,
    /// The goal.
    #[serde(flatten)]
    pub goal: Goal,
    /// The library that a speedup is over, if not the best peer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer: Option<&'static str>,
    /// The figure that the goal bounds; `None` if our result was wrong or no peer counts.
    pub value: Option<f64>,
    /// `None` if there was no peer to compare with.
    pub met: Option<bool>,
}

impl Report {
    /// A report with no outcomes yet.
    pub fn new(settings: &Settings) -> Self {
        let machine = Machine::new(settings);
        Self {
            machine,
            results: Vec::new(),
            ceilings: Vec::new(),
            targets: Vec::new(),
            skipped: Vec::new(),
        }
    }

    /// How many results were wrong or ended in an error.
    pub fn failures(&self) -> usize {
        let wrong = self.results.iter().filter(|result| !result.verified).count();
        wrong + self.skipped.iter().filter(|skipped| skipped.failed).count()
    }

    /// Times and verifies a contender, or notes why that was not possible.
    pub(crate) fn measure(
        &mut self,
        subject: Subject,
        library: &'static str,
        contender: Entrant<'_>,
        device: &Device,
        budget: Duration,
    ) {
        let measured = contender.and_then(|mut contender| {
            let before = device.stats();
            contender.time(1)?;
            let warm = device.stats();
            // The first call may also have set up buffers that the device keeps.
            let allocated = (library == OURS).then(|| {
                contender
                    .time(1)
                    .map(|_| (device.stats().bytes_allocated - warm.bytes_allocated) as usize)
            });
            Ok(Measurement {
                subject: subject.clone(),
                library,
                bytes_held: (library == OURS)
                    .then(|| warm.bytes_in_use.saturating_sub(before.bytes_in_use)),
                bytes_allocated: allocated.transpose()?,
                timing: Timing::of(&mut *contender, budget)?,
                verified: contender.verify()?,
                costs: contender.costs(),
                rate: None,
            })
        });
        match measured {
            Ok(measurement) => self.results.push(measurement),
            Err(error) => self.skip(subject, library, &error),
        }
    }

    pub(crate) fn skip(&mut self, subject: Subject, library: &'static str, why: &Error) {
        let (reason, failed) = (why.to_string(), why.is_failure());
        self.skipped.push(Skipped { subject, library, reason, failed });
    }

    /// Holds our result to a goal, if we ran the case.
    pub(crate) fn judge(&mut self, subject: Subject, Target { goal, peer }: Target) {
        let counts = |library| library == OURS || peer.is_none_or(|peer| names(peer, library));
        let results = self.results.iter().filter(|r| r.subject == subject && counts(r.library));
        let results = Vec::from_iter(results);
        let Some(ours) = results.iter().find(|result| result.library == OURS) else { return };
        let at_most = |value: f64, bound: f64| (value, value <= bound);
        let at_least = |value: f64, bound: f64| (value, value >= bound);
        let bytes = |value: Option<usize>, bound| value.map(|v| at_most(v as f64, bound as f64));
        let outcome = match goal {
            Goal::Speedup(bound) => speedup(&results).map(|ratio| at_least(ratio, bound)),
            Goal::UpdatesPerSecond(bound) => ours.rate.map(|r| at_least(r.updates_per_s, bound)),
            Goal::ShareOfCeiling(bound) => {
                // A ceiling that we pass was measured on a busy machine, and proves nothing.
                let share = ours.rate.and_then(|rate| rate.share_of_ceiling).filter(|&s| s <= 1.0);
                share.map(|share| at_least(share, bound))
            }
            Goal::Seconds(bound) => Some(at_most(ours.timing.median_s, bound)),
            Goal::BytesHeld(bound) => bytes(ours.bytes_held, bound),
            Goal::BytesAllocated(bound) => bytes(ours.bytes_allocated, bound),
            Goal::Launches(bound) => ours.costs.map(|c| at_most(c.launches as f64, bound as f64)),
            Goal::RoundTrips(bound) => {
                ours.costs.map(|c| at_most(c.round_trips as f64, bound as f64))
            }
            Goal::KernelsCompiledLater(bound) => {
                ours.costs.map(|c| at_most(c.kernels_compiled_later as f64, bound as f64))
            }
        };
        let (value, met) = if ours.verified { outcome.unzip() } else { (None, Some(false)) };
        self.targets.push(Verdict { subject, goal, peer, value, met });
    }
}

fn names(pattern: &str, library: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == library, |start| library.starts_with(start))
}

/// The best peer's time over ours, among the right results of one subject.
fn speedup(results: &[&Measurement]) -> Option<f64> {
    let best = |ours: bool| {
        let ranked = results.iter().filter(|r| r.verified && r.library != UNCAPTURED);
        let side = ranked.filter(|result| (result.library == OURS) == ours);
        side.map(|result| result.timing.median_s).min_by(f64::total_cmp)
    };
    Some(best(false)? / best(true)?)
}
