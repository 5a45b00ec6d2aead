//! Shortest paths from one source in a changing graph.

use star_core::{Device, Program, Scalar, Slice, Word};

use super::edge_bag::EdgeBag;
use crate::graph::edge_list::{Way, ensure_vertex};
use crate::graph::listings::{self, Paths, UpdatablePaths};
use crate::graph::results::needs_more_rounds;
use crate::graph::solver::ROUNDS_AT_ONCE;
use crate::graph::tables::{self, Footprint, Scale};
use crate::graph::{Error, ErrorKind, Graph, Result, ShortestPaths, Weight};

/// The shortest paths from one vertex, kept up to date on a device while edges come and go.
///
/// An update works only on the vertices whose paths it changes. One that is refused changes nothing.
///
/// ```
/// # use star_algos::graph::{Direction, DynamicPaths, Error, Graph};
/// # let device = star_core::Device::cpu();
/// let graph = Graph::from_edges(3, Direction::Directed, [(0, 1, 2), (1, 2, 2)])?;
/// let mut routes = DynamicPaths::new(&device, &graph, 0)?;
/// routes.add_edge(0, 2, 3)?;
/// assert_eq!(routes.paths().path_to(2)?, Some(vec![0, 2]));
/// routes.remove_edge(0, 1, 2)?;
/// assert_eq!(routes.paths().distances()?, [Some(0.into()), None, Some(3.into())]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct DynamicPaths {
    device: Device,
    source: usize,
    edges: EdgeBag<Weight>,
    solved: Solved,
}

impl DynamicPaths {
    /// Solves a copy of `graph`. A negative cycle is an error if the source reaches it.
    pub fn new(device: &Device, graph: &Graph, source: usize) -> Result<Self> {
        ensure_vertex(source, graph.vertex_count())?;
        let solved = Solved::new(device, graph, source, EdgeBag::<Weight>::bytes(graph))?;
        let edges = EdgeBag::new(graph, |weight| weight);
        Ok(Self { device: device.clone(), source, edges, solved })
    }

    /// Adds an edge, beside any that has the same ends. It is refused if the source would then reach
    /// a negative cycle. A weight that needs more columns than the tables have reloads them.
    pub fn add_edge(
        &mut self,
        from: usize,
        to: usize,
        weight: impl TryInto<Weight, Error: Into<Error>>,
    ) -> Result<()> {
        let weight = weight.try_into().map_err(Into::into)?;
        let is_lightest = self.edges.insert(from, to, weight.clone())?;
        let inserted = match self.solved.scale.holds(&weight) {
            true if is_lightest => self.lower(from, to),
            true => Ok(()),
            false => self.reload(),
        };
        if inserted.is_err() {
            self.edges.remove(from, to, weight)?;
        }
        inserted
    }

    /// Removes one edge with these ends and this weight. It is an error if there is none.
    pub fn remove_edge(
        &mut self,
        from: usize,
        to: usize,
        weight: impl TryInto<Weight, Error: Into<Error>>,
    ) -> Result<()> {
        if self.edges.remove(from, to, weight.try_into().map_err(Into::into)?)? {
            let weight = self.stored_weight(from, to)?;
            for (tail, head) in self.edges.arcs(from, to) {
                self.solved.delete.update(&mut self.solved.routes, (tail, head, &weight))?;
                self.solved.finish()?;
            }
        }
        Ok(())
    }

    /// The paths as they are now.
    pub fn paths(&self) -> ShortestPaths {
        let Solved { routes, scale, .. } = &self.solved;
        ShortestPaths { source: self.source, paths: routes.paths.clone(), scale: scale.clone() }
    }

    /// Brings the tables in line with an edge that has become the lightest between its ends.
    fn lower(&mut self, from: usize, to: usize) -> Result<()> {
        let weight = self.stored_weight(from, to)?;
        let solved = &mut self.solved;
        let before = solved.scale.has_negatives().then(|| {
            (solved.routes.paths.clone(), solved.routes.forward.weights_from(from).row(to))
        });
        let lowered = self.edges.arcs(from, to).try_for_each(|(tail, head)| {
            solved.insert.update(&mut solved.routes, (tail, head, &weight))?;
            solved.finish()
        });
        if let (Err(error), Some((paths, weight))) = (&lowered, before)
            && matches!(error.kind(), ErrorKind::NegativeCycle(_))
        {
            solved.routes.paths = paths;
            for (tail, head) in self.edges.arcs(from, to) {
                solved.routes.set_weight(tail, head, &weight);
            }
        }
        lowered
    }

    fn reload(&mut self) -> Result<()> {
        self.solved = Solved::new(&self.device, &self.edges.to_graph()?, self.source, 0)?;
        Ok(())
    }

    /// What the tables should hold for an arc.
    fn stored_weight(&self, from: usize, to: usize) -> Result<Word> {
        let no_arc = &self.solved.routes.forward.no_arc;
        match self.edges.lightest(from, to) {
            Some(weight) => self.solved.scale.word(&self.device, weight, no_arc.len()),
            None => Ok(no_arc.clone()),
        }
    }
}

type Update = Program<(Scalar<usize>, Scalar<usize>, Word), (), UpdatablePaths>;

/// All that depends on the widths of the tables.
#[derive(Debug)]
struct Solved {
    scale: Scale,
    routes: UpdatablePaths,
    insert: Update,
    delete: Update,
    resume: Program<(), (), UpdatablePaths>,
}

impl Solved {
    /// `host_bytes` are what the caller is about to allocate besides.
    fn new(device: &Device, graph: &Graph, source: usize, host_bytes: usize) -> Result<Self> {
        let scale = Scale::with_room_to_change(graph);
        let network = Footprint::network(graph, Way::Forward, &scale);
        let footprint = network + network + Footprint::working(graph, scale.distance_width);
        footprint.beside(host_bytes).ensure_fits(device)?;

        let load = |way| tables::network(device, graph, way, &scale);
        let (forward, backward) = (load(Way::Forward)?, load(Way::Backward)?);
        let paths =
            Paths::new(&forward, Slice::mask(device, graph.vertex_count(), source..=source));
        let routes = UpdatablePaths::new(forward, backward, paths);

        let has_negatives = scale.has_negatives();
        let advance =
            |UpdatablePaths { forward, paths, .. }: &mut UpdatablePaths| match has_negatives {
                true => listings::bellman_ford(forward, paths, ROUNDS_AT_ONCE),
                false => listings::settle(forward, paths),
            };
        let arc = (0_usize, 0_usize, &routes.forward.no_arc);
        let insert =
            Program::capture_update(device, &routes, arc, |routes, (tail, head, weight)| {
                routes.add_arc(tail, head, weight);
                advance(routes);
            })?;
        let delete =
            Program::capture_update(device, &routes, arc, |routes, (tail, head, weight)| {
                routes.remove_arc(tail, head, weight);
                advance(routes);
            })?;
        let resume = Program::capture_update(device, &routes, (), |routes, ()| advance(routes))?;

        let mut solved = Self { scale, routes, insert, delete, resume };
        solved.resume.update(&mut solved.routes, ())?;
        solved.finish().map(|()| solved)
    }

    /// Only Bellman-Ford can have stopped before the paths were final.
    fn finish(&mut self) -> Result<()> {
        while self.scale.has_negatives() && needs_more_rounds(&self.routes.paths)? {
            self.resume.update(&mut self.routes, ())?;
        }
        Ok(())
    }
}
