//! A plan's tests with their constants as keys, so that the host has no more to do for them.

use std::cmp::Ordering;

use star_core::{Device, Slice};

use super::column::Column;
use super::condition::Relation;
use super::domain::{Bound, Domain};
use super::plan::{SourceId, Test};
use crate::error::Result;

/// Up to this many ranges of keys, searching for each is cheaper than a look-up by key.
const MAX_RANGES: usize = 32;

/// A search for a range of keys takes as long to compile as this many comparisons.
const COMPARISONS_PER_RANGE: usize = 4;

/// A [`Test`] that is ready for a device.
pub(super) enum Search {
    Always(Option<bool>),
    IsNull(SourceId),
    Compare(SourceId, Relation, Bound),
    CompareColumns(SourceId, Relation, SourceId),
    In(SourceId, KeySet),
}

/// The keys that a list or a pattern admits.
pub(super) enum KeySet {
    /// Each is a key exactly.
    Members(Vec<Bound>),
    /// The first and the last of each run of places in a dictionary.
    Ranges(Vec<(i64, i64)>),
    /// A bit for each place in a dictionary.
    Flags(Slice),
}

impl Search {
    /// Finds the constants of `test` among the keys, whose meaning `domain` gives.
    pub fn new<'d>(
        test: &Test<'_>,
        domain: impl Fn(SourceId) -> &'d Domain<'d>,
        device: &Device,
    ) -> Result<Self> {
        Ok(match *test {
            Test::Always(value) => Self::Always(value),
            Test::IsNull(source) => Self::IsNull(source),
            Test::Compare(source, relation, ref constant) => {
                Self::Compare(source, relation, domain(source).bound(constant))
            }
            Test::CompareColumns(left, relation, right) => {
                Self::CompareColumns(left, relation, right)
            }
            Test::In(source, ref constants) => {
                let bounds = constants.iter().map(|constant| domain(source).bound(constant));
                let exact = bounds.filter(|bound| bound.side == Ordering::Equal);
                Self::In(source, KeySet::Members(exact.collect()))
            }
            Test::Like(source, pattern) => {
                let Domain::Text(dictionary) = domain(source) else {
                    unreachable!("the plan reads a column as text for a pattern");
                };
                let wanted = dictionary.select(|word| pattern.matches(word));
                Self::In(source, KeySet::of_places(&wanted, device)?)
            }
        })
    }

    /// The size of its program, in comparisons of one limb.
    pub fn size(&self, columns: &[Column]) -> usize {
        let limbs = |source: &SourceId| columns[*source].limb_count();
        match self {
            Self::Always(_) | Self::IsNull(_) | Self::In(_, KeySet::Flags(_)) => 1,
            Self::Compare(source, ..) | Self::CompareColumns(source, ..) => limbs(source),
            Self::In(source, KeySet::Members(members)) => {
                COMPARISONS_PER_RANGE * limbs(source) * members.len()
            }
            Self::In(_, KeySet::Ranges(ranges)) => COMPARISONS_PER_RANGE * ranges.len(),
        }
    }
}

impl KeySet {
    /// The places that are set in `wanted`.
    fn of_places(wanted: &[bool], device: &Device) -> Result<Self> {
        let mut next = 0;
        let runs = wanted.chunk_by(bool::eq).filter_map(|run| {
            next += run.len() as i64;
            run[0].then_some((next - run.len() as i64, next - 1))
        });
        let ranges: Vec<_> = runs.take(MAX_RANGES + 1).collect();
        if ranges.len() <= MAX_RANGES {
            return Ok(Self::Ranges(ranges));
        }
        Ok(Self::Flags(Slice::from_bools(device, wanted)?))
    }
}
