//! Captured programs: their results, what the compiler makes of them, and their bad input.

mod random;
