//! The edge list of a file, for the methods that need one.

use rayon::prelude::*;

use super::file::LineReader;
use super::number::{Number, with_number};
use super::{DenseGraph, Result};
use crate::graph::{Graph, Weight};

/// About this many entries become edges at once, on all threads.
const ENTRIES_IN_A_TURN: usize = 1 << 18;

type Edge = (u32, u32, Weight);

impl DenseGraph {
    /// The edges, row after row. The first call reads them, and they are kept.
    pub fn list(&self) -> Result<&Graph> {
        if let Some(graph) = self.list.get() {
            return Ok(graph);
        }
        let graph = self.read_list()?;
        Ok(self.list.get_or_init(|| graph))
    }

    /// The most memory that [`list`](Self::list) takes.
    pub fn list_bytes(&self) -> usize {
        let copies = 1 + usize::from(self.file.layout.column_major);
        self.edge_count.saturating_mul(copies * size_of::<Edge>())
    }

    /// The edges, row after row, read anew.
    pub fn read_list(&self) -> Result<Graph> {
        let n = self.vertex_count();
        let (mut graph, mut pending) = (Graph::new(n, self.direction())?, Vec::<Edge>::new());
        let mut add = |(from, to, weight): Edge| graph.add_edge(from as usize, to as usize, weight);
        let turn = ENTRIES_IN_A_TURN.div_ceil(n.max(1)).max(rayon::current_num_threads());
        for first in (0..n).step_by(turn) {
            let lines = (first..n.min(first + turn)).into_par_iter().map_init(
                || self.file.reader(),
                |reader, line| with_number!(self.file.layout, N => self.edges::<N>(reader, line)),
            );
            let mut edges = lines.collect::<Result<Vec<_>>>()?.into_iter().flatten();
            if self.file.layout.column_major {
                pending.extend(edges);
            } else {
                edges.try_for_each(&mut add)?;
            }
        }
        self.file.ensure_unchanged()?;
        pending.par_sort_unstable_by_key(|&(from, to, _)| (from, to));
        pending.into_iter().try_for_each(add)?;
        Ok(graph)
    }

    fn edges<N: Number>(&self, reader: &mut LineReader<'_>, line: usize) -> Result<Vec<Edge>> {
        let entries = reader.read::<N>(line, 0..self.vertex_count())?.iter().enumerate();
        let edges = entries.filter(|&(index, &entry)| self.edge_test(index == line)(entry));
        let edge = |(index, entry): (usize, &N)| {
            let (from, to) = self.file.place(line, index);
            let weight = if self.is_weighted { entry.weight()? } else { Weight::ONE };
            Some((from as u32, to as u32, weight))
        };
        Ok(edges.filter_map(edge).collect())
    }
}
