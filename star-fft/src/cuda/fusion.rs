//! Passes that share a kernel, and hand their data on through the second cache.
//!
//! A digit that numbers lines in each of them splits the data into parts that never meet. A *unit* is
//! a few such parts, small enough to stay in the cache from one pass to the next.

use super::pass::{Buffer, Digit, Form, Pass, Side};
use super::tuning::{LINE_BYTES, Target};

#[derive(Clone, Copy, Debug)]
pub(super) struct Fusion {
    /// How many parts there are. The slowest digits of each pass's lines number them.
    pub parts: usize,
    pub parts_per_unit: usize,
    pub unit_bytes: usize,
    /// If the interim scratch is only used within the kernel, the size of a part there. A few units
    /// then take turns in the same memory, and never leave the cache.
    pub ring_part_reals: Option<usize>,
}

impl Fusion {
    /// The passes with their lines in the order of the parts, if fusing them is possible and pays.
    pub fn new(passes: &[Pass], target: &Target) -> Option<(Self, Vec<Pass>)> {
        let mut passes = passes.to_vec();
        let mut shared: Vec<_> = passes[0].lines.clone();
        shared.retain(|digit| separates(digit, &passes));
        shared.sort_by_key(|digit| digit.to);
        let mut parts = 1;
        for digit in shared {
            // Neighbours in memory must stay in one tile.
            let is_fastest = |pass: &Pass| {
                pass.lines[0].is_same(&digit) && (pass.reads_across() || pass.writes_across())
            };
            let row = LINE_BYTES / target.point_bytes();
            let kept = if passes.iter().any(is_fastest) { row } else { 1 };
            if digit.len.is_multiple_of(kept) && digit.len > kept {
                passes.iter_mut().for_each(|pass| make_slowest(pass, &digit, kept));
                parts *= digit.len / kept;
            }
        }
        let points = passes.iter().map(|pass| pass.len() * pass.line_count()).max()?;
        let part_bytes = points / parts * target.point_bytes();
        let parts_per_unit = (target.least_unit_bytes() / part_bytes).max(1).next_power_of_two();
        let pays = target.fused_share(part_bytes).is_some()
            && part_bytes * parts > target.limits.cache_bytes;
        let fusion = Self {
            parts,
            parts_per_unit,
            unit_bytes: part_bytes * parts_per_unit,
            ring_part_reals: ring_part_reals(&passes, parts),
        };
        pays.then_some((fusion, passes))
    }

    pub fn units(&self) -> usize {
        self.parts.div_ceil(self.parts_per_unit)
    }

    pub fn unit_lines(&self, pass: &Pass) -> usize {
        pass.line_count() / self.parts * self.parts_per_unit
    }
}

/// Each side of a pass, with the stride that a digit has there.
fn sides(pass: &Pass, digit: &Digit) -> [(Side, usize); 2] {
    [(pass.from, digit.from), (pass.to, digit.to)]
}

/// Whether every pass has this digit, and finds each value of it at the same place in a buffer.
fn separates(digit: &Digit, passes: &[Pass]) -> bool {
    let own = |pass: &Pass| Some(sides(pass, pass.lines.iter().find(|x| x.is_same(digit))?));
    let Some(uses) = passes.iter().map(own).collect::<Option<Vec<_>>>() else { return false };
    let uses = uses.as_flattened();
    let agree = |a: &(Side, usize), b: &(Side, usize)| a.0.buffer != b.0.buffer || a.1 == b.1;
    // A bin of a real signal is made from its mirror too, which has other digits.
    let mirrors = |(side, _): &(Side, usize)| side.form != Form::Complex;
    let is_mixed = digit.factor.is_some() && uses.iter().any(mirrors);
    !is_mixed && uses.iter().all(|a| uses.iter().all(|b| agree(a, b)))
}

/// Makes a digit the slowest, but for runs of `kept` values, which stay where it was.
fn make_slowest(pass: &mut Pass, digit: &Digit, kept: usize) {
    let Some(place) = pass.lines.iter().position(|x| x.is_same(digit)) else { return };
    let own = pass.lines[place];
    pass.lines[place].len = kept;
    pass.lines.push(own.coarsened(kept, own.len / kept));
    pass.lines.retain(|digit| digit.len > 1);
}

fn ring_part_reals(passes: &[Pass], parts: usize) -> Option<usize> {
    let is_interim = |side: &Side| side.buffer == Buffer::Interim;
    let (first, last) = (passes.first()?, passes.last()?);
    if is_interim(&first.from) || is_interim(&last.to) || !is_interim(&first.to) {
        return None;
    }
    let part_reals = first.to.scratch_reals / parts;
    let is_compact = |pass: &Pass| {
        let digits = &pass.lines[..pass.digits_of(pass.line_count() / parts)];
        let fits = |side: &Side, stride: fn(&Digit) -> usize| {
            let reach: usize =
                digits.iter().chain([&pass.point]).map(|x| (x.len - 1) * stride(x)).sum();
            !is_interim(side) || reach < part_reals && side.scratch_reals == first.to.scratch_reals
        };
        fits(&pass.from, |digit| digit.from) && fits(&pass.to, |digit| digit.to)
    };
    passes.iter().all(is_compact).then_some(part_reals)
}
