//! A query that has met its file, and the choice of its engine.

use std::fmt;
use std::time::{Duration, Instant};

use star_algos::graph;
use star_algos::paths::Problem;
use star_core::Device;

use super::answer::{Findings, Work};
use super::{GraphAnswer, GraphQuery, Method, Question, algebraic, associative, sparse};
use crate::error::{ErrorKind, Result};
use crate::graph::GraphFile;

/// A [`GraphQuery`] on one file, ready for a device. What choosing the device learns about the
/// graph is kept for the run.
pub struct PreparedGraphQuery<'g> {
    file: &'g GraphFile,
    question: Question<usize>,
    method: Method,
    /// Whether the one method that is exact at any width may take over.
    may_turn_associative: bool,
    problem: Problem<'g>,
    planning_time: Duration,
}

impl GraphQuery {
    /// Checks the query, and finds its vertices in `file`.
    pub fn prepare<'g>(&self, file: &'g GraphFile) -> Result<PreparedGraphQuery<'g>> {
        self.check()?;
        let suits_associative = self.clone().method(Method::Associative).check().is_ok();
        Ok(PreparedGraphQuery {
            file,
            question: self.question.find_vertices(file)?,
            method: self.method,
            may_turn_associative: self.method == Method::Auto && suits_associative,
            problem: algebraic::problem(self, file),
            planning_time: Duration::ZERO,
        })
    }
}

impl<'g> PreparedGraphQuery<'g> {
    /// Has the blocked and the sparse method report the share of all pairs that is done, from 0 to 1.
    pub fn progress(self, report: impl Fn(f64) + Send + Sync + 'g) -> Self {
        Self { problem: self.problem.progress(report), ..self }
    }

    /// Whether the work is large enough to repay starting a GPU.
    pub fn repays_gpu(&mut self) -> bool {
        let start = Instant::now();
        let repays = match (self.question, self.method) {
            (Question::AllPairs(_), Method::Associative) => {
                associative::repays_gpu(self.file.graph())
            }
            (Question::AllPairs(_), method) => match self.problem.plan(&Device::cpu()) {
                Ok(plan) => plan.repays_gpu(),
                // A GPU may have the room. The run reports any other error.
                Err(error) => {
                    matches!(error, graph::Error::OutOfMemory { .. }) && method != Method::Sparse
                }
            },
            // The other jobs read the graph about once, which takes no longer than sending it.
            _ => false,
        };
        self.planning_time += start.elapsed();
        repays
    }

    /// Answers the query, as [`GraphQuery::run`] does.
    pub fn run(&self, device: &Device) -> Result<GraphAnswer<'g>> {
        let (start, file) = (Instant::now(), self.file);
        let (findings, work) = self.solve(device).map_err(|error| error.or_in_file(&file.name))?;
        let solve_time = self.planning_time + start.elapsed();
        Ok(GraphAnswer { file, question: self.question, findings, work, solve_time })
    }

    fn solve(&self, device: &Device) -> Result<(Findings<'g>, Work)> {
        let Self { file, question, ref problem, .. } = *self;
        let associatively = || associative::solve(question, file, device);
        let found = match (question, self.method) {
            (_, Method::Associative) => return associatively(),
            (Question::Structure(structure), Method::Auto)
                if !sparse::is_quicker(structure, file.graph(), device) =>
            {
                return associatively();
            }
            (Question::Structure(structure), _) => sparse::solve(structure, file, device),
            (Question::AllPairs(_), _) => algebraic::all_pairs(problem, file, device),
            (Question::From(_, from), _) => {
                algebraic::from_source(problem, file, device, from, None)
            }
            (Question::Between(_, from, to), _) => {
                algebraic::from_source(problem, file, device, from, Some(to))
            }
        };
        found.or_else(|error| match error.kind() {
            ErrorKind::Overflow if self.may_turn_associative => associatively(),
            _ => Err(error),
        })
    }
}

impl fmt::Debug for PreparedGraphQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {:?}", self.question, self.file)
    }
}
