//! The blocked engine, against plain loops.

#[path = "../failure/mod.rs"]
mod failure;
#[macro_use]
mod support;

mod bits;
mod closures;
mod faults;
mod inverses;
mod large;
mod own_semirings;
mod products;
mod ring;
mod storage;
mod threads;
