//! The transitive closure of a bit table.

use star_core::backend::Processor;
use star_core::{Device, Table};

use super::Result;
use super::blocked::{Progress, cpu, cuda};
use super::matrix::ensure_square;
use crate::graph::Closure;

/// The closure of a square table whose column `u` marks the heads of the arcs that leave `u`, found in
/// the table's own memory. Each vertex reaches itself.
///
/// ```
/// # use star_algos::paths::{Error, transitive_closure};
/// # let device = star_core::Device::cpu();
/// // Rows are heads, and columns tails: 0 leads to 1, and 1 to 2.
/// let arcs = star_core::Table::from_ones(&device, 3, 3, [(1, 0), (2, 1)])?;
/// assert_eq!(transitive_closure(arcs)?.reachable_from(1)?, [false, true, true]);
/// # Ok::<(), Error>(())
/// ```
pub fn transitive_closure(arcs: Table) -> Result<Closure> {
    transitive_closure_with(arcs, None)
}

pub(crate) fn transitive_closure_with(mut arcs: Table, progress: Progress<'_>) -> Result<Closure> {
    let (device, n) = (arcs.device().clone(), arcs.len());
    ensure_square(n, arcs.width())?;
    arcs.lend_mut(|mut view| {
        let stride = view.strides()[0];
        if let (Processor::Cuda(gpu), Some(span)) = (device.backend().processor(), view.as_cuda()) {
            // SAFETY: a table's columns are padded with zeros to whole lines of 512 bits.
            return unsafe {
                cuda::bits::close(&device, gpu, [span.address as usize, 2 * stride], n, progress)
            };
        }
        cpu::bits::close(&device, view.as_mut_slice().unwrap_or_default(), n, stride, progress)
    })??;
    Ok(Closure(arcs))
}

/// The most that a closure of `n` vertices takes on a device beside its table.
pub(crate) fn closure_working_bytes(device: &Device, n: usize) -> u128 {
    match device.backend().processor() {
        Processor::Cpu { .. } => cpu::bits::working_bytes(n),
        Processor::Cuda(_) => cuda::bits::working_bytes(n),
    }
}
