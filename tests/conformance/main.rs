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
mod element_types;
mod floats;
mod movement;
mod order;
mod parts;
mod scalars;
mod search;
mod tables;
mod updates;
mod words;

// What holds across operations.
mod accepted_types;
mod bad_input;
mod host_memory;
mod host_memory_escapes;
#[cfg(feature = "ndarray")]
mod host_ndarray;
#[cfg(target_os = "linux")]
mod leaks;
mod memory;
mod opening;
mod pitfalls;
mod poison;
mod printing;
mod random_programs;
mod set_laws;
mod threads;
mod value_semantics;

// Captured.
mod programs;

// At scale.
mod large_beyond_32_bits;
mod large_columns;
mod large_rows;
mod large_transfers;
