//! The table of weights.

use star_core::{Device, Index, Slice, Table, Word};

/// A weighted graph on a device, in the stored form that its [`Scale`](super::Scale) describes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Network {
    /// Row `v` of band `u` is the weight of the arc from `u` to `v`.
    pub weights: Table,
    /// The weight where there is no arc: all ones, and as wide as a band.
    pub no_arc: Word,
    /// The distance where there is no path: all ones, and at least as wide as a weight.
    pub no_path: Word,
    /// The stored form of 0, as wide as a distance.
    pub zero: Word,
}

star_core::data!(Network { weights, no_arc, no_path, zero });

impl Network {
    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.weights.len()
    }

    /// The weights of the arcs that leave `tail`, by their heads.
    pub fn weights_from(&self, tail: impl Index) -> Table {
        self.weights.band(tail, self.no_arc.len())
    }

    /// Gives one arc a weight, which may be `no_arc`.
    pub fn set_weight(&mut self, tail: impl Index, head: impl Index, weight: &Word) {
        let mut band = self.weights_from(&tail);
        band.set_row(head, weight);
        self.weights.set_band(&tail, &band);
    }

    /// An infinite distance for each vertex.
    pub(super) fn no_paths(&self) -> Table {
        Table::spread(&self.no_path, &Slice::ones(self.device(), self.vertex_count()))
    }

    /// `length` added to each of `lengths`, as distances. Infinities do not stay so.
    pub(super) fn extend(&self, lengths: &Table, length: &Word) -> Table {
        let width = self.zero.len();
        lengths.widen(width).wrapping_add(length.wrapping_sub(&self.zero), ..)
    }

    pub(super) fn device(&self) -> &Device {
        self.weights.device()
    }
}
