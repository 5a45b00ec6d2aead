//! The count, the sum and the extremes of some entries.

use std::ops::RangeInclusive;

use star_core::Simd;

use crate::paths::Value;
use crate::paths::semiring::lanes::Op;
use crate::paths::vectors::on_vectors;

/// Sums take the host several times as long as all else, and only a summary needs them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Extremes,
    Sums,
}

/// Figures over some entries. The least is NaN if any is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally<T: Value> {
    pub count: u64,
    pub sum: T::Wide,
    pub least: T,
    pub greatest: T,
}

fn is_nan<T: Value>(value: T) -> bool {
    value.partial_cmp(&value).is_none()
}

fn sum<T: Value>(entries: &[T], absent: T) -> T::Wide {
    // Several side by side, since each step of one waits for the last.
    let mut sums = [T::Wide::default(); 4];
    for run in entries.chunks(sums.len()) {
        for (sum, &entry) in sums.iter_mut().zip(run) {
            *sum = *sum + if entry == absent { T::NOUGHT } else { entry }.widen();
        }
    }
    sums.into_iter().fold(T::Wide::default(), |total, sum| total + sum)
}

impl<T: Value> Tally<T> {
    pub(super) fn empty() -> Self {
        Self { count: 0, sum: T::Wide::default(), least: T::GREATEST, greatest: T::LEAST }
    }

    pub(super) fn single(entry: T, absent: T) -> Self {
        let present = Self { count: 1, sum: entry.widen(), least: entry, greatest: entry };
        if entry == absent { Self::empty() } else { present }
    }

    pub(super) fn of(entries: &[T], absent: T, detail: Detail) -> Self {
        // The lanes do not fit in the registers of SSE2. A row has no device to name a level.
        on_vectors(
            Simd::Avx2,
            #[inline(always)]
            || Self::in_lanes(entries, absent, detail),
        )
    }

    #[inline(always)]
    fn in_lanes(entries: &[T], absent: T, detail: Detail) -> Self {
        // Without branches, and in lanes that the compiler makes vectors of.
        const LANES: usize = 16;
        let (mut least, mut greatest) = ([T::GREATEST; LANES], [T::LEAST; LANES]);
        let (mut counts, mut nans) = ([0_u32; LANES], [0_u32; LANES]);
        let (runs, rest) = entries.as_chunks::<LANES>();
        let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(absent));
        for runs in [runs, &[last]] {
            for run in runs {
                for lane in 0..LANES {
                    let (entry, is_present) = (run[lane], run[lane] != absent);
                    let [low, high] = if is_present { [entry; 2] } else { [T::GREATEST, T::LEAST] };
                    least[lane] = T::apply(Op::Min, low, least[lane]);
                    greatest[lane] = T::apply(Op::Max, high, greatest[lane]);
                    counts[lane] += u32::from(is_present);
                    nans[lane] |= u32::from(is_nan(entry));
                }
            }
        }
        let lane = |lane: usize| Self {
            count: counts[lane].into(),
            least: if nans[lane] == 0 { least[lane] } else { T::from_f64(f64::NAN) },
            greatest: greatest[lane],
            ..Self::empty()
        };
        let sum = if detail == Detail::Sums { sum(entries, absent) } else { T::Wide::default() };
        Self { sum, ..(0..LANES).map(lane).fold(Self::empty(), Self::and) }
    }

    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            least: if other.least < self.least || is_nan(other.least) {
                other.least
            } else {
                self.least
            },
            greatest: if other.greatest > self.greatest { other.greatest } else { self.greatest },
        }
    }

    pub fn lies_in(&self, range: &RangeInclusive<T>) -> bool {
        self.count == 0 || range.contains(&self.least) && range.contains(&self.greatest)
    }
}
