//! Answers that are kept up to date while edges come and go.

mod closure;
mod edge_bag;
mod paths;

pub use closure::DynamicClosure;
pub use paths::DynamicPaths;
