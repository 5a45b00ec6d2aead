//! Dense matrices, which have an entry for every pair of vertices, and `.npy` files of them.

use rayon::prelude::*;
use star_algos::graph::Weight;

use super::Contents;
use super::builder::{Builder, Symmetry};
use crate::binary::{Element, Kind};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::names::Names;
use crate::graph::{GraphOptions, Semiring, WeightSource, Zeros};
use crate::npy::Array;
use crate::text::Bytes;

/// This many elements of an array become entries at once, on all threads.
const BATCH: usize = 1 << 16;

/// An entry of a dense matrix.
pub(super) enum Entry {
    Number(Weight),
    NotFinite(f64),
}

/// Takes in an entry as the semiring reads it. `called` names it for a message.
///
/// The rules let every matrix of results that we write be read back.
pub(super) fn add_entry(
    builder: &mut Builder<'_>,
    (row, column): (usize, usize),
    entry: Entry,
    called: impl FnOnce() -> String,
) -> Result<()> {
    use Semiring::{Inverse, Longest, Minimax, Reliable, Widest};

    let &GraphOptions { semiring, zeros, .. } = builder.options;
    let is_diagonal = row == column;
    let fault = |what: &str| Err(Error::new(ErrorKind::Content, format!("{} {what}", called())));
    match entry {
        Entry::Number(weight) if weight != Weight::ZERO => builder.add(row, column, weight),
        Entry::Number(zero) => match (semiring, zeros) {
            // The empty path, where a loop would be refused as a cycle.
            (Longest, _) if is_diagonal => Ok(()),
            (_, Some(_)) => builder.add(row, column, zero),
            // In a product, a zero and no arc give the same values.
            (Reliable | Inverse, None) => Ok(()),
            (_, None) if is_diagonal => Ok(()),
            (_, None) => fault(
                "is a zero off the diagonal, which could be an arc that costs nothing or no arc; \
                 pass --zeros edge or --zeros absent",
            ),
        },
        Entry::NotFinite(value) => match (semiring, value) {
            (Inverse, _) => fault(&format!("is {value}, and an inverse needs finite entries")),
            (Widest, f64::INFINITY) if !is_diagonal => {
                builder.note = Some("inf was read as no arc, not as an arc of unlimited width");
                Ok(())
            }
            (_, f64::INFINITY) | (Longest | Widest, f64::NEG_INFINITY) => Ok(()),
            (Minimax, f64::NEG_INFINITY) if is_diagonal => Ok(()),
            _ => fault(&format!("is {value}; write inf for no arc")),
        },
    }
}

impl From<Element> for Entry {
    fn from(element: Element) -> Self {
        let or_else =
            |weight: Option<Weight>, value| weight.map_or(Self::NotFinite(value), Self::Number);
        // Making an error for each `inf` of a sparse graph would take longer than all the rest.
        match element {
            Element::Single(value) if value.is_infinite() => Self::NotFinite(value.into()),
            Element::Double(value) if value.is_infinite() => Self::NotFinite(value),
            Element::Single(value) => or_else(value.try_into().ok(), value.into()),
            Element::Double(value) => or_else(value.try_into().ok(), value),
            Element::Integer(value) => Self::Number(value.into()),
        }
    }
}

/// Reads a square array, whose vertices count from 0 as its indices do.
pub(super) fn read_npy(bytes: &Bytes, options: &GraphOptions) -> Result<Contents> {
    let array = Array::parse(&bytes.content)?;
    if array.is_complex {
        let cause = "the array holds complex numbers, and the weights of a graph are real";
        return Err(Error::new(ErrorKind::Content, cause));
    }
    let side = match array.shape[..] {
        [rows, columns] if rows == columns => rows,
        ref shape => {
            let cause = format!("a graph needs a square matrix, and the shape is {shape:?}");
            return Err(Error::new(ErrorKind::Content, cause));
        }
    };
    let (weights, zeros) = match array.numbers.kind == Kind::Boolean {
        // Only a number leaves a doubt: `False` is no arc.
        true if options.zeros != Some(Zeros::Edge) => {
            (WeightSource::Unweighted, Some(Zeros::Absent))
        }
        _ => (WeightSource::Values, options.zeros),
    };
    let options = GraphOptions { zeros, ..options.clone() };
    let names = Names::Numbered(0..side);
    let mut builder = Builder::new(names, weights, Symmetry::General, &options, &bytes.budget)?;

    let entry = |place: usize| {
        let index = if array.column_major { place % side * side + place / side } else { place };
        Entry::from(array.numbers.get(index))
    };
    let mut places = (0..side).flat_map(|row| (0..side).map(move |column| (row, column)));
    let mut entries = Vec::new();
    for start in (0..side * side).step_by(BATCH) {
        let batch = start..(start + BATCH).min(side * side);
        batch.into_par_iter().map(entry).collect_into_vec(&mut entries);
        for (entry, (row, column)) in entries.drain(..).zip(&mut places) {
            add_entry(&mut builder, (row, column), entry, || {
                format!("the entry [{row}, {column}]")
            })?;
        }
    }
    Ok(builder.finish(Vec::new()))
}
