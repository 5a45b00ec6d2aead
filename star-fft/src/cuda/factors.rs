//! How a length is split among passes, and a pass's length among its stages.

use std::collections::HashMap;

use super::cost::{self, Sketch};
use super::tuning::{LARGEST_PRIME, LINE_BYTES, Target};

/// How an axis is transformed.
pub(super) struct Method {
    /// The length of each pass. Those of a convolution multiply to its padded length.
    pub factors: Vec<usize>,
    pub is_convolution: bool,
}

/// What else the best method for an axis depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setting {
    /// The lines that lie between two of its points.
    pub inner: usize,
    /// The points of the whole job.
    pub points: usize,
    /// Whether its last pass would take each line with its mirror, to untangle a real signal.
    pub pairs_lines: bool,
}

/// The method for an axis of `len` points.
pub(super) fn choose(len: usize, setting: Setting, target: &Target) -> Method {
    let is_convolution = !is_smooth(len);
    let lens = if is_convolution { padded_lens(len) } else { vec![len] };
    let splits = lens.into_iter().map(|len| {
        let (cost, factors) = Splitter { setting, is_convolution, target }.cheapest(len);
        (cost * len as f64, factors)
    });
    let factors = splits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|x| x.1).unwrap_or_default();
    Method { factors, is_convolution }
}

fn is_smooth(len: usize) -> bool {
    prime_factors(len).iter().product::<usize>() == len
}

/// Those that a butterfly can take.
fn prime_factors(mut len: usize) -> Vec<usize> {
    let mut primes = Vec::new();
    for prime in 2..=LARGEST_PRIME {
        while len.is_multiple_of(prime) {
            primes.push(prime);
            len /= prime;
        }
    }
    primes
}

fn divisors(len: usize, most: usize) -> impl Iterator<Item = usize> {
    (2..=len.min(most)).filter(move |&divisor| len.is_multiple_of(divisor))
}

/// Quick lengths that hold Bluestein's convolution. Its filter is even, so its two ends may overlap.
fn padded_lens(len: usize) -> Vec<usize> {
    let least = 2 * len - 2;
    [1, 3, 5, 9].map(|odd| odd * least.div_ceil(odd).next_power_of_two()).to_vec()
}

struct Splitter<'a> {
    setting: Setting,
    is_convolution: bool,
    target: &'a Target,
}

impl Splitter<'_> {
    /// The factors, and their cost in copies of the data.
    fn cheapest(&self, len: usize) -> (f64, Vec<usize>) {
        let longest = self.target.largest_tile_bytes() / self.target.point_bytes();
        let choices: Vec<_> = divisors(len, longest).collect();
        let stages = choices.iter().map(|&x| (x, radices(x, self.is_convolution, self.target)));
        let stages: HashMap<_, _> = stages.collect();
        let mut costed = Vec::new();
        for passes in 1..=len.ilog2() {
            // A pass more than the fewest may be cheaper, with wider tiles or by fusing.
            let is_last_try = !costed.is_empty();
            let splits = rising_splits(len, passes, &choices).into_iter().flat_map(orders);
            costed.extend(splits.filter_map(|x| Some((self.cost(&x, &stages)?, x))));
            if is_last_try || passes >= 3 && !costed.is_empty() {
                break;
            }
        }
        costed.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((1.0, vec![len]))
    }

    fn cost(&self, factors: &[usize], stages: &HashMap<usize, Vec<usize>>) -> Option<f64> {
        let Setting { inner, pairs_lines, .. } = self.setting;
        // The first pass sorts the digits for the later ones, but a convolution leaves them.
        let sketch = |i: usize| {
            let between =
                if i == 0 || self.is_convolution { &factors[i + 1..] } else { &factors[..i] };
            Sketch {
                radices: &stages[&factors[i]],
                pitch: inner * between.iter().product::<usize>(),
                writes_as_read: i > 0 || inner > 1 || self.is_convolution,
                pairs_lines: pairs_lines && i + 1 == factors.len(),
            }
        };
        let passes: Vec<_> = (0..factors.len()).map(sketch).collect();
        match self.is_convolution {
            true => self.cost_of_convolution(factors, &passes),
            false => self.cost_of_transform(factors, &passes),
        }
    }

    fn cost_of_transform(&self, factors: &[usize], passes: &[Sketch<'_>]) -> Option<f64> {
        // Nothing is fused in data that the cache holds, and there a third pass would be a loss. Two
        // are priced as fused anyway, so that their split does not depend on the size of the batch.
        let bytes = self.setting.points.saturating_mul(self.target.point_bytes());
        let may_fuse = factors.len() == 2 || bytes > self.target.limits.cache_bytes;
        let (mut total, mut i) = (0.0, 0);
        while i < passes.len() {
            let unit =
                self.unit_bytes(factors, i).filter(|&x| may_fuse && self.target.fuses(2, false, x));
            total += match unit {
                Some(unit) => cost::fused(&[passes[i], passes[i + 1]], unit, self.target)?,
                None => 1.0 + cost::excess_alone(&passes[i], self.target)?,
            };
            i += if unit.is_some() { 2 } else { 1 };
        }
        Some(total)
    }

    fn cost_of_convolution(&self, factors: &[usize], passes: &[Sketch<'_>]) -> Option<f64> {
        let unit = self.unit_bytes(factors, 0).filter(|&bytes| self.target.fuses(3, true, bytes));
        if let (Ok(pair), Some(unit)) = (passes.try_into(), unit) {
            return cost::fused_convolution(pair, unit, self.target);
        }
        // The middle pass is bound by its arithmetic, and the others run twice.
        let (middle, outer) = passes.split_last()?;
        let excess = |pass| cost::excess_alone(pass, self.target);
        let outer: Option<f64> = outer.iter().map(|pass| Some(2.0 + 2.0 * excess(pass)?)).sum();
        Some(outer? + 1.0 + 2.5 * excess(middle)?)
    }

    /// What the pass of factor `i` would hand on to the next at a time, if there is one.
    fn unit_bytes(&self, factors: &[usize], i: usize) -> Option<usize> {
        let (earlier, [first, second, later @ ..]) = factors.split_at(i) else { return None };
        // A unit is a strip of the lines that lie between the points, if they divide into such.
        let others = if i == 0 { later } else { earlier };
        let lines = self.setting.inner * others.iter().product::<usize>();
        let between = lines * self.target.point_bytes();
        let row_bytes = if between.is_multiple_of(LINE_BYTES) { LINE_BYTES } else { between };
        Some((first * second).saturating_mul(row_bytes))
    }
}

/// The orders in which these factors are tried: all, unless they are many.
fn orders(factors: Vec<usize>) -> Vec<Vec<usize>> {
    match factors[..] {
        [a, b] => vec![vec![a, b], vec![b, a]],
        [a, b, c] => {
            [[a, b, c], [b, a, c], [a, c, b], [c, a, b], [b, c, a], [c, b, a]].map(Vec::from).into()
        }
        _ => vec![factors],
    }
}

/// Every way to make `len` of that many of the `choices`, the smaller ones first.
fn rising_splits(len: usize, count: u32, choices: &[usize]) -> Vec<Vec<usize>> {
    if count == 1 {
        return Vec::from_iter(choices.contains(&len).then(|| vec![len]));
    }
    let firsts = choices.iter().enumerate().take_while(|(_, x)| x.saturating_pow(count) <= len);
    let firsts = firsts.filter(|&(_, &first)| len.is_multiple_of(first));
    let splits = firsts.flat_map(|(i, &first)| {
        let rests = rising_splits(len / first, count - 1, &choices[i..]).into_iter();
        rests.map(move |rest| [vec![first], rest].concat())
    });
    splits.collect()
}

/// The fewest radices that make up a pass's length, as even as they can be, the largest first.
pub(super) fn radices(len: usize, convolves: bool, target: &Target) -> Vec<usize> {
    let fewest = |limit: usize| {
        let most = limit.max(LARGEST_PRIME);
        (1..=len.ilog2()).find_map(|count| evenest(len, count, most, limit)).unwrap_or(vec![1])
    };
    let usual = fewest(target.largest_radix());
    let widened = fewest(target.widened_radix(len, usual.len(), convolves));
    if widened.len() < usual.len() { widened } else { usual }
}

/// That many radices of at most `most`, of which only primes may exceed `limit`.
fn evenest(len: usize, count: u32, most: usize, limit: usize) -> Option<Vec<usize>> {
    if count == 0 {
        return (len == 1).then(Vec::new);
    }
    let is_radix = |&x: &usize| x <= limit || prime_factors(x).len() == 1;
    let candidates = divisors(len, most).filter(|radix| radix.saturating_pow(count) >= len);
    candidates.filter(is_radix).find_map(|radix| {
        let mut radices = evenest(len / radix, count - 1, radix, limit)?;
        radices.insert(0, radix);
        Some(radices)
    })
}

/// The weights of digits of which the first is the highest.
pub(super) fn falling_weights(factors: &[usize]) -> Vec<usize> {
    (0..factors.len()).map(|i| factors[i + 1..].iter().product()).collect()
}

/// The weights of digits of which the first is the lowest.
pub(super) fn rising_weights(factors: &[usize]) -> Vec<usize> {
    (0..factors.len()).map(|i| factors[..i].iter().product()).collect()
}
