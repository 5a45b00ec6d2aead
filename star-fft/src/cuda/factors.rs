//! How a length is split among passes, and a pass's length among its stages.

use super::tuning::{Access, LARGEST_PRIME, LINE_BYTES, Target};

/// How an axis is transformed.
pub(super) struct Method {
    /// The length of each pass. Those of a convolution multiply to its padded length.
    pub factors: Vec<usize>,
    pub is_convolution: bool,
}

/// The method for an axis of `len` points, between two of which lie `inner` lines.
pub(super) fn choose(len: usize, inner: usize, target: &Target) -> Method {
    let is_convolution = !is_smooth(len);
    let lens = if is_convolution { padded_lens(len) } else { vec![len] };
    let splits = lens.into_iter().map(|len| {
        let (cost, factors) = Splitter { inner, is_convolution, target }.cheapest(len);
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
    inner: usize,
    is_convolution: bool,
    target: &'a Target,
}

impl Splitter<'_> {
    /// The factors, and their cost in copies of the data.
    fn cheapest(&self, len: usize) -> (f64, Vec<usize>) {
        let longest = self.target.largest_tile_bytes() / self.target.point_bytes();
        let choices: Vec<_> = divisors(len, longest).collect();
        let mut costed = Vec::new();
        for passes in 1..=len.ilog2() {
            // A pass more than the fewest may be cheaper, with wider tiles or by fusing.
            let is_last_try = !costed.is_empty();
            let mut splits = rising_splits(len, passes, &choices);
            if passes == 2 {
                splits.extend(splits.clone().into_iter().map(|pair| vec![pair[1], pair[0]]));
            }
            let splits = splits.into_iter();
            costed.extend(splits.filter_map(|factors| Some((self.cost(&factors)?, factors))));
            if is_last_try || passes >= 3 && !costed.is_empty() {
                break;
            }
        }
        costed.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((1.0, vec![len]))
    }

    fn cost(&self, factors: &[usize]) -> Option<f64> {
        let (target, count) = (self.target, factors.len());
        let share = self.fused_share(factors);
        let pass_cost = |(i, &len): (usize, &usize)| {
            let is_middle = self.is_convolution && i + 1 == count;
            let share = share.filter(|_| i < 2);
            // The first pass sorts the digits for the later ones, but a convolution leaves them.
            let between =
                if i == 0 || self.is_convolution { &factors[i + 1..] } else { &factors[..i] };
            let access = match self.inner * between.iter().product::<usize>() {
                1 => Access::Along,
                pitch => Access::Across { pitch, is_fused: share.is_some() },
            };
            let excess = target.pass_cost(&radices(len, target), access)? - 1.0;
            let cost = match self.is_convolution {
                // The middle pass is bound by its arithmetic, and the others run twice.
                true if is_middle => 1.0 + 5.0 * excess,
                true => 2.0 + 2.0 * excess,
                // The first of several passes writes whole lines, so its tile's shape matters less.
                false if i == 0 && count > 1 && self.inner == 1 => 1.0 + 0.7 * excess,
                false => 1.0 + excess,
            };
            Some(cost * share.unwrap_or(1.0))
        };
        factors.iter().enumerate().map(pass_cost).sum()
    }

    /// What the passes of the first two factors cost when fused, as a share, if they can be.
    fn fused_share(&self, factors: &[usize]) -> Option<f64> {
        let [first, second, rest @ ..] = factors else { return None };
        // A unit is a strip of the lines that lie between the points, if they divide into such.
        let between = self.inner * rest.iter().product::<usize>() * self.target.point_bytes();
        let row_bytes = if between.is_multiple_of(LINE_BYTES) { LINE_BYTES } else { between };
        let share = self.target.fused_share((first * second).saturating_mul(row_bytes));
        share.filter(|_| rest.is_empty() || !self.is_convolution)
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
pub(super) fn radices(len: usize, target: &Target) -> Vec<usize> {
    fn evenest(len: usize, count: u32, most: usize, target: &Target) -> Option<Vec<usize>> {
        if count == 0 {
            return (len == 1).then(Vec::new);
        }
        let is_radix = |&x: &usize| x <= target.largest_radix() || prime_factors(x).len() == 1;
        let candidates = divisors(len, most).filter(|radix| radix.saturating_pow(count) >= len);
        candidates.filter(is_radix).find_map(|radix| {
            let mut radices = evenest(len / radix, count - 1, radix, target)?;
            radices.insert(0, radix);
            Some(radices)
        })
    }
    let most = target.largest_radix().max(LARGEST_PRIME);
    (1..=len.ilog2()).find_map(|count| evenest(len, count, most, target)).unwrap_or(vec![1])
}

/// The weights of digits of which the first is the highest.
pub(super) fn falling_weights(factors: &[usize]) -> Vec<usize> {
    (0..factors.len()).map(|i| factors[i + 1..].iter().product()).collect()
}

/// The weights of digits of which the first is the lowest.
pub(super) fn rising_weights(factors: &[usize]) -> Vec<usize> {
    (0..factors.len()).map(|i| factors[..i].iter().product()).collect()
}
