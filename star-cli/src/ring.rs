//! The flags of the ring.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use star_machine::paths::Ring;

/// Each stage has threads of its own, and starting millions would exhaust the system.
const MAX_STAGES: usize = 1024;

/// How the ring is to run.
#[derive(Debug, Args)]
#[command(next_help_heading = "The ring, for a matrix beyond a GPU, memory or one machine")]
pub struct RingArgs {
    /// The stages in each process. They divide its threads, or go to its GPUs in turn [default: chosen]
    #[arg(long, value_name = "N", value_parser = parse_stages)]
    pub stages: Option<usize>,

    /// The folder for a matrix that memory cannot hold [default: TMPDIR, or /var/tmp]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,

    /// Save the state in this folder between rounds, and resume from what it holds
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    /// The least time between two saves; 0 saves after every round
    #[arg(long, value_name = "SECONDS", default_value = "600", requires = "checkpoint", allow_negative_numbers = true, value_parser = parse_seconds)]
    checkpoint_every: Duration,
}

impl RingArgs {
    /// The settings that these flags stand for, if any was given.
    pub fn settings(&self) -> Option<Ring> {
        let Self { stages, scratch, checkpoint, checkpoint_every } = self;
        let ring = stages.iter().copied().fold(Ring::new(), Ring::stages);
        let ring = scratch.iter().fold(ring, Ring::scratch);
        let ring =
            checkpoint.iter().fold(ring, |ring, dir| ring.checkpoint(dir, *checkpoint_every));
        (stages.is_some() || scratch.is_some() || checkpoint.is_some()).then_some(ring)
    }
}

fn parse_stages(text: &str) -> Result<usize, String> {
    let stages = text.parse().ok().filter(|stages| (1..=MAX_STAGES).contains(stages));
    stages.ok_or_else(|| format!("expected a number from 1 to {MAX_STAGES}"))
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, from 0")
}
