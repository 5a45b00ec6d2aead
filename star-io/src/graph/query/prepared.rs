//! A query that has met its file, and the choice of its engine.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{fmt, mem};

use star_algos::graph::{self, Direction, Graph};
use star_algos::paths::{Goal, Plan, Problem, Ranks};
use star_core::{Device, Options};

use super::answer::{Findings, Work};
use super::ring::RingJob;
use super::{GraphAnswer, GraphMethod, GraphQuery, Question, algebraic, associative, sparse};
use crate::error::{ErrorKind, Result};
use crate::graph::GraphFile;

/// What a problem that only holds a place is about.
static NO_GRAPH: LazyLock<Graph> =
    LazyLock::new(|| Graph::new(0, Direction::Directed).expect("0 vertices are not too many"));

/// A [`GraphQuery`] on one file, ready for a device. What choosing the device learns about the
/// graph is kept for the run.
#[doc(hidden)]
pub struct PreparedGraphQuery<'g> {
    file: &'g GraphFile,
    question: Question<usize>,
    method: GraphMethod,
    /// Whether the one method that is exact at any width may take over.
    may_turn_associative: bool,
    problem: Problem<'g>,
    ring: RingJob<'g>,
    planning_time: Duration,
}

impl GraphQuery {
    /// Checks the query, and finds its vertices in `file`.
    #[doc(hidden)]
    pub fn prepare<'g>(&self, file: &'g GraphFile) -> Result<PreparedGraphQuery<'g>> {
        self.check()?;
        if let Some(goal) = self.question.goal() {
            file.specials.ensure_suits(goal).map_err(|error| error.in_file(&file.name))?;
        }
        let suits_associative = self.clone().method(GraphMethod::Associative).check().is_ok();
        Ok(PreparedGraphQuery {
            file,
            question: self.question.find_vertices(file)?,
            method: self.method,
            may_turn_associative: self.method == GraphMethod::Auto && suits_associative,
            problem: algebraic::problem(self, file)
                .map_err(|error| error.or_in_file(&file.name))?,
            ring: RingJob::new(self),
            planning_time: Duration::ZERO,
        })
    }
}

impl<'g> PreparedGraphQuery<'g> {
    /// Has every method but the associative one report the share of all pairs that is done, from 0 to 1.
    pub fn progress(self, report: impl Fn(f64) + Send + Sync + 'g) -> Self {
        Self { problem: self.problem.progress(report), ..self }
    }

    /// Has the run tell what a user would want to know: that the matrix goes to disk, before the
    /// work starts, and that the work went on from a checkpoint.
    pub fn notes(mut self, tell: impl Fn(&str) + Send + Sync + 'g) -> Self {
        self.ring.tell = Box::new(tell);
        self
    }

    /// Gives the ring's stages [another device](star_algos::paths::Ring::also_on).
    pub fn also_on(mut self, device: &Device) -> Self {
        self.ring.settings = self.ring.settings.also_on(device);
        self
    }

    /// Makes this process one of the `ranks` of a ring, with a share of its machine's memory. The
    /// answer then writes only this rank's part of an array or a table.
    #[doc(hidden)]
    pub fn among(mut self, ranks: Arc<dyn Ranks>, host_memory: usize) -> Self {
        self.ring.rank = ranks.rank();
        self.ring.share_of_host = Some(host_memory);
        self.ring.settings = self.ring.settings.ranks(ranks);
        Self { may_turn_associative: false, ..self }
    }

    /// Whether the work is large enough to repay starting a GPU, or too large for the memory that the
    /// CPU may take.
    pub fn repays_gpu(&mut self) -> bool {
        let start = Instant::now();
        let repays = match (self.question, self.method) {
            (Question::AllPairs(_), GraphMethod::Associative) => {
                associative::repays_gpu(self.file.graph())
            }
            (Question::AllPairs(_), method) => match self.plan_on_cpu() {
                Ok(plan) => plan.repays_gpu(),
                // With a GPU there may be room. The run reports any other error.
                Err(error)
                    if matches!(
                        error.kind(),
                        graph::ErrorKind::OutOfMemory { .. } | graph::ErrorKind::Scratch { .. }
                    ) =>
                {
                    method != GraphMethod::Sparse
                }
                Err(_) => false,
            },
            // The other jobs read the graph about once, which takes no longer than sending it.
            _ => false,
        };
        self.planning_time += start.elapsed();
        repays
    }

    fn plan_on_cpu(&mut self) -> graph::Result<Plan> {
        let cpu = Device::cpu_with(&Options::default().memory_limit(self.file.room()))?;
        // Its setters take it by value, and what it has learnt must be kept.
        let problem = mem::replace(&mut self.problem, Problem::new(&NO_GRAPH, Goal::Closure));
        self.problem = problem.ring(self.ring.settings_on(&cpu, self.file));
        self.problem.plan(&cpu)
    }

    /// Answers the query, as [`GraphQuery::run`] does.
    pub fn run(self, device: &Device) -> Result<GraphAnswer<'g>> {
        let Self { file, question, planning_time, .. } = self;
        let (start, has_header) = (Instant::now(), self.ring.rank == 0);
        let (findings, work) = self.solve(device).map_err(|error| error.or_in_file(&file.name))?;
        let solve_time = planning_time + start.elapsed();
        Ok(GraphAnswer { file, question, findings, work, solve_time, has_header })
    }

    fn solve(self, device: &Device) -> Result<(Findings<'g>, Work)> {
        let Self { file, question, problem, .. } = self;
        let associatively = || associative::solve(question, file, device);
        let found = match (question, self.method) {
            (_, GraphMethod::Associative) => return associatively(),
            (Question::Structure(structure), GraphMethod::Auto)
                if !sparse::is_quicker(structure, file.graph(), device) =>
            {
                return associatively();
            }
            (Question::Structure(structure), _) => sparse::solve(structure, file, device),
            (Question::AllPairs(_), _) => algebraic::all_pairs(problem, &self.ring, file, device),
            (Question::From(_, from), _) => {
                algebraic::paths_from(&problem, file, device, from, None)
            }
            (Question::Between(_, from, to), _) => {
                algebraic::paths_from(&problem, file, device, from, Some(to))
            }
        };
        found.or_else(|error| match error.kind() {
            ErrorKind::Overflow if self.may_turn_associative && file.list().is_ok() => {
                associatively()
            }
            _ => Err(error),
        })
    }
}

impl fmt::Debug for PreparedGraphQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {:?}", self.question, self.file)
    }
}
