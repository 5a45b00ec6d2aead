//! What the tests share: devices, seeded data, cases, and comparison with the model.

#[macro_use]
pub mod devices;
#[macro_use]
pub mod expect;
#[macro_use]
pub mod case;
pub mod data;
pub mod kind;
pub mod parallel;
pub mod property;
pub mod sampling;
