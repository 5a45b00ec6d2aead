//! Dense matrices on a device, and the path problems that the blocked engine solves on them.

pub(crate) mod checks;
mod convert;
mod inverse;
mod rewrite;
mod routes;
mod solve;
mod sums;
mod survey;
mod tally;

use std::fmt;
use std::ops::Range;

use rayon::prelude::*;
use star_core::{Array, Device, DeviceKind, Element, View, ensure_below, ensure_equal};

pub(crate) use inverse::{PROBES, is_sound};
pub(crate) use rewrite::{Axis, Rewrite};
pub use routes::Routes;
pub(crate) use routes::trace_back;
pub(crate) use solve::Control;
pub use solve::Rules;
pub use sums::Aim;
pub(crate) use sums::{Coding, find_potentials};
pub(crate) use survey::{RowSurvey, SURVEY_WORDS, Survey, count_paths};
pub(crate) use tally::{Detail, Tally};

use super::{ErrorKind, Result};

/// Rows start at multiples of this, so that kernels read and write whole vectors.
const ROW_ALIGNMENT: usize = 64;
/// How much of a GPU's matrix the host holds at a time.
const STAGED_BYTES: usize = 8 << 20;

/// A dense matrix in a device's memory. Entry `(i, j)` is the weight of the arc from `i` to `j`, or the
/// semiring's `ZERO` if there is none.
///
/// Results stay on the device until a method reads them. A clone shares the entries until one of the
/// two is solved.
///
/// ```
/// # use star_algos::paths::{Error, Matrix, Shortest};
/// # let device = star_core::Device::cpu();
/// const NONE: f32 = f32::INFINITY;
/// let weights = [
///     NONE, 2.0, 7.0,
///     NONE, NONE, 3.0,
///     NONE, -1.0, NONE,
/// ];
/// let distances = Matrix::from_values(&device, 3, 3, &weights)?.closure(Shortest)?;
/// assert_eq!(distances.row(0)?, [0.0, 2.0, 5.0]);
/// assert_eq!(distances.get(2, 0)?, NONE);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Matrix<T> {
    entries: Array<T>,
    rows: usize,
    columns: usize,
}

impl<T: Element> Matrix<T> {
    /// A matrix whose rows `fill` writes, given the number of each and its entries, which start as 0.
    /// It is called from several threads. A GPU's matrix never lies whole on the host.
    pub fn from_fn(
        device: &Device,
        rows: usize,
        columns: usize,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<Self> {
        Self::from_bands(device, rows, columns, |top, stride, band| {
            let rows = band.par_chunks_mut(stride).enumerate();
            device.on_threads(|| {
                rows.for_each(|(row, entries)| fill(top + row, &mut entries[..columns]))
            });
            Ok(())
        })
    }

    /// The same from bands of rows. `fill_band` gets the first row's number, and the stride.
    pub(crate) fn from_bands(
        device: &Device,
        rows: usize,
        columns: usize,
        fill_band: impl Fn(usize, usize, &mut [T]) -> Result<()>,
    ) -> Result<Self> {
        let mut matrix = Self::zeroed(device, rows, columns)?;
        let stride = matrix.stride();
        if device.info().kind == DeviceKind::Cpu {
            fill_band(0, stride, matrix.host_mut()?)?;
            return Ok(matrix);
        }
        let mut staged = Vec::new();
        for rows in matrix.bands() {
            staged.resize(rows.len() * stride, T::zeroed());
            staged.par_chunks_mut(stride).for_each(|row| row.fill(T::zeroed()));
            fill_band(rows.start, stride, &mut staged)?;
            let address = matrix.address_mut()? + rows.start * stride * size_of::<T>();
            // SAFETY: these are rows of the matrix, which is ours alone.
            unsafe { device.backend().upload(bytemuck::cast_slice(&staged), address)? };
        }
        Ok(matrix)
    }

    /// The memory that a matrix of this shape takes.
    pub fn memory_needed(rows: usize, columns: usize) -> u128 {
        let row = (columns.max(1) as u128 * size_of::<T>() as u128)
            .next_multiple_of(ROW_ALIGNMENT as u128);
        row.saturating_mul(rows as u128)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.entries.device()
    }

    /// A copy in memory of its own. `clone` puts the copy off until one of the two is solved.
    pub fn duplicate(&self) -> Result<Self> {
        let entries = self.entries.duplicate();
        entries.check()?;
        Ok(Self { entries, ..*self })
    }

    /// Brings one entry to the host.
    pub fn get(&self, row: usize, column: usize) -> Result<T> {
        ensure_below("row", row, self.rows)?;
        ensure_below("column", column, self.columns)?;
        let mut entry = [T::zeroed()];
        self.read(row * self.stride() + column, &mut entry)?;
        Ok(entry[0])
    }

    /// Brings one row to the host.
    pub fn row(&self, row: usize) -> Result<Vec<T>> {
        ensure_below("row", row, self.rows)?;
        let mut entries = vec![T::zeroed(); self.columns];
        self.read(row * self.stride(), &mut entries)?;
        Ok(entries)
    }

    /// Brings the entries to the host, row after row.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut entries = self.entries.to_vec()?;
        let (stride, columns) = (self.stride(), self.columns);
        if stride != columns {
            (0..self.rows).for_each(|row| {
                entries.copy_within(row * stride..row * stride + columns, row * columns)
            });
            entries.truncate(self.rows * columns);
        }
        Ok(entries)
    }

    /// Lends the entries where they lie, as [`Array::lend`] does, in the shape `[rows, columns]`. Rows
    /// may be padded.
    pub fn lend<R>(&self, user: impl FnOnce(View<'_, T>) -> R) -> Result<R> {
        let (shape, strides) = ([self.rows, self.columns], [self.stride(), 1]);
        Ok(self.entries.lend(|view| view.strided(&shape, &strides).map(user))??)
    }
}

/// What the engine needs. Slices and addresses cover the padded rows.
impl<T: Element> Matrix<T> {
    pub(crate) fn zeroed(device: &Device, rows: usize, columns: usize) -> Result<Self> {
        // Even with no rows, the length of one must be an ordinary number.
        let (needed, available) =
            (Self::memory_needed(rows.max(1), columns), device.memory_available());
        if needed > available as u128 {
            return Err(ErrorKind::OutOfMemory {
                device: device.info().name.clone(),
                needed,
                available,
            }
            .into());
        }
        let entries =
            Array::zeros(device, Self::memory_needed(rows, columns) as usize / size_of::<T>());
        entries.check()?;
        Ok(Self { entries, rows, columns })
    }

    /// The entries from one row to the next.
    pub(crate) fn stride(&self) -> usize {
        Self::stride_of(self.columns)
    }

    pub(crate) fn stride_of(columns: usize) -> usize {
        (Self::memory_needed(1, columns) / size_of::<T>() as u128) as usize
    }

    /// Where the entries lie, until the matrix is dropped or written.
    pub(crate) fn address(&self) -> Result<usize> {
        Ok(self.entries.lend(|view| match view.as_cuda() {
            Some(span) => span.address as usize,
            None => view.as_slice().map_or(0, |entries| entries.as_ptr() as usize),
        })?)
    }

    /// As [`address`](Self::address), once no clone shares them.
    pub(crate) fn address_mut(&mut self) -> Result<usize> {
        self.entries.lend_mut(|_| ())?;
        self.address()
    }

    /// The entries of a CPU's matrix.
    pub(crate) fn host(&self) -> Result<&[T]> {
        assert_eq!(self.device().info().kind, DeviceKind::Cpu);
        // SAFETY: a matrix allocates its own entries, which stay in place, unchanged, while it is borrowed.
        Ok(unsafe { std::slice::from_raw_parts(self.address()? as *const T, self.entries.len()) })
    }

    pub(crate) fn host_mut(&mut self) -> Result<&mut [T]> {
        assert_eq!(self.device().info().kind, DeviceKind::Cpu);
        // SAFETY: as in `host`, and nothing shares the memory.
        Ok(unsafe {
            std::slice::from_raw_parts_mut(self.address_mut()? as *mut T, self.entries.len())
        })
    }

    fn read(&self, start: usize, target: &mut [T]) -> Result<()> {
        assert!(start + target.len() <= self.entries.len());
        let address = self.address()? + start * size_of::<T>();
        // SAFETY: those entries exist, as asserted.
        Ok(unsafe { self.device().backend().download(address, bytemuck::cast_slice_mut(target)) }?)
    }

    fn bands(&self) -> impl Iterator<Item = Range<usize>> + use<T> {
        let (rows, height) = (self.rows, STAGED_BYTES.div_ceil(self.stride() * size_of::<T>()));
        (0..rows).step_by(height).map(move |top| top..rows.min(top + height))
    }
}

impl<T: Element> fmt::Debug for Matrix<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Matrix<{}> of {} by {} on {}", T::NAME, self.rows, self.columns, self.device())
    }
}

pub(crate) fn ensure_square(rows: usize, columns: usize) -> Result<()> {
    Ok(ensure_equal("rows and columns of a matrix that must be square", rows, columns)?)
}
