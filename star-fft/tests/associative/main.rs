//! The associative FFT, against a model in plain integers and against the definition of the DFT.

#[macro_use]
mod devices;

mod accuracy;
mod errors;
mod exact;
mod model;
mod programs;
mod signals;
