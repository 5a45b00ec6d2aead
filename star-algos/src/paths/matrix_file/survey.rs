//! One pass over a file, for what is wrong in it or for the figures of its weights.

use std::ops::Range;

use rayon::prelude::*;

use super::decimal::Scale;
use super::number::Number;
use super::{MatrixFile, Meaning, Reading, Refused, Result};
use crate::graph::Weight;
use crate::paths::vectors::on_vectors;

/// The lines of a task. It is fixed, so that sums round alike on every machine of a ring.
const LINES_IN_A_TASK: usize = 64;
/// A refused entry ends the survey after at most this many tasks for each thread.
const TASKS_IN_A_TURN: usize = 16;
/// The entries that are looked at one by one if any of them stands out.
const CHUNK: usize = 128;

pub(super) type Rules<'a> = Reading<&'a (dyn Fn(f64, bool) -> Meaning + Sync)>;

/// What a survey found.
pub(super) struct Figures {
    pub edge_count: usize,
    pub has_note: bool,
    pub extremes: Vec<Weight>,
    pub gain_and_loss: [f64; 2],
}

pub(super) fn survey<N: Number>(
    file: &MatrixFile,
    rules: &Rules<'_>,
) -> Result<Result<Figures, Refused>> {
    let n = file.layout.side;
    let tasks: Vec<_> = (0..n).step_by(LINES_IN_A_TASK).collect();
    let mut all = Tally::<N>::EMPTY;
    for turn in tasks.chunks(TASKS_IN_A_TURN * rayon::current_num_threads()) {
        let of_task = |&first| Tally::of(file, first..n.min(first + LINES_IN_A_TASK), rules);
        let tallies: Vec<_> = turn.par_iter().map(of_task).collect::<Result<_>>()?;
        tallies.iter().for_each(|tally| all.merge(tally, rules.is_weighted));
        // A later column may have an earlier row.
        if all.refused.is_some() && !file.layout.column_major {
            break;
        }
    }
    file.ensure_unchanged()?;
    Ok(match all.refused {
        Some((place, entry)) => Err(Refused { place, entry: entry.weight().ok_or(entry.to_f64()) }),
        None => Ok(all.figures(rules.is_weighted)),
    })
}

/// What some lines hold. An entry is ordinary if it is finite and not zero.
struct Tally<N> {
    edge_count: usize,
    has_zero_edge: bool,
    has_note: bool,
    /// Each place of a chunk has its own sums, so that they are added as vectors.
    gains: [f64; CHUNK],
    losses: [f64; CHUNK],
    extremes: Option<Extremes<N>>,
    refused: Option<((usize, usize), N)>,
}

impl<N: Number> Tally<N> {
    const EMPTY: Self = Self {
        edge_count: 0,
        has_zero_edge: false,
        has_note: false,
        gains: [0.0; CHUNK],
        losses: [0.0; CHUNK],
        extremes: None,
        refused: None,
    };

    fn of(file: &MatrixFile, lines: Range<usize>, rules: &Rules<'_>) -> Result<Self> {
        let (mut tally, mut reader, n) = (Self::EMPTY, file.reader(), file.layout.side);
        for line in lines {
            let entries = reader.read::<N>(line, 0..n)?;
            let parts = [(0..line, false), (line..line + 1, true), (line + 1..n, false)];
            if parts.into_iter().all(|(part, is_diagonal)| {
                on_vectors(
                    file.simd,
                    #[inline(always)]
                    || tally.take(&entries[part], is_diagonal, rules),
                )
            }) {
                continue;
            }
            let first = (0..n).find(|&index| is_refused(entries[index], index == line, rules));
            tally.refuse(first.map(|index| (file.place(line, index), entries[index])));
        }
        Ok(tally)
    }

    /// Counts `entries`, and says whether all is allowed so far.
    #[inline(always)]
    fn take(&mut self, entries: &[N], is_diagonal: bool, rules: &Rules<'_>) -> bool {
        let mut counts = [0; 4];
        for chunk in entries.chunks(CHUNK) {
            self.add_up(chunk, &mut counts);
            if !self.extremes.is_some_and(|known| known.cover(chunk, rules.is_weighted)) {
                chunk.iter().for_each(|&entry| self.stretch(entry, rules.is_weighted));
            }
        }
        let [finite, zeros, highs, lows] = counts;
        self.edge_count += finite - zeros;
        let others = [
            (0.0, zeros),
            (f64::INFINITY, highs),
            (f64::NEG_INFINITY, lows),
            (f64::NAN, entries.len() - finite - highs - lows),
        ];
        for (value, count) in others.into_iter().filter(|&(_, count)| count > 0) {
            match (rules.meaning)(value, is_diagonal) {
                Meaning::Edge => {
                    self.edge_count += count;
                    self.has_zero_edge = true;
                }
                Meaning::Absent => {}
                Meaning::AbsentWithNote => self.has_note = true,
                Meaning::Refused => return false,
            }
        }
        let mut ends = self.extremes.iter().flat_map(|known| [known.least, known.greatest]);
        ends.all(|end| rules.domain.contains(&end.to_f64()))
    }

    /// Adds to the sums, and to the counts of finite entries, zeros, and each infinity.
    #[inline(always)]
    fn add_up(&mut self, chunk: &[N], counts: &mut [usize; 4]) {
        let [mut finite, mut zeros, mut highs, mut lows] = *counts;
        for ((entry, gain), loss) in chunk.iter().zip(&mut self.gains).zip(&mut self.losses) {
            let real = entry.to_f64();
            // Checks for overflow would keep the loop from vectors.
            finite = finite.wrapping_add(real.is_finite().into());
            zeros = zeros.wrapping_add((real == 0.0).into());
            highs = highs.wrapping_add((real == f64::INFINITY).into());
            lows = lows.wrapping_add((real == f64::NEG_INFINITY).into());
            *gain += if (real > 0.0) & real.is_finite() { real } else { 0.0 };
            *loss -= if (real < 0.0) & real.is_finite() { real } else { 0.0 };
        }
        *counts = [finite, zeros, highs, lows];
    }

    fn stretch(&mut self, entry: N, is_weighted: bool) {
        if is_ordinary(entry) {
            self.extremes.get_or_insert_with(|| Extremes::of(entry)).stretch(entry, is_weighted);
        }
    }

    fn refuse(&mut self, entry: Option<((usize, usize), N)>) {
        self.refused = self.refused.into_iter().chain(entry).min_by_key(|&(place, _)| place);
    }

    fn merge(&mut self, other: &Self, is_weighted: bool) {
        self.edge_count += other.edge_count;
        self.has_zero_edge |= other.has_zero_edge;
        self.has_note |= other.has_note;
        self.gains[0] += other.gains.iter().sum::<f64>();
        self.losses[0] += other.losses.iter().sum::<f64>();
        let extremes = other.extremes.into_iter().flat_map(Extremes::entries);
        extremes.for_each(|entry| self.stretch(entry, is_weighted));
        self.refuse(other.refused);
    }

    fn figures(self, is_weighted: bool) -> Figures {
        let Self { edge_count, has_note, .. } = self;
        let (extremes, gain_and_loss) = if is_weighted {
            let ordinary = self.extremes.into_iter().flat_map(Extremes::entries);
            let entries = ordinary.chain(self.has_zero_edge.then(N::zeroed));
            let sums = [self.gains, self.losses].map(|sums| sums.iter().sum());
            (entries.filter_map(N::weight).collect(), sums)
        } else {
            (vec![Weight::ONE; edge_count.min(1)], [edge_count as f64, 0.0])
        };
        Figures { edge_count, has_note, extremes, gain_and_loss }
    }
}

#[inline(always)]
fn is_ordinary<N: Number>(entry: N) -> bool {
    entry.to_f64().is_finite() & (entry != N::zeroed())
}

fn is_refused(entry: impl Number, is_diagonal: bool, rules: &Rules<'_>) -> bool {
    match entry.to_f64() {
        real if is_ordinary(entry) => !rules.domain.contains(&real),
        real => (rules.meaning)(real, is_diagonal) == Meaning::Refused,
    }
}

/// The ordinary entries that stand out.
#[derive(Clone, Copy)]
struct Extremes<N> {
    least: N,
    greatest: N,
    nearest_zero: N,
    /// One with the most decimals, and those.
    finest: N,
    scale: Scale,
}

impl<N: Number> Extremes<N> {
    fn of(entry: N) -> Self {
        let scale = Scale::new(0);
        Self { least: entry, greatest: entry, nearest_zero: entry, finest: entry, scale }
    }

    fn entries(self) -> [N; 4] {
        [self.least, self.greatest, self.nearest_zero, self.finest]
    }

    /// Whether no entry of `chunk` stands out, as far as a quick test shows. After the first few
    /// chunks that is the rule.
    #[inline(always)]
    fn cover(self, chunk: &[N], is_weighted: bool) -> bool {
        let (smallest, mut covers_all) = (self.nearest_zero.to_f64().abs(), true);
        for &entry in chunk {
            let is_between = (self.least <= entry) & (entry <= self.greatest);
            let is_covered = is_between
                & (entry.to_f64().abs() >= smallest)
                & (entry.is_plainly_within(&self.scale) | !is_weighted);
            covers_all &= is_covered | !is_ordinary(entry);
        }
        covers_all
    }

    fn stretch(&mut self, entry: N, is_weighted: bool) {
        if entry < self.least {
            self.least = entry;
        }
        if entry > self.greatest {
            self.greatest = entry;
        }
        if entry.to_f64().abs() < self.nearest_zero.to_f64().abs() {
            self.nearest_zero = entry;
        }
        if is_weighted && !entry.is_plainly_within(&self.scale) {
            let decimals = entry.weight().map_or(0, |weight| weight.decimals());
            if decimals > self.scale.decimals {
                (self.scale, self.finest) = (Scale::new(decimals), entry);
            }
        }
    }
}
