//! Spanning forests and components.

use star_core::Field;

use super::read_parents;
use crate::graph::listings::{Scale, SpanningForest};
use crate::graph::{Edge, Result, Weight};

/// A minimum spanning forest. It stays on the device until a method reads it.
#[derive(Clone, Debug)]
pub struct Forest {
    pub(crate) tree: SpanningForest,
    pub(crate) scale: Scale,
}

impl Forest {
    /// Its edges, each from a parent to its child. The root of a tree is its least vertex.
    pub fn edges(&self) -> Result<Vec<Edge>> {
        let links =
            read_parents(&self.tree.parent)?.into_iter().zip(self.scale.read(&self.tree.gap)?);
        let edge = |(to, (from, weight)): (_, (Option<_>, Option<_>))| {
            Some(Edge { from: from?, to, weight: weight? })
        };
        Ok(links.enumerate().filter_map(edge).collect())
    }

    /// The sum of their weights.
    pub fn weight(&self) -> Result<Weight> {
        Ok(self.scale.read(&self.tree.gap)?.into_iter().flatten().sum())
    }
}

/// A partition of the vertices. It stays on the device until a method reads it.
#[derive(Clone, Debug)]
pub struct Components(pub(crate) Field<usize>);

impl Components {
    /// How many parts there are.
    pub fn count(&self) -> Result<usize> {
        Ok(self.0.eq(Field::row_numbers(self.0.device(), self.0.len())).count().get()?)
    }

    /// For each vertex, the one that stands for its component.
    pub fn labels(&self) -> Result<Vec<usize>> {
        Ok(self.0.to_vec()?)
    }
}
