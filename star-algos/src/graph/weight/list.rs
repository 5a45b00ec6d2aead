//! The weights of many edges, stored compactly.

use super::Weight;

/// A sequence of weights.
#[derive(Clone, Debug)]
pub(crate) enum WeightList {
    /// This many weights of 1.
    Ones(usize),
    /// Each weight times `10^decimals`.
    Scaled { units: Vec<i64>, decimals: u32 },
    /// Weights that no common scale brings within 64 bits.
    Exact(Vec<Weight>),
}

impl WeightList {
    #[inline]
    pub fn get(&self, index: usize) -> Weight {
        match self {
            Self::Ones(_) => Weight::ONE,
            Self::Scaled { units, decimals } => Weight::from_small_units(units[index], *decimals),
            Self::Exact(weights) => weights[index].clone(),
        }
    }

    #[inline]
    pub fn push(&mut self, weight: Weight) {
        loop {
            match self {
                Self::Ones(count) if weight == Weight::ONE => return *count += 1,
                Self::Ones(count) => *self = Self::Scaled { units: vec![1; *count], decimals: 0 },
                Self::Scaled { units, decimals } => match weight.quick_units(*decimals) {
                    Some(scaled) => return units.push(scaled),
                    None => *self = Self::with_room_for(&weight, units, *decimals),
                },
                Self::Exact(weights) => return weights.push(weight),
            }
        }
    }

    /// The same weights in a form that is nearer to holding `weight` too.
    #[cold]
    fn with_room_for(weight: &Weight, units: &[i64], decimals: u32) -> Self {
        let weights = || units.iter().map(|&units| Weight::from_small_units(units, decimals));
        let finer = weight.decimals();
        let rescaled = || weights().map(|weight| weight.quick_units(finer)).collect();
        match (finer > decimals).then(rescaled).flatten() {
            Some(units) => Self::Scaled { units, decimals: finer },
            None => Self::Exact(weights().collect()),
        }
    }
}
