//! The lines that one block takes, and the stages in which it transforms them.

use super::block::Butterflies;
use super::exchange::{Exchange, Share};
use super::factors;
use super::pass::{Form, Pass};
use super::tuning::{LINE_BYTES, Target};

#[derive(Clone, Debug)]
pub(super) struct Tile {
    /// The number of lines.
    pub width: usize,
    pub stages: Vec<Stage>,
    /// The points of shared memory that the exchanges take.
    pub exchanged: usize,
    /// Those, and the roots that turn the results.
    pub shared_points: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub radix: usize,
    /// The length of the transforms that earlier stages have completed.
    pub done: usize,
    pub share: Share,
    /// Whether it ends a convolution's first transform and begins its second.
    pub filters: bool,
    /// Whether its twiddles must be loaded anew. The compiler would else hold those of a convolution's
    /// first transform in registers for the second, which pays only if they are few.
    pub reloads: bool,
    /// Where it leaves its results, unless it stores them.
    pub exchange: Exchange,
}

impl Tile {
    pub fn new(pass: &Pass, width: usize, target: &Target) -> Self {
        let mut stages = stages(pass, target);
        let last = stages[stages.len() - 1];
        let turns =
            if pass.turn_order.is_some() && stages.len() > 1 { width * last.radix } else { 0 };
        let points = width * pass.len();
        let room = (target.limits.shared_bytes / target.point_bytes())
            .saturating_sub(turns)
            .min(points + points / 3);

        let pairs = || Share { per_line: pass.to.len / pass.point.to_index / 2 + 1, ..last.share };
        let pairs = (pass.to.form == Form::Untangled).then(pairs);
        let readers: Vec<_> = stages[1..].iter().map(|stage| stage.share).chain(pairs).collect();
        for (stage, readers) in stages.iter_mut().zip(readers) {
            let group = if stage.filters { stage.radix } else { stage.done * stage.radix };
            stage.exchange =
                Exchange::new([width, pass.len(), group], [stage.share, readers], room, target);
        }
        let exchanged = stages.iter().map(|stage| stage.exchange.size).max().unwrap_or(0);
        Self { width, stages, exchanged, shared_points: exchanged + turns }
    }

    /// The lines of a tile of about `usual_bytes`, or more if they are long.
    pub fn width(pass: &Pass, usual_bytes: usize, is_fused: bool, target: &Target) -> usize {
        let least = if pass.is_across() { target.width_across(pass.len(), is_fused) } else { 1 };
        target.tile_width(pass.len(), least, usual_bytes)
    }

    pub fn butterflies(&self) -> impl Iterator<Item = Butterflies> {
        let of = |x: &Stage| Butterflies { count: self.width * x.share.per_line, radix: x.radix };
        self.stages.iter().map(of)
    }
}

fn stages(pass: &Pass, target: &Target) -> Vec<Stage> {
    let mut radices = factors::radices(pass.len(), pass.filter.is_some(), target);
    if pass.filter.is_none() && pass.len() * target.point_bytes() > 16 {
        let [before, after] = copying_stages(pass, &radices, target);
        radices.splice(..0, before.then_some(1));
        radices.extend(after.then_some(1));
    }
    let middle = pass.filter.is_some().then(|| radices.len() - 1);
    if let Some(middle) = middle {
        radices.extend_from_within(..middle);
        radices[middle + 1..].reverse();
    }
    let (count, mut done) = (radices.len(), 1);
    let stage = |(i, radix): (usize, usize)| {
        let is_across = match i {
            0 => pass.reads_across(),
            _ if i + 1 == count => pass.writes_across(),
            _ => pass.is_across() || radix == pass.len(),
        };
        let share = Share { per_line: pass.len() / radix, is_across };
        let filters = middle == Some(i);
        let stage =
            Stage { radix, done, share, filters, reloads: false, exchange: Exchange::default() };
        done = if filters { radix } else { done * radix };
        stage
    };
    let mut stages: Vec<_> = radices.into_iter().enumerate().map(stage).collect();
    for i in 0..count {
        let Stage { radix, done, .. } = stages[i];
        let repeats = stages[..i].iter().any(|x| (x.radix, x.done) == (radix, done));
        stages[i].reloads = repeats && (count > 3 || radix > 16);
    }
    stages
}

/// Whether a stage of radix 1, which only copies in memory's order, should come first, and one last.
/// Without them, neighbouring threads would touch only short runs of memory.
fn copying_stages(pass: &Pass, radices: &[usize], target: &Target) -> [bool; 2] {
    let writes_along = !pass.writes_across() && pass.to.form != Form::Untangled;
    match radices {
        [_] => [!pass.reads_across(), writes_along],
        // The first cache joins the parts of a sector that is read, but not of one that is written.
        [run, _] if pass.turn_order.is_none() => {
            let run_bytes = run * target.point_bytes();
            [false, writes_along && run_bytes < LINE_BYTES && run_bytes != LINE_BYTES / 2]
        }
        _ => [false; 2],
    }
}
