//! A minimum spanning forest, by Kruskal's algorithm.

use rayon::prelude::*;

use super::DisjointSets;
use crate::graph::{Edge, Graph};

pub(super) fn kruskal(graph: &Graph) -> Vec<Edge> {
    let indices = || (0..graph.edge_count()).into_par_iter();
    let weight = |index| graph.edge(index).weight;
    // Integers compare several times faster than decimals.
    let scale = indices().map(|index| weight(index).decimals()).max().unwrap_or(0);
    let units = |index| weight(index).quick_units::<i64>(scale);
    let mut chosen = if indices().all(|index| units(index).is_some()) {
        choose(graph, indices().map(|index| (units(index).unwrap_or(0), index)).collect())
    } else {
        choose(graph, indices().map(|index| (weight(index), index)).collect())
    };
    chosen.par_sort_unstable();
    chosen.into_par_iter().map(|index| graph.edge(index)).collect()
}

/// The numbers of the forest's edges, from the weight and the number of each edge.
///
/// Only the lightest edges are sorted, batch by batch. In a dense graph the first batch joins
/// nearly everything, so that most edges are dropped unsorted.
fn choose<W: Ord + Send>(graph: &Graph, mut waiting: Vec<(W, usize)>) -> Vec<usize> {
    let ends = graph.ends();
    let mut trees = DisjointSets::new(graph.vertex_count());
    let mut chosen = Vec::with_capacity(graph.vertex_count().min(waiting.len()));
    let mut batch = 2 * graph.vertex_count();
    while !waiting.is_empty() {
        if batch < waiting.len() {
            waiting.select_nth_unstable(batch);
        }
        batch = batch.min(waiting.len());
        waiting[..batch].par_sort_unstable();
        for (_, index) in waiting.drain(..batch) {
            if trees.join(ends[index][0] as usize, ends[index][1] as usize) {
                chosen.push(index);
            }
        }
        waiting.retain(|&(_, index)| {
            let [from, to] = ends[index].map(|end| trees.least(end as usize));
            from != to
        });
        batch *= 2;
    }
    chosen
}
