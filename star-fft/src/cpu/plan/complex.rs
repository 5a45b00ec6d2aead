//! Complex transforms along one axis: in one pass, in several, or as a convolution.

use super::factors::{largest_prime, pass_lengths, radices, short_radices, waste};
use super::layout::Lines;
use super::planner::Planner;
use super::{Access, Loop, Operation, Parts, Pass, Registers, Role, Side, Step};
use crate::cpu::tuning::{
    CACHE_LINE, FAR_TILE_BYTES, LARGEST_LONE_PRIME, LEAST_FAR_ROW_BYTES, MOST_ROW_BYTES,
    NEAR_TILE_BYTES, PASS_COST, TILE_COST, move_cost,
};

impl Planner {
    pub fn complex(&mut self, len: usize, from: &Lines, to: &Lines, role: Role) {
        let (element, lanes) = (self.registers.element, self.registers.lanes);
        let is_dense =
            |lines: &Lines| (lines.first.stride, lines.first.parts) == (element, Parts::Adjacent);
        if let Some(radices) = short_radices(len, from.count(), self.registers)
            && is_dense(from)
            && is_dense(to)
        {
            return self.map(Operation::Short { radices, role }, from, to);
        }
        // A large butterfly is slow unless its lines fill most lanes.
        let has_butterflies = largest_prime(len).is_some_and(|prime| {
            prime <= LARGEST_LONE_PRIME || 2 * (len / prime) * from.count() > lanes
        });
        if !has_butterflies {
            return self.in_blocks(1, len * element, from, to, &|planner, from, to| {
                planner.convolution(len, from, to, role)
            });
        }
        let loops = from.loops_to(to);
        let is_wide = |each: &Loop| each.len >= lanes;
        let are_columns =
            loops.iter().any(|each| is_wide(each) && [each.source, each.target] == [element; 2]);
        let longest = match are_columns {
            true => self.longest_pass(from.first.is_far),
            false if loops.iter().any(is_wide) => NEAR_TILE_BYTES / (lanes * element),
            false => self.registers.largest_radix,
        };
        if len <= longest || largest_prime(len) == Some(len) {
            return self.pass([len; 2], [from.first, to.first], loops, None, role);
        }
        let block = if are_columns { from.count() } else { 1 };
        self.in_blocks(block, len * element, from, to, &|planner, from, to| {
            planner.passes(len, are_columns, from, to, role)
        });
    }

    /// The most rows in a tile.
    pub fn longest_pass(&self, is_far: bool) -> usize {
        FAR_TILE_BYTES / if is_far { LEAST_FAR_ROW_BYTES } else { CACHE_LINE }
    }

    /// A real target has no room for unfinished points, but then the source is scratch.
    fn passes(&mut self, len: usize, are_columns: bool, from: &Lines, to: &Lines, role: Role) {
        let longest = self.longest_pass(from.first.is_far);
        let digits = pass_lengths(len, longest, are_columns, self.registers);
        let between = if to.first.parts == Parts::RealOnly {
            from.clone()
        } else if from.first.starts_at(&to.first) {
            self.scratch_lines(len, if are_columns { to.first.stride } else { 0 }, to)
        } else {
            to.clone()
        };
        self.passes_along(&digits, &digits, [from, &between, to], role);
    }

    /// Cooley and Tukey's method, with a point's index as digits: each pass transforms along one.
    /// One pass also reverses their order, so the others can work in place. That is the first, or the
    /// last if the target is real. Only for its digit may `between` hold fewer values than there are.
    pub fn passes_along(
        &mut self,
        digits: &[usize],
        held: &[usize],
        [from, between, to]: [&Lines; 3],
        role: Role,
    ) {
        let is_reversed_last = to.first.parts == Parts::RealOnly;
        let weight = |digit: usize| digits[digit + 1..].iter().product::<usize>();
        let place = |is_reversed: bool, digit: usize| -> usize {
            if is_reversed { &held[..digit] } else { &held[digit + 1..] }.iter().product()
        };
        for current in 0..digits.len() {
            let is_last = current + 1 == digits.len();
            let source = if current == 0 { from } else { between };
            let target = if is_last { to } else { between };
            let mut loops: Vec<Loop> = (0..digits.len())
                .map(|digit| Loop {
                    len: held[digit],
                    source: source.first.stride * place(current > 0 && !is_reversed_last, digit),
                    target: target.first.stride * place(is_last || !is_reversed_last, digit),
                    position: if digit > current { weight(digit) } else { 0 },
                })
                .collect();
            let own = loops.remove(current);
            loops.extend(source.loops_to(target));
            let sides = [
                Side { stride: own.source, ..source.first },
                Side { stride: own.target, ..target.first },
            ];
            let len = digits[current];
            let points = if is_reversed_last { [own.len, len] } else { [len, own.len] };
            let twist = (!is_last).then(|| len * weight(current));
            let role = Role { is_scaled: role.is_scaled && is_last, ..role };
            self.pass(points, sides, Loop::simplify(loops), twist, role);
        }
    }

    /// One pass, whose lanes take the loop that is cheapest to gather and scatter.
    fn pass(
        &mut self,
        [given, kept]: [usize; 2],
        [source, target]: [Side; 2],
        mut outer: Vec<Loop>,
        twist: Option<usize>,
        role: Role,
    ) {
        let Registers { element, lanes, .. } = self.registers;
        let len = given.max(kept);
        let accesses = |each: &Loop| {
            [source.access(each.source, element), target.access(each.target, element)]
        };
        let cost = |each: &Loop| {
            let moves: f64 = accesses(each).map(|access| move_cost(access, lanes)).iter().sum();
            let vectors = (len * each.len) as f64 / lanes as f64;
            (PASS_COST + moves) * waste(each.len, lanes) + TILE_COST / vectors
        };
        let best = (0..outer.len()).min_by(|&a, &b| cost(&outer[a]).total_cmp(&cost(&outer[b])));
        let lanes = best.map_or(Loop::ONCE, |best| outer.remove(best));
        let is_far = source.is_far && accesses(&lanes).contains(&Access::Rows);
        let tile_bytes = if is_far { FAR_TILE_BYTES } else { NEAR_TILE_BYTES };
        let row_bytes = (tile_bytes / len).clamp(CACHE_LINE, MOST_ROW_BYTES);
        let width = (row_bytes / CACHE_LINE * CACHE_LINE / element)
            .min(lanes.len.next_multiple_of(self.registers.lanes));
        let radices = radices(len, self.registers);
        let pass =
            Pass { len, given, kept, radices, source, target, lanes, outer, width, twist, role };
        self.plan.steps.push(Step::Pass(pass));
    }
}
