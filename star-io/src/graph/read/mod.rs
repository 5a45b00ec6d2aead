//! The readers of graph files.
//!
//! Each finds the entries of its format and hands them to one `Builder`, which applies the options.

mod arc_table;
mod builder;
mod columns;
mod counts;
mod dense;
mod dimacs;
mod direction;
mod ends;
mod header;
mod in_place;
mod integers;
mod lines;
mod lookalikes;
mod matrix_market;
mod roster;
mod separator;
mod short_names;
mod specials;
mod weights;

use std::path::{Path, PathBuf};

use star_algos::graph::Graph;
use star_algos::paths::matrix_file::DenseGraph;

pub(super) use self::builder::edge_bytes;
pub(super) use self::in_place::{Need, survey};
use self::lines::Lines;
pub(super) use self::specials::Specials;
use super::names::Names;
use super::{GraphFormat, GraphOptions, WeightSource};
use crate::error::{Error, ErrorKind, Result};
use crate::npy;
use crate::text::{Bytes, Text};

/// What a reader found.
pub(super) struct Contents {
    pub edges: Edges,
    pub names: Names,
    pub entries: usize,
    pub weights: WeightSource,
    pub specials: Specials,
    pub notes: Vec<String>,
}

/// Where the edges of a graph are.
pub(super) enum Edges {
    Listed(Graph),
    /// They are still the entries of a matrix in its file.
    InFile(Box<DenseGraph>),
}

pub(super) fn read(
    bytes: Bytes,
    vertex_file: Option<&Path>,
    options: &GraphOptions,
) -> Result<Contents> {
    let named = format_by_name(&bytes.name);
    let is_npy = bytes.content.starts_with(npy::MAGIC) || named == Some(GraphFormat::Npy);
    if options.format.map_or(is_npy, |format| format == GraphFormat::Npy) {
        refuse_weight_column(options, "a .npy file")?;
        return dense::read_npy(&bytes, options);
    }

    let text = bytes.into_text(options.text.encoding)?;
    if text.content.trim_start().is_empty() && vertex_file.is_none() {
        return Err(Error::new(ErrorKind::Content, "the file is empty"));
    }
    match options.format.or_else(|| format_by_content(&text, options)).or(named) {
        Some(GraphFormat::MatrixMarket) => {
            refuse_weight_column(options, "a Matrix Market file")?;
            matrix_market::read(&text, options)
        }
        Some(GraphFormat::Dimacs) => {
            refuse_weight_column(options, "a DIMACS file")?;
            dimacs::read(&text, options)
        }
        format => arc_table::read(text, format == Some(GraphFormat::Csv), vertex_file, options),
    }
}

/// The list of vertices beside an LDBC edge file, if there is one.
pub(super) fn vertex_file(edge_file: &Path) -> Option<PathBuf> {
    let unpacked = without_gz(edge_file);
    if !unpacked.extension()?.eq_ignore_ascii_case("e") {
        return None;
    }
    let mut beside = ["v", "V", "v.gz"].into_iter().map(|end| unpacked.with_extension(end));
    beside.find(|path| path.exists())
}

fn without_gz(path: &Path) -> PathBuf {
    let is_packed = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
    if is_packed { path.with_extension("") } else { path.to_owned() }
}

/// The format that a file's extension names.
fn format_by_name(name: &str) -> Option<GraphFormat> {
    without_gz(Path::new(name)).extension()?.to_str()?.parse().ok()
}

/// The format that announces itself in the first lines, whatever the file is called.
fn format_by_content(text: &Text, options: &GraphOptions) -> Option<GraphFormat> {
    let lines = || Lines::new(text, &options.text);
    if matrix_market::seek_banner(&mut lines()).is_some() {
        return Some(GraphFormat::MatrixMarket);
    }
    dimacs::is_announced(lines()).then_some(GraphFormat::Dimacs)
}

fn refuse_weight_column(options: &GraphOptions, file: &str) -> Result<()> {
    if options.weight.is_none() {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Query, format!("{file} has no columns for --weight to choose from")))
}
