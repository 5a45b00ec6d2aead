//! Complex transforms along one axis: in one pass, in several, or as a convolution.

use super::factors::{largest_prime, padded_length, pass_lengths, radices, waste};
use super::layout::Lines;
use super::planner::Planner;
use super::{Access, Loop, Operation, Parts, Pass, Role, Side, Step};
use crate::cpu::tuning::*;

impl Planner {
    pub fn complex(&mut self, len: usize, from: &Lines, to: &Lines, role: Role) {
        let (element, lanes) = (self.registers.element, self.registers.lanes);
        let has_butterflies = largest_prime(len).is_some_and(|prime| {
            prime <= LARGEST_LONE_PRIME || 2 * (len / prime) * from.count() > lanes
        });
        if !has_butterflies {
            let line_bytes = padded_length(len) * element;
            return self.in_blocks([1, line_bytes], from, to, &|planner, from, to| {
                planner.convolution(len, from, to, role)
            });
        }
        let loops = from.loops_to(to);
        let is_wide = |each: &Loop| each.len >= lanes;
        let are_columns =
            loops.iter().any(|each| is_wide(each) && [each.source, each.target] == [element; 2]);
        let longest = match are_columns {
            true => self.longest_pass(from.first.is_far),
            false if loops.iter().any(is_wide) => MOST_TRANSPOSED_TILE_BYTES / (lanes * element),
            false => LARGEST_UNROLLED_RADIX,
        };
        if len <= longest || largest_prime(len) == Some(len) {
            return self.pass(len, [from.first, to.first], loops, None, role);
        }
        let block = if are_columns { from.count() } else { 1 };
        self.in_blocks([block, len * element], from, to, &|planner, from, to| {
            planner.passes(len, are_columns, from, to, role)
        });
    }

    /// The most rows in a tile.
    pub fn longest_pass(&self, is_far: bool) -> usize {
        FAR_TILE_BYTES / if is_far { LEAST_FAR_ROW_BYTES } else { CACHE_LINE }
    }

    /// Cooley and Tukey's method, with a point's index as digits: each pass transforms along one.
    /// The first also reverses their order, so the others can work in place.
    fn passes(&mut self, len: usize, are_columns: bool, from: &Lines, to: &Lines, role: Role) {
        let longest = self.longest_pass(from.first.is_far);
        let digits = pass_lengths(len, longest, are_columns, self.registers);
        let needs_room = from.first.starts_at(&to.first) || to.first.parts == Parts::RealOnly;
        let mut between = match needs_room {
            true => self.scratch_lines(len, if are_columns { to.first.stride } else { 0 }, to),
            false => to.clone(),
        };
        let is_long = from.count() * len * self.registers.element >= FAR_BYTES;
        between.first.is_far = is_long;
        let (mut from, mut to) = (from.clone(), to.clone());
        // A block that fits the cache is fetched whole, not row by row.
        (from.first.is_far, to.first.is_far) = (is_long, is_long);
        let below = |digit: usize| digits[..digit].iter().product::<usize>();
        let above = |digit: usize| digits[digit + 1..].iter().product::<usize>();
        for current in 0..digits.len() {
            let is_last = current + 1 == digits.len();
            let source = if current == 0 { &from } else { &between };
            let target = if is_last { &to } else { &between };
            let mut loops: Vec<Loop> = (0..digits.len())
                .map(|digit| Loop {
                    len: digits[digit],
                    source: source.first.stride
                        * if current == 0 { above(digit) } else { below(digit) },
                    target: target.first.stride * below(digit),
                    position: if digit > current { above(digit) } else { 0 },
                })
                .collect();
            let own = loops.remove(current);
            loops.extend(source.loops_to(target));
            let sides = [
                Side { stride: own.source, ..source.first },
                Side { stride: own.target, ..target.first },
            ];
            let twist = (!is_last).then(|| own.len * above(current));
            let role = Role { is_scaled: role.is_scaled && is_last, ..role };
            self.pass(own.len, sides, Loop::simplify(loops), twist, role);
        }
    }

    fn pass(
        &mut self,
        len: usize,
        [source, target]: [Side; 2],
        mut outer: Vec<Loop>,
        twist: Option<usize>,
        role: Role,
    ) {
        let element = self.registers.element;
        let accesses = |each: &Loop| {
            [source.access(each.source, element), target.access(each.target, element)]
        };
        let cost = |each: &Loop| {
            let moves = accesses(each).map(|access| match access {
                Access::Rows => 0.0,
                Access::Transposed => 4.0,
                Access::Spaced => 2.0 * self.registers.lanes as f64 + 8.0,
            });
            let call = 100.0 * self.registers.lanes as f64 / (len * each.len) as f64;
            (16.0 + moves[0] + moves[1]) * waste(each.len, self.registers.lanes) + call
        };
        let best = (0..outer.len()).min_by(|&a, &b| cost(&outer[a]).total_cmp(&cost(&outer[b])));
        let lanes = best.map_or(Loop::ONCE, |best| outer.remove(best));
        let is_far = source.is_far && accesses(&lanes).contains(&Access::Rows);
        let tile_bytes = if is_far { FAR_TILE_BYTES } else { NEAR_TILE_BYTES };
        let row_bytes = (tile_bytes / len).clamp(CACHE_LINE, MOST_ROW_BYTES);
        let width = (row_bytes / CACHE_LINE * CACHE_LINE / element)
            .min(lanes.len.next_multiple_of(self.registers.lanes));
        let radices = radices(len, self.registers);
        let pass = Pass { len, radices, source, target, lanes, outer, width, twist, role };
        self.plan.steps.push(Step::Pass(pass));
    }

    /// Bluestein's method: between two chirps, a transform is a convolution, which may be padded.
    fn convolution(&mut self, len: usize, from: &Lines, to: &Lines, role: Role) {
        let padded = padded_length(len);
        let (signal, spectrum) =
            (self.scratch_lines(padded, 0, to), self.scratch_lines(padded, 0, to));
        self.map(Operation::Chirp { len, padded }, from, &signal);
        self.complex(padded, &signal, &spectrum, Role::default());
        self.map(Operation::Filter { len, padded }, &spectrum, &spectrum);
        self.complex(padded, &spectrum, &signal, Role { is_opposite: true, ..role });
        self.map(Operation::Chirp { len, padded: len }, &signal, to);
    }
}
