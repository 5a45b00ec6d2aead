//! An answer in full, as CSV.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};
use std::iter;

use rayon::prelude::*;
use star_algos::graph::Weight;

use super::GraphAnswer;
use super::answer::Findings;
use crate::csv_writer::{CsvFormat, CsvWriter};
use crate::graph::goal;

/// About this many cells of a matrix become text at once, on all threads.
const BATCH_CELLS: usize = 1 << 18;

impl GraphAnswer<'_> {
    /// Writes the whole result as a table with a header and all the digits of its numbers.
    ///
    /// | Question | A row |
    /// |---|---|
    /// | All pairs | A vertex, and the value of its path to each |
    /// | Paths from a vertex, or one path | `vertex`, `distance` |
    /// | Spanning forest | `from`, `to`, `weight` |
    /// | Triangles | `triangles` |
    /// | Components | `vertex`, and the first vertex of its `weak` and its `strong` component |
    pub fn write_csv(&self, out: impl Write, format: CsvFormat) -> io::Result<()> {
        let name = |vertex| self.file.names.get(vertex);
        match &self.findings {
            Findings::Pairs(_) => self.write_matrix(out, format, |source, csv| {
                let values = self.values(source)?;
                let cells =
                    values.iter().enumerate().map(|(v, value)| self.cell(value, v == source));
                csv.numbers(name(source), cells)
            }),
            Findings::Tree(tree) => table(out, format, ["vertex", "distance"], |csv| {
                let mut values = tree.values.iter().enumerate();
                values.try_for_each(|(v, value)| {
                    csv.numbers(name(v), [self.cell(value, v == tree.source)])
                })
            }),
            Findings::Path(steps) => table(out, format, ["vertex", "distance"], |csv| {
                steps
                    .iter()
                    .try_for_each(|(v, value)| csv.numbers(name(*v), [self.cell(value, true)]))
            }),
            Findings::Forest { edges, .. } => table(out, format, ["from", "to", "weight"], |csv| {
                edges.iter().try_for_each(|edge| {
                    csv.record([name(edge.from), name(edge.to), edge.weight.to_string().into()])
                })
            }),
            Findings::Triangles(count) => {
                table(out, format, ["triangles"], |csv| csv.record([count.to_string().into()]))
            }
            Findings::Components { weak, strong } => {
                table(out, format, ["vertex", "weak", "strong"], |csv| {
                    let mut rows =
                        (0..weak.leaders.len()).map(|v| [v, weak.leaders[v], strong.leaders[v]]);
                    rows.try_for_each(|row| csv.record(row.map(name)))
                })
            }
        }
    }

    /// Writes the name of the vertex before each target on its best path: in the layout of
    /// [`write_csv`](Self::write_csv) for all pairs, and as `vertex`, `predecessor` for one source.
    /// A source, and a target with no path, have an empty cell.
    ///
    /// All pairs must have been asked for [with predecessors](crate::GraphQuery::with_predecessors).
    pub fn write_predecessors_csv(&self, out: impl Write, format: CsvFormat) -> io::Result<()> {
        let name = |vertex: Option<usize>| vertex.map_or("".into(), |v| self.file.names.get(v));
        if let Findings::Pairs(_) = self.findings {
            return self.write_matrix(out, format, |source, csv| {
                csv.record(iter::once(Some(source)).chain(self.predecessors(source)?).map(name))
            });
        }
        let mut parents = self.predecessors(self.sources()?.start)?.into_iter().enumerate();
        table(out, format, ["vertex", "predecessor"], |csv| {
            parents.try_for_each(|(vertex, parent)| csv.record([Some(vertex), parent].map(name)))
        })
    }

    fn write_matrix(
        &self,
        mut out: impl Write,
        format: CsvFormat,
        write_row: impl Fn(usize, &mut CsvWriter<&mut Vec<u8>>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let vertices = self.file.vertex_count();
        if self.has_header {
            let names = (0..vertices).map(|vertex| self.file.names.get(vertex));
            let mut header = CsvWriter::new(&mut out, format)?;
            header.record(iter::once("from".into()).chain(names))?;
            header.finish()?;
        }

        let line = |source| {
            let mut line = Vec::new();
            let mut csv = CsvWriter::new(&mut line, format)?;
            write_row(source, &mut csv)?;
            csv.finish().map(|()| line)
        };
        let batch = (BATCH_CELLS / vertices.max(1)).max(rayon::current_num_threads());
        let rows = self.sources()?;
        for start in rows.clone().step_by(batch) {
            let sources = (start..rows.end.min(start + batch)).into_par_iter();
            let lines = sources.map(line).collect::<io::Result<Vec<_>>>()?;
            lines.iter().try_for_each(|line| out.write_all(line))?;
        }
        Ok(())
    }

    fn cell<'v>(&self, value: &'v Option<Weight>, is_diagonal: bool) -> Cell<'v> {
        Cell(value.as_ref().ok_or_else(|| goal::in_place_of_value(self.goal(), is_diagonal)))
    }
}

/// A value, or the float that stands for none.
struct Cell<'v>(Result<&'v Weight, f64>);

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Ok(value) => value.fmt(f),
            Err(float) => float.fmt(f),
        }
    }
}

fn table<W: Write, const N: usize>(
    out: W,
    format: CsvFormat,
    header: [&str; N],
    write_rows: impl FnOnce(&mut CsvWriter<W>) -> io::Result<()>,
) -> io::Result<()> {
    let mut csv = CsvWriter::new(out, format)?;
    csv.record(header.map(Cow::from))?;
    write_rows(&mut csv)?;
    csv.finish()
}
