//! Between a graph on the host and its tables on a device.

mod load;
mod memory;
mod scale;

pub(crate) use load::{arc_table, network};
pub(crate) use memory::Footprint;
pub use scale::Scale;
pub(crate) use scale::read_numbers;
