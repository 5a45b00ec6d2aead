//! Choosing cases: the names that a user writes, and the default matrix.

use std::collections::BTreeSet;
use std::str::FromStr;

use star_machine::DeviceKind;

use super::case::{Case, Data, Procedure};
use crate::names::{self, by_name, list, width};
use crate::{Error, Result};

const WIDTHS: &[u32] = &[4, 12, 20, 32];

/// The data matters only to the procedures that can stop early.
const FULL: &[&str] = &[
    "*/*/uniform/*",
    "match,less,between,min,compare/*/*/max",
    "to-field,to-array/*/uniform/2^20,max",
    // One row past a power of two, where rounding an allocation up costs most.
    "less,to-field/*/uniform/1048577",
    "and,count,first/1/uniform/1024",
];
const FULL_TRANSFERS: &str = "upload,download,upload-pinned,download-pinned/32/uniform/2^28";

const QUICK: &[&str] = &[
    "*/*/uniform/2^10,2^22",
    "match,less,between,min,compare/32/*/2^22",
    "to-field,to-array/*/uniform/2^22",
    "and,count,first/1/uniform/1024",
];
const QUICK_TRANSFERS: &str = "upload,download,upload-pinned,download-pinned/32/uniform/2^24";

/// The largest default size, at which the speed targets are set.
pub(crate) fn full_size(device: DeviceKind) -> usize {
    if device == DeviceKind::Cpu { 1 << 28 } else { 1 << 30 }
}

/// A case's name, in which any part may be a list (`less,min`) or `*`.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    procedures: Vec<Procedure>,
    /// `None` for each procedure's usual widths.
    widths: Option<Vec<u32>>,
    data: Vec<Data>,
    sizes: Vec<Size>,
    masked: bool,
}

#[derive(Clone, Copy, Debug)]
enum Size {
    Rows(usize),
    Full,
}

const SIZES: &[Size] = &[
    Size::Rows(1 << 10),
    Size::Rows(1 << 15),
    Size::Rows(1 << 20),
    Size::Rows(1 << 25),
    Size::Full,
];

/// The cases that `patterns` name on a device, or the default ones if there are no patterns.
pub(crate) fn select(patterns: &[Pattern], device: DeviceKind, quick: bool) -> Vec<Case> {
    let defaults;
    let patterns = if patterns.is_empty() {
        let (names, transfers) =
            if quick { (QUICK, QUICK_TRANSFERS) } else { (FULL, FULL_TRANSFERS) };
        let names = names.iter().copied().chain((device != DeviceKind::Cpu).then_some(transfers));
        defaults = Vec::from_iter(names.map(|name| name.parse().expect("a default is valid")));
        &defaults
    } else {
        patterns
    };
    let mut cases = BTreeSet::new();
    for pattern in patterns {
        pattern.expand(device, &mut cases);
    }
    cases.into_iter().collect()
}

impl Pattern {
    fn expand(&self, device: DeviceKind, cases: &mut BTreeSet<Case>) {
        let masked = self.masked;
        for &procedure in &self.procedures {
            let usual = if procedure.is_on_slices() { &[1] } else { WIDTHS };
            for &bits in self.widths.as_deref().unwrap_or(usual) {
                for &size in &self.sizes {
                    let rows = match size {
                        Size::Rows(rows) => rows,
                        Size::Full => full_size(device),
                    };
                    let case = |&data| Case { rows, bits, data, procedure, masked };
                    cases.extend(self.data.iter().map(case));
                }
            }
        }
    }

    fn check(self) -> Result<Self> {
        for &procedure in &self.procedures {
            let name = procedure.name();
            if procedure.is_on_slices() && self.widths.iter().flatten().any(|&bits| bits != 1) {
                return Err(Error::Invalid(format!("{name} works on slices, whose width is 1")));
            }
            if self.masked && !Procedure::ON_FIELDS.contains(&procedure) {
                return Err(Error::Invalid(format!("{name} takes no mask")));
            }
        }
        Ok(self)
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unmasked = text.strip_suffix("/masked");
        let mut parts = unmasked.unwrap_or(text).split('/');
        let procedure = |word: &str| by_name("procedure", word, Procedure::ALL, Procedure::name);
        let data = |word: &str| by_name("kind of data", word, Data::ALL, Data::name);
        let pattern = Self {
            procedures: list(parts.next(), procedure)?.unwrap_or(Procedure::ON_FIELDS.to_vec()),
            widths: list(parts.next(), |word| width(word, 64))?,
            data: list(parts.next(), data)?.unwrap_or(Data::ALL.to_vec()),
            sizes: list(parts.next(), size)?.unwrap_or(SIZES.to_vec()),
            masked: unmasked.is_some(),
        };
        if parts.next().is_some() {
            let form = "a case is PROCEDURE/BITS/DATA/ROWS, and then perhaps /masked";
            return Err(Error::Invalid(form.to_owned()));
        }
        pattern.check()
    }
}

fn size(word: &str) -> Result<Size> {
    names::size(word).map(Size::Rows).or((word == "max").then_some(Size::Full)).ok_or_else(|| {
        Error::Invalid(format!("`{word}` is not a number of rows from 1 to 2^48, or max"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(patterns: &[&str], device: DeviceKind) -> Vec<String> {
        let patterns = Vec::from_iter(patterns.iter().map(|text| text.parse().unwrap()));
        select(&patterns, device, false).iter().map(Case::to_string).collect()
    }

    #[test]
    fn lists_expand_without_repeats_and_grouped_by_data() {
        assert_eq!(
            names(&["min,less/7/sorted/max,2^3", "less/7/sorted/8"], DeviceKind::Cpu),
            [
                "less/7/sorted/8",
                "min/7/sorted/8",
                "less/7/sorted/268435456",
                "min/7/sorted/268435456"
            ]
        );
        assert_eq!(names(&["and/*/equal/max"], DeviceKind::Cuda), ["and/1/equal/1073741824"]);
        assert_eq!(names(&["sum/4/equal/9/masked"], DeviceKind::Cpu), ["sum/4/equal/9/masked"]);
        assert_eq!(names(&["*"], DeviceKind::Cpu).len(), 8 * 4 * 4 * 5);
    }

    #[test]
    fn only_a_gpu_has_transfers_by_default() {
        for quick in [false, true] {
            let transfers = |on| select(&[], on, quick).iter().any(|c| c.procedure.is_transfer());
            assert!(transfers(DeviceKind::Cuda) && !transfers(DeviceKind::Cpu));
        }
    }

    #[test]
    fn a_bad_name_says_what_is_valid() {
        for (text, hint) in [
            ("", "choose from match, less"),
            ("fewer/32", "choose from match, less"),
            ("less/0", "1 to 64"),
            ("less/65", "1 to 64"),
            ("less/32/normal", "uniform, skewed"),
            ("less/32/uniform/0", "rows from 1"),
            ("less/32/uniform/2^64", "rows from 1"),
            ("less/32/uniform/8/9", "PROCEDURE/BITS"),
            ("count/32", "width is 1"),
            ("upload/masked", "no mask"),
        ] {
            let message = text.parse::<Pattern>().unwrap_err().to_string();
            assert!(message.contains(hint), "{text}: {message}");
        }
    }
}
