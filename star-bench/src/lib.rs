//! Benchmarks of star-machine beside other libraries.
//!
//! A suite ([`procs`]) turns each case into one [`Contender`] per library. Every contender is timed
//! by the same rule and has its result checked, and the outcomes gather in a [`Report`].

mod error;
mod native;
pub mod procs;
mod report;
mod settings;
mod timing;

pub use error::{Error, Result};
pub use native::NativePeer;
pub use report::{Format, Goal, Machine, Measurement, Report, Skipped, Subject, Verdict};
pub use settings::Settings;
pub use timing::{Contender, Timing};

/// The `library` of our own results. A baseline that is our code starts with `star-`.
pub const OURS: &str = "star";
