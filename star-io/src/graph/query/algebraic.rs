//! Paths in any semiring, by the blocked or the sparse method.

use star_algos::paths::{self, Goal, Plan, Problem};
use star_core::{Device, DeviceKind};

use super::answer::{Findings, Rows, Tree, Work};
use super::{GraphQuery, Method, explain};
use crate::error::Result;
use crate::graph::{GraphFile, Semiring};

pub(super) fn problem<'g>(query: &GraphQuery, file: &'g GraphFile) -> Problem<'g> {
    let goal = match query.question.semiring().unwrap_or_default() {
        Semiring::Shortest => Goal::Shortest,
        Semiring::Longest => Goal::Longest,
        Semiring::Widest => Goal::Widest,
        Semiring::Minimax => Goal::Minimax,
        Semiring::Reliable => Goal::Reliable,
        Semiring::Closure => Goal::Closure,
        Semiring::Inverse => Goal::Inverse,
    };
    let method = match query.method {
        Method::Blocked => paths::Method::Blocked,
        Method::Sparse => paths::Method::Sparse,
        Method::Auto | Method::Associative => paths::Method::Auto,
    };
    let problem = Problem::new(file.graph(), goal).method(method);
    let problem = query.precision.into_iter().fold(problem, Problem::precision);
    if query.has_predecessors { problem.with_predecessors() } else { problem }
}

pub(super) fn all_pairs<'g>(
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

pub(super) fn from_source<'g>(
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
