//! Choosing cases by name.

use std::collections::BTreeSet;
use std::str::FromStr;

use star_machine::DeviceKind;
use star_machine::graph::Graph;

use super::case::{AUTO, Case, Dense, Family, Number, PREDECESSORS};
use super::ring::{Form, RING, RingCase};
use crate::names::{self, by_name, list};
use crate::{Error, Result};

/// A case's name, in which any part may be a list or `*`. Sizes of `None` are the usual ones.
#[derive(Clone, Debug)]
pub(super) enum Pattern {
    Dense { numbers: Vec<Number>, sizes: Option<Vec<usize>>, with_predecessors: bool },
    Ring { numbers: Vec<Number>, sizes: Option<Vec<usize>>, forms: Vec<Form> },
    UsualRings,
    Auto { families: Option<Vec<Family>>, sizes: Option<Vec<usize>> },
}

/// What the usual cases depend on.
#[derive(Clone, Copy)]
pub(super) struct Occasion {
    pub device: DeviceKind,
    pub quick: bool,
    /// The user's graphs take the place of generated ones that were not asked for.
    pub has_files: bool,
}

impl Occasion {
    fn patterns(self) -> Vec<Pattern> {
        let with_predecessors = if self.is_full_on_gpu() { "u16,i32,f32" } else { "f32" };
        parse_usual(&["*", &format!("{with_predecessors}/*/{PREDECESSORS}"), RING, AUTO])
    }

    /// Those of the targets.
    fn rings(self) -> Vec<Pattern> {
        parse_usual(match self.device {
            DeviceKind::Cpu => &["f32/*/ring", "f32/*/ring/stages=each", "f32/*/ring/ranks=4"],
            _ => &["f32/*/ring/streamed"],
        })
    }

    /// A quarter of a smaller matrix would not hold a GPU's buffers.
    fn ring_sizes(self) -> &'static [usize] {
        match (self.device == DeviceKind::Cpu, self.quick) {
            (true, true) => &[512],
            (true, false) => &[8192],
            (false, true) => &[4096],
            (false, false) => &[32_768],
        }
    }

    /// Those of the targets. The wide types have none, and would take most of a run's time.
    fn dense_sizes(self, number: Number) -> &'static [usize] {
        match (number, self.is_full_on_gpu()) {
            _ if self.quick => &[256],
            (Number::Bit, true) => &[5000, 65_536],
            (Number::Bit, false) => &[5000, 16_384],
            (Number::I64 | Number::F64, true) => &[2048, 8192],
            (Number::I64 | Number::F64, false) => &[512, 2048],
            (_, true) => &[2048, 16_384],
            (_, false) => &[1024, 4096],
        }
    }

    fn auto_sizes(self) -> &'static [usize] {
        if self.quick { &[512] } else { &[3000] }
    }

    fn is_full_on_gpu(self) -> bool {
        !self.quick && self.device != DeviceKind::Cpu
    }
}

fn parse_usual(names: &[&str]) -> Vec<Pattern> {
    names.iter().map(|name| name.parse().expect("the default names are valid")).collect()
}

/// The cases that `patterns` name, or the default ones if there are no patterns.
pub(super) fn select(patterns: &[Pattern], occasion: Occasion) -> BTreeSet<Case> {
    let usual = occasion.patterns();
    let patterns = if patterns.is_empty() { &usual } else { patterns };
    patterns.iter().flat_map(|pattern| pattern.expand(occasion)).collect()
}

impl Pattern {
    fn expand(&self, occasion: Occasion) -> Vec<Case> {
        let mut cases = Vec::new();
        match *self {
            Self::Dense { ref numbers, ref sizes, with_predecessors } => {
                for &number in numbers {
                    let sizes = sizes.as_deref().unwrap_or(occasion.dense_sizes(number));
                    let case = |&vertices| Dense { vertices, with_predecessors, number };
                    cases.extend(sizes.iter().map(case).map(Case::Dense));
                }
            }
            Self::Ring { ref numbers, ref sizes, ref forms } => {
                for &vertices in sizes.as_deref().unwrap_or(occasion.ring_sizes()) {
                    for &number in numbers {
                        let case = |&form| Case::Ring(RingCase { vertices, number, form });
                        cases.extend(forms.iter().map(case));
                    }
                }
            }
            Self::UsualRings => cases.extend(select(&occasion.rings(), occasion)),
            Self::Auto { families: None, sizes: None } if occasion.has_files => {}
            Self::Auto { ref families, ref sizes } => {
                for &family in families.as_deref().unwrap_or(Family::ALL) {
                    let sizes = sizes.as_deref().unwrap_or(occasion.auto_sizes());
                    cases.extend(sizes.iter().map(|&vertices| Case::Auto { family, vertices }));
                }
            }
        }
        cases
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = Vec::from_iter(text.split('/'));
        let part = |index: usize| parts.get(index).copied();
        if parts[0] == AUTO && parts.len() <= 3 {
            let family = |word: &str| by_name("kind of graph", word, Family::ALL, Family::name);
            let (families, sizes) = (list(part(1), family)?, list(part(2), vertices)?);
            return Ok(Self::Auto { families, sizes });
        }
        if parts == [RING] {
            return Ok(Self::UsualRings);
        }
        let (with_predecessors, is_ring) = (part(2) == Some(PREDECESSORS), part(2) == Some(RING));
        if parts[0] == RING || (!is_ring && parts.len() > 2 + usize::from(with_predecessors)) {
            return Err(Error::Invalid(format!(
                "a case is TYPE/VERTICES, TYPE/VERTICES/{PREDECESSORS}, TYPE/VERTICES/{RING} or \
                 {AUTO}/GRAPH/VERTICES"
            )));
        }
        let suits = |number: &Number| part(2).is_none() || *number != Number::Bit;
        let numbers = list(part(0), |word| by_name("type", word, Number::ALL, Number::name))?
            .unwrap_or_else(|| Number::ALL.iter().copied().filter(suits).collect());
        if !numbers.iter().all(suits) {
            return Err(Error::Invalid(format!("a closure of bits has no {}", parts[2])));
        }
        let sizes = list(part(1), vertices)?;
        if is_ring {
            return Ok(Self::Ring { numbers, sizes, forms: Form::parse_all(&parts[3..])? });
        }
        Ok(Self::Dense { numbers, sizes, with_predecessors })
    }
}

fn vertices(word: &str) -> Result<usize> {
    let most = Graph::MAX_VERTICES;
    let fault = || Error::Invalid(format!("`{word}` is not a number of vertices from 1 to {most}"));
    names::size(word).filter(|&size| size <= most).ok_or_else(fault)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str, device: DeviceKind, has_files: bool) -> Vec<String> {
        let occasion = Occasion { device, quick: false, has_files };
        select(&[text.parse().unwrap()], occasion).iter().map(Case::to_string).collect()
    }

    #[test]
    fn parts_left_out_are_those_usual_for_the_device() {
        assert_eq!(names("f32", DeviceKind::Cpu, false), ["f32/1024", "f32/4096"]);
        assert_eq!(names("bit/*", DeviceKind::Cuda, false), ["bit/5000", "bit/65536"]);
        let all = names("*/2^3/predecessors", DeviceKind::Cpu, false);
        assert_eq!((all.len(), &*all[0]), (5, "u16/8/predecessors"));
    }

    #[test]
    fn the_words_of_a_ring_may_be_lists_in_any_order() {
        assert_eq!(names("ring", DeviceKind::Cuda, false), ["f32/32768/ring/streamed"]);
        assert_eq!(
            names("i32/*/ring/disk=4,8/stages=each,3/ranks=2", DeviceKind::Cpu, false),
            ["3/disk", "3/disk=8", "each/disk", "each/disk=8"]
                .map(|end| format!("i32/8192/ring/ranks=2/stages={end}"))
        );
    }

    #[test]
    fn files_replace_only_the_graphs_that_were_not_named() {
        assert_eq!(names("auto", DeviceKind::Cpu, false).len(), 2);
        assert!(names("auto", DeviceKind::Cpu, true).is_empty());
        assert_eq!(names("auto/road/9", DeviceKind::Cpu, true), ["auto/road/9"]);
    }

    #[test]
    fn a_bad_name_says_what_is_valid() {
        for (text, hint) in [
            ("f32,f16", "choose from u16, i32"),
            ("f32/0", "from 1 to 4294967295"),
            ("f32/2^32", "from 1 to 4294967295"),
            ("f32/8/parents", "TYPE/VERTICES/predecessors"),
            ("f32/8/predecessors/2", "TYPE/VERTICES/predecessors"),
            ("bit/8/predecessors", "has no predecessors"),
            ("bit/8/ring", "has no ring"),
            ("ring/8", "TYPE/VERTICES/ring"),
            ("f32/8/ring/ranks", "may come ranks=N"),
            ("f32/8/ring/ranks=2^20", "from 1 to 1024"),
            ("f32/8/ring/stages=0", "from 1 to 1024"),
            ("f32/8/ring/disk/disk=2", "`disk` is given twice"),
            ("auto/8", "choose from road, small-world"),
            ("auto/road/8/predecessors", "auto/GRAPH/VERTICES"),
        ] {
            let message = text.parse::<Pattern>().unwrap_err().to_string();
            assert!(message.contains(hint), "{text}: {message}");
        }
    }
}
