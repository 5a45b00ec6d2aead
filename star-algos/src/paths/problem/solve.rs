//! Carrying out a plan for all pairs, and the memory that this takes.

use std::sync::Mutex;

use star_core::{Array, Device, Element};

use super::cost::Work;
use super::numbers::with_entry;
use super::planner::Planner;
use super::stored::{Matrix, Stored};
use super::{Algorithm, Entry, NumberType, Plan, Solution};
use crate::paths::sparse::{self, Entries, Row};
use crate::paths::{Error, Result};

pub(super) fn all_pairs<'g>(planner: &Planner<'_, 'g>, plan: Plan) -> Result<Solution<'g>> {
    let Planner { problem, weights, team } = *planner;
    let n = weights.graph.vertex_count();
    let host = sparse::host(team.device);
    let mut predecessors = problem.predecessors.then(|| blank(&host, n));
    let values: Box<dyn Stored> = match plan.algorithm {
        Algorithm::WarshallFloyd => {
            return Err(Error::Unsupported("the blocked method is not in this build".to_owned()));
        }
        Algorithm::Components => {
            if predecessors.is_some() {
                let unwanted = (0..n).map(|_| Entries::Unwanted).collect();
                fill(planner, Algorithm::Breadth, unwanted, predecessors.as_mut())?;
            }
            Box::new(sparse::closure(&host, weights.graph, team)?)
        }
        algorithm => with_entry!(plan.number_type, T => {
            let mut values = blank::<T>(&host, n);
            with_rows(&mut values, |rows| {
                let entries = rows.into_iter().map(T::entries).collect();
                fill(planner, algorithm, entries, predecessors.as_mut())
            })?;
            Box::new(values)
        }),
    };
    let reach = weights.has_worthless_arcs().then(|| sparse::closure(&host, weights.graph, team));
    let (reach, network) = (reach.transpose()?, problem.network.take());
    Ok(Solution {
        plan,
        weights,
        values,
        reach,
        predecessors,
        network,
        last_tree: Mutex::default(),
    })
}

fn blank<T: Element>(host: &Device, n: usize) -> Matrix<T> {
    Matrix { entries: Array::zeros(host, n * n), n }
}

fn with_rows<T: Element>(
    matrix: &mut Matrix<T>,
    user: impl FnOnce(Vec<&mut [T]>) -> Result<()>,
) -> Result<()> {
    let n = matrix.n;
    matrix.entries.lend_mut(|mut view| {
        user(
            view.as_mut_slice()
                .expect("the host's memory is a slice")
                .chunks_mut(n.max(1))
                .collect(),
        )
    })?
}

fn fill(
    planner: &Planner<'_, '_>,
    algorithm: Algorithm,
    values: Vec<Entries<'_>>,
    predecessors: Option<&mut Matrix<u32>>,
) -> Result<()> {
    let goal = planner.weights.goal;
    let fill = |predecessors: Vec<&mut [u32]>| {
        let mut predecessors = predecessors.into_iter();
        let row = |(source, values)| Row {
            source,
            goal,
            values,
            predecessors: predecessors.next().unwrap_or_default(),
        };
        let mut rows: Vec<_> = values.into_iter().enumerate().map(row).collect();
        planner.network()?.fill(algorithm, &mut rows, planner.team)
    };
    match predecessors {
        Some(predecessors) => with_rows(predecessors, fill),
        None => fill(Vec::new()),
    }
}

/// The bytes on the device that does the work, and those on the host besides.
pub(super) fn bytes(
    planner: &Planner<'_, '_>,
    algorithm: Algorithm,
    number_type: NumberType,
    work: &Work,
) -> [u128; 2] {
    let (n, cost) = (work.vertices as f64, work.cost_type.bytes());
    let reach = if planner.weights.has_worthless_arcs() { 0.125 } else { 0.0 };
    let pair = number_type.bytes() + reach + if work.predecessors { 4.0 } else { 0.0 };
    let scratch = match algorithm {
        Algorithm::Breadth => 32.0 + 8.0 * work.depth.max(2.0).log2(),
        Algorithm::Topological | Algorithm::Elimination => sparse::SWEEP_SOURCES as f64 * cost,
        _ => 32.0 + cost,
    };
    let arcs = work.arcs + 2 * work.descents.unwrap_or(0);
    let lists = arcs as f64 * (4.0 + cost) + n * (96.0 + scratch * planner.team.threads() as f64);
    [n * n * pair, lists].map(|bytes| bytes as u128)
}
