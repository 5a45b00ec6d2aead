//! The methods for graphs with few arcs. They run on the host's cores.

mod algebra;
mod breadth;
mod elimination;
mod network;
mod reach;
mod rows;
mod search;
mod sweep;
mod team;

pub(crate) use algebra::{Cost, Number};
pub(crate) use breadth::SOURCES as BREADTH_SOURCES;
pub(crate) use elimination::Budget;
pub(crate) use network::{Network, network};
pub(crate) use reach::closure;
pub(crate) use rows::{Entries, Row};
pub(crate) use sweep::SOURCES as SWEEP_SOURCES;
pub(crate) use team::{Team, host};
