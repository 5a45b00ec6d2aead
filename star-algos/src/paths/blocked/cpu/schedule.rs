//! The order in which threads take the tasks of several rounds.
//!
//! No barrier parts the rounds, as all threads would wait there for the slowest. A round starts on the
//! bands that hold the next pivots, so that the next panel is made beside the rest of its updates.

use std::ops::Range;

use super::DEPTH;

/// A part of one round, for one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Task {
    /// The first phase. It reads the pivot rows, and may use the round's panel as scratch.
    History,
    /// The second, which reads the history and the pivot rows, and writes this strip of the panel.
    Strip(usize),
    /// The third, which reads the whole panel, and writes this band of rows.
    Band(usize),
}

/// How some rows of a square matrix are cut into tasks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cuts {
    pub size: usize,
    /// The rows at hand. Bands are counted from the first.
    pub first_row: usize,
    pub row_count: usize,
    pub strips: usize,
    /// Rounds take these in turn. With one, they cannot overlap.
    pub panels: usize,
    /// The rows of a band.
    pub height: usize,
}

impl Cuts {
    pub fn bands(self) -> usize {
        self.row_count.div_ceil(self.height)
    }

    /// Among the rows at hand.
    pub fn rows(self, band: usize) -> Range<usize> {
        band * self.height..self.row_count.min((band + 1) * self.height)
    }

    pub fn pivots(self, round: usize) -> Range<usize> {
        round * DEPTH..self.size.min((round + 1) * DEPTH)
    }

    /// Where a round's pivots lie among the rows at hand. It is empty if they lie elsewhere.
    pub fn pivot_rows(self, round: usize) -> Range<usize> {
        let place = |row: usize| row.saturating_sub(self.first_row).min(self.row_count);
        place(round * DEPTH)..place((round + 1) * DEPTH)
    }

    /// Which of all panels' strips are those of a round.
    pub fn panel(self, round: usize) -> Range<usize> {
        let first = round % self.panels * self.strips;
        first..first + self.strips
    }

    fn pivot_bands(self, round: usize) -> Range<usize> {
        let rows = self.pivot_rows(round);
        rows.start / self.height..rows.end.div_ceil(self.height)
    }
}

/// The rounds of all pivots below this one.
pub(super) fn rounds_before(pivot: usize) -> usize {
    pivot.div_ceil(DEPTH)
}

pub(super) struct Schedule {
    cuts: Cuts,
    end: usize,
    /// The first round whose panel is not complete.
    closing: usize,
    /// Of its history and then its strips, how many have been taken, and how many are done.
    parts_taken: usize,
    parts_done: usize,
    /// How many bands have been taken, as if from round 0 on.
    bands_taken: usize,
    /// The first round that each band has not been through.
    reached: Vec<usize>,
    /// The least of those.
    finished: usize,
}

impl Schedule {
    /// The rounds before `first_own` have their panels. The others' pivots are among the rows at hand.
    pub fn new(cuts: Cuts, Range { start, end }: Range<usize>, first_own: usize) -> Self {
        Self {
            cuts,
            end,
            closing: first_own,
            parts_taken: 0,
            parts_done: 0,
            bands_taken: start * cuts.bands(),
            reached: vec![start; cuts.bands()],
            finished: start,
        }
    }

    /// The first round that is not done.
    pub fn finished(&self) -> usize {
        self.finished
    }

    /// A round and a task of it that can start now. It writes nothing that an unfinished task uses, and
    /// reads nothing that one writes.
    pub fn take(&mut self) -> Option<(usize, Task)> {
        self.take_part().or_else(|| self.take_band())
    }

    pub fn finish(&mut self, task: Task) {
        if let Task::Band(band) = task {
            self.reached[band] += 1;
            self.finished = self.reached.iter().copied().min().unwrap_or(self.end);
        } else if self.parts_done < self.cuts.strips {
            self.parts_done += 1;
        } else {
            (self.closing, self.parts_taken, self.parts_done) = (self.closing + 1, 0, 0);
        }
    }

    fn take_part(&mut self) -> Option<(usize, Task)> {
        let round = self.closing;
        let task = match self.parts_taken {
            0 => {
                let has_panel = round < self.end.min(self.finished + self.cuts.panels);
                let is_ready = |band: usize| self.reached[band] == round;
                (has_panel && self.cuts.pivot_bands(round).all(is_ready)).then_some(Task::History)
            }
            part => {
                (self.parts_done > 0 && part <= self.cuts.strips).then_some(Task::Strip(part - 1))
            }
        }?;
        self.parts_taken += 1;
        Some((round, task))
    }

    fn take_band(&mut self) -> Option<(usize, Task)> {
        let bands = self.cuts.bands();
        let round = self.bands_taken / bands;
        let band = (self.cuts.pivot_bands(round + 1).start + self.bands_taken) % bands;
        (round < self.closing && self.reached[band] == round).then(|| {
            self.bands_taken += 1;
            (round, Task::Band(band))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    /// All that must be done before a task starts, from what each task reads and writes.
    fn needs(
        cuts: Cuts,
        [first, first_own]: [usize; 2],
        (round, task): (usize, Task),
    ) -> Vec<(usize, Task)> {
        let earlier = |back: usize| round.checked_sub(back).filter(|&round| round >= first);
        let strips = |round| {
            let count = if round < first_own { 0 } else { cuts.strips };
            (0..count).map(move |strip| (round, Task::Strip(strip)))
        };
        let band_of = move |row: usize| Task::Band((row - cuts.first_row) / cuts.height);
        let bands_of = |rows: Range<usize>| move |round| rows.map(move |row| (round, band_of(row)));
        let all_rows = cuts.first_row..cuts.first_row + cuts.row_count;
        match task {
            Task::History => (earlier(1).map(bands_of(cuts.pivots(round))).into_iter().flatten())
                .chain(earlier(cuts.panels).map(bands_of(all_rows)).into_iter().flatten())
                .chain(earlier(1).into_iter().flat_map(strips))
                .collect(),
            Task::Strip(_) => vec![(round, Task::History)],
            Task::Band(_) => strips(round).chain(earlier(1).map(|round| (round, task))).collect(),
        }
    }

    #[test]
    fn tasks_that_end_in_any_order_each_start_once_and_after_all_that_they_need() {
        let mut random = StdRng::seed_from_u64(1);
        for _ in 0..600 {
            let (size, strips) = (random.random_range(1..900_usize), random.random_range(1..6));
            let (panels, height) = (random.random_range(1..=2), random.random_range(1..200));
            let mut some_of = |rounds: Range<usize>| {
                let start = random.random_range(rounds.clone());
                start..random.random_range(start..rounds.end) + 1
            };
            let (all, own) = (0..rounds_before(size), some_of(0..rounds_before(size)));
            let (first_row, end_row) = (own.start * DEPTH, size.min(own.end * DEPTH));
            let cuts =
                Cuts { size, first_row, row_count: end_row - first_row, strips, panels, height };
            let Range { start: first, end } = some_of(all);
            let ends_with_own = own.contains(&(end - 1));
            let first_own = if ends_with_own { first.max(own.start) } else { end };
            let threads = random.random_range(1..40);
            let mut schedule = Schedule::new(cuts, first..end, first_own);
            let (mut running, mut done) = (Vec::new(), HashSet::new());
            while schedule.finished() < end {
                while running.len() < threads
                    && let Some(task) = schedule.take()
                {
                    let needs = needs(cuts, [first, first_own], task);
                    let unmet = needs.into_iter().find(|need| !done.contains(need));
                    assert_eq!(unmet, None, "{task:?} of {cuts:?}");
                    running.push(task);
                }
                assert!(!running.is_empty(), "{cuts:?} is stuck");
                let task = running.swap_remove(random.random_range(0..running.len()));
                schedule.finish(task.1);
                assert!(done.insert(task), "{task:?} ran twice");
            }
            let tasks = (end - first) * cuts.bands() + (end - first_own) * (1 + strips);
            assert_eq!(done.len(), tasks, "{cuts:?}");
            assert_eq!((running.len(), schedule.take()), (0, None));
        }
    }

    #[test]
    fn a_stalled_band_does_not_keep_the_others_from_the_next_round() {
        let cuts =
            Cuts { size: 1024, first_row: 0, row_count: 1024, strips: 4, panels: 2, height: 32 };
        let mut schedule = Schedule::new(cuts, 0..8, 0);
        let mut later_bands = 0;
        while let Some((round, task)) = schedule.take() {
            later_bands += usize::from(round == 1 && matches!(task, Task::Band(_)));
            if task != Task::Band(3) {
                schedule.finish(task);
            }
        }
        // Round 1 goes from band 8 to the last, and on from band 0.
        assert_eq!((schedule.finished(), later_bands), (0, 27));
    }
}
