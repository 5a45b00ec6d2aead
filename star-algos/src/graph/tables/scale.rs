//! Exact weights as unsigned integers, in as many columns as they take.

use num_bigint::{BigInt, BigUint};
use star_core::{Device, Field, Table, Word};

use crate::graph::{Graph, Result, Weight};

/// Numbers cross between host and device in pieces of this many bits.
pub(super) const LIMB: usize = u64::BITS as usize;

/// How the numbers in a graph's tables stand for weights.
///
/// A weight `w` is stored as `w * 10^decimals + zero`, and all ones is infinity. The offset `zero`
/// is 0 unless a weight is negative. Then it is twice the most that a simple path can lose, so that
/// no sum of two such paths falls below 0, and a distance under half of it proves a negative cycle.
#[derive(Clone, Debug)]
pub struct Scale {
    decimals: u32,
    zero: BigInt,
    /// `zero` again, if weights can be encoded without big numbers.
    quick_zero: Option<i128>,
    /// No weight may be lower.
    least: Weight,
    pub(crate) weight_width: usize,
    pub(crate) distance_width: usize,
}

impl Scale {
    /// The narrowest scale for a graph that will not change.
    pub(crate) fn of(graph: &Graph) -> Self {
        let Extremes { least, greatest, decimals } = Extremes::of(graph);
        let weights = || graph.edges().map(|edge| edge.weight);
        let bound = |extreme: &Weight| {
            let each_extreme = extreme.units(decimals) * graph.vertex_count();
            Weight::from_units(each_extreme, decimals)
        };
        let loss = capped_sum(weights().map(|weight| -weight), -bound(&least)).units(decimals);
        let gain = capped_sum(weights(), bound(&greatest)).units(decimals);
        Self::new(decimals, least, greatest.units(decimals), loss, gain)
    }

    /// A scale that stays safe whichever edges are added, if it [`holds`](Self::holds) each.
    pub(crate) fn with_room_to_change(graph: &Graph) -> Self {
        let Extremes { least, greatest, decimals } = Extremes::of(graph);
        let vertices = graph.vertex_count();
        // Rounded up, so that ever lower weights need a new scale only as often as they double.
        let depth = all_ones(least.units(decimals).bits() as usize);
        let loss = &depth * vertices;
        let zero = &loss * 2;
        let greatest = all_ones(width_below_infinity(&zero + greatest.units(decimals))) - 1 - zero;
        let gain = &greatest * vertices;
        Self::new(decimals, Weight::from_units(-depth, decimals), greatest, loss, gain)
    }

    /// A scale for simple paths that weigh from `-loss` to `gain`, and for sums of two of them.
    fn new(decimals: u32, least: Weight, greatest: BigInt, loss: BigInt, gain: BigInt) -> Self {
        let zero: BigInt = loss * 2;
        let weight_width = width_below_infinity(&zero + greatest);
        let distance_width = width_below_infinity(&zero + gain * 2).max(weight_width);
        let quick_zero = i128::try_from(&zero).ok().filter(|_| weight_width < i128::BITS as usize);
        Self { decimals, zero, quick_zero, least, weight_width, distance_width }
    }

    /// Brings a table of weights or distances to the host, with `None` for infinity.
    pub fn read(&self, table: &Table) -> Result<Vec<Option<Weight>>> {
        let finite = table.ne(Word::ones(table.device(), table.width())).to_bools()?;
        let weights = match (self.quick_zero, table.width() < LIMB) {
            (Some(zero), true) => (read_limb(table, 0)?.into_iter())
                .map(|code| Weight::from_small_units(code as i64 - zero as i64, self.decimals))
                .collect(),
            _ => read_numbers(table)?.into_iter().map(|code| self.sum(code, 1)).collect::<Vec<_>>(),
        };
        Ok(finite
            .into_iter()
            .zip(weights)
            .map(|(finite, weight)| finite.then_some(weight))
            .collect())
    }

    /// The sum of `count` weights, from that of their stored forms.
    pub(crate) fn sum(&self, stored: BigUint, count: u64) -> Weight {
        Weight::from_units(BigInt::from(stored) - &self.zero * count, self.decimals)
    }

    pub(crate) fn has_negatives(&self) -> bool {
        self.least.is_negative()
    }

    pub(crate) fn holds(&self, weight: &Weight) -> bool {
        weight.decimals() <= self.decimals
            && *weight >= self.least
            && width_below_infinity(self.stored(weight)) <= self.weight_width
    }

    /// Writes the stored form of a weight that the scale holds, lowest limb first.
    #[inline]
    pub(super) fn encode(&self, weight: &Weight, limbs: &mut [u64]) {
        match self.quick_zero.zip(weight.quick_units::<i128>(self.decimals)) {
            Some((zero, units)) => {
                let stored = zero + units;
                limbs.iter_mut().zip([stored, stored >> LIMB]).for_each(|(to, x)| *to = x as u64);
            }
            None => {
                let stored = self.stored(weight);
                let mut digits = stored.iter_u64_digits();
                limbs.fill_with(|| digits.next().unwrap_or(0));
            }
        }
    }

    /// The stored form of a weight that the scale holds, as a word of `len` bits.
    pub(crate) fn word(&self, device: &Device, weight: &Weight, len: usize) -> Result<Word> {
        let stored = self.stored(weight);
        let bits: Vec<_> = (0..len as u64).map(|bit| stored.bit(bit)).collect();
        Ok(Word::from_bools(device, &bits)?)
    }

    fn stored(&self, weight: &Weight) -> BigInt {
        weight.units(self.decimals) + &self.zero
    }
}

/// The range of a graph's weights and of zero, and the most decimals that any has.
#[derive(Default)]
struct Extremes {
    least: Weight,
    greatest: Weight,
    decimals: u32,
}

impl Extremes {
    fn of(graph: &Graph) -> Self {
        let mut extremes = Self::default();
        for weight in graph.edges().map(|edge| edge.weight) {
            extremes.decimals = extremes.decimals.max(weight.decimals());
            if weight.is_negative() && weight < extremes.least {
                extremes.least = weight;
            } else if weight > extremes.greatest {
                extremes.greatest = weight;
            }
        }
        extremes
    }
}

/// The sum of the weights that are not negative, or `cap` if that is less.
fn capped_sum(mut weights: impl Iterator<Item = Weight>, cap: Weight) -> Weight {
    let sum = weights.try_fold(Weight::ZERO, |sum, weight| {
        let sum = if weight.is_negative() { sum } else { sum + weight };
        (sum < cap).then_some(sum)
    });
    sum.unwrap_or(cap)
}

fn all_ones(width: usize) -> BigInt {
    (BigInt::from(1) << width) - 1
}

/// The fewest columns in which `number` is less than all ones.
fn width_below_infinity(number: BigInt) -> usize {
    (number + 1_u8).bits() as usize
}

fn read_limb(table: &Table, limb: usize) -> Result<Vec<u64>> {
    let columns = table.columns(limb * LIMB..table.width().min((limb + 1) * LIMB));
    Ok(Field::from_table(columns).to_vec()?)
}

/// Brings the rows of a table to the host.
pub(crate) fn read_numbers(table: &Table) -> Result<Vec<BigUint>> {
    let mut numbers = vec![BigUint::ZERO; table.len()];
    for limb in (0..table.width().div_ceil(LIMB)).rev() {
        for (number, digit) in numbers.iter_mut().zip(read_limb(table, limb)?) {
            *number <<= LIMB;
            *number += digit;
        }
    }
    Ok(numbers)
}
