//! What is measured, a job on a type and a length, and choosing it by name.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use star_machine::DeviceKind;

use crate::names::{self, by_name, list, named};
use crate::{Error, Result};

const QUICK_LEN: usize = 1 << 20;

named! {
    /// The first part of a case's name.
    Job {
        /// Ten element-wise operations and a sum.
        Chain = "chain",
        Reduce = "reduce",
        Scan = "scan",
        Pack = "pack",
        Sort = "sort",
        SortRanks = "sort-ranks",
        SegmentSums = "segment-sums",
        Stencil = "stencil",
    }
}

named! {
    /// The type of the elements, in the order of `ValueType` in `peers/arrays.h`.
    Type {
        U32 = "u32",
        U64 = "u64",
        F32 = "f32",
    }
}

impl Job {
    pub fn group(self) -> &'static str {
        match self {
            Self::Chain | Self::Stencil => "element-wise arithmetic",
            Self::Reduce | Self::Scan => "sums and scans",
            Self::SegmentSums => "sums of short rows",
            Self::Pack => "packing",
            Self::Sort | Self::SortRanks => "sorting",
        }
    }

    fn types(self) -> &'static [Type] {
        match self {
            Self::Chain | Self::SegmentSums | Self::Stencil => &[Type::F32],
            Self::Reduce | Self::Scan => &[Type::U32, Type::F32],
            Self::Pack | Self::SortRanks => &[Type::U32],
            Self::Sort => Type::ALL,
        }
    }
}

/// One job that several libraries do, such as `sort/f32/268435456`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Case {
    pub job: Job,
    pub ty: Type,
    pub len: usize,
}

impl Case {
    /// The most memory that the inputs and all libraries' outputs and working memory take on the device.
    pub fn bytes(self) -> u128 {
        let arrays = match self.job {
            Job::Reduce | Job::SegmentSums => 2,
            Job::Scan | Job::Stencil => 3,
            Job::Pack => 5,
            Job::Sort => 6,
            // Without capture, each step makes a new array.
            Job::Chain => 10,
            Job::SortRanks => 20,
        };
        let element_bytes = if self.ty == Type::U64 { 8 } else { 4 };
        arrays * element_bytes * self.len as u128
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.job.name(), self.ty.name(), self.len)
    }
}

/// The length at which the targets are set, far beyond the device's caches.
pub(super) fn usual_len(device: DeviceKind) -> usize {
    if device == DeviceKind::Cpu { 1 << 26 } else { 1 << 28 }
}

/// A case's name, in which any part may be a list. `None` stands for `*`.
#[derive(Debug, Default)]
pub(super) struct Pattern {
    jobs: Option<Vec<Job>>,
    types: Option<Vec<Type>>,
    lens: Option<Vec<usize>>,
}

/// The cases that `patterns` name, or the default ones if there are no patterns.
pub(super) fn select(patterns: &[Pattern], device: DeviceKind, quick: bool) -> BTreeSet<Case> {
    let usual = [if quick { QUICK_LEN } else { usual_len(device) }];
    let everything = [Pattern::default()];
    let mut cases = BTreeSet::new();
    for pattern in if patterns.is_empty() { &everything } else { patterns } {
        let lens = pattern.lens.as_deref().unwrap_or(&usual);
        for &job in pattern.jobs.as_deref().unwrap_or(Job::ALL) {
            let types = pattern.types.as_deref().unwrap_or(Type::ALL);
            for &ty in types.iter().filter(|ty| job.types().contains(ty)) {
                cases.extend(lens.iter().map(|&len| Case { job, ty, len }));
            }
        }
    }
    cases
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let len = |word: &str| {
            names::size(word)
                .ok_or_else(|| Error::Invalid(format!("`{word}` is not a length from 1 to 2^48")))
        };
        let mut parts = text.split('/');
        let jobs = list(parts.next(), |word| by_name("job", word, Job::ALL, Job::name))?;
        let types = list(parts.next(), |word| by_name("type", word, Type::ALL, Type::name))?;
        let lens = list(parts.next(), len)?;
        if parts.next().is_some() {
            return Err(Error::Invalid("a case is JOB/TYPE/LENGTH".to_owned()));
        }
        for job in jobs.iter().flatten() {
            if types.iter().flatten().any(|ty| !job.types().contains(ty)) {
                let types = Vec::from_iter(job.types().iter().map(|ty| ty.name())).join(" or ");
                return Err(Error::Invalid(format!("{} takes {types}", job.name())));
            }
        }
        Ok(Self { jobs, types, lens })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_left_out_suit_the_job_and_the_device() {
        let names = |text: &str, device, quick| {
            let cases = select(&[text.parse().unwrap()], device, quick);
            Vec::from_iter(cases.iter().map(Case::to_string))
        };
        assert_eq!(names("chain", DeviceKind::Cpu, false), ["chain/f32/67108864"]);
        assert_eq!(names("*/u64", DeviceKind::Cuda, false), ["sort/u64/268435456"]);
        assert_eq!(names("pack", DeviceKind::Cuda, true), ["pack/u32/1048576"]);
        assert_eq!(names("scan/*/2^3", DeviceKind::Cpu, true), ["scan/u32/8", "scan/f32/8"]);
    }

    #[test]
    fn a_bad_name_says_what_is_valid() {
        for (text, hint) in [
            ("sort,less", "choose from chain, reduce"),
            ("sort/32", "choose from u32, u64, f32"),
            ("sort,scan/u64", "scan takes u32 or f32"),
            ("pack/u32/0", "length from 1"),
            ("pack/u32/8/9", "JOB/TYPE/LENGTH"),
        ] {
            let message = text.parse::<Pattern>().unwrap_err().to_string();
            assert!(message.contains(hint), "{text}: {message}");
        }
    }
}
