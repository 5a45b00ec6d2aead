//! Tables of complex factors.

use std::sync::Arc;

use num_complex::Complex;
use star_core::{Result, Workspace};

use super::Target;
use crate::cpu::tuning::CACHE_LINE;
use crate::roots::root;

/// Numbers in the plan's precision, with zeros after them for a last, partial vector.
#[derive(Clone, Debug)]
pub struct Table {
    _memory: Arc<Workspace>,
    pub start: usize,
    pub end: usize,
}

impl Table {
    pub fn new(
        target: Target<'_>,
        len: usize,
        entry: impl Fn(usize) -> Complex<f64>,
    ) -> Result<Self> {
        let element = target.kernels.registers.element;
        let memory = Workspace::new(target.device, len * element + CACHE_LINE)?;
        let (start, end) = (memory.address(), memory.address() + len * element);
        // SAFETY: the memory is the host's, new, aligned and that large.
        unsafe {
            fill(start, element, (0..len).map(entry));
            (end as *mut u8).write_bytes(0, CACHE_LINE);
        }
        Ok(Self { _memory: Arc::new(memory), start, end })
    }

    pub fn of_indices(target: Target<'_>, indices: &[u32]) -> Result<Self> {
        let memory = Workspace::holding(target.device, bytemuck::cast_slice(indices))?;
        Ok(Self {
            start: memory.address(),
            end: memory.address() + size_of_val(indices),
            _memory: Arc::new(memory),
        })
    }

    /// The table for forward transforms, and that for inverse ones.
    pub fn with_conjugates(
        target: Target<'_>,
        len: usize,
        entry: impl Fn(usize) -> Complex<f64>,
    ) -> Result<[Self; 2]> {
        let entries: Vec<_> = (0..len).map(entry).collect();
        Ok([
            Self::new(target, len, |index| entries[index])?,
            Self::new(target, len, |index| entries[index].conj())?,
        ])
    }
}

/// Rounds numbers to `element` bytes each.
///
/// # Safety
/// `address` must be aligned, with room for them all.
#[inline]
pub unsafe fn fill(address: usize, element: usize, numbers: impl Iterator<Item = Complex<f64>>) {
    for (index, number) in numbers.enumerate() {
        // SAFETY: passed on from the caller.
        unsafe {
            if element == size_of::<Complex<f64>>() {
                (address as *mut Complex<f64>).add(index).write(number);
            } else {
                (address as *mut [f32; 2]).add(index).write([number.re as f32, number.im as f32]);
            }
        }
    }
}

/// The powers of a root of unity. Of a high order, each is a coarse one turned by a fine one.
#[derive(Debug)]
pub struct Powers {
    coarse: Vec<Complex<f64>>,
    /// Less 1: being small, their rounding and that of the product hardly count.
    fine: Vec<Complex<f64>>,
    fine_bits: u32,
}

impl Powers {
    /// Up to this order every power is calculated alone, which takes well under a millisecond.
    const MOST_EXACT: usize = 1 << 12;

    pub fn new(order: usize) -> Self {
        let fine_bits = if order <= Self::MOST_EXACT { 0 } else { order.ilog2() / 2 };
        let coarse = (0..order).step_by(1 << fine_bits).map(|power| root(power, order));
        let fine = (0..1 << fine_bits).map(|power| {
            Complex::new(-2.0 * root(power, 2 * order).im.powi(2), root(power, order).im)
        });
        Self { coarse: coarse.collect(), fine: fine.collect(), fine_bits }
    }

    /// For a power below the order.
    #[inline]
    pub fn get(&self, power: usize) -> Complex<f64> {
        let coarse = self.coarse[power >> self.fine_bits];
        coarse + coarse * self.fine[power & (self.fine.len() - 1)]
    }
}
