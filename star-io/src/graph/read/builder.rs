//! From a file's entries to a graph: direction, zeros and weights as the options have them.

use star_algos::graph::{Direction, Graph, Weight};

use super::{Contents, Edges, Specials};
use crate::budget::Budget;
use crate::error::Result;
use crate::graph::goal::{out_of_domain, refuses};
use crate::graph::names::Names;
use crate::graph::{GraphOptions, WeightSource, Zeros};

pub(super) const PURPOSE: &str = "reading the graph";

/// Memory is claimed for this many edges at first, and then whenever their number has doubled.
const FIRST_EDGES: usize = 4;

/// The most that a [`Graph`] holds for an edge whose weight has up to 18 digits.
pub(in crate::graph) fn edge_bytes(weights: &WeightSource) -> usize {
    let is_weighted = *weights != WeightSource::Unweighted;
    size_of::<[u32; 2]>() + if is_weighted { size_of::<Weight>() } else { 0 }
}

/// What an entry says about its mirror image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    General,
    Symmetric,
    /// The mirror image has the opposite sign.
    Skew,
}

pub(super) struct Builder<'a> {
    graph: Graph,
    names: Names,
    weights: WeightSource,
    symmetry: Symmetry,
    entries: usize,
    /// The number of edges whose memory is claimed.
    room: usize,
    /// What was assumed about the entries.
    pub note: Option<&'static str>,
    pub specials: Specials,
    pub options: &'a GraphOptions,
    budget: &'a Budget,
}

impl<'a> Builder<'a> {
    pub fn new(
        names: Names,
        weights: WeightSource,
        symmetry: Symmetry,
        options: &'a GraphOptions,
        budget: &'a Budget,
    ) -> Result<Self> {
        let is_undirected = options.undirected || symmetry == Symmetry::Symmetric;
        let direction = if is_undirected { Direction::Undirected } else { Direction::Directed };
        let graph = Graph::new(names.len(), direction)?;
        let weights = if options.unweighted { WeightSource::Unweighted } else { weights };
        Ok(Self {
            graph,
            names,
            weights,
            symmetry,
            entries: 0,
            room: 0,
            note: None,
            specials: Specials::new(options),
            options,
            budget,
        })
    }

    /// Claims memory for just this many edges, in place of a doubling number.
    pub fn expect(&mut self, edges: usize) -> Result<()> {
        self.room += edges;
        self.budget.claim(edges * edge_bytes(&self.weights), PURPOSE)
    }

    /// Takes in an entry of the file.
    pub fn add(&mut self, from: usize, to: usize, weight: Weight) -> Result<()> {
        if self.options.zeros == Some(Zeros::Absent) && weight == Weight::ZERO {
            return Ok(());
        }
        self.entries += 1;
        if self.symmetry == Symmetry::Skew && from != to {
            self.add_edge(to, from, -weight.clone())?;
        }
        self.add_edge(from, to, weight)
    }

    /// Takes in entries that have no weights and no mirror images, and are [expected](Self::expect).
    pub fn add_unweighted(&mut self, ends: &[[u32; 2]]) -> Result<()> {
        self.entries += ends.len();
        Ok(self.graph.add_unit_edges(ends)?)
    }

    fn add_edge(&mut self, from: usize, to: usize, weight: Weight) -> Result<()> {
        let is_weighted = self.weights != WeightSource::Unweighted;
        if let Some(domain) = refuses(self.options.goal, &weight).filter(|_| is_weighted) {
            let ends = [from, to].map(|vertex| self.names.get(vertex));
            return Err(out_of_domain(ends, &weight.to_string(), domain));
        }
        if self.graph.edge_count() == self.room {
            let more = self.room.max(FIRST_EDGES);
            self.budget.claim(more * edge_bytes(&self.weights), PURPOSE)?;
            self.room += more;
        }
        Ok(self.graph.add_edge(from, to, if is_weighted { weight } else { Weight::ONE })?)
    }

    pub fn finish(self, mut notes: Vec<String>) -> Contents {
        let Self { graph, names, entries, weights, specials, note, .. } = self;
        notes.extend(note.map(str::to_owned));
        Contents { edges: Edges::Listed(graph), names, entries, weights, specials, notes }
    }
}
