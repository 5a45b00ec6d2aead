//! Choosing a plan for all pairs: first from the graph's size, then from what a few searches show.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use star_core::{DeviceKind, Watch};

use super::cost::{Machine, PROBES, Work};
use super::from_file::needs_edges;
use super::{Algorithm, Goal, Method, NumberType, Plan, Problem, Weights};
use crate::paths::blocked::NO_VERTEX;
use crate::paths::sparse::{self, Network, Team};
use crate::paths::{Result, RingLayout};

pub(super) struct Planner<'p, 'g> {
    pub problem: &'p Problem<'g>,
    /// The problem's, unless its ring has settled that.
    pub method: Method,
    pub weights: Weights<'g>,
    pub team: &'p Team<'p>,
}

/// What has been tried, and was too narrow.
#[derive(Clone, Copy)]
pub(super) struct Overflowed {
    /// Each type before this one.
    pub least_type: NumberType,
    /// The dense engine, in the widest type.
    pub dense: bool,
    /// The device's memory, for the blocked method.
    pub memory: bool,
}

impl Overflowed {
    pub const NOTHING: Self = Self { least_type: NumberType::Bit, dense: false, memory: false };
}

/// What a choice rests on.
#[derive(Clone, Copy)]
pub(super) struct Knowledge {
    pub work: Work,
    /// The sparse algorithm that always applies.
    pub search: Algorithm,
    /// The greatest size of a value that has been seen.
    pub seen: f64,
    pub overflowed: Overflowed,
}

impl Planner<'_, '_> {
    /// The quickest plan that fits.
    pub fn plan(&self, overflowed: Overflowed) -> Result<Plan> {
        let mut known = self.guess(overflowed);
        let (mut plan, mut seconds) = self.choose(known)?;
        // Its lists are dropped before a dense solve, so they may take as much as the matrix.
        let has_room = self.list_bytes(known.work.arcs)
            <= plan.device_bytes + plan.ring().map_or(0, RingLayout::share_bytes);
        if !self.wants_probe(&plan, has_room && known.work.affords_probe(seconds)) {
            return Ok(plan);
        }
        let network = self.network()?;
        known = self.probe(&*network, known)?;
        (plan, seconds) = self.choose(known)?;
        let may_eliminate = self.allows_sparse()
            && !self.problem.predecessors
            && known.search != Algorithm::Topological;
        let budget = known.work.budget(seconds, plan.number_type, self.machine());
        if let Some(budget) = budget.filter(|_| may_eliminate) {
            known.work.descents = network.eliminate(budget, self.team.watch)?;
            (plan, _) = self.choose(known)?;
        }
        Ok(plan)
    }

    /// What to rule out if `plan` overflows, unless nothing would be left. Searches know whether a
    /// value fits, where the dense engine may only fear that it does not.
    pub fn after_overflow(&self, plan: &Plan, before: Overflowed) -> Option<Overflowed> {
        let may_search = self.method == Method::Auto && self.weights.goal != Goal::Inverse;
        match plan.number_type.wider() {
            Some(least_type) => Some(Overflowed { least_type, ..before }),
            None if may_search && plan.method() != Method::Sparse => {
                Some(Overflowed { dense: true, ..Overflowed::NOTHING })
            }
            None => None,
        }
    }

    pub fn network(&self) -> Result<Arc<dyn Network>> {
        self.problem.network.get(&self.weights, self.team.watch)
    }

    fn guess(&self, overflowed: Overflowed) -> Knowledge {
        let Weights { graph, goal, .. } = self.weights;
        let (n, m) = (graph.vertex_count(), self.weights.arc_count());
        let work = Work::guessed(n, m, self.problem.predecessors, self.weights.cost_type());
        let search = match goal {
            Goal::Closure => Algorithm::Components,
            Goal::Longest => Algorithm::Topological,
            _ => Algorithm::Dijkstra,
        };
        Knowledge { work, search, seen: 0.0, overflowed }
    }

    /// A probe tells which method is quicker, and which types are hopeless.
    fn wants_probe(&self, plan: &Plan, is_cheap: bool) -> bool {
        let safe_type = self.weights.narrowest(Method::Blocked, self.weights.bound());
        match (self.weights.goal, self.method) {
            _ if self.weights.file.is_some() => false,
            (Goal::Closure | Goal::Inverse, _) => false,
            (_, Method::Blocked | Method::Ring) => is_cheap && plan.number_type < safe_type,
            _ => is_cheap || plan.method() == Method::Sparse,
        }
    }

    /// Searches from sources spread over the graph, and last from the far end of the extreme path
    /// seen, where a more extreme one is likely to start.
    fn probe(&self, network: &dyn Network, mut known: Knowledge) -> Result<Knowledge> {
        let n = known.work.vertices;
        known.search = network.algorithm();
        let (mut depths, mut far_end) = (vec![0_u32; n], 0);
        let (mut vertices, mut arcs, mut depth) = (0, 0, 0);
        for probe in (1..=PROBES).filter(|_| n > 0) {
            let source =
                if probe < PROBES { (2 * probe - 1) * n / (2 * PROBES - 2) } else { far_end };
            depths[source] = 0;
            network.search(source, self.team.watch, &mut |visit| {
                (vertices, arcs) = (vertices + 1, arcs + visit.out_degree);
                if visit.parent != NO_VERTEX {
                    depths[visit.vertex] = depths[visit.parent as usize] + 1;
                    depth = depth.max(depths[visit.vertex]);
                    let size = visit.value.to_f64().abs();
                    if size > known.seen {
                        (known.seen, far_end) = (size, visit.vertex);
                    }
                }
            })?;
        }
        known.work.reached = [vertices, arcs].map(|count| count as f64 / PROBES as f64);
        known.work.depth = depth.into();
        Ok(known)
    }

    pub fn machine(&self) -> Machine {
        let has_gpu = self.team.device.info().kind != DeviceKind::Cpu;
        Machine { threads: self.team.threads(), simd: self.team.simd(), has_gpu }
    }
}

/// A network for searches from all sources, made when it is first needed.
#[derive(Default)]
pub(super) struct KeptNetwork(Mutex<Option<Arc<dyn Network>>>);

impl KeptNetwork {
    pub fn get(&self, weights: &Weights<'_>, watch: &Watch) -> Result<Arc<dyn Network>> {
        let mut kept = self.lock();
        match &*kept {
            Some(network) => Ok(network.clone()),
            None if weights.file.is_some() => Err(needs_edges()),
            None => {
                let network = sparse::network(weights, 0..weights.graph.vertex_count(), watch)?;
                Ok(kept.insert(network).clone())
            }
        }
    }

    /// Hands the network on, if there is one.
    pub fn take(&self) -> Self {
        Self(Mutex::new(self.lock().take()))
    }

    fn lock(&self) -> MutexGuard<'_, Option<Arc<dyn Network>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
