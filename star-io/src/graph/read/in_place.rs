//! A `.npy` matrix that stays in its file, so that it may be larger than memory.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use star_algos::graph::{Direction, Weight};
use star_algos::paths::Goal;
use star_algos::paths::matrix_file::{DenseGraph, Layout, MatrixFile, Reading, Refused};

use super::dense::{self, NOTE};
use super::{Contents, Edges, Specials};
use crate::binary::Numbers;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::graph::goal::{out_of_domain, refuses};
use crate::graph::names::Names;
use crate::graph::{GraphFormat, GraphOptions, WeightSource};
use crate::npy::{self, Array};

/// NumPy itself refuses a header of more than 10,000 bytes.
const HEAD_BYTES: u64 = 1 << 17;
/// Where more than one in this many pairs has an arc, no sparse method gains enough to repay the list.
const PAIRS_FOR_AN_ARC: usize = 8;
/// A list that is not needed may take one in this many bytes of the memory.
const MEMORY_FOR_A_LIST: usize = 8;

/// What a query needs of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graph) enum Need {
    Edges,
    Rows,
    /// Rows will do, but few edges are solved sooner as a list.
    Either,
}

/// Looks through the file at `path`, if it is a matrix whose rows can be read from there and that
/// meets the `need`. Anything else is left to the readers of whole files, errors in opening too.
pub(in crate::graph) fn survey(
    path: &Path,
    need: Need,
    options: &GraphOptions,
) -> Result<Option<Contents>> {
    let suits = options.format.is_none_or(|format| format == GraphFormat::Npy)
        && options.weight.is_none()
        && need != Need::Edges;
    let Some((file, head, length)) = suits.then(|| open_npy(path)).flatten() else {
        return Ok(None);
    };
    let array = Array::parse_head(&head, length)?;
    let (side, weights, options) = dense::as_graph(&array, options)?;
    let (Numbers { kind, width, big_endian, data }, column_major) =
        (array.numbers, array.column_major);
    let start = (head.len() - data.len()) as u64;
    let file =
        MatrixFile::new(file, Layout { start, side, column_major, kind, width, big_endian })?;

    let is_weighted = weights != WeightSource::Unweighted;
    let has_probabilities = is_weighted && options.goal == Goal::Reliable;
    let specials = Specials::unknown(&options);
    let reading = Reading {
        direction: if options.undirected { Direction::Undirected } else { Direction::Directed },
        is_weighted,
        domain: if has_probabilities { 0.0..=1.0 } else { f64::MIN..=f64::MAX },
        meaning: |value, is_diagonal| specials.meaning(value, is_diagonal),
    };
    let matrix =
        DenseGraph::survey(file, &reading)?.map_err(|entry| refusal(entry, options.goal))?;

    let (entries, notes) = (matrix.edge_count(), matrix.has_note().then(|| NOTE.to_owned()));
    let edges = match need == Need::Either && repays_list(&matrix, &options) {
        true => Edges::Listed(matrix.read_list()?),
        false => Edges::InFile(Box::new(matrix)),
    };
    let (names, notes) = (Names::Numbered(0..side), Vec::from_iter(notes));
    Ok(Some(Contents { edges, names, entries, weights, specials, notes }))
}

/// The file, its first bytes and its length, if it is a plain file that starts as `.npy` does.
fn open_npy(path: &Path) -> Option<(File, Vec<u8>, u64)> {
    // What is read from a pipe would be lost to the next reader.
    if path == Path::new("-") || !path.is_file() {
        return None;
    }
    let (file, mut head) = (File::open(path).ok()?, Vec::new());
    (&file).take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    let length = file.metadata().ok()?.len();
    head.starts_with(npy::MAGIC).then_some((file, head, length))
}

fn repays_list(matrix: &DenseGraph, options: &GraphOptions) -> bool {
    matrix.edge_count() <= matrix.vertex_count().saturating_pow(2) / PAIRS_FOR_AN_ARC
        && matrix.list_bytes() <= Budget::new(options.text.memory_limit).left() / MEMORY_FOR_A_LIST
}

fn refusal(Refused { place, entry }: Refused, goal: Goal) -> Error {
    let weight = entry.as_ref().unwrap_or(&Weight::ZERO);
    match refuses(goal, weight) {
        Some(domain) => {
            let ends = [place.0, place.1].map(|vertex| vertex.to_string().into());
            out_of_domain(ends, &weight.to_string(), domain)
        }
        None => dense::refusal(goal, entry.err().unwrap_or(0.0), &dense::called(place)),
    }
}
