//! A graph on the host.

use super::weight::WeightList;
use super::{Error, ErrorKind, Result, Weight};

/// Whether an edge leads one way or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// An edge is one arc, from its first end to its second.
    Directed,
    /// An edge is an arc each way.
    Undirected,
}

/// The way in which a table takes the edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Forward,
    Backward,
    Both,
}

/// An edge of a [`Graph`], or one of its arcs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Edge {
    /// The first end.
    pub from: usize,
    /// The second end.
    pub to: usize,
    /// Its weight.
    pub weight: Weight,
}

/// A list of weighted edges between vertices that are numbered from 0.
///
/// Loops and repeated edges are kept as given. An edge takes 8 bytes while all weights are 1, and 16
/// while one power of ten makes 64-bit integers of them all.
///
/// ```
/// # use star_algos::graph::{Direction, Error, Graph};
/// let mut graph = Graph::from_edges(3, Direction::Undirected, [(0, 1, 2.5)])?;
/// graph.add_edge(1, 2, "1e-12")?;
/// assert_eq!((graph.edge_count(), graph.arcs().count()), (2, 4));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    vertices: usize,
    direction: Direction,
    ends: Vec<[u32; 2]>,
    weights: WeightList,
}

impl Graph {
    /// The most vertices that a graph may have.
    pub const MAX_VERTICES: usize = u32::MAX as usize;

    /// A graph with no edges. Vertices take no memory.
    pub fn new(vertices: usize, direction: Direction) -> Result<Self> {
        if vertices > Self::MAX_VERTICES {
            return Err(ErrorKind::TooManyVertices(vertices).into());
        }
        Ok(Self { vertices, direction, ends: Vec::new(), weights: WeightList::Ones(0) })
    }

    /// A graph of the edges `(from, to, weight)`. A weight is anything that converts to a [`Weight`].
    pub fn from_edges<W: TryInto<Weight, Error: Into<Error>>>(
        vertices: usize,
        direction: Direction,
        edges: impl IntoIterator<Item = (usize, usize, W)>,
    ) -> Result<Self> {
        let mut graph = Self::new(vertices, direction)?;
        edges.into_iter().try_for_each(|(from, to, weight)| graph.add_edge(from, to, weight))?;
        Ok(graph)
    }

    /// The directed graph whose arc from `i` to `j` weighs `entries[i * vertices + j]`, unless that
    /// equals `absent`, which is usually zero or infinity.
    pub fn from_matrix<W>(vertices: usize, entries: &[W], absent: W) -> Result<Self>
    where
        W: TryInto<Weight, Error: Into<Error>> + Clone + PartialEq,
    {
        if vertices.checked_mul(vertices) != Some(entries.len()) {
            return Err(ErrorKind::NotSquare { vertices, entries: entries.len() }.into());
        }
        let rows = entries.chunks(vertices.max(1)).enumerate();
        let all = rows.flat_map(|(from, row)| (0..).zip(row).map(move |(to, w)| (from, to, w)));
        let arcs = all.filter(|arc| *arc.2 != absent).map(|(from, to, w)| (from, to, w.clone()));
        Self::from_edges(vertices, Direction::Directed, arcs)
    }

    /// A copy of a petgraph graph, whose node indices become the vertex numbers.
    #[cfg(feature = "petgraph")]
    pub fn from_petgraph<G, W>(graph: G, mut weight: impl FnMut(G::EdgeRef) -> W) -> Result<Self>
    where
        G: petgraph::visit::IntoEdgeReferences
            + petgraph::visit::NodeCompactIndexable
            + petgraph::visit::GraphProp,
        W: TryInto<Weight, Error: Into<Error>>,
    {
        use petgraph::visit::EdgeRef;

        let direction =
            if graph.is_directed() { Direction::Directed } else { Direction::Undirected };
        let edges = graph.edge_references().map(|edge| {
            (graph.to_index(edge.source()), graph.to_index(edge.target()), weight(edge))
        });
        Self::from_edges(graph.node_count(), direction, edges)
    }

    /// Adds a vertex with no edges, and returns its number.
    pub fn add_vertex(&mut self) -> Result<usize> {
        if self.vertices == Self::MAX_VERTICES {
            return Err(ErrorKind::TooManyVertices(self.vertices + 1).into());
        }
        self.vertices += 1;
        Ok(self.vertices - 1)
    }

    /// Adds an edge, beside any that has the same ends.
    #[inline]
    pub fn add_edge(
        &mut self,
        from: usize,
        to: usize,
        weight: impl TryInto<Weight, Error: Into<Error>>,
    ) -> Result<()> {
        ensure_vertex(from.max(to), self.vertices)?;
        self.weights.push(weight.try_into().map_err(Into::into)?);
        self.ends.push([from as u32, to as u32]);
        Ok(())
    }

    /// Adds edges of weight 1, faster than one by one.
    #[doc(hidden)]
    pub fn add_unit_edges(&mut self, ends: &[[u32; 2]]) -> Result<()> {
        if let Some(&last) = ends.as_flattened().iter().max() {
            ensure_vertex(last as usize, self.vertices)?;
        }
        match &mut self.weights {
            WeightList::Ones(count) => *count += ends.len(),
            weights => ends.iter().for_each(|_| weights.push(Weight::ONE)),
        }
        self.ends.extend_from_slice(ends);
        Ok(())
    }

    /// The same edges, each usable both ways.
    pub fn into_undirected(self) -> Self {
        Self { direction: Direction::Undirected, ..self }
    }

    /// The same edges, each of weight 1.
    pub fn into_unweighted(self) -> Self {
        Self { weights: WeightList::Ones(self.ends.len()), ..self }
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.vertices
    }

    /// The number of edges that were added.
    pub fn edge_count(&self) -> usize {
        self.ends.len()
    }

    /// Whether edges lead one way or both.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// The edges, in the order in which they were added.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> {
        (0..self.edge_count()).map(|index| self.edge(index))
    }

    /// The edges, and in an undirected graph the reverse of each that is not a loop.
    pub fn arcs(&self) -> impl Iterator<Item = Edge> {
        self.edges().flat_map(|edge| {
            let reverse = (self.direction == Direction::Undirected && edge.from != edge.to)
                .then(|| Edge { from: edge.to, to: edge.from, weight: edge.weight.clone() });
            std::iter::once(edge).chain(reverse)
        })
    }

    #[inline]
    pub(crate) fn edge(&self, index: usize) -> Edge {
        let [from, to] = self.ends[index];
        Edge { from: from as usize, to: to as usize, weight: self.weights.get(index) }
    }

    /// The tail and the head of each arc, and the number of its edge.
    #[inline]
    pub(crate) fn oriented(&self, way: Way) -> impl Iterator<Item = (usize, usize, usize)> {
        let way = self.effective(way);
        self.ends.iter().enumerate().flat_map(move |(edge, &[from, to])| {
            let (from, to) = (from as usize, to as usize);
            let first = if way == Way::Backward { (to, from, edge) } else { (from, to, edge) };
            [first, (to, from, edge)].into_iter().take(if way == Way::Both { 2 } else { 1 })
        })
    }

    /// The two ends of each edge.
    pub(crate) fn ends(&self) -> &[[u32; 2]] {
        &self.ends
    }

    pub(crate) fn weights(&self) -> &WeightList {
        &self.weights
    }

    /// How many arcs [`oriented`](Self::oriented) gives.
    pub(crate) fn arc_count(&self, way: Way) -> usize {
        self.edge_count() * if self.effective(way) == Way::Both { 2 } else { 1 }
    }

    /// All ways are one in an undirected graph.
    pub(crate) fn effective(&self, way: Way) -> Way {
        if self.direction == Direction::Undirected { Way::Both } else { way }
    }
}

#[inline]
pub(crate) fn ensure_vertex(vertex: usize, vertices: usize) -> Result<()> {
    if vertex < vertices {
        Ok(())
    } else {
        Err(ErrorKind::NoSuchVertex { vertex, vertices }.into())
    }
}
