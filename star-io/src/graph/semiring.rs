//! What a question about paths makes of the weights.

use std::borrow::Cow;
use std::str::FromStr;

use star_algos::graph::Weight;

use crate::error::{Error, ErrorKind, Result, quoted};
use crate::options::by_name;

/// How arcs make the value of a path, and paths that of a pair of vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Semiring {
    /// The least sum of weights.
    #[default]
    Shortest,
    /// The greatest sum of weights, in a graph with no cycle.
    Longest,
    /// The greatest weight of a path's lightest arc.
    Widest,
    /// The least weight of a path's heaviest arc.
    Minimax,
    /// The greatest product of weights from 0 to 1.
    Reliable,
    /// 1 if there is any path. Weights play no part.
    Closure,
    /// The inverse of the matrix of weights.
    Inverse,
}

impl Semiring {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Shortest => "shortest",
            Self::Longest => "longest",
            Self::Widest => "widest",
            Self::Minimax => "minimax",
            Self::Reliable => "reliable",
            Self::Closure => "closure",
            Self::Inverse => "inverse",
        }
    }

    /// What a person calls the value of a pair, and several of them.
    pub(super) fn nouns(self) -> [&'static str; 2] {
        match self {
            Self::Shortest | Self::Closure => ["distance", "distances"],
            Self::Longest => ["length", "lengths"],
            Self::Widest => ["width", "widths"],
            Self::Minimax => ["bottleneck", "bottlenecks"],
            Self::Reliable => ["reliability", "reliabilities"],
            Self::Inverse => ["entry", "entries"],
        }
    }

    /// Whether a greater value makes a better path.
    pub(super) fn prefers_greater(self) -> bool {
        matches!(self, Self::Longest | Self::Widest | Self::Reliable)
    }

    /// What a table of floats holds for a pair with no path.
    pub(super) fn no_path(self) -> f64 {
        match self {
            Self::Shortest | Self::Minimax => f64::INFINITY,
            Self::Longest | Self::Widest => f64::NEG_INFINITY,
            Self::Reliable | Self::Closure | Self::Inverse => 0.0,
        }
    }

    /// What a table holds for a pair with no finite value. On the diagonal that is the empty path,
    /// whose width has no bound.
    pub(super) fn in_place_of_value(self, is_diagonal: bool) -> f64 {
        match self {
            Self::Widest | Self::Minimax if is_diagonal => -self.no_path(),
            _ => self.no_path(),
        }
    }

    /// What a weight should be, if `weight` is not.
    #[inline]
    pub(super) fn refuses(self, weight: &Weight) -> Option<&'static str> {
        let is_refused = self == Self::Reliable && (weight.is_negative() || *weight > Weight::ONE);
        is_refused.then_some("between 0 and 1")
    }
}

impl FromStr for Semiring {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        use Semiring::*;
        by_name(text, &[Shortest, Longest, Widest, Minimax, Reliable, Closure, Inverse], Self::name)
    }
}

/// The error for a weight that is not what `domain` says, on the arc between the named vertices.
pub(super) fn out_of_domain(ends: [Cow<'_, str>; 2], weight: &str, domain: &str) -> Error {
    let [from, to] = ends.map(|name| quoted(&name));
    let cause = format!("the weight {} from {from} to {to} is not {domain}", quoted(weight));
    Error::new(ErrorKind::Content, cause)
}
