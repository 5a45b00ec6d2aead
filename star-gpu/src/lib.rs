//! The CUDA back end of star-machine.
