//! Matrices from the forms in which users hold them.

use star_core::{Device, Element};

use super::survey::out_of_domain;
use super::{Matrix, ensure_equal};
use crate::graph::ensure_vertex;
use crate::paths::semiring::lanes::One;
use crate::paths::{Result, Semiring, Value};

impl<T: Element> Matrix<T> {
    /// Copies entries that lie row after row to a device.
    pub fn from_values(
        device: &Device,
        rows: usize,
        columns: usize,
        entries: &[T],
    ) -> Result<Self> {
        ensure_equal(
            "entries of the shape and of the slice",
            rows.saturating_mul(columns),
            entries.len(),
        )?;
        Self::from_fn(device, rows, columns, |row, target| {
            target.copy_from_slice(&entries[row * columns..][..columns]);
        })
    }

    /// Copies an array or a view, in any layout, to a device.
    #[cfg(feature = "ndarray")]
    pub fn from_ndarray(
        device: &Device,
        array: ndarray::ArrayBase<impl ndarray::Data<Elem = T>, ndarray::Ix2>,
    ) -> Result<Self> {
        let array = array.view();
        Self::from_fn(device, array.nrows(), array.ncols(), |row, target| {
            ndarray::ArrayViewMut1::from(target).assign(&array.row(row));
        })
    }

    /// Brings the entries to the host.
    #[cfg(feature = "ndarray")]
    pub fn to_ndarray(&self) -> Result<ndarray::Array2<T>> {
        ndarray::Array2::from_shape_vec((self.rows, self.columns), self.to_vec()?).map_err(
            |cause| {
                crate::paths::ErrorKind::Unsupported(format!("ndarray refuses the shape: {cause}"))
                    .into()
            },
        )
    }
}

impl<T: Value> Matrix<T> {
    /// The matrix of the arcs `(from, to, weight)`. Repeated arcs combine by the semiring's sum.
    pub fn from_edges<S: Semiring<T>>(
        device: &Device,
        _semiring: S,
        vertices: usize,
        arcs: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self> {
        let check = |(from, to, weight): (usize, usize, T)| {
            ensure_vertex(from.max(to), vertices)?;
            // The sum might hide it from the check that a solve makes.
            if weight != S::ZERO && !S::DOMAIN.contains(&weight) {
                return Err(out_of_domain(from, to, weight, &S::DOMAIN));
            }
            Ok((from, to, weight))
        };
        let mut arcs = arcs.into_iter().map(check).collect::<Result<Vec<_>>>()?;
        arcs.sort_by_key(|arc| arc.0);
        Self::from_fn(device, vertices, vertices, |tail, row| {
            row.fill(S::ZERO);
            let leaving = &arcs[arcs.partition_point(|arc| arc.0 < tail)..];
            for &(_, head, weight) in leaving.iter().take_while(|arc| arc.0 == tail) {
                row[head] = S::add(One(row[head]), One(weight)).0;
            }
        })
    }
}
