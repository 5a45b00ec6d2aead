//! Dense matrices, which have an entry for every pair of vertices, and `.npy` files of them.

use rayon::prelude::*;
use star_algos::graph::Weight;
use star_algos::paths::Goal;
use star_algos::paths::matrix_file::Meaning;

use super::Contents;
use super::builder::{Builder, Symmetry};
use crate::binary::{Element, Kind};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::names::Names;
use crate::graph::{GraphOptions, WeightSource, Zeros};
use crate::npy::Array;
use crate::text::Bytes;

/// This many elements of an array become entries at once, on all threads.
const BATCH: usize = 1 << 16;

/// An entry of a dense matrix.
pub(super) enum Entry {
    Number(Weight),
    NotFinite(f64),
}

/// Why an entry has [`Meaning::AbsentWithNote`].
pub(super) const NOTE: &str = "inf was read as no arc, not as an arc of unlimited width";

/// Takes in an entry as the goal reads it. `called` names it for a message.
pub(super) fn add_entry(
    builder: &mut Builder<'_>,
    (row, column): (usize, usize),
    entry: Entry,
    called: impl FnOnce() -> String,
) -> Result<()> {
    let value = match entry {
        Entry::Number(weight) if weight != Weight::ZERO => return builder.add(row, column, weight),
        Entry::Number(_) => 0.0,
        Entry::NotFinite(value) => value,
    };
    match builder.specials.meet(value, row == column) {
        Meaning::Edge => builder.add(row, column, Weight::ZERO)?,
        Meaning::Absent => {}
        Meaning::AbsentWithNote => builder.note = Some(NOTE),
        Meaning::Refused => return Err(refusal(builder.options.goal, value, &called())),
    }
    Ok(())
}

/// The error for an entry that has [`Meaning::Refused`].
pub(super) fn refusal(goal: Goal, value: f64, called: &str) -> Error {
    let cause = match goal {
        _ if value == 0.0 => format!(
            "{called} is a zero off the diagonal, which could be an arc that costs nothing or no \
             arc; pass --zeros edge or --zeros absent"
        ),
        Goal::Inverse => format!("{called} is {value}, and an inverse needs finite entries"),
        _ => format!("{called} is {value}; write inf for no arc"),
    };
    Error::new(ErrorKind::Content, cause)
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

/// What a message calls an entry of an array.
pub(super) fn called((row, column): (usize, usize)) -> String {
    format!("the entry [{row}, {column}]")
}

/// The side of an array that makes a graph, its weights, and the options by which it is read.
pub(super) fn as_graph(
    array: &Array<'_>,
    options: &GraphOptions,
) -> Result<(usize, WeightSource, GraphOptions)> {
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
    let weights = if options.unweighted { WeightSource::Unweighted } else { weights };
    Ok((side, weights, GraphOptions { zeros, ..options.clone() }))
}

/// Reads a square array, whose vertices count from 0 as its indices do.
pub(super) fn read_npy(bytes: &Bytes, options: &GraphOptions) -> Result<Contents> {
    let array = Array::parse(&bytes.content)?;
    let (side, weights, options) = as_graph(&array, options)?;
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
        for (entry, place) in entries.drain(..).zip(&mut places) {
            add_entry(&mut builder, place, entry, || called(place))?;
        }
    }
    Ok(builder.finish(Vec::new()))
}
