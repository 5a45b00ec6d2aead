//! From numbers to places and colours, and the round numbers to mark on the way.

use super::canvas::Colour;
use super::short_number;

/// Below this many powers of ten under the greatest value there is mostly rounding.
const MOST_DECADES: f64 = 10.0;

/// How values are spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    Linear,
    FromZero,
    Log,
}

/// The least and the greatest of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent(pub f64, pub f64);

impl Extent {
    /// None for no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        values.into_iter().map(|value| Self(value, value)).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

/// A scale between two ends, which are logarithms if it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ruler {
    is_log: bool,
    ends: (f64, f64),
}

impl Ruler {
    pub fn linear(least: f64, greatest: f64) -> Self {
        Self { is_log: false, ends: (least, greatest) }
    }

    /// A ruler for the values of `extent`, with `room` times their range to spare above them.
    pub fn fit(scale: Scale, extent: Option<Extent>, room: f64) -> Self {
        let Extent(least, greatest) = extent.unwrap_or(Extent(0.0, 0.0));
        let (low, high) = match scale {
            Scale::Linear => (least, greatest),
            Scale::FromZero => (0.0, greatest),
            Scale::Log if greatest == 0.0 => (-1.0, 0.0),
            // At least one power of ten, so that there is one to mark.
            Scale::Log => {
                let high = greatest.log10();
                (least.log10().clamp(high - MOST_DECADES, high - 1.0), high)
            }
        };
        // A range that is only rounding would fill the plot with it.
        let size = low.abs().max(high.abs());
        let is_flat = high - low <= size * 1e-5;
        let spare = match is_flat {
            true if size == 0.0 => 1.0,
            true => size / 2.0,
            false => high * room - low * room,
        };
        let low = if scale == Scale::Linear { (low - spare).max(f64::MIN) } else { low };
        Self { is_log: scale == Scale::Log, ends: (low, (high + spare).min(f64::MAX)) }
    }

    /// Where `value` lies, from 0 to 1. What is beyond an end lies at it.
    pub fn place(self, value: f64) -> f64 {
        place(if self.is_log { value.log10() } else { value }, self.ends).clamp(0.0, 1.0)
    }

    /// Up to about `most` round numbers, each with its place. They differ by at least `finest`.
    pub fn ticks(self, most: usize, finest: f64) -> Vec<(f64, String)> {
        let finest = if self.is_log { 1.0 } else { finest };
        let tick = |at: f64| {
            let label = match at {
                _ if !self.is_log => short_number(at),
                _ if self.ends.0 > -5.0 && self.ends.1 < 6.0 => short_number(10_f64.powf(at)),
                _ => format!("1e{}", at as i32),
            };
            (place(at, self.ends), label)
        };
        round_numbers(self.ends, most, finest).map(tick).collect()
    }
}

/// Up to about `most` round numbers between two ends, which differ by at least `finest`.
pub(super) fn round_numbers(
    (least, greatest): (f64, f64),
    most: usize,
    finest: f64,
) -> impl Iterator<Item = f64> {
    let step = round_step((greatest / most as f64 - least / most as f64).max(finest));
    // An end that misses a round number only by rounding still gets it.
    let (first, last) = ((least / step - 1e-9).ceil(), greatest / step + 1e-9);
    (0..=most).map(move |n| first + n as f64).filter(move |&n| n <= last).map(move |n| n * step)
}

/// Viridis, whose lightness rises evenly from 0 to 1, also for the colour-blind and in print.
pub(super) fn viridis(place: f64) -> Colour {
    colorous::VIRIDIS.eval_continuous(place).into_array()
}

/// Where `value` lies on the scale, from 0 to 1.
pub(super) fn place(value: f64, (least, greatest): (f64, f64)) -> f64 {
    // Halves, since the whole range may be beyond that of a float.
    let half_range = greatest / 2.0 - least / 2.0;
    if half_range > 0.0 { (value / 2.0 - least / 2.0) / half_range } else { 0.5 }
}

/// The least number from `step` up that is 1, 2 or 5 times a power of ten.
pub(super) fn round_step(step: f64) -> f64 {
    let power = 10_f64.powf(step.log10().floor());
    let mut rounds = [1.0, 2.0, 5.0].into_iter().map(|lead| lead * power);
    rounds.find(|&round| round >= step).unwrap_or(10.0 * power)
}
