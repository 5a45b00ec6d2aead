//! Choosing cases by name.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::case::{Case, Data, Job};
use crate::names::{self, by_name, list, width};
use crate::{Error, Result};

/// A case's name, in which any part may be a list or `*`. `None` stands for what is usual for each
/// job, and among the jobs for all that suit the other parts.
#[derive(Clone, Debug, Default)]
pub(super) struct Pattern {
    jobs: Option<Vec<Job>>,
    widths: Option<Vec<u32>>,
    data: Option<Vec<Data>>,
    sizes: Option<Vec<usize>>,
}

/// The cases that `patterns` name, or the default ones if there are no patterns.
pub(super) fn select(patterns: &[Pattern], quick: bool) -> BTreeSet<Case> {
    let all = [Pattern::default()];
    let patterns = if patterns.is_empty() { &all } else { patterns };
    let cases = patterns.iter().flat_map(|pattern| pattern.expand(quick));
    cases.filter(|case| check(case).is_ok()).collect()
}

impl Pattern {
    fn expand(&self, quick: bool) -> Vec<Case> {
        let mut cases = Vec::new();
        for &job in self.jobs.as_deref().unwrap_or(Job::ALL) {
            let scope = job.scope();
            let usual_size = [if quick { scope.quick_size } else { scope.usual_size }];
            for &bits in self.widths.as_deref().unwrap_or(scope.usual_widths) {
                for &data in self.data.as_deref().unwrap_or(scope.usual_data) {
                    let sizes = self.sizes.as_deref().unwrap_or(&usual_size);
                    cases.extend(sizes.iter().map(|&size| Case { job, data, bits, size }));
                }
            }
        }
        cases
    }
}

/// Says why a job has no such case.
fn check(case: &Case) -> Result<()> {
    let scope = case.job.scope();
    let takes = if !scope.widths.contains(&case.bits) {
        format!("only the width {}", scope.widths.start())
    } else if !scope.data.contains(&case.data) {
        let kinds = Vec::from_iter(scope.data.iter().map(|data| data.name()));
        format!("{} data", kinds.join(" or "))
    } else if !scope.sizes.contains(&case.size) {
        format!("{} to {} vertices", scope.sizes.start(), scope.sizes.end())
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("{} takes {takes}", case.job.name())))
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split('/');
        let size = |word: &str| {
            let fault = || Error::Invalid(format!("`{word}` is not a size from 1 to 2^48"));
            names::size(word).ok_or_else(fault)
        };
        let pattern = Self {
            jobs: list(parts.next(), |word| by_name("program", word, Job::ALL, Job::name))?,
            widths: list(parts.next(), |word| width(word, 32))?,
            data: list(parts.next(), |word| by_name("kind of data", word, Data::ALL, Data::name))?,
            sizes: list(parts.next(), size)?,
        };
        if parts.next().is_some() {
            return Err(Error::Invalid("a case is PROGRAM/BITS/DATA/SIZE".to_owned()));
        }
        let cases = pattern.expand(false);
        if pattern.jobs.is_some() {
            cases.iter().try_for_each(check)?;
        } else if cases.iter().all(|case| check(case).is_err()) {
            return Err(Error::Invalid("no program takes that width, data and size".to_owned()));
        }
        Ok(pattern)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str, quick: bool) -> Vec<String> {
        select(&[text.parse().unwrap()], quick).iter().map(Case::to_string).collect()
    }

    #[test]
    fn parts_left_out_are_those_usual_for_each_job() {
        assert_eq!(
            names("warshall,ranges", false),
            ["ranges/32/uniform/268435456", "warshall/1/sparse/5000"]
        );
        assert_eq!(names("prim/7", true), ["prim/7/dense/512", "prim/7/sparse/512"]);
        assert_eq!(
            names("*/*/uniform/2^3", true),
            ["bit-less/32/uniform/8", "ranges/32/uniform/8"]
        );
    }

    #[test]
    fn a_bad_name_says_what_is_valid() {
        for (text, hint) in [
            ("ranges,less", "choose from bit-less, ranges"),
            ("prim/33", "1 to 32"),
            ("ranges/12", "only the width 32"),
            ("dijkstra/10/uniform", "dense or sparse"),
            ("warshall/1/sparse/1", "2 to 4294967295 vertices"),
            ("ranges/32/uniform/0", "size from 1"),
            ("ranges/32/uniform/8/9", "PROGRAM/BITS"),
            ("*/*/dense/1", "no program"),
        ] {
            let message = text.parse::<Pattern>().unwrap_err().to_string();
            assert!(message.contains(hint), "{text}: {message}");
        }
    }
}
