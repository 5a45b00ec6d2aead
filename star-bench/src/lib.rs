//! Benchmarks of star-machine beside other libraries.
