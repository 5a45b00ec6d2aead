//! Arcs in order of their tails.

use crate::paths::potentials::Arcs;

/// For each of a row of vertices, a list of other vertices with a weight for each.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency<W> {
    /// List `u` is `starts[u]..starts[u + 1]` of the other two.
    starts: Vec<usize>,
    heads: Vec<u32>,
    weights: Vec<W>,
}

impl<W: Copy> Adjacency<W> {
    /// Sorts the arcs `(tail, head, edge)`, which it asks for twice.
    pub fn from_arcs<I: Iterator<Item = (usize, usize, usize)>>(
        vertices: usize,
        arcs: impl Fn() -> I,
        weight: impl Fn(usize) -> W,
    ) -> Self {
        // Counts lie two places on, so that the cursors one place on end as the starts.
        let mut starts = vec![0; vertices + 2];
        arcs().for_each(|(tail, ..)| starts[tail + 2] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let count = starts.pop().unwrap_or(0);
        let mut heads = vec![0; count];
        let mut weights = if count == 0 { Vec::new() } else { vec![weight(0); count] };
        arcs().for_each(|(tail, head, edge)| {
            let cursor = &mut starts[tail + 1];
            (heads[*cursor], weights[*cursor]) = (head as u32, weight(edge));
            *cursor += 1;
        });
        Self { starts, heads, weights }
    }

    pub fn from_lists(lists: Vec<Vec<(u32, W)>>) -> Self {
        let mut starts = vec![0];
        lists.iter().for_each(|list| starts.push(starts[starts.len() - 1] + list.len()));
        let (heads, weights) = lists.into_iter().flatten().unzip();
        Self { starts, heads, weights }
    }

    pub fn arc_count(&self) -> usize {
        self.heads.len()
    }

    #[inline(always)]
    pub fn heads(&self, tail: usize) -> &[u32] {
        &self.heads[self.starts[tail]..self.starts[tail + 1]]
    }
}

impl<W: Copy> Arcs for Adjacency<W> {
    type Weight = W;

    fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    fn leaving(&self, tail: usize) -> impl Iterator<Item = (usize, W)> {
        let weights = &self.weights[self.starts[tail]..self.starts[tail + 1]];
        self.heads(tail).iter().zip(weights).map(|(&head, &weight)| (head as usize, weight))
    }
}
