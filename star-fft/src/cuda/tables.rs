//! The constants that kernels look up, in one block of memory.

use num_complex::Complex;
use rayon::prelude::*;
use star_core::{Device, HostBuffer, Result};

use super::factors::{falling_weights, rising_weights};
use super::pass::Convolution;
use crate::roots::{chirp, root};
use crate::{Direction, Float, Transform};

/// Roots of up to this order have one table, which the first cache holds.
const MOST_DIRECT_ROOTS: usize = 1024;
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

    pub fn entries<T: Float>(&self) -> Result<HostBuffer<Complex<T>>> {
        // Such a buffer has huge pages, and is refused if the host lacks the memory.
        let mut all = HostBuffer::zeros(&Device::cpu(), self.len())?;
        let mut start = 0;
        for table in &self.0 {
            table.write(&mut all[start..][..table.len()])?;
            start += table.padded_len();
        }
        Ok(all)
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

    fn write<T: Float>(&self, entries: &mut [Complex<T>]) -> Result<()> {
        let round = |x: Complex<f64>| Complex::new(T::round_from(x.re), T::round_from(x.im));
        let mut write =
            |entry: &(dyn Fn(usize) -> Complex<f64> + Sync)| fill(entries, |i| round(entry(i)));
        match *self {
            Self::Twiddles { radix, done } => {
                write(&|i| root((i / done + 1) * (i % done), radix * done))
            }
            Self::Coarse { order, step, .. } => write(&|i| root(i * step, order)),
            Self::Fine { order, .. } => write(&|i| {
                // The cosine less one, from the half angle, keeps all its digits.
                Complex::new(-2.0 * root(i, 2 * order).im.powi(2), root(i, order).im)
            }),
            Self::Chirp { .. } => fill_chirp(entries, round),
            Self::Filter(Convolution { len, ref factors }) => {
                let (spectrum, padded) = (filter(len, self.len())?, self.len() as f64);
                let (falling, rising) = (falling_weights(factors), rising_weights(factors));
                let bin = |place: usize| -> usize {
                    (0..factors.len()).map(|i| place / falling[i] % factors[i] * rising[i]).sum()
                };
                write(&|place| spectrum[bin(place)] / padded);
            }
        }
        Ok(())
    }
}

/// The spectrum of Bluestein's filter, from the CPU in `f64`.
fn filter(len: usize, padded: usize) -> Result<HostBuffer<Complex<f64>>> {
    let cpu = Device::cpu();
    let mut taps = HostBuffer::zeros(&cpu, padded)?;
    let (early, late) = taps.split_at_mut(len);
    fill_chirp(early, |x| x.conj());
    let last = late.len();
    fill(late, |i| early.get(last - i).copied().unwrap_or_default());
    Transform::new(&[padded]).plan::<f64>(&cpu)?.run_in_place(Direction::Forward, &mut taps)?;
    Ok(taps)
}

/// The chirp of that many entries. Its later half mirrors the first, but for the sign.
fn fill_chirp<T: Float>(
    entries: &mut [Complex<T>],
    convert: impl Fn(Complex<f64>) -> Complex<T> + Sync,
) {
    let len = entries.len();
    let (early, late) = entries.split_at_mut(len / 2 + 1);
    fill(early, |i| convert(chirp(i, len)));
    let (last, sign) = (late.len(), T::round_from(if len.is_multiple_of(2) { 1.0 } else { -1.0 }));
    fill(late, |i| Complex::new(early[last - i].re * sign, early[last - i].im * sign));
}

fn fill<T: Send>(entries: &mut [T], entry: impl Fn(usize) -> T + Sync) {
    let entries = entries.par_iter_mut().enumerate().with_min_len(ENTRIES_PER_TASK);
    entries.for_each(|(i, place)| *place = entry(i));
}
