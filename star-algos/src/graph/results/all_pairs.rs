//! Answers about every pair of vertices.

use star_core::{Program, Table};

use crate::graph::edge_list::ensure_vertex;
use crate::graph::listings::{Scale, Totals, totals};
use crate::graph::tables::read_numbers;
use crate::graph::{Result, Weight};

/// The distances between all pairs. They stay on the device until a method reads them.
#[derive(Clone, Debug)]
pub struct AllPairs {
    pub(crate) matrix: Table,
    pub(crate) scale: Scale,
    pub(crate) algorithm: &'static str,
}

/// Figures over the ordered pairs of distinct vertices that have a path from the first to the second.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many such pairs there are.
    pub reachable_pairs: u64,
    /// The sum of their distances.
    pub sum: Weight,
    /// The greatest of them, if there is any.
    pub max: Option<Weight>,
}

impl AllPairs {
    /// What found them: `Bellman-Ford` or `Floyd`.
    pub fn algorithm(&self) -> &'static str {
        self.algorithm
    }

    /// One row of the matrix: the distance to each vertex that `source` reaches.
    pub fn distances_from(&self, source: usize) -> Result<Vec<Option<Weight>>> {
        ensure_vertex(source, self.matrix.len())?;
        self.scale.read(&self.matrix.band(source, self.scale.distance_width))
    }

    /// Adds the matrix up on the device.
    pub fn summary(&self) -> Result<Summary> {
        let width = self.scale.distance_width;
        let program =
            Program::capture(self.matrix.device(), &self.matrix, |matrix| totals(matrix, width))?;
        let Totals { count, sum, greatest } = program.run(&self.matrix)?;
        let reachable_pairs = count.sum(..).get()? as u64;
        let greatest = read_numbers(&greatest)?.into_iter().max().filter(|_| reachable_pairs > 0);
        Ok(Summary {
            reachable_pairs,
            sum: self.scale.sum(read_numbers(&sum)?.into_iter().sum(), reachable_pairs),
            max: greatest.map(|stored| self.scale.sum(stored, 1)),
        })
    }
}

/// Which vertices reach which. Each reaches itself. It stays on the device until a method reads it.
#[derive(Clone, Debug)]
pub struct Closure(pub(crate) Table);

impl Closure {
    /// Whether there is a path from one vertex to the other.
    pub fn reaches(&self, from: usize, to: usize) -> Result<bool> {
        ensure_vertex(from.max(to), self.0.len())?;
        Ok(self.0.column(from).bit(to).get()?)
    }

    /// For each vertex, whether `source` reaches it.
    pub fn reachable_from(&self, source: usize) -> Result<Vec<bool>> {
        ensure_vertex(source, self.0.len())?;
        Ok(self.0.column(source).to_bools()?)
    }

    /// The number of ordered pairs of distinct vertices with a path from the first to the second.
    pub fn reachable_pairs(&self) -> Result<u64> {
        Ok(self.0.hamming_distance(0).sum(..).get()? as u64 - self.0.len() as u64)
    }
}
