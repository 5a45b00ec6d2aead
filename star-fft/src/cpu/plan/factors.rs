//! Splitting a length into the lengths of passes, and those into the radices of stages.

use super::Registers;
use crate::cpu::tuning::{
    LARGEST_DIRECT_PRIME, OPENING_COST, TWIST_COST, has_quick_opening, overflow_cost, stage_cost,
};

/// The largest prime factor, unless it is too large for a butterfly.
pub fn largest_prime(mut len: usize) -> Option<usize> {
    let mut largest = 1;
    for factor in 2..=LARGEST_DIRECT_PRIME {
        while len.is_multiple_of(factor) {
            (len, largest) = (len / factor, factor);
        }
    }
    (len == 1).then_some(largest)
}

/// The cheapest radices of a short length, in rising order: the last stage has no twiddles.
pub fn radices(len: usize, registers: Registers) -> Vec<usize> {
    if len == 1 { vec![1] } else { cheapest_stages(len, len, registers).1 }
}

fn cheapest_stages(len: usize, most: usize, registers: Registers) -> (f64, Vec<usize>) {
    let mut best = (if len == 1 { 0.0 } else { f64::INFINITY }, Vec::new());
    let is_radix = |&radix: &usize| {
        len.is_multiple_of(radix)
            && (radix <= registers.largest_radix || largest_prime(radix) == Some(radix))
    };
    for radix in (2..=most.min(len).min(LARGEST_DIRECT_PRIME)).filter(is_radix) {
        let (mut cost, mut radices) = cheapest_stages(len / radix, radix, registers);
        cost += stage_cost(radix, registers);
        if cost < best.0 {
            radices.push(radix);
            best = (cost, radices);
        }
    }
    best
}

/// The two radices of a length that one kernel should transform whole, line after line. Where they
/// leave lanes empty, many lines do better with a lane each.
pub fn short_radices(len: usize, lines: usize, registers: Registers) -> Option<[usize; 2]> {
    let Registers { lanes, largest_radix, .. } = registers;
    let fits = |&[a, b]: &[usize; 2]| a * b == len && (2..=largest_radix).contains(&b);
    let mut full = [[4, 4], [4, 8], [8, 8], [8, 16], [16, 16]].into_iter().filter(fits);
    let cost = |&[a, b]: &[usize; 2]| {
        let pass = |radix: usize| radix as f64 * stage_cost(radix, registers);
        let transposition = a.next_multiple_of(lanes) as f64 * OPENING_COST;
        b.div_ceil(lanes) as f64 * (pass(a) + transposition) + a.div_ceil(lanes) as f64 * pass(b)
    };
    let any =
        (2..=largest_radix).map(|a| [a, len / a]).filter(|pair| lines < lanes.max(2) && fits(pair));
    full.find(|&[a, _]| a >= lanes).or_else(|| any.min_by(|x, y| cost(x).total_cmp(&cost(y))))
}

/// How much longer `lines` take than if they filled their last vector.
pub fn waste(lines: usize, lanes: usize) -> f64 {
    lines.next_multiple_of(lanes) as f64 / lines as f64
}

/// The lengths of two or more passes, none above `longest`, or a prime alone. Unless
/// `has_own_lanes`, the lines of each pass are counted by the other factors.
pub fn pass_lengths(
    len: usize,
    longest: usize,
    has_own_lanes: bool,
    registers: Registers,
) -> Vec<usize> {
    let passes = (2..).find(|&passes| longest.saturating_pow(passes) >= len).unwrap_or(2);
    let even_share = (len as f64).powf(1.0 / f64::from(passes));
    let waste = |lines: usize| match has_own_lanes || lines.is_multiple_of(registers.lanes) {
        true => 1.0,
        // A partial vector is a tile of its own, and is copied in and out.
        false => waste(lines, registers.lanes) + 0.5 * registers.lanes as f64 / lines as f64,
    };
    let work = |len: usize| cheapest_stages(len, len, registers).0 + overflow_cost(len);
    let cost = |first: usize| {
        let rest = len / first;
        // Of two equal choices, the shorter first pass has the smaller tile to transpose.
        let imbalance = (first as f64 / even_share).log2().abs() + first as f64 / len as f64;
        let has_opening = !has_own_lanes && has_quick_opening(first, len, registers);
        let transposition = if has_opening { OPENING_COST } else { TWIST_COST };
        // One more pass outweighs everything else.
        match rest <= longest {
            true => (
                false,
                (work(first) + transposition) * waste(rest)
                    + work(rest) * waste(first)
                    + imbalance / 4.0,
            ),
            false => (true, waste(first) + imbalance),
        }
    };
    let divisors = (2..=longest.min(len / 2)).filter(|&first| len.is_multiple_of(first));
    let costs = divisors.map(|first| (cost(first), first));
    let Some((_, first)) = costs.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
    else {
        return vec![len];
    };
    match len / first {
        rest if rest <= longest => vec![first, rest],
        rest => [vec![first], pass_lengths(rest, longest, has_own_lanes, registers)].concat(),
    }
}

/// A quick length for the convolution that stands for a transform of `len` points.
pub fn padded_length(len: usize) -> usize {
    let least = 2 * len - 1;
    let padded = |odd: usize| odd * least.div_ceil(odd).next_power_of_two().max(32);
    [3, 5, 7, 9].map(padded).into_iter().fold(padded(1), usize::min)
}
