//! A graph on a device, with the captured programs that solve it.

mod resident;

use std::fmt;
use std::sync::OnceLock;

use star_core::{Device, Field, Program, Scalar, Slice, Table};

use super::edge_list::{Way, ensure_vertex};
use super::listings::{self, Levels, Network, Paths, Scale, SpanningForest, Times};
use super::results::needs_more_rounds;
use super::{
    AllPairs, BreadthFirst, Closure, Components, DepthFirst, Forest, Graph, Result, ShortestPaths,
};
pub use resident::Job;
use resident::{Resident, kept};

/// How many rounds of Bellman-Ford run between two looks for a negative cycle.
pub(super) const ROUNDS_AT_ONCE: usize = 32;
/// Floyd's algorithm is the quicker unless it costs as much as this many rounds of Bellman-Ford.
const FEWEST_USEFUL_ROUNDS: usize = 8;

/// Solves one graph on one device.
///
/// The first job to need a table loads it, and the first to need a program captures it. Both are
/// kept, so a second source costs only its own run. A job that would not fit in memory is refused
/// before it allocates.
///
/// ```
/// # use star_algos::graph::{Direction, Error, Graph, Solver};
/// # let device = star_core::Device::cpu();
/// let roads = [(0, 1, 1.5), (1, 2, 0.25), (0, 2, 4.0)];
/// let graph = Graph::from_edges(4, Direction::Undirected, roads)?;
/// let solver = Solver::new(&device, &graph);
///
/// assert_eq!(solver.shortest_paths(2)?.path_to(0)?, Some(vec![2, 1, 0]));
/// assert_eq!(solver.spanning_forest()?.weight()?.to_string(), "1.75");
/// assert_eq!(solver.weak_components()?.count()?, 2);
/// # Ok::<(), Error>(())
/// ```
pub struct Solver<'g> {
    resident: Resident<'g>,
    programs: Programs,
}

#[derive(Default)]
struct Programs {
    dijkstra: OnceLock<Program<(Network, Scalar<usize>), Paths>>,
    bellman_ford: OnceLock<Program<(Network, Paths), Paths>>,
    from_all: OnceLock<Program<Network, (Table, Scalar<bool>)>>,
    floyd: OnceLock<Program<Network, Table>>,
    prim: OnceLock<Program<Network, SpanningForest>>,
    warshall: OnceLock<Program<Table, Table>>,
    breadth_first: OnceLock<Program<(Table, Scalar<usize>), Levels>>,
    depth_first: OnceLock<Program<(Table, Slice), Times>>,
    triangles: OnceLock<Program<Table, Scalar<usize>>>,
    weak: OnceLock<Program<Table, Field<usize>>>,
    strong: OnceLock<Program<(Table, Table), Field<usize>>>,
}

/// Runs the program in a slot of [`Programs`], which the first call captures.
macro_rules! run {
    ($solver:ident.$slot:ident, $arguments:expr, $listing:expr) => {
        kept(&$solver.programs.$slot, || Program::capture($solver.device(), $arguments, $listing))?
            .run($arguments)?
    };
}

impl<'g> Solver<'g> {
    /// A solver that has loaded nothing yet.
    pub fn new(device: &Device, graph: &'g Graph) -> Self {
        Self { resident: Resident::new(device, graph), programs: Programs::default() }
    }

    /// The most bytes that a job would add to those that the device holds now.
    pub fn memory_needed(&self, job: Job) -> u128 {
        self.resident.footprint(job).device
    }

    /// The shortest paths from `source`: by Dijkstra, or by Bellman-Ford if a weight is negative.
    /// A negative cycle is an error if the source reaches it.
    pub fn shortest_paths(&self, source: usize) -> Result<ShortestPaths> {
        let sources = self.admit_from(Job::ShortestPaths, source)?;
        let network = self.resident.network(Way::Forward)?;
        let paths = if self.scale().has_negatives() {
            self.bellman_ford(network, sources)?
        } else {
            run!(self.dijkstra, (network, source), |(network, source)| {
                listings::dijkstra(network, source)
            })
        };
        Ok(ShortestPaths { source, paths, scale: self.scale().clone() })
    }

    /// The distances between all pairs: by Bellman-Ford from all sources at once if the graph is
    /// sparse, and else by Floyd. Any negative cycle is an error.
    pub fn all_pairs(&self) -> Result<AllPairs> {
        let network = self.network_without_negative_cycles()?;
        let (graph, n) = (self.resident.graph, network.vertex_count());
        // A graph whose paths outlast these rounds has lost no more than Floyd's own time.
        let rounds = n * n / (graph.arc_count(Way::Forward) + n).max(1);
        if rounds >= FEWEST_USEFUL_ROUNDS {
            let (matrix, is_final) = run!(self.from_all, network, |network| {
                listings::bellman_ford_from_all(network, rounds)
            });
            if is_final.get()? {
                return Ok(AllPairs {
                    matrix,
                    scale: self.scale().clone(),
                    algorithm: "Bellman-Ford",
                });
            }
        }
        self.floyd_on(network)
    }

    /// As [`all_pairs`](Self::all_pairs), always by Floyd.
    pub fn floyd(&self) -> Result<AllPairs> {
        self.floyd_on(self.network_without_negative_cycles()?)
    }

    /// A minimum spanning forest, ignoring direction, by Prim-Dijkstra.
    pub fn spanning_forest(&self) -> Result<Forest> {
        self.resident.admit(Job::SpanningForest)?;
        let network = self.resident.network(Way::Both)?;
        let tree = run!(self.prim, network, listings::prim);
        Ok(Forest { tree, scale: self.scale().clone() })
    }

    /// The transitive closure, by Warshall.
    pub fn closure(&self) -> Result<Closure> {
        self.resident.admit(Job::Closure)?;
        let arcs = self.resident.arcs(Way::Forward)?;
        Ok(Closure(run!(self.warshall, arcs, listings::closure)))
    }

    /// A breadth-first search from `source`.
    pub fn breadth_first(&self, source: usize) -> Result<BreadthFirst> {
        let _ = self.admit_from(Job::Search, source)?;
        let arcs = self.resident.arcs(Way::Forward)?;
        Ok(BreadthFirst(run!(self.breadth_first, (arcs, source), |(arcs, source)| {
            listings::breadth_first(arcs, source)
        })))
    }

    /// A depth-first search from `source`.
    pub fn depth_first(&self, source: usize) -> Result<DepthFirst> {
        let roots = &self.admit_from(Job::Search, source)?;
        let arcs = self.resident.arcs(Way::Forward)?;
        Ok(DepthFirst(run!(self.depth_first, (arcs, roots), |(arcs, roots)| {
            listings::depth_first(arcs, roots)
        })))
    }

    /// The number of triangles, ignoring direction, loops and repeats.
    pub fn triangles(&self) -> Result<u64> {
        self.resident.admit(Job::Triangles)?;
        let edges = self.resident.arcs(Way::Both)?;
        Ok(run!(self.triangles, edges, listings::triangles).get()? as u64)
    }

    /// The components, ignoring direction. Each is labelled with its least vertex.
    pub fn weak_components(&self) -> Result<Components> {
        self.resident.admit(Job::WeakComponents)?;
        let edges = self.resident.arcs(Way::Both)?;
        Ok(Components(run!(self.weak, edges, listings::weak_components)))
    }

    /// The largest sets of vertices that all reach one another.
    pub fn strong_components(&self) -> Result<Components> {
        self.resident.admit(Job::StrongComponents)?;
        let both = (self.resident.arcs(Way::Forward)?, self.resident.arcs(Way::Backward)?);
        Ok(Components(run!(self.strong, both, |(arcs, reversed)| {
            listings::strong_components(arcs, reversed)
        })))
    }
}

/// # Tables for programs of your own
///
/// They have the forms that [`listings`] describes.
impl Solver<'_> {
    /// The table of arcs.
    pub fn arcs(&self) -> Result<&Table> {
        self.resident.admit(Job::Search)?;
        self.resident.arcs(Way::Forward)
    }

    /// The table of weights.
    pub fn network(&self) -> Result<&Network> {
        self.resident.admit(Job::ShortestPaths)?;
        self.resident.network(Way::Forward)
    }

    /// What the numbers in that table stand for.
    pub fn scale(&self) -> &Scale {
        self.resident.scale()
    }
}

impl Solver<'_> {
    fn device(&self) -> &Device {
        &self.resident.device
    }

    /// Checks a job that has a source, and marks that vertex.
    fn admit_from(&self, job: Job, source: usize) -> Result<Slice> {
        let n = self.resident.graph.vertex_count();
        ensure_vertex(source, n)?;
        self.resident.admit(job)?;
        Ok(Slice::mask(self.device(), n, source..=source))
    }

    fn bellman_ford(&self, network: &Network, sources: Slice) -> Result<Paths> {
        let mut paths = Paths::new(network, sources);
        while needs_more_rounds(&paths)? {
            paths = run!(self.bellman_ford, (network, &paths), |(network, paths)| {
                let mut paths = paths.clone();
                listings::bellman_ford(network, &mut paths, ROUNDS_AT_ONCE);
                paths
            });
        }
        Ok(paths)
    }

    fn network_without_negative_cycles(&self) -> Result<&Network> {
        self.resident.admit(Job::AllPairs)?;
        let network = self.resident.network(Way::Forward)?;
        if self.scale().has_negatives() {
            self.bellman_ford(network, Slice::ones(self.device(), network.vertex_count()))?;
        }
        Ok(network)
    }

    fn floyd_on(&self, network: &Network) -> Result<AllPairs> {
        let matrix = run!(self.floyd, network, listings::floyd);
        Ok(AllPairs { matrix, scale: self.scale().clone(), algorithm: "Floyd" })
    }
}

impl fmt::Debug for Solver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let vertices = self.resident.graph.vertex_count();
        write!(f, "Solver of {vertices} vertices on {}", self.device())
    }
}
