//! What is measured besides the time of a call.

use serde::Serialize;

use super::{Report, Subject};
use crate::{ONE_PASS, Result};

/// One number about one library on one case.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// The case and the device.
    #[serde(flatten)]
    pub subject: Subject,
    /// Whom it describes.
    pub library: &'static str,
    /// What the number means.
    pub measure: Measure,
    /// The number.
    pub value: f64,
}

/// The meaning of a [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// A transform's time over that of a copy of its data.
    Passes,
    /// The memory that a transform needs beside its input and output.
    ScratchBytes,
    /// The time of the first plan, with any compiles.
    PlanSeconds,
    /// The time of a plan on a newly opened GPU, with its kernels in the disk cache.
    CachedPlanSeconds,
    /// The L2 norm of a spectrum's error over that of the spectrum.
    Error,
    /// The power of a spectrum over that of its error.
    SnrDecibels,
    /// What a call would cost on the STAR machine.
    ModelSteps,
    /// A ring's stages, over all its ranks.
    Stages,
    /// How often the matrix goes round the ring.
    Rounds,
    /// The part of the matrix that one rank holds in host memory.
    ShareBytes,
    /// That rank's pivot and transfer buffers in host memory.
    BufferBytes,
    /// What it takes on GPUs.
    GpuBytes,
    /// What it takes on disk.
    DiskBytes,
    /// How far its peak resident set grew.
    PeakBytes,
    /// That growth, less the buffers, over the share.
    PeakOverShare,
}

/// A library's figures on one case, or why there are none.
pub(crate) type Findings = Result<Vec<(Measure, f64)>>;

impl Report {
    pub(crate) fn note(&mut self, subject: &Subject, library: &'static str, findings: Findings) {
        let figure =
            |(measure, value)| Figure { subject: subject.clone(), library, measure, value };
        match findings {
            Ok(findings) => self.figures.extend(findings.into_iter().map(figure)),
            Err(error) => self.skip(subject.clone(), library, &error),
        }
    }

    /// Gives each right result of the subject its time in passes, if a pass was timed.
    pub(crate) fn count_passes(&mut self, subject: &Subject) {
        let right = self.results.iter().filter(|r| r.subject == *subject && r.verified);
        let (pass, others): (Vec<_>, Vec<_>) = right.partition(|r| r.library == ONE_PASS);
        let Some(pass) = pass.first() else { return };
        self.figures.extend(others.iter().map(|result| Figure {
            subject: subject.clone(),
            library: result.library,
            measure: Measure::Passes,
            value: result.timing.median_s / pass.timing.median_s,
        }));
    }

    pub(crate) fn figure(&self, subject: &Subject, library: &str, measure: Measure) -> Option<f64> {
        let is_it = |f: &&Figure| (&f.subject, f.library, f.measure) == (subject, library, measure);
        self.figures.iter().find(is_it).map(|figure| figure.value)
    }
}
