//! Dense matrices, which have an entry for every pair of vertices, and `.npy` files of them.

use star_algos::graph::Weight;

use super::Contents;
use super::builder::{Builder, Symmetry};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::names::Names;
use crate::graph::{GraphOptions, WeightSource, Zeros};
use crate::npy::{Array, Element};
use crate::text::Bytes;

/// Takes in a finite entry of a dense matrix. `fault` makes an error of what is wrong with it.
pub(super) fn add_entry(
    builder: &mut Builder<'_>,
    (row, column): (usize, usize),
    weight: Weight,
    fault: impl FnOnce(&str) -> Error,
) -> Result<()> {
    if builder.options.zeros.is_some() || weight != Weight::ZERO {
        return builder.add(row, column, weight);
    }
    if row == column {
        return Ok(());
    }
    Err(fault(
        "is a zero off the diagonal, which could be an arc that costs nothing or no arc; \
         pass --zeros edge or --zeros absent",
    ))
}

/// Reads a square array, whose vertices count from 0 as its indices do.
pub(super) fn read_npy(bytes: &Bytes, options: &GraphOptions) -> Result<Contents> {
    let array = Array::parse(&bytes.content)?;
    let side = match array.shape[..] {
        [rows, columns] if rows == columns => rows,
        ref shape => {
            let cause = format!("a graph needs a square matrix, and the shape is {shape:?}");
            return Err(Error::new(ErrorKind::Content, cause));
        }
    };
    let (weights, zeros) = match array.is_boolean() {
        // Only a number leaves a doubt: `False` is no arc.
        true if options.zeros != Some(Zeros::Edge) => {
            (WeightSource::Unweighted, Some(Zeros::Absent))
        }
        _ => (WeightSource::Values, options.zeros),
    };
    let options = GraphOptions { zeros, ..options.clone() };
    let names = Names::Numbered(0..side);
    let mut builder = Builder::new(names, weights, Symmetry::General, &options, &bytes.budget)?;

    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let fault = |what: &str| {
            Error::new(ErrorKind::Content, format!("the entry [{row}, {column}] {what}"))
        };
        let index = if array.column_major { column * side + row } else { row * side + column };
        let weight = match array.element(index) {
            Element::Single(f32::INFINITY) | Element::Double(f64::INFINITY) => continue,
            Element::Single(value) => Weight::try_from(value).map_err(|_| f64::from(value)),
            Element::Double(value) => Weight::try_from(value).map_err(|_| value),
            Element::Integer(value) => Ok(value.into()),
        };
        let weight = weight.map_err(|value| fault(&format!("is {value}; write inf for no arc")))?;
        add_entry(&mut builder, (row, column), weight, fault)?;
    }
    Ok(builder.finish(Vec::new()))
}
