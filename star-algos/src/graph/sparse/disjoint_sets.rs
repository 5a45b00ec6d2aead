//! Sets of vertices that can be joined.

/// A forest in which each vertex points to a lesser one of its set, and the least to itself.
pub(super) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Each vertex alone.
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices as u32).collect())
    }

    /// The least vertex of the set. Halving the path on the way makes that O(log n), amortised.
    pub fn least(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] as usize != vertex {
            self.0[vertex] = self.0[self.0[vertex] as usize];
            vertex = self.0[vertex] as usize;
        }
        vertex
    }

    /// Joins the sets of two vertices, and says whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.least(a), self.least(b));
        self.0[a.max(b)] = a.min(b) as u32;
        a != b
    }
}
