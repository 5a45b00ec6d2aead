//! Shortest paths in a complete graph by the dense engine, beside other forms of Warshall-Floyd.

use petgraph::algo::{BoundedMeasure, floyd_warshall};
use petgraph::graph::NodeIndex;
use star_machine::paths::{Matrix, Shortest, Value};
use star_machine::{Array, Device};

use super::case::{Dense, Number};
use super::complete::{Complete, fill_row, weight};
use super::{at_most, native, scipy};
use crate::heat::Heat;
use crate::trial::Trial;
use crate::{Bench, Entrant, Error, OURS, Outcomes, Result};

pub(super) const TEXTBOOK: &str = "textbook";
pub(super) const TRIPLE_LOOP: &str = "triple-loop";
pub(super) const PETGRAPH: &str = "petgraph";
/// Our solve of the same matrix without predecessors.
pub(super) const DISTANCES_ONLY: &str = "star-distances";

/// The largest sizes at which a call takes a few seconds.
const MOST_VERTICES_ON_ONE_CORE: usize = 1280;
const MOST_VERTICES_FOR_TEXTBOOK: usize = 24_576;
/// Likewise, the bytes that one thread of the triple loop may pass over.
const MOST_BYTES_A_THREAD: f64 = (1_u64 << 35) as f64;

/// A type of weight that every library takes.
pub(super) trait Entry: Value + BoundedMeasure + From<u16> {
    const NUMBER: Number;
}

macro_rules! entries {
    ($($type:ty = $number:ident),*) => {
        $(impl Entry for $type { const NUMBER: Number = Number::$number; })*
    };
}
entries!(u16 = U16, i32 = I32, i64 = I64, f32 = F32, f64 = F64);

/// `latest` is the graph of the last case, whose oracle is worth keeping.
pub(super) fn line_up<T: Entry>(
    bench: &Bench,
    case: Dense,
    latest: &mut Option<Complete>,
    heat: Heat<'_>,
) -> Result<Outcomes> {
    let (device, n) = (&bench.device, case.vertices);
    let bytes = case.number.matrix_bytes(n);
    let predecessors = if case.with_predecessors { Number::I32.matrix_bytes(n) } else { 0 };
    // The arcs, their copy and the engine's working memory.
    bench.admit((2 * bytes + predecessors) * 9 / 8, 0)?;
    let graph = Complete::kept_in(latest, n);

    let arcs = Matrix::<T>::from_fn(device, n, n, fill_row)?;
    if case.with_predecessors {
        let heat = heat.enter(OURS, || routing(device, &arcs, graph));
        return Ok(heat.enter(DISTANCES_ONLY, || closing(device, &arcs, graph)).finish());
    }
    let heat = heat.enter(OURS, || closing(device, &arcs, graph));
    if !bench.is_on_cpu() {
        return Ok(heat
            .enter(TEXTBOOK, || by_native::<T>(bench, graph, MOST_VERTICES_FOR_TEXTBOOK))
            .finish());
    }
    let entries = MOST_BYTES_A_THREAD * bench.settings.threads.get() as f64 / size_of::<T>() as f64;
    let mut heat = heat
        .enter(TRIPLE_LOOP, || by_native::<T>(bench, graph, entries.cbrt().round() as usize))
        .enter(PETGRAPH, || by_petgraph::<T>(device, graph));
    // scipy turns every type into this one.
    if case.number == Number::F64 {
        heat = heat.enter(scipy::LIBRARY, || by_scipy(bench, graph));
    }
    Ok(heat.finish())
}

pub(super) fn closing<'a, T: Entry>(
    device: &Device,
    arcs: &'a Matrix<T>,
    graph: &'a Complete,
) -> Entrant<'a> {
    Trial::by_device_clock(device).consuming(
        || Ok(arcs.duplicate()?),
        |matrix| Ok(matrix.closure(Shortest)?),
        |distances| graph.are_distances(|source| Ok(distances.row(source)?)),
    )
}

fn routing<'a, T: Entry>(device: &Device, arcs: &'a Matrix<T>, graph: &'a Complete) -> Entrant<'a> {
    Trial::by_device_clock(device).consuming(
        || Ok(arcs.duplicate()?),
        |matrix| Ok(matrix.routes(Shortest)?),
        |routes| {
            Ok(graph.are_distances(|source| Ok(routes.values().row(source)?))?
                && graph.are_predecessors(|source| Ok(routes.predecessors().row(source)?))?)
        },
    )
}

/// The triple loop on the CPU, and the textbook kernel on a GPU.
fn by_native<'a, T: Entry>(bench: &'a Bench, graph: &'a Complete, most: usize) -> Entrant<'a> {
    let (library, n) = (bench.peers()?, graph.vertices);
    at_most(most, n)?;
    let bytes = T::NUMBER.matrix_bytes(n);
    bench.admit(2 * bytes, bytes)?;
    let arcs = Array::from_values(&bench.device, &graph.to_matrix::<T>())?;
    Trial::by_device_clock(&bench.device).calling(library).of(
        move |_| Ok(arcs.duplicate()),
        move |matrix| native::floyd(library, matrix),
        move |matrix, ()| {
            let entries = matrix.to_vec()?;
            graph.are_distances(|source| Ok(entries[source * n..][..n].to_vec()))
        },
    )
}

fn arcs_of(vertices: usize) -> impl Iterator<Item = (usize, usize, u16)> {
    let pairs = (0..vertices).flat_map(move |tail| (0..vertices).map(move |head| (tail, head)));
    pairs.filter(|(tail, head)| tail != head).map(|(tail, head)| (tail, head, weight(tail, head)))
}

fn by_petgraph<'a, T: Entry>(device: &Device, graph: &'a Complete) -> Entrant<'a> {
    let n = graph.vertices;
    at_most(MOST_VERTICES_ON_ONE_CORE, n)?;
    let arcs = super::to_petgraph(n, arcs_of(n).map(|(tail, head, w)| (tail, head, T::from(w))));
    Trial::new(device).of(
        |_| Ok(()),
        move |()| {
            floyd_warshall(&arcs, |arc| *arc.weight())
                .map_err(|_| Error::Peer("petgraph found a negative cycle".to_owned()))
        },
        move |(), distances| {
            let entry = |tail, head| distances.get(&(NodeIndex::new(tail), NodeIndex::new(head)));
            graph.are_distances(|tail| Ok((0..n).filter_map(|j| entry(tail, j).copied()).collect()))
        },
    )
}

fn by_scipy<'a>(bench: &Bench, graph: &'a Complete) -> Entrant<'a> {
    let n = graph.vertices;
    at_most(MOST_VERTICES_ON_ONE_CORE, n)?;
    let arcs = arcs_of(n).map(|(tail, head, weight)| (tail, head, weight.into()));
    scipy::solving(bench, "FW", n, arcs, graph.sources(), |row| graph.are_distances(row))
}
