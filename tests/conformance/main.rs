//! Every public operation, on every device, against a plain row-by-row model.
//!
//! A test's name ends in its device, so `cargo test --test conformance cuda` runs the GPU's, and
//! `-- --skip large` leaves out those on millions of rows. A device that the machine lacks is
//! reported as skipped; `STAR_REQUIRE_GPU=1` makes a missing GPU a failure.

#[macro_use]
mod support;
mod model;

// Operation by operation.
mod arithmetic;
mod arrays;
mod bit_vectors;
mod conversion;
mod floats;
mod movement;
mod order;
mod parts;
mod scalars;
mod search;
mod tables;
mod updates;
mod words;
