//! Devices, random graphs, and what a triple loop says about them.

#[macro_use]
#[allow(dead_code, unused_macros, reason = "the conformance suite uses the rest")]
#[path = "../../../../tests/conformance/support/devices.rs"]
pub mod devices;
pub mod case;
pub mod oracle;
