//! Passes that share a kernel, and hand their data on through the second cache.
//!
//! A digit that numbers lines in each of them splits the data into parts that never meet. A *unit* is
//! a few such parts, small enough to stay in the cache from one pass to the next.

use std::mem::take;

use super::pass::{Buffer, Digit, Form, Pass, Side};
use super::tuning::{LINE_BYTES, Target};

#[derive(Clone, Copy, Debug)]
pub(super) struct Fusion {
    /// How many parts there are. The slowest digits of each pass's lines number them.
    pub parts: usize,
    pub parts_per_unit: usize,
    pub unit_bytes: usize,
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
            let is_fastest = |pass: &Pass| pass.lines[0].is_same(&digit) && pass.is_across();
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
        let convolves = passes.iter().any(|pass| pass.filter.is_some());
        let pays = target.fuses(passes.len(), convolves, part_bytes)
            && part_bytes * parts > target.limits.cache_bytes;
        let fusion = Self { parts, parts_per_unit, unit_bytes: part_bytes * parts_per_unit };
        let ends = [passes[0].from.buffer, passes[passes.len() - 1].to.buffer];
        for buffer in [Buffer::Spectrum, Buffer::Interim].into_iter().filter(|x| !ends.contains(x))
        {
            make_ring(&mut passes, buffer, parts);
        }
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

/// Packs each part by itself in a scratch buffer that is only used within the kernel. A few units then
/// take turns in the same memory, which is never written back from the cache.
fn make_ring(passes: &mut [Pass], buffer: Buffer, parts: usize) {
    let sides = passes.iter().flat_map(|pass| [pass.from, pass.to]);
    let reals = sides.filter(|side| side.buffer == buffer).map(|side| side.scratch_reals).max();
    for pass in passes {
        let inner_digits = pass.digits_of(pass.line_count() / parts);
        let (inner, outer) = pass.lines.split_at_mut(inner_digits);
        let strides: [fn(&mut Digit) -> &mut usize; 2] = [|x| &mut x.from, |x| &mut x.to];
        let sides = [&mut pass.from, &mut pass.to].into_iter().zip(strides);
        for (side, stride_of) in sides.filter(|(side, _)| side.buffer == buffer) {
            let removed: Vec<_> = outer.iter_mut().map(|x| (take(stride_of(x)), x.len)).collect();
            let kept = inner.iter_mut().chain([&mut pass.point]).map(stride_of);
            for stride in kept.chain([&mut side.stride]) {
                let faster = removed.iter().filter(|&&(other, _)| other < *stride);
                *stride /= faster.map(|&(_, len)| len).product::<usize>();
            }
            (side.is_ring, side.scratch_reals) = (true, reals.unwrap_or(0) / parts);
        }
    }
}
