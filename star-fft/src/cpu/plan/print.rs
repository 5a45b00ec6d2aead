//! A plan in words.

use std::fmt;

use super::{Loop, Operation, Plan, Step};

impl Plan {
    /// A line for each pass over memory.
    pub fn describe(&self) -> Vec<String> {
        self.steps.iter().map(Step::to_string).collect()
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pass(pass) => {
                let lines = pass.lanes.len * Loop::turns(&pass.outer);
                let radices: Vec<String> = pass.radices.iter().map(usize::to_string).collect();
                write!(f, "{lines} x {} points by radix {}", pass.len, radices.join(", "))?;
                write!(f, " in tiles of {}", pass.width.min(pass.lanes.len))?;
                f.write_str(if pass.twist.is_some() { ", with twiddles" } else { "" })
            }
            Self::Map(map) => match map.operation {
                Operation::Short { radices: [a, b], .. } => {
                    write!(f, "{} x {} points by radix {a}, {b}", Loop::turns(&map.loops), a * b)
                }
                Operation::Copy { len } => write!(f, "copy {len} bins"),
                Operation::Chirp { len, .. } => write!(f, "Bluestein's chirp of {len} points"),
                Operation::Filter { padded, .. } => write!(f, "its filter of {padded} points"),
                Operation::RaderOrder { prime } => write!(f, "Rader's order of {prime} points"),
                Operation::RaderFilter { prime, .. } => {
                    write!(f, "its filter of {} points", prime - 1)
                }
                Operation::NaturalOrder { prime } => write!(f, "natural order of {prime} bins"),
                Operation::Untangle { half, .. } => {
                    write!(f, "pair the bins of {} reals", 2 * half)
                }
                Operation::Mirror { len } => write!(f, "mirror the bins of {len} reals"),
                Operation::Fold { len, .. } => write!(f, "fold the bins of {len} reals"),
            },
            Self::Blocks(blocks) => {
                let count = Loop::turns(&blocks.loops);
                write!(f, "{count} x ({})", blocks.body.describe().join("; "))
            }
        }
    }
}
