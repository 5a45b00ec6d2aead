//! The zeros and infinities of a dense matrix, whose meaning depends on the goal.

use star_algos::paths::Goal;
use star_algos::paths::matrix_file::Meaning;

use crate::error::{Error, ErrorKind, Result};
use crate::graph::{GraphOptions, Zeros};

/// How a matrix's zeros and infinities are read, and which of them it has.
#[derive(Clone, Debug)]
pub(in crate::graph) struct Specials {
    pub goal: Goal,
    zeros: Option<Zeros>,
    /// Each value, with whether it lay on the diagonal.
    seen: Vec<(f64, bool)>,
}

impl Specials {
    pub(super) fn new(options: &GraphOptions) -> Self {
        Self { goal: options.goal, zeros: options.zeros, seen: Vec::new() }
    }

    /// For a matrix whose entries are not told one by one, and so may be any.
    pub(super) fn unknown(options: &GraphOptions) -> Self {
        let values = [0.0, f64::INFINITY, f64::NEG_INFINITY];
        let seen = values.into_iter().flat_map(|value| [(value, false), (value, true)]).collect();
        Self { seen, ..Self::new(options) }
    }

    /// What an entry that is zero or not finite stands for.
    pub(super) fn meaning(&self, value: f64, is_diagonal: bool) -> Meaning {
        self.meaning_for(self.goal, value, is_diagonal)
    }

    /// The same, for an entry that the matrix has.
    pub(super) fn meet(&mut self, value: f64, is_diagonal: bool) -> Meaning {
        if !self.seen.contains(&(value, is_diagonal)) {
            self.seen.push((value, is_diagonal));
        }
        self.meaning(value, is_diagonal)
    }

    /// Fails if reading the matrix for `goal` would have given another graph, or none.
    pub fn ensure_suits(&self, goal: Goal) -> Result<()> {
        let differs = |&&(value, is_diagonal): &&(f64, bool)| {
            let [read, wanted] =
                [self.goal, goal].map(|goal| match self.meaning_for(goal, value, is_diagonal) {
                    Meaning::AbsentWithNote => Meaning::Absent,
                    meaning => meaning,
                });
            read != wanted
        };
        let Some((value, _)) = self.seen.iter().find(differs) else { return Ok(()) };
        let cause = format!(
            "the matrix was read for the goal `{}`, and an entry of {value} means something else \
             for `{goal}`; open it with that goal in `GraphOptions`",
            self.goal
        );
        Err(Error::new(ErrorKind::Query, cause))
    }

    /// The rules let every matrix of results that we write be read back.
    fn meaning_for(&self, goal: Goal, value: f64, is_diagonal: bool) -> Meaning {
        use Goal::{Inverse, Longest, Minimax, Reliable, Widest};

        if value == 0.0 {
            return match (goal, self.zeros) {
                // The empty path, where a loop would be refused as a cycle.
                (Longest, _) if is_diagonal => Meaning::Absent,
                (_, Some(Zeros::Edge)) => Meaning::Edge,
                // In a product, a zero and no arc give the same values.
                (_, Some(Zeros::Absent)) | (Reliable | Inverse, None) => Meaning::Absent,
                (_, None) if is_diagonal => Meaning::Absent,
                (_, None) => Meaning::Refused,
            };
        }
        match (goal, value) {
            (Inverse, _) => Meaning::Refused,
            (Widest, f64::INFINITY) if !is_diagonal => Meaning::AbsentWithNote,
            (_, f64::INFINITY) | (Longest | Widest, f64::NEG_INFINITY) => Meaning::Absent,
            (Minimax, f64::NEG_INFINITY) if is_diagonal => Meaning::Absent,
            _ => Meaning::Refused,
        }
    }
}
