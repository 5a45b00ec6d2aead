//! File readers and table queries of star-machine.
