//! The one rule by which every library is timed.

use std::time::Duration;

use serde::Serialize;

use crate::{Measure, Result};

/// Shorter samples would measure the clock, so quick calls are timed in batches.
const SHORTEST_SAMPLE: Duration = Duration::from_micros(200);
const MOST_CALLS_PER_SAMPLE: u32 = 1 << 16;
const MOST_SAMPLES: usize = 1001;
/// Enough for a median over different keys; worth overrunning the budget up to `OVERRUN` times.
const USUAL_SAMPLES: usize = 9;
const OVERRUN: u32 = 5;
const FEWEST_SAMPLES: usize = 3;

/// One library, ready to run one case on data that is already in place.
pub trait Contender {
    /// Makes `calls` calls, each with the case's next key, and returns the time of them all.
    fn time(&mut self, calls: u64) -> Result<Duration>;

    /// Whether the latest call gave the right result. It also lets the library's threads rest.
    fn verify(&mut self) -> Result<bool>;

    /// The time that it has spent between calls, restoring their inputs. It is in no figure, but
    /// counts against the budget.
    fn untimed(&self) -> Duration {
        Duration::ZERO
    }

    /// For a captured program, what it has cost besides its time.
    fn costs(&self) -> Option<Costs> {
        None
    }

    /// What else there is to say of a right result.
    fn figures(&self) -> Vec<(Measure, f64)> {
        Vec::new()
    }
}

/// A contender, or why there is none.
pub type Entrant<'a> = Result<Box<dyn Contender + 'a>>;

/// What a captured program costs besides the time of a warm call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Costs {
    /// Capturing and compiling it, in seconds.
    pub capture_s: f64,
    /// Its first call, in seconds.
    pub first_call_s: f64,
    /// The most launches of any later call.
    pub launches: u64,
    /// The most round trips of any later call.
    pub round_trips: u64,
    /// The kernels that the capture and the first call did not find in a cache.
    pub kernels_compiled: usize,
    /// The kernels that all later calls compiled.
    pub kernels_compiled_later: usize,
}

/// The time of one call.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Timing {
    /// The median, in seconds.
    pub median_s: f64,
    /// The range of the middle half of the samples, in seconds.
    pub spread_s: f64,
    /// How many samples were taken.
    pub samples: usize,
}

impl Timing {
    /// Samples a contender that has made its first call, which may compile and allocate.
    pub(crate) fn of(contender: &mut dyn Contender, budget: Duration) -> Result<Self> {
        let mut calls = 1;
        let mut spent = contender.time(1)?;
        while spent < SHORTEST_SAMPLE && calls < MOST_CALLS_PER_SAMPLE {
            calls *= 4;
            spent = contender.time(calls.into())?;
        }
        let mut samples = vec![spent];
        while !is_enough(samples.len(), spent + contender.untimed(), budget) {
            let sample = contender.time(calls.into())?;
            samples.push(sample);
            spent += sample;
        }
        samples.sort_unstable();

        let last = samples.len() - 1;
        let per_call = |rank: usize| samples[rank].as_secs_f64() / f64::from(calls);
        Ok(Self {
            median_s: per_call(last / 2).midpoint(per_call(last.div_ceil(2))),
            spread_s: per_call(last - last / 4) - per_call(last / 4),
            samples: samples.len(),
        })
    }
}

fn is_enough(samples: usize, spent: Duration, budget: Duration) -> bool {
    match samples {
        ..FEWEST_SAMPLES => false,
        FEWEST_SAMPLES..USUAL_SAMPLES => spent >= budget.saturating_mul(OVERRUN),
        USUAL_SAMPLES..MOST_SAMPLES => spent >= budget,
        MOST_SAMPLES.. => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Claims the next of the given times for each call of a sample.
    struct Scripted<I>(I);

    impl<I: Iterator<Item = Duration>> Contender for Scripted<I> {
        fn time(&mut self, calls: u64) -> Result<Duration> {
            Ok(self.0.next().unwrap() * calls as u32)
        }

        fn verify(&mut self) -> Result<bool> {
            unreachable!("sampling does not verify")
        }
    }

    #[test]
    fn slow_calls_get_three_samples_and_an_outlier_is_ignored() {
        let mut slow = Scripted([2, 90, 1].into_iter().map(Duration::from_secs));
        let timing = Timing::of(&mut slow, Duration::from_millis(50)).unwrap();
        assert_eq!((timing.median_s, timing.samples), (2.0, 3));
    }

    #[test]
    fn quick_calls_are_batched_until_the_budget_is_spent() {
        let mut quick = Scripted(std::iter::repeat(Duration::from_nanos(100)));
        let timing = Timing::of(&mut quick, Duration::from_millis(10)).unwrap();
        assert!((timing.median_s - 100e-9).abs() < 1e-15);
        // 4096 calls take 0.41 ms.
        assert_eq!(timing.samples, 25);
    }
}
