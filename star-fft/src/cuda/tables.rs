//! The constants that kernels look up, in one block of memory.

use num_complex::Complex;
use rayon::prelude::*;
use star_core::{Device, ErrorKind, Result, host_memory_available};

use super::pass::Convolution;
use super::route::{falling_weights, rising_weights};
use crate::roots::{chirp, root};
use crate::{Direction, Float, Transform};

/// Roots of up to this order have one table, which the first cache holds.
const MOST_DIRECT_ROOTS: usize = 1024;
/// Asking the system for its free memory takes longer than making smaller tables.
const CHECKED_BYTES: u128 = 32 << 20;
/// Fewer entries are not worth another thread.
const ENTRIES_PER_TASK: usize = 8192;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Table {
    /// For each point of a butterfly but the first, a row of `done` roots.
    Twiddles {
        radix: usize,
        done: usize,
    },
    /// Every `step`-th root.
    Coarse {
        order: usize,
        step: usize,
        len: usize,
    },
    /// The first roots, each less one.
    Fine {
        order: usize,
        len: usize,
    },
    Chirp {
        len: usize,
    },
    /// The spectrum of the chirp's conjugate, over the padded length, in the passes' order.
    Filter(Convolution),
}

/// The places of a coarse and a fine table, and the bits of a power that index the fine one.
pub(super) type Roots = [usize; 3];

#[derive(Debug, Default)]
pub(super) struct Tables(Vec<Table>);

impl Tables {
    /// Where a table starts, which is added unless it is there.
    pub fn place(&mut self, table: Table) -> usize {
        if !self.0.contains(&table) {
            self.0.push(table.clone());
        }
        self.0.iter().take_while(|&other| *other != table).map(Table::padded_len).sum()
    }

    /// Tables for the first `count` roots of an order.
    pub fn roots(&mut self, order: usize, count: usize) -> Roots {
        let bits = if count <= MOST_DIRECT_ROOTS + 1 { 0 } else { count.ilog2() as usize / 2 };
        let step = 1 << bits;
        let coarse = self.place(Table::Coarse { order, step, len: count.div_ceil(step) });
        [coarse, self.place(Table::Fine { order, len: step }), bits]
    }

    /// The entries of all tables.
    pub fn len(&self) -> usize {
        self.0.iter().map(Table::padded_len).sum()
    }

    pub fn entries<T: Float>(&self) -> Result<Vec<Complex<T>>> {
        self.ensure_host_memory(size_of::<Complex<T>>())?;
        let mut all = Vec::with_capacity(self.len());
        for table in &self.0 {
            let end = all.len() + table.padded_len();
            table.append_to(&mut all)?;
            all.resize(end, Complex::default());
        }
        Ok(all)
    }

    fn ensure_host_memory(&self, entry_bytes: usize) -> Result<()> {
        // A filter is transformed in `f64`, with as much scratch.
        let requested = self.len() as u128 * (entry_bytes + 2 * size_of::<Complex<f64>>()) as u128;
        let available =
            if requested > CHECKED_BYTES { host_memory_available() } else { usize::MAX };
        if requested > available as u128 {
            return Err(
                ErrorKind::OutOfMemory { device: "cpu".into(), requested, available }.into()
            );
        }
        Ok(())
    }
}

impl Table {
    fn len(&self) -> usize {
        match *self {
            Self::Twiddles { radix, done } => (radix - 1) * done,
            Self::Coarse { len, .. } | Self::Fine { len, .. } | Self::Chirp { len } => len,
            Self::Filter(ref convolution) => convolution.factors.iter().product(),
        }
    }

    /// Each table starts on a cache line.
    fn padded_len(&self) -> usize {
        self.len().next_multiple_of(16)
    }

    fn append_to<T: Float>(&self, all: &mut Vec<Complex<T>>) -> Result<()> {
        let mut append = |entry: &(dyn Fn(usize) -> Complex<f64> + Sync)| {
            let indices = (0..self.len()).into_par_iter().with_min_len(ENTRIES_PER_TASK);
            let round = |x: Complex<f64>| Complex::new(T::round_from(x.re), T::round_from(x.im));
            all.par_extend(indices.map(|i| round(entry(i))));
        };
        match *self {
            Self::Twiddles { radix, done } => {
                append(&|i| root((i / done + 1) * (i % done), radix * done))
            }
            Self::Coarse { order, step, .. } => append(&|i| root(i * step, order)),
            Self::Fine { order, .. } => append(&|i| {
                // The cosine less one, from the half angle, keeps all its digits.
                Complex::new(-2.0 * root(i, 2 * order).im.powi(2), root(i, order).im)
            }),
            Self::Chirp { len } => append(&|i| chirp(i, len)),
            Self::Filter(Convolution { len, ref factors }) => {
                let (spectrum, padded) = (filter(len, self.len())?, self.len() as f64);
                let (falling, rising) = (falling_weights(factors), rising_weights(factors));
                let bin = |place: usize| -> usize {
                    (0..factors.len()).map(|i| place / falling[i] % factors[i] * rising[i]).sum()
                };
                append(&|place| spectrum[bin(place)] / padded);
            }
        }
        Ok(())
    }
}

/// The spectrum of Bluestein's filter, from the CPU in `f64`.
fn filter(len: usize, padded: usize) -> Result<Vec<Complex<f64>>> {
    let lag = |i: usize| i.min(padded - i);
    let tap = |i| if lag(i) < len { chirp(lag(i), len).conj() } else { Complex::ZERO };
    let mut taps: Vec<_> =
        (0..padded).into_par_iter().with_min_len(ENTRIES_PER_TASK).map(tap).collect();
    let plan = Transform::new(&[padded]).plan::<f64>(&Device::cpu())?;
    plan.run_in_place(Direction::Forward, &mut taps)?;
    Ok(taps)
}
