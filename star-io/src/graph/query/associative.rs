//! The associative engine: which STAR program answers each question.

use std::iter;

use star_algos::graph::{self, Graph, Job, Solver, Weight};
use star_core::{Device, DeviceKind};

use super::answer::{Distances, Findings, Pairs, Partition};
use super::{Question, Semiring, explain};
use crate::error::{Result, counted};
use crate::graph::GraphFile;

/// The most that findings hold on the host for each vertex: labels of two kinds, or a forest's edge.
const HOST_BYTES_PER_VERTEX: usize = 48;

fn jobs<V>(question: &Question<V>) -> &'static [Job] {
    match question {
        Question::AllPairs(Semiring::Shortest) => &[Job::AllPairs],
        Question::AllPairs(Semiring::Closure) => &[Job::Closure],
        Question::From(semiring, _) | Question::Between(semiring, ..) => match semiring {
            Semiring::Shortest => &[Job::ShortestPaths],
            Semiring::Closure => &[Job::Search],
        },
        Question::SpanningForest => &[Job::SpanningForest],
        Question::Triangles => &[Job::Triangles],
        Question::Components => &[Job::WeakComponents, Job::StrongComponents],
    }
}

/// Whether a CPU would take longer than the second or so in which a GPU starts and compiles.
pub(super) fn repays_gpu<V>(question: &Question<V>, graph: &Graph) -> bool {
    /// At 11,000 vertices, 16 cores still finish before an H100 does.
    const LEAST_VERTICES: usize = 1 << 14;
    // The other jobs read their table about once, which takes no longer than sending it.
    matches!(question, Question::AllPairs(_)) && graph.vertex_count() >= LEAST_VERTICES
}

pub(super) fn solve(
    question: Question<usize>,
    file: &GraphFile,
    device: &Device,
) -> Result<Findings> {
    let (solver, vertices) = (Solver::new(device, file.graph()), file.graph().vertex_count());
    // The solver checks its device. A CPU's tables must also fit beside the graph and the findings.
    let on_host = jobs(&question).iter().filter(|_| device.info().kind == DeviceKind::Cpu);
    let tables: u128 = on_host.map(|&job| solver.memory_needed(job)).sum();
    let purpose = format!("the associative method on {}", counted(vertices, "vertex"));
    let bytes =
        (tables + (vertices * HOST_BYTES_PER_VERTEX) as u128).try_into().unwrap_or(usize::MAX);
    file.budget.remainder().claim(bytes, &purpose)?;
    find(question, &solver).map_err(|error| explain(error, file))
}

fn find(question: Question<usize>, solver: &Solver<'_>) -> graph::Result<Findings> {
    Ok(match question {
        Question::AllPairs(Semiring::Shortest) => {
            let pairs = solver.all_pairs()?;
            let graph::Summary { reachable_pairs: reachable, sum, max, .. } = pairs.summary()?;
            let row = Box::new(move |source| pairs.distances_from(source));
            Findings::Pairs(Pairs { reachable, sum, max, row })
        }
        Question::AllPairs(Semiring::Closure) => {
            let closure = solver.closure()?;
            let reachable = closure.reachable_pairs()?;
            let max = (reachable > 0).then_some(Weight::ONE);
            let row = Box::new(move |source| closure.reachable_from(source).map(ones));
            Findings::Pairs(Pairs { reachable, sum: reachable.into(), max, row })
        }
        Question::From(semiring, source) => Findings::Distances(tree(solver, semiring, source)?.0),
        Question::Between(semiring, source, target) => {
            let (distances, parents) = tree(solver, semiring, source)?;
            let back = iter::successors(Some(target), |&v| parents[v].filter(|_| v != source));
            let mut path: Vec<_> = back.map_while(|v| Some((v, distances[v].clone()?))).collect();
            path.reverse();
            Findings::Path(path)
        }
        Question::SpanningForest => {
            let forest = solver.spanning_forest()?;
            Findings::Forest { weight: forest.weight()?, edges: forest.edges()? }
        }
        Question::Triangles => Findings::Triangles(solver.triangles()?),
        Question::Components => Findings::Components {
            weak: Partition::new(solver.weak_components()?.labels()?),
            strong: Partition::new(solver.strong_components()?.labels()?),
        },
    })
}

/// The distances from `source`, and the vertex before each on its path.
fn tree(
    solver: &Solver<'_>,
    semiring: Semiring,
    source: usize,
) -> graph::Result<(Distances, Vec<Option<usize>>)> {
    match semiring {
        Semiring::Shortest => {
            let paths = solver.shortest_paths(source)?;
            Ok((paths.distances()?, paths.parents()?))
        }
        Semiring::Closure => {
            let search = solver.breadth_first(source)?;
            Ok((ones(search.levels()?.iter().map(Option::is_some)), search.parents()?))
        }
    }
}

/// The closure's value for each vertex.
fn ones(reached: impl IntoIterator<Item = bool>) -> Distances {
    reached.into_iter().map(|is_reached| is_reached.then_some(Weight::ONE)).collect()
}
