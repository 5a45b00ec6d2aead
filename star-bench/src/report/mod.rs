//! The outcomes of a run, as plain data.

mod figures;
mod machine;
mod rates;
mod render;
mod tables;
#[cfg(test)]
mod tests;
mod verdicts;

use std::time::Duration;

use serde::Serialize;
use star_machine::Device;

pub(crate) use figures::Findings;
pub use figures::{Figure, Measure};
pub use machine::Machine;
pub(crate) use rates::Work;
pub use rates::{Ceiling, Rate};
pub use render::Format;

use crate::{
    Costs, Entrant, Error, FROM_VEC, ONE_PASS, OURS, Settings, TRANSFERS, Timing, UNCAPTURED,
};

/// They are shown for contrast, and are never the best peer.
const UNRANKED: [&str; 4] = [UNCAPTURED, ONE_PASS, TRANSFERS, FROM_VEC];

/// Everything that a run found.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// What it ran on.
    pub machine: Machine,
    /// One entry for each case, device and library.
    pub results: Vec<Measurement>,
    /// What was measured besides the time of a call.
    pub figures: Vec<Figure>,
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
    /// The geometric mean of several cases' speedups is at least this.
    MeanSpeedup(f64),
    /// A transform needs at most this much scratch.
    ScratchBytes(usize),
    /// The first plan takes at most this long.
    PlanSeconds(f64),
    /// A plan whose kernels are in the disk cache takes at most this long.
    CachedPlanSeconds(f64),
    /// Our error over the peer's is at most this.
    ErrorRatio(f64),
    /// The signal is at least this many decibels above the error.
    SnrDecibels(f64),
    /// Each rank's peak memory, less its buffers, is at most this many times its share.
    PeakOverShare(f64),
}

/// A goal, and the library that a speedup is over: the best peer, unless one is named. A name that
/// ends in `*` means the best of those that start so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    pub goal: Goal,
    pub peer: Option<&'static str>,
}

/// The target of a speedup over one library.
pub(crate) fn over(peer: &'static str, ratio: f64) -> Target {
    Target { goal: Goal::Speedup(ratio), peer: Some(peer) }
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
            figures: Vec::new(),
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
            let measurement = Measurement {
                subject: subject.clone(),
                library,
                bytes_held: (library == OURS)
                    .then(|| warm.bytes_in_use.saturating_sub(before.bytes_in_use)),
                bytes_allocated: allocated.transpose()?,
                timing: Timing::of(&mut *contender, budget)?,
                verified: contender.verify()?,
                costs: contender.costs(),
                rate: None,
            };
            if measurement.verified {
                self.note(&subject, library, Ok(contender.figures()));
            }
            Ok(measurement)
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
}
