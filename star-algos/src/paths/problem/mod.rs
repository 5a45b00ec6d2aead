//! Path problems on a graph: choosing an algorithm and a type of number, and reading the answer.

mod choice;
mod cost;
mod dense;
mod from_file;
mod memory;
mod numbers;
mod on_ring;
mod options;
mod plan;
mod planner;
mod solution;
mod solve;
mod stored;
mod tree;
mod weights;

use std::fmt;
use std::sync::OnceLock;

use star_core::Device;

pub(crate) use numbers::{Entry, NumberType};
pub(crate) use options::Algorithm;
pub use options::{Goal, Method, Precision};
pub use plan::Plan;
pub use solution::Solution;
pub use tree::Tree;
pub(crate) use weights::Weights;

use self::planner::{KeptNetwork, Overflowed, Planner};
use super::matrix_file::DenseGraph;
use super::sparse::{self, Team};
use super::{ErrorKind, Result, Ring};
use crate::graph::{Footprint, Graph, ensure_vertex};

/// A question about the paths of a graph.
///
/// Integer weights are solved exactly, in the narrowest of `u16`, `i32` and `i64` that holds the
/// values, and so are decimals that one power of ten makes such integers of. Other weights are
/// solved in `f64`, as are [`Goal::Reliable`] and [`Goal::Inverse`]. A value that no such type holds
/// is an [`ErrorKind::Overflow`].
///
/// ```
/// # use star_algos::graph::{Direction, Graph};
/// # use star_algos::paths::{Error, Goal, Problem};
/// # let device = star_core::Device::cpu();
/// let roads = [(0, 1, 0.1), (1, 2, 0.2), (0, 2, 4.0)];
/// let graph = Graph::from_edges(4, Direction::Undirected, roads)?;
///
/// let shortest = Problem::new(&graph, Goal::Shortest).all_pairs(&device)?;
/// assert_eq!(shortest.value(2, 0)?, Some("0.3".parse()?));
/// assert_eq!(shortest.path(2, 0)?, Some(vec![2, 1, 0]));
/// assert_eq!(shortest.value(2, 3)?, None);
///
/// let widest = Problem::new(&graph, Goal::Widest).paths_from(&device, 1)?;
/// assert_eq!(widest.path_to(0)?, Some(vec![1, 2, 0]));
/// # Ok::<(), Error>(())
/// ```
pub struct Problem<'g> {
    graph: &'g Graph,
    /// Where the edges are, if `graph` has only their extremes.
    file: Option<&'g DenseGraph>,
    goal: Goal,
    method: Method,
    precision: Option<Precision>,
    predecessors: bool,
    ring: Ring,
    progress: Box<dyn Fn(f64) + Send + Sync + 'g>,
    /// What planning has learnt is kept, so that asking for the plan first costs nothing.
    weights: OnceLock<Result<Weights<'g>>>,
    network: KeptNetwork,
}

impl<'g> Problem<'g> {
    /// A problem for [`Method::Auto`]. Nothing is looked at yet.
    pub fn new(graph: &'g Graph, goal: Goal) -> Self {
        Self {
            graph,
            file: None,
            goal,
            method: Method::Auto,
            precision: None,
            predecessors: false,
            ring: Ring::new(),
            progress: Box::new(|_| ()),
            weights: OnceLock::new(),
            network: KeptNetwork::default(),
        }
    }

    /// The same for a graph that stays in its file. It gives only the values of all pairs, by the
    /// blocked method or the ring.
    #[doc(hidden)]
    pub fn in_file(graph: &'g DenseGraph, goal: Goal) -> Self {
        Self { file: Some(graph), ..Self::new(graph.extremes(), goal) }
    }

    /// Sets the method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Solves in floats of this precision, unless the weights are integers whose paths fit in `i64`.
    /// A closure uses no weights, and so stays as it is.
    #[must_use]
    pub fn precision(self, precision: Precision) -> Self {
        let (weights, network) = Default::default();
        Self { precision: Some(precision), weights, network, ..self }
    }

    /// Makes [`all_pairs`](Self::all_pairs) keep a matrix of predecessors too.
    #[must_use]
    pub fn with_predecessors(self) -> Self {
        Self { predecessors: true, ..self }
    }

    /// Sets up the ring. With stages, other devices or a checkpoint, [`Method::Auto`] always takes it.
    #[must_use]
    pub fn ring(self, ring: Ring) -> Self {
        Self { ring, ..self }
    }

    /// Has [`all_pairs`](Self::all_pairs) report the share of its work that is done, from any
    /// thread, and 1 at the end. If a type of number proves too narrow, the share starts again.
    #[must_use]
    pub fn progress(self, report: impl Fn(f64) + Send + Sync + 'g) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// What [`all_pairs`](Self::all_pairs) would do. It refuses what that would refuse before any
    /// long work: a weight outside the goal's domain, or a job too large for memory. It may search
    /// from a few sources, and so may meet a forbidden cycle too.
    pub fn plan(&self, device: &Device) -> Result<Plan> {
        let team = Team { device, watch: &device.watch(), progress: &|_| () };
        self.planner(&team)?.plan(Overflowed::NOTHING)
    }

    /// The values of all pairs. Any cycle that the goal forbids is an error.
    pub fn all_pairs(&self, device: &Device) -> Result<Solution<'g>> {
        self.ring.or_fail_all(|| self.solve_in_some_type(device))
    }

    fn solve_in_some_type(&self, device: &Device) -> Result<Solution<'g>> {
        let team = Team { device, watch: &device.watch(), progress: &self.progress };
        let (mut planner, mut overflowed) = (self.planner(&team)?, Overflowed::NOTHING);
        loop {
            let mut plan = planner.plan(overflowed)?;
            if plan.method() == Method::Ring {
                plan = planner.agree_on_ring(plan, overflowed)?;
            }
            let next = planner.after_overflow(&plan, overflowed);
            let has_others = planner.method == Method::Auto && plan.method() == Method::Blocked;
            match (planner.solve(plan), next) {
                // Other processes, and a GPU's driver, may leave less memory than was planned for.
                (Err(error), _)
                    if matches!(error.kind(), ErrorKind::OutOfMemory { .. }) && has_others =>
                {
                    overflowed.memory = true
                }
                (Err(error), Some(next)) if matches!(error.kind(), ErrorKind::Overflow { .. }) => {
                    if let Some(file) = planner.weights.file.filter(|_| next.dense) {
                        planner.weights = self.listed(file, device)?.ok_or(error)?;
                    }
                    overflowed = next;
                }
                (solution, _) => return solution.inspect(|_| (self.progress)(1.0)),
            }
        }
    }

    /// The weights of a file as a list for searches, if there is room for one.
    fn listed(&self, file: &'g DenseGraph, device: &Device) -> Result<Option<Weights<'g>>> {
        let list = Footprint { device: file.list_bytes() as u128, host: 0 };
        let listed = || Weights::of(file.list()?, None, self.goal, self.precision);
        list.ensure_fits(&sparse::host(device))
            .is_ok()
            .then(|| device.on_threads(listed))
            .transpose()
    }

    /// The best paths from one vertex. A forbidden cycle is an error only if the source reaches it.
    ///
    /// Unless the method is [`Method::Blocked`] or the ring, this is one search on the host, in memory
    /// that grows with the vertices and edges alone. Its sums of integers never overflow.
    pub fn paths_from(&self, device: &Device, source: usize) -> Result<Tree> {
        ensure_vertex(source, self.graph.vertex_count())?;
        if self.goal == Goal::Inverse {
            return Err(ErrorKind::Unsupported("an inverse has no single source".to_owned()).into());
        }
        if self.file.is_some() {
            return Err(from_file::needs_edges());
        }
        let weights = self.weights(device)?;
        match self.chosen_method()? {
            Method::Ring if self.ring.rank_count() > 1 => {
                Err(ErrorKind::Unsupported("several ranks find only all pairs".to_owned()).into())
            }
            Method::Blocked | Method::Ring => Tree::from_matrix(self, device, source),
            Method::Auto | Method::Sparse => Tree::search(&weights, device, source),
        }
    }

    fn chosen_method(&self) -> Result<Method> {
        match self.method {
            method if !self.ring.is_asked_for() => Ok(method),
            Method::Auto | Method::Ring => Ok(Method::Ring),
            method => Err(ErrorKind::Unsupported(format!(
                "the {method} method has no stages, ranks or checkpoint"
            ))
            .into()),
        }
    }

    fn weights(&self, device: &Device) -> Result<Weights<'g>> {
        let (graph, goal, precision) = (self.graph, self.goal, self.precision);
        if let Some(weights) = self.weights.get() {
            return weights.clone();
        }
        // Not inside the lock: a thread that waits for rayon may take up another call of this.
        let weights = device.on_threads(|| Weights::of(graph, self.file, goal, precision));
        self.weights.get_or_init(|| weights).clone()
    }

    fn planner<'p>(&'p self, team: &'p Team<'p>) -> Result<Planner<'p, 'g>> {
        let refuse = |lack| Err(ErrorKind::Unsupported(format!("an inverse has no {lack}")).into());
        let method = self.chosen_method()?;
        match self.goal {
            _ if method == Method::Ring && self.predecessors => {
                Err(ErrorKind::Unsupported("the ring keeps no predecessors".to_owned()).into())
            }
            _ if self.file.is_some() && (method == Method::Sparse || self.predecessors) => {
                Err(from_file::needs_edges())
            }
            Goal::Inverse if method == Method::Sparse => refuse("sparse method"),
            Goal::Inverse if self.predecessors => refuse("paths"),
            _ => Ok(Planner { problem: self, method, weights: self.weights(team.device)?, team }),
        }
    }
}

impl fmt::Debug for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Problem {:?} of {} vertices", self.goal, self.graph.vertex_count())
    }
}
