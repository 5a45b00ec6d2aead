//! Where shared memory holds a tile between two stages, so that no banks conflict.

use super::tuning::{LINE_BYTES, Target};

/// Point `p` of line `l` lies at `l * line_step + p / group * group_step + p % group * point_step`.
///
/// A group is one of the transforms that the writing stage completes. Padding between groups keeps the
/// points of any one butterfly at constant distances.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exchange {
    pub group: usize,
    pub line_step: usize,
    pub group_step: usize,
    pub point_step: usize,
    /// The points that it spans, padding included.
    pub size: usize,
}

/// The order in which the threads of a stage take its items.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub per_line: usize,
    pub is_across: bool,
}

/// Enough threads to show a pattern of conflicts.
const SAMPLED_THREADS: usize = 256;

impl Exchange {
    /// The best layout of `width` lines of `len` points, in at most `room` points.
    pub fn new(
        [width, len, group]: [usize; 3],
        [writers, readers]: [Share; 2],
        room: usize,
        target: &Target,
    ) -> Self {
        let banks = LINE_BYTES / target.point_bytes();
        let layout = |line_step: usize, group_step: usize, point_step: usize| {
            let mut exchange = Self { group, line_step, group_step, point_step, size: 0 };
            exchange.size = exchange.at(width - 1, len - 1) + 1;
            exchange
        };
        let pads = (0..banks).flat_map(|inner| (0..banks).map(move |outer| (inner, outer)));
        let mut layouts: Vec<_> = pads
            .flat_map(|(inner, outer)| {
                let by_line = layout(len / group * (group + inner) + outer, group + inner, 1);
                [by_line, layout(1, group * (width + inner) + outer, width + inner)]
            })
            .filter(|exchange| exchange.size <= room.max(width * len))
            .collect();
        layouts.sort_by_key(|exchange| exchange.size);

        let apart = group / (len / writers.per_line);
        let first_points =
            |share: Share| (0..SAMPLED_THREADS).filter_map(move |x| share.item(x, width));
        let written: Vec<_> = first_points(writers)
            .map(|(line, place)| (line, place / apart * group + place % apart))
            .collect();
        let read: Vec<_> = first_points(readers).collect();
        let mut best = (usize::MAX, Self::default());
        for exchange in layouts {
            let conflicts = exchange.conflicts(&written, banks) + exchange.conflicts(&read, banks);
            if conflicts < best.0 {
                best = (conflicts, exchange);
            }
            if conflicts == 0 {
                break;
            }
        }
        best.1
    }

    fn at(&self, line: usize, point: usize) -> usize {
        line * self.line_step
            + point / self.group * self.group_step
            + point % self.group * self.point_step
    }

    /// The extra cycles that these accesses of neighbouring threads take.
    fn conflicts(&self, accesses: &[(usize, usize)], banks: usize) -> usize {
        let extra = |together: &[(usize, usize)]| {
            let mut uses = [0; LINE_BYTES / 8];
            together.iter().for_each(|&(line, point)| uses[self.at(line, point) % banks] += 1);
            uses.into_iter().max().unwrap_or(1) - 1
        };
        accesses.chunks(banks).map(extra).sum()
    }
}

impl Share {
    /// The line and the place of an item.
    fn item(self, number: usize, width: usize) -> Option<(usize, usize)> {
        (number < width * self.per_line).then(|| match self.is_across {
            true => (number % width, number / width),
            false => (number / self.per_line, number % self.per_line),
        })
    }
}
