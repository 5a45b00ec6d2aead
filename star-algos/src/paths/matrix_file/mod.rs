//! A graph that stays in its file, as a square matrix of binary numbers.
//!
//! One survey tells all that a plan needs. A solve then reads rows where it wants them, in memory
//! that grows with the vertices alone. This serves star-io, and is not stable.

mod decimal;
mod file;
mod list;
mod number;
mod rows;
mod survey;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

pub use file::{Kind, Layout, MatrixFile};
pub use number::widen_half;
pub(crate) use rows::Rows;

use self::number::{Number, with_number};
use super::Result;
use crate::graph::{Direction, Graph, Weight};

/// What an entry that is zero or not finite stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// An edge. Only a zero can be one.
    Edge,
    /// No edge.
    Absent,
    /// No edge, which the user should be told.
    AbsentWithNote,
    /// Nothing: it is an error.
    Refused,
}

/// How the entries of a matrix make a graph.
#[derive(Debug)]
pub struct Reading<M> {
    /// Whether an entry also leads back.
    pub direction: Direction,
    /// If not, every edge weighs 1.
    pub is_weighted: bool,
    /// The other finite numbers that are edges. The rest are refused.
    pub domain: RangeInclusive<f64>,
    /// The meaning of 0, an infinity or NaN, given whether it lies on the diagonal.
    pub meaning: M,
}

/// The first entry that a [`Reading`] refuses, row after row.
#[derive(Debug)]
pub struct Refused {
    /// Its row and its column.
    pub place: (usize, usize),
    /// Its weight, or else the float that is not finite.
    pub entry: Result<Weight, f64>,
}

/// The graph of a [`MatrixFile`].
#[derive(Debug)]
pub struct DenseGraph {
    file: MatrixFile,
    is_weighted: bool,
    /// Off the diagonal, and on it.
    zero_is_edge: [bool; 2],
    edge_count: usize,
    has_note: bool,
    extremes: Graph,
    /// The size of the greatest weight.
    heaviest: f64,
    gain_and_loss: [f64; 2],
    list: OnceLock<Graph>,
}

impl DenseGraph {
    /// Reads the file once, on all threads.
    pub fn survey(
        file: MatrixFile,
        reading: &Reading<impl Fn(f64, bool) -> Meaning + Sync>,
    ) -> Result<Result<Self, Refused>> {
        let Reading { direction, is_weighted, .. } = *reading;
        let (domain, meaning) = (reading.domain.clone(), &reading.meaning as _);
        // Being generic no further, the loops are compiled with this crate's optimisation.
        Self::surveyed(file, &Reading { direction, is_weighted, domain, meaning })
    }

    fn surveyed(file: MatrixFile, reading: &survey::Rules<'_>) -> Result<Result<Self, Refused>> {
        let mut extremes = Graph::new(file.layout.side, reading.direction)?;
        let figures = match with_number!(file.layout, N => survey::survey::<N>(&file, reading))? {
            Ok(figures) => figures,
            Err(refused) => return Ok(Err(refused)),
        };
        let heaviest =
            figures.extremes.iter().map(|weight| weight.to_f64().abs()).fold(0.0, f64::max);
        figures.extremes.into_iter().try_for_each(|weight| extremes.add_edge(0, 0, weight))?;
        Ok(Ok(Self {
            file,
            is_weighted: reading.is_weighted,
            zero_is_edge: [false, true].map(|on| (reading.meaning)(0.0, on) == Meaning::Edge),
            edge_count: figures.edge_count,
            has_note: figures.has_note,
            extremes,
            heaviest,
            gain_and_loss: figures.gain_and_loss,
            list: OnceLock::new(),
        }))
    }

    /// The number of rows.
    pub fn vertex_count(&self) -> usize {
        self.file.layout.side
    }

    /// The number of entries that are edges.
    pub fn edge_count(&self) -> usize {
        self.edge_count
    }

    /// Whether edges lead one way or both.
    pub fn direction(&self) -> Direction {
        self.extremes.direction()
    }

    /// Whether some entry is [absent with a note](Meaning::AbsentWithNote).
    pub fn has_note(&self) -> bool {
        self.has_note
    }

    /// The same vertices, with a loop for each weight that decides how all can be kept: the least,
    /// the greatest, the nearest to zero, and one with the most decimals. So its weights have the
    /// form and the range that a list of all would have.
    pub(crate) fn extremes(&self) -> &Graph {
        &self.extremes
    }

    /// The sum of the positive weights, and that of the negative ones without its sign.
    pub(crate) fn gain_and_loss(&self) -> [f64; 2] {
        self.gain_and_loss
    }

    /// Tells the entries that are edges. The survey has ruled out what is refused.
    #[inline(always)]
    fn edge_test<N: Number>(&self, is_diagonal: bool) -> impl Fn(N) -> bool + use<N> {
        let zero_is_edge = self.zero_is_edge[usize::from(is_diagonal)];
        move |entry| entry.to_f64().is_finite() & ((entry != N::zeroed()) | zero_is_edge)
    }
}
