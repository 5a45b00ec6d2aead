//! The steps around a transform: moving elements and multiplying them, on either device.

mod product;
mod window;

use std::sync::Arc;

use star_core::backend::{GpuKernel, Grid, Processor};
use star_core::{Device, Result};

pub(crate) use product::Product;
pub(crate) use window::{Window, WindowAxis, WindowStep};

const COMMON: &str = include_str!("kernels/common.cuh");
const BLOCK_THREADS: usize = 256;
/// Enough to fill a multiprocessor several times, so that all end together.
const BLOCKS_PER_MULTIPROCESSOR: usize = 32;

/// What runs a step.
#[derive(Debug)]
enum Worker {
    Cpu(Device),
    Cuda(Kernel),
}

#[derive(Debug)]
struct Kernel {
    function: Arc<dyn GpuKernel>,
    grid: Grid,
}

impl Worker {
    /// For `count` elements, on which a GPU runs the function `entry` of `source`.
    fn new(device: &Device, count: usize, entry: &str, source: &str) -> Result<Self> {
        let Processor::Cuda(gpu) = device.backend().processor() else {
            return Ok(Self::Cpu(device.clone()));
        };
        let most = gpu.limits().multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
        let blocks = [count.div_ceil(BLOCK_THREADS).min(most), 1];
        let function = gpu.kernels(&[(source, entry)])?.remove(0);
        Ok(Self::Cuda(Kernel {
            function,
            grid: Grid { blocks, threads: BLOCK_THREADS, ..Grid::default() },
        }))
    }
}

impl Kernel {
    /// # Safety
    /// These must be the words of its parameter, with addresses that it may use.
    unsafe fn launch(&self, words: &[usize]) -> Result<()> {
        // SAFETY: passed on from the caller, and both kernels begin with `await_turn`.
        unsafe { self.function.launch(self.grid, bytemuck::cast_slice(words)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_compile_for_the_oldest_and_the_newest_card() {
        let window =
            |lens: &[usize]| Window::new(lens.iter().map(|&len| WindowAxis::rotated(len, 1)));
        let sources = [
            window(&[5]).source(1),
            window(&[5, 6, 7]).source(8),
            window(&[1 << 20, 1 << 12]).source(16),
            product::source::<f32>(),
            product::source::<f64>(),
        ];
        star_gpu::compile_for_tests(&sources).unwrap_or_else(|error| panic!("{error}"));
    }
}
