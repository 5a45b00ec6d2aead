//! Graphs and their algorithms, against independent oracles.

mod building;
mod weights;
