//! The engine for a matrix that lies elsewhere, and passes by a few rows at a time.

use std::ops::Range;

use star_core::Device;
use star_core::backend::Processor;

use super::{Algebra, cpu, cuda};
use crate::paths::{Result, Value};

/// Rows and pivots come in runs that start at a multiple of this, which each round's depth divides.
pub(crate) const GRAIN: usize = 128;
const _: () = assert!(GRAIN.is_multiple_of(cpu::DEPTH) && GRAIN.is_multiple_of(cuda::MOST_DEPTH));

/// The right panels of the latest rounds of a solve.
pub(crate) trait Panels<T> {
    /// Takes some rows through the rounds of `pivots`. If those end with the rows' own, it makes their
    /// panels, and if they also start with them, it forgets all earlier ones. It must have those of
    /// the other pivots. A GPU only queues the work.
    ///
    /// # Safety
    /// The rows must lie at `address` on the device, padded as a matrix's are, and neither they nor the
    /// panels be more than it was made for. Nothing else may use them until the work is done.
    unsafe fn advance(
        &mut self,
        rows: Range<usize>,
        address: usize,
        pivots: Range<usize>,
    ) -> Result<()>;

    /// For each vertex whose panel it has made, its entry at its own step, before the star.
    fn cycles(&self) -> Result<Vec<T>>;
}

/// Room for the panels of `most_pivots`, to be applied to `most_rows` at a time.
pub(crate) fn panels<T: Value>(
    device: &Device,
    algebra: Algebra<T>,
    size: usize,
    [most_rows, most_pivots]: [usize; 2],
) -> Result<Box<dyn Panels<T> + '_>> {
    Ok(match device.backend().processor() {
        Processor::Cpu { simd, cores } => {
            Box::new(cpu::HostPanels::new(device, (simd, cores), algebra, size, most_pivots)?)
        }
        Processor::Cuda(gpu) => {
            Box::new(cuda::GpuPanels::new(device, gpu, algebra, size, [most_rows, most_pivots])?)
        }
    })
}

/// The most entries that those take, with the left panels, the history and the cycles.
pub(crate) fn panel_entries(size: usize, [most_rows, most_pivots]: [usize; 2]) -> u128 {
    let lines = (size as u128).next_multiple_of(GRAIN as u128);
    lines * (most_pivots as u128 + 1)
        + most_rows as u128 * most_pivots as u128
        + (GRAIN * GRAIN) as u128
}
