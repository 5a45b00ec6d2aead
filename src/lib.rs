//! Associative computing on bit slices, on CPU and CUDA.
