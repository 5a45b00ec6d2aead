//! Answers that lie on a device, and their way to the host.

mod all_pairs;
mod paths;
mod search;
mod structure;

use star_core::Field;

pub use all_pairs::{AllPairs, Closure, Summary};
pub use paths::ShortestPaths;
pub(crate) use paths::needs_more_rounds;
pub use search::{BreadthFirst, DepthFirst};
pub use structure::{Components, Forest};

use super::Result;

fn read_parents(parent: &Field<usize>) -> Result<Vec<Option<usize>>> {
    Ok(parent
        .to_vec()?
        .into_iter()
        .map(|vertex| (vertex < parent.len()).then_some(vertex))
        .collect())
}
