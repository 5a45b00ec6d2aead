//! How long each algorithm is expected to take. Plain arithmetic, with no device in sight.

use star_core::Simd;

use super::numbers::NumberType;
use super::options::Algorithm;
use crate::paths::RingLayout;
use crate::paths::sparse::{BREADTH_SOURCES, Budget, SWEEP_SOURCES};

/// Seconds on one core of a Zen 3, unless a GPU is named.
mod seconds {
    /// A byte of a result, in pages that are touched for the first time.
    pub const FRESH_BYTE: f64 = 0.15e-9;
    /// Putting an arc into a dense matrix.
    pub const LOADED_ARC: f64 = 4e-9;
    /// Putting an arc into its list, and looking for cycles along it. One thread does it.
    pub const LISTED_ARC: f64 = 10e-9;
    /// An update of 32 bits by the dense engine, with AVX2 or AVX-512.
    pub const UPDATE: f64 = 1.0 / 30e9;
    /// What an update takes more if it keeps a predecessor. On a GPU it takes a third more.
    pub const TRACE: f64 = 1.0 / 20e9;
    /// Turning a search's cost into an entry.
    pub const ENTRY: f64 = 1e-9;
    /// Taking a vertex from a heap, for each doubling of the vertices: a mispredicted branch or so.
    pub const HEAP_LEVEL: f64 = 6e-9;
    /// Looking along an arc for one source, with its share of the offers that go into the heap.
    pub const ARC: f64 = 4.5e-9;
    /// The same for a word of sources.
    pub const BREADTH_ARC: f64 = 1.5e-9;
    /// Putting a vertex into their frontier.
    pub const BREADTH_VERTEX: f64 = 10e-9;
    /// Taking an arc for a sweep's sources, with costs of 32 bits.
    pub const SWEPT_ARC: f64 = 1.5e-9;
    /// A step of an elimination. One thread does it.
    pub const ELIMINATION_STEP: f64 = 2e-9;
    /// ORing a word of one row into another, from the outer caches.
    pub const WORD: f64 = 0.4e-9;
    /// A byte to a GPU from ordinary memory, at 5 GB/s.
    pub const UPLOADED_BYTE: f64 = 0.2e-9;
    /// A byte to or from a disk, at 1 GB/s.
    pub const DISK_BYTE: f64 = 1e-9;
    /// The launches of a solve on a GPU, for each vertex.
    pub const GPU_PIVOT: f64 = 0.4e-6;
    /// Opening a GPU takes 0.4 s. The rest is a share of the 1.6 s for compiling, which is paid once.
    pub const GPU_START: f64 = 0.6;
}

/// A ring has about this share of the blocked method's speed.
const RING_SHARE: f64 = 0.8;
/// Planning may spend this share of the time that it hopes to shorten.
const PROBE_SHARE: f64 = 0.1;
/// An elimination may spend more, since it gains more and mostly gives up long before.
const ELIMINATION_SHARE: f64 = 0.25;
/// An elimination may make one arc for this many pairs. So it takes less memory than the result will.
const PAIRS_FOR_AN_ARC: usize = 32;
/// Nobody waits for less than this many seconds.
const UNNOTICED: f64 = 2e-4;
/// The searches of a probe.
pub(super) const PROBES: usize = 4;

/// What does the work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Machine {
    pub threads: usize,
    pub simd: Simd,
    /// Whether the dense engine runs on a GPU, which is taken to be an H100.
    pub has_gpu: bool,
}

/// What is known of the work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Work {
    pub vertices: usize,
    pub arcs: usize,
    pub predecessors: bool,
    /// The type in which searches add.
    pub cost_type: NumberType,
    /// The vertices and the arcs that a source reaches, on average.
    pub reached: [f64; 2],
    /// The most arcs on a best path.
    pub depth: f64,
    /// The arcs that a sweep descends by, if the graph has been eliminated.
    pub descents: Option<usize>,
}

impl Work {
    /// The guess before any search: each source reaches everything, as quickly as in a random graph.
    pub fn guessed(
        vertices: usize,
        arcs: usize,
        predecessors: bool,
        cost_type: NumberType,
    ) -> Self {
        let (n, m) = (vertices as f64, arcs as f64);
        let depth = 1.0 + n.max(1.0).log((m / n).max(2.0));
        Self { vertices, arcs, predecessors, cost_type, reached: [n, m], depth, descents: None }
    }

    /// The seconds that all pairs take.
    pub fn seconds(&self, algorithm: Algorithm, number_type: NumberType, machine: Machine) -> f64 {
        let (n, m, threads) = (self.vertices as f64, self.arcs as f64, machine.threads as f64);
        let bytes = n * n * (number_type.bytes() + if self.predecessors { 4.0 } else { 0.0 });
        let [vertices, arcs] = self.reached;
        let in_batches = |sources: usize, each: f64| {
            n * (n * seconds::ENTRY + each / sources as f64) / threads + m * seconds::LISTED_ARC
        };
        let swept_arc = seconds::SWEPT_ARC * self.cost_type.bytes() / 4.0;
        let solving = match algorithm {
            Algorithm::WarshallFloyd | Algorithm::Ring => self.dense(number_type, machine),
            Algorithm::Dijkstra | Algorithm::Johnson => in_batches(1, self.search()),
            Algorithm::Topological if self.predecessors => in_batches(1, (n + arcs) * seconds::ARC),
            Algorithm::Topological => {
                in_batches(SWEEP_SOURCES, (n + m.min(SWEEP_SOURCES as f64 * arcs)) * swept_arc)
            }
            Algorithm::BellmanFord => {
                // A pass takes a path some three arcs further, and the last ones have little to do.
                let pass = 4.0 * vertices + m.min(SWEEP_SOURCES as f64 * arcs);
                in_batches(SWEEP_SOURCES, (1.0 + self.depth / 3.0) * pass * 1.5 * swept_arc)
            }
            Algorithm::Elimination => {
                let descents = self.descents.map_or(f64::INFINITY, |arcs| arcs as f64);
                in_batches(SWEEP_SOURCES, (n + 1.5 * descents) * swept_arc)
            }
            Algorithm::Breadth => {
                let pass = |n, m| n * seconds::BREADTH_VERTEX + m * seconds::BREADTH_ARC;
                // Sources share a visit if they arrive together, and they do so on half the levels.
                let apart = BREADTH_SOURCES as f64 * pass(vertices, arcs);
                in_batches(BREADTH_SOURCES, apart.min(self.depth / 2.0 * pass(n, m)))
            }
            Algorithm::Components => {
                // All but a few arcs of a component lead to what it is known to reach.
                3.0 * m * seconds::LISTED_ARC + m.min(4.0 * n) * n / 64.0 * seconds::WORD / threads
            }
        };
        solving + bytes * seconds::FRESH_BYTE / threads
    }

    /// The seconds on a ring. Its stages work while the matrix is on its way, so the slower counts.
    pub fn on_ring(&self, layout: &RingLayout, number_type: NumberType, machine: Machine) -> f64 {
        let passes = 2.0 * layout.rounds() as f64;
        let solving = self.seconds(Algorithm::Ring, number_type, machine) / RING_SHARE;
        solving.max(passes * layout.disk_bytes() as f64 * seconds::DISK_BYTE)
    }

    fn dense(&self, number_type: NumberType, machine: Machine) -> f64 {
        let (n, threads) = (self.vertices as f64, machine.threads as f64);
        // Updates on a core for each of 32 bits, and a second on an H100. AVX2 has no minimum of i64.
        let (on_a_core, on_a_gpu) = match number_type {
            NumberType::Bit => (100.0, 2.1e15),
            NumberType::U16 => (2.0, 22e12),
            NumberType::I32 | NumberType::F32 => (1.0, 12e12),
            NumberType::F64 => (0.4, 3.8e12),
            NumberType::I64 | NumberType::I128 => (0.33, 2.8e12),
        };
        let (updates, traces) = (n * n * n, if self.predecessors { n * n * n } else { 0.0 });
        let loading = self.arcs as f64 * seconds::LOADED_ARC;
        if machine.has_gpu {
            let upload = n * n * number_type.bytes() * seconds::UPLOADED_BYTE;
            return loading + upload + n * seconds::GPU_PIVOT + (updates + traces / 3.0) / on_a_gpu;
        }
        let narrow_vectors = if machine.simd == Simd::Portable { 3.0 } else { 1.0 };
        let on_one_core = updates * seconds::UPDATE / on_a_core + traces * seconds::TRACE;
        loading + on_one_core * narrow_vectors / threads
    }

    /// One search with a heap.
    fn search(&self) -> f64 {
        let [vertices, arcs] = self.reached;
        vertices * vertices.max(2.0).log2() * seconds::HEAP_LEVEL + arcs * seconds::ARC
    }

    /// Whether a few searches are cheap beside a solve of that many seconds.
    pub fn affords_probe(&self, solve: f64) -> bool {
        let probe = self.arcs as f64 * seconds::LISTED_ARC + PROBES as f64 * self.search();
        probe < (solve * PROBE_SHARE).max(UNNOTICED)
    }

    /// What an elimination may spend to shorten a solve of that many seconds, if it is worth a try.
    pub fn budget(&self, solve: f64, number_type: NumberType, machine: Machine) -> Option<Budget> {
        let at_best = Self { descents: Some(self.arcs / 2), ..*self };
        let gain = solve - at_best.seconds(Algorithm::Elimination, number_type, machine);
        let steps = (gain * ELIMINATION_SHARE / seconds::ELIMINATION_STEP) as usize;
        let arcs = self.vertices * self.vertices / PAIRS_FOR_AN_ARC;
        // Making its lists costs as much as some ten steps for each arc.
        (10 * self.arcs < steps && self.arcs < arcs).then_some(Budget { steps, arcs })
    }

    /// Whether to start a GPU, rather than spend that many seconds without one.
    pub fn repays_gpu(&self, solve: f64, number_type: NumberType, machine: Machine) -> bool {
        let with_gpu = Machine { has_gpu: true, ..machine };
        seconds::GPU_START + self.seconds(Algorithm::WarshallFloyd, number_type, with_gpu) < solve
    }
}

#[cfg(test)]
mod tests {
    use Algorithm::{BellmanFord, Breadth, Components, Dijkstra, Elimination, WarshallFloyd};
    use NumberType::{Bit, F64, I32, U16};

    use super::*;

    const LAPTOP: Machine = Machine { threads: 2, simd: Simd::Avx2, has_gpu: false };
    const SERVER: Machine = Machine { threads: 16, simd: Simd::Avx512, has_gpu: true };

    fn work(vertices: usize, degree: usize) -> Work {
        Work::guessed(vertices, vertices * degree, false, I32)
    }

    fn beats_dense(work: Work, sparse: Algorithm, number: NumberType, machine: Machine) -> bool {
        work.seconds(sparse, number, machine) < work.seconds(WarshallFloyd, number, machine)
    }

    #[test]
    fn density_type_and_machine_each_move_the_choice() {
        assert!(beats_dense(work(4000, 3), Dijkstra, I32, LAPTOP));
        assert!(!beats_dense(work(4000, 1000), Dijkstra, I32, LAPTOP));
        assert!(!beats_dense(work(4000, 3), Dijkstra, I32, SERVER));
        assert!(!beats_dense(work(4000, 20), Dijkstra, U16, LAPTOP));
        assert!(beats_dense(work(4000, 20), Dijkstra, F64, LAPTOP));
        let portable = Machine { simd: Simd::Portable, ..LAPTOP };
        assert!(beats_dense(work(4000, 20), Dijkstra, U16, portable));
        assert!(beats_dense(work(4000, 40), Breadth, U16, LAPTOP));
        assert!(beats_dense(work(10_000, 4), Components, Bit, LAPTOP));
    }

    #[test]
    fn long_paths_slow_a_search_from_many_sources() {
        let seconds = |depth| Work { depth, ..work(10_000, 4) }.seconds(Breadth, U16, LAPTOP);
        assert!(seconds(200.0) > 3.0 * seconds(8.0));
        let wins_by_passes = |depth| {
            let work = Work { depth, ..work(10_000, 4) };
            work.seconds(BellmanFord, I32, LAPTOP) < work.seconds(Dijkstra, I32, LAPTOP)
        };
        assert!(wins_by_passes(20.0) && !wins_by_passes(500.0));
    }

    #[test]
    fn planning_is_spent_only_where_it_can_repay() {
        let (road, complete) = (work(4000, 3), work(4000, 4000));
        let searches = road.seconds(Dijkstra, I32, LAPTOP);
        assert!(road.affords_probe(searches) && road.budget(searches, I32, LAPTOP).is_some());
        assert!(road.seconds(Elimination, I32, LAPTOP).is_infinite());
        let dense = complete.seconds(WarshallFloyd, U16, LAPTOP);
        assert!(!complete.affords_probe(dense) && complete.budget(dense, U16, LAPTOP).is_none());
    }

    #[test]
    fn only_a_long_solve_repays_a_gpu() {
        let repays = |n| {
            let work = work(n, n);
            work.repays_gpu(work.seconds(WarshallFloyd, I32, LAPTOP), I32, LAPTOP)
        };
        assert!(!repays(1000) && repays(4000));
    }
}
