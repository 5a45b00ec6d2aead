//! The tables of one graph, each loaded when it is first needed.

use std::sync::OnceLock;

use star_core::control::at_once;
use star_core::{Device, Table};

use crate::graph::edge_list::Way;
use crate::graph::listings::Network;
use crate::graph::tables::{self, Footprint, Scale};
use crate::graph::{Graph, Result};

/// A kind of work for a [`Solver`](super::Solver).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Job {
    /// Shortest paths from one source.
    ShortestPaths,
    /// Distances between all pairs, by either method.
    AllPairs,
    /// A minimum spanning forest.
    SpanningForest,
    /// The transitive closure.
    Closure,
    /// A breadth-first or depth-first search.
    Search,
    /// A count of triangles.
    Triangles,
    /// Weak components.
    WeakComponents,
    /// Strong components.
    StrongComponents,
}

pub(super) struct Resident<'g> {
    pub device: Device,
    pub graph: &'g Graph,
    scale: OnceLock<Scale>,
    /// By [`Way`].
    arcs: [OnceLock<Table>; 3],
    networks: [OnceLock<Network>; 3],
}

impl<'g> Resident<'g> {
    pub fn new(device: &Device, graph: &'g Graph) -> Self {
        let (scale, arcs, networks) = Default::default();
        Self { device: device.clone(), graph, scale, arcs, networks }
    }

    pub fn scale(&self) -> &Scale {
        self.scale.get_or_init(|| Scale::of(self.graph))
    }

    pub fn arcs(&self, way: Way) -> Result<&Table> {
        kept(&self.arcs[self.slot(way)], || tables::arc_table(&self.device, self.graph, way))
    }

    pub fn network(&self, way: Way) -> Result<&Network> {
        let load = || tables::network(&self.device, self.graph, way, self.scale());
        kept(&self.networks[self.slot(way)], load)
    }

    /// Refuses a job for which there is not the memory.
    pub fn admit(&self, job: Job) -> Result<()> {
        self.footprint(job).ensure_fits(&self.device)
    }

    pub fn footprint(&self, job: Job) -> Footprint {
        let graph = self.graph;
        let unless = |loaded, footprint| if loaded { Footprint::default() } else { footprint };
        let arcs = |way| {
            unless(self.arcs[self.slot(way)].get().is_some(), Footprint::arc_table(graph))
                + Footprint::working(graph, 0)
        };
        let network = |way| {
            let loading = Footprint::network(graph, way, self.scale());
            unless(self.networks[self.slot(way)].get().is_some(), loading)
                + Footprint::working(graph, self.scale().distance_width)
        };
        match job {
            Job::ShortestPaths => network(Way::Forward),
            Job::AllPairs => {
                network(Way::Forward) + Footprint::matrix(graph, self.scale().distance_width)
            }
            Job::SpanningForest => network(Way::Both),
            Job::Closure => arcs(Way::Forward) + Footprint::matrix(graph, 1),
            Job::Search => arcs(Way::Forward),
            Job::StrongComponents if self.slot(Way::Forward) != self.slot(Way::Backward) => {
                arcs(Way::Forward) + arcs(Way::Backward)
            }
            Job::Triangles | Job::WeakComponents | Job::StrongComponents => arcs(Way::Both),
        }
    }

    fn slot(&self, way: Way) -> usize {
        self.graph.effective(way) as usize
    }
}

/// The value in `slot`, which `make` gives the first time that it succeeds. It outlives any capture
/// that asks for it.
pub(super) fn kept<T, E>(slot: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    match slot.get() {
        Some(value) => Ok(value),
        None => at_once(make).map(|value| slot.get_or_init(|| value)),
    }
}
