//! The tuned FFT on every device, against the definition of the DFT.
//!
//! The filter `cuda` picks the tests of a GPU, and `--skip large` leaves those that suit a sanitizer.

#[macro_use]
#[path = "../associative/devices.rs"]
mod devices;
#[macro_use]
mod support;

mod large;
mod layouts;
mod lengths;
mod pitfalls;
