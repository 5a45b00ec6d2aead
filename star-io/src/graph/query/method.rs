//! The engines, and the questions that each can answer.

use std::str::FromStr;

use star_algos::paths::Goal;

use super::{GraphQuery, Question};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::read::Need;
use crate::options::by_name;

/// The engine that answers a [`GraphQuery`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GraphMethod {
    /// The one that is expected to be quickest.
    #[default]
    Auto,
    /// Warshall-Floyd on a matrix, for paths only.
    Blocked,
    /// Algorithms on lists of arcs, on the CPU.
    Sparse,
    /// Warshall-Floyd on blocks of rows that stream through stages, for paths only. The matrix need
    /// not fit a GPU, or even memory.
    Ring,
    /// STAR programs on bit slices. Of the semirings they have the shortest paths and the closure.
    Associative,
}

impl GraphMethod {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Blocked => "blocked",
            Self::Sparse => "sparse",
            Self::Ring => "ring",
            Self::Associative => "associative",
        }
    }
}

impl FromStr for GraphMethod {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all = [Self::Auto, Self::Blocked, Self::Sparse, Self::Ring, Self::Associative];
        by_name(text, &all, Self::name)
    }
}

impl GraphQuery {
    /// Refuses settings that make no sense together, whatever the graph. [`run`](Self::run) does so
    /// too; call this to find out before reading a file.
    pub fn check(&self) -> Result<()> {
        self.conflict().map_or(Ok(()), |cause| Err(Error::new(ErrorKind::Syntax, cause)))
    }

    /// What it needs of a matrix whose entries were read for `goal`.
    pub(in crate::graph) fn need(&self, goal: Goal) -> Need {
        let wants_only_values = matches!(self.question, Question::AllPairs(own) if own == goal)
            && !self.has_predecessors;
        match self.method {
            GraphMethod::Auto if wants_only_values && goal != Goal::Inverse => Need::Either,
            GraphMethod::Auto | GraphMethod::Blocked | GraphMethod::Ring if wants_only_values => {
                Need::Rows
            }
            _ => Need::Edges,
        }
    }

    fn conflict(&self) -> Option<&'static str> {
        use Goal::{Closure, Inverse, Shortest};
        use GraphMethod::{Associative, Auto, Blocked, Ring, Sparse};

        let is_all_pairs = matches!(self.question, Question::AllPairs(_));
        let has_ring = self.ring.is_some();
        Some(match (self.question.goal(), self.method) {
            (None, Blocked) => "--method blocked finds only paths; use sparse or associative",
            (None, Ring) => "--method ring finds only paths; use sparse or associative",
            (None, _) if has_ring => "only paths have a ring",
            (None, _) if self.precision.is_some() || self.has_predecessors => {
                "only paths have a precision and predecessors"
            }
            (Some(Inverse), _) if !is_all_pairs => {
                "--semiring inverse finds a whole matrix and no paths; leave out --from and --to"
            }
            (Some(Inverse), _) if self.has_predecessors => {
                "--semiring inverse finds no paths, and so no predecessors"
            }
            (Some(Inverse), Sparse | Associative) => {
                "--semiring inverse needs --method blocked or ring"
            }
            (_, Blocked | Sparse | Associative) if has_ring => {
                "--stages, --scratch and --checkpoint are for the ring; use --method ring or auto"
            }
            (_, Auto | Ring) if has_ring && !is_all_pairs => {
                "--stages, --scratch and --checkpoint are for all pairs; leave out --from"
            }
            (_, method) if self.has_predecessors && (has_ring || method == Ring) => {
                "the ring keeps no predecessors; use --method blocked or sparse, or --from and --to"
            }
            (Some(goal), Associative) if !matches!(goal, Shortest | Closure) => {
                "--method associative has only the semirings shortest and closure; \
                 use blocked or sparse"
            }
            (Some(Closure), _) if self.precision.is_some() => {
                "--semiring closure uses no weights; leave out --precision"
            }
            (_, Associative) if self.precision.is_some() => {
                "--method associative is always exact; leave out --precision"
            }
            (_, Associative) if self.has_predecessors && is_all_pairs => {
                "--method associative finds predecessors only with --from; use blocked or sparse"
            }
            _ => return None,
        })
    }
}
