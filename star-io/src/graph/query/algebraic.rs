//! Paths in any semiring, by the blocked or the sparse method.

use star_algos::paths::{self, Goal, Plan, Problem};
use star_core::{Device, DeviceKind};

use super::answer::{Findings, Rows, Tree, Work};
use super::{GraphQuery, Method, Question, associative, explain};
use crate::error::{ErrorKind, Result};
use crate::graph::{GraphFile, Semiring};

impl GraphQuery {
    pub(super) fn problem<'g>(&self, file: &'g GraphFile) -> Problem<'g> {
        let goal = match self.question.semiring().unwrap_or_default() {
            Semiring::Shortest => Goal::Shortest,
            Semiring::Longest => Goal::Longest,
            Semiring::Widest => Goal::Widest,
            Semiring::Minimax => Goal::Minimax,
            Semiring::Reliable => Goal::Reliable,
            Semiring::Closure => Goal::Closure,
            Semiring::Inverse => Goal::Inverse,
        };
        let method = match self.method {
            Method::Blocked => paths::Method::Blocked,
            Method::Sparse => paths::Method::Sparse,
            Method::Auto | Method::Associative => paths::Method::Auto,
        };
        let problem = Problem::new(file.graph(), goal).method(method);
        let problem = self.precision.into_iter().fold(problem, Problem::precision);
        if self.has_predecessors { problem.with_predecessors() } else { problem }
    }

    pub(super) fn solve_algebraically<'g>(
        &self,
        question: Question<usize>,
        file: &'g GraphFile,
        device: &Device,
        progress: impl Fn(f64) + Send + Sync + 'g,
    ) -> Result<(Findings<'g>, Work)> {
        let problem = self.problem(file).progress(progress);
        let found = match question {
            Question::From(_, source) => from_source(&problem, file, device, source, None),
            Question::Between(_, source, target) => {
                from_source(&problem, file, device, source, Some(target))
            }
            _ => all_pairs(&problem, file, device),
        };
        match found {
            Err(error) if error.kind() == ErrorKind::Overflow && self.may_turn_associative() => {
                associative::solve(question, file, device)
            }
            found => found,
        }
    }

    /// Whether the one method that is exact at any width can take over.
    fn may_turn_associative(&self) -> bool {
        self.method == Method::Auto && self.clone().method(Method::Associative).check().is_ok()
    }
}

fn all_pairs<'g>(
    problem: &Problem<'g>,
    file: &GraphFile,
    device: &Device,
) -> Result<(Findings<'g>, Work)> {
    let explained = |error| explain(error, file);
    let plan = problem.plan(device).map_err(explained)?;
    let is_on_host = plan.device().info().kind == DeviceKind::Cpu;
    file.admit(plan.host_bytes() + if is_on_host { plan.device_bytes() } else { 0 })?;

    let solution = problem.all_pairs(device).map_err(explained)?;
    let (summary, work) = (solution.summary().map_err(explained)?, work(solution.plan()));
    Ok((Findings::pairs(summary, Rows::Solved(Box::new(solution))), work))
}

fn from_source<'g>(
    problem: &Problem<'_>,
    file: &GraphFile,
    device: &Device,
    source: usize,
    target: Option<usize>,
) -> Result<(Findings<'g>, Work)> {
    file.admit(0)?;
    let found = problem.from_source(device, source).map_err(|error| explain(error, file))?;
    let tree = Tree { source, values: found.values().to_vec(), parents: found.parents() };
    Ok((Findings::of_tree(tree, target), work(found.plan())))
}

fn work(plan: &Plan) -> Work {
    let is_blocked = plan.method() == paths::Method::Blocked;
    Work {
        method: if is_blocked { Method::Blocked } else { Method::Sparse },
        algorithm: plan.algorithm(),
        number_type: Some(plan.number_type()),
        device: plan.device().info().name.clone(),
    }
}
