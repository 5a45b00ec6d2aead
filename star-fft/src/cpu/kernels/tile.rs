//! What the kernels of a pass are told about each tile.

use super::vector::opaque;

/// Where rows are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Source,
    Target,
    /// The thread's own memory for the tile.
    Room,
}

#[derive(Clone, Copy)]
pub struct Tile {
    /// The address of the first line in each place.
    pub places: [usize; 3],
    pub lines: usize,
    pub is_inverse: bool,
    /// The factor of the last stage.
    pub scale: f64,
    /// Twiddles on the way out: a vector for each point, for one column of vectors after another.
    pub lane_factors: usize,
    /// And a number for each point.
    pub row_factors: usize,
}

impl Tile {
    #[inline(always)]
    pub fn address(&self, place: Place) -> usize {
        self.places[place as usize]
    }
}

/// The addresses of equally spaced rows, one after another.
pub(super) struct Walk {
    pub address: usize,
    pub step: usize,
}

impl Walk {
    #[inline(always)]
    pub fn next(&mut self) -> usize {
        let address = self.address;
        // Unless the sum is hidden from it, the compiler keeps a pointer for each row, on the stack.
        self.address = opaque(address.wrapping_add(self.step));
        address
    }
}
