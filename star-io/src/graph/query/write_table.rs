//! An answer in full, as CSV or as a NumPy array.

use std::borrow::Cow;
use std::io::{self, Write};
use std::iter;

use star_algos::graph::Weight;

use super::GraphAnswer;
use super::answer::{Distances, Findings, Pairs};
use crate::csv_writer::{CsvFormat, CsvWriter};
use crate::npy;

impl GraphAnswer<'_> {
    /// Writes the whole result as a table with a header and exact numbers.
    ///
    /// | Question | A row |
    /// |---|---|
    /// | All pairs | A vertex, and its distance to each |
    /// | Paths from a vertex, or one path | `vertex`, `distance` |
    /// | Spanning forest | `from`, `to`, `weight` |
    /// | Triangles | `triangles` |
    /// | Components | `vertex`, and the first vertex of its `weak` and its `strong` component |
    pub fn write_csv(&self, out: impl Write, format: CsvFormat) -> io::Result<()> {
        let mut csv = CsvWriter::new(out, format);
        let (vertices, name) = (0..self.file.graph().vertex_count(), |v| self.file.name(v));
        let no_path = self.no_path().to_string();
        let cell = |distance: Option<&Weight>| match distance {
            Some(distance) => Cow::from(distance.to_string()),
            None => Cow::from(&no_path),
        };
        match &self.findings {
            Findings::Pairs(pairs) => {
                csv.record(iter::once("from".into()).chain(vertices.clone().map(name)))?;
                for source in vertices {
                    let row = fetch(pairs, source)?;
                    csv.record(
                        iter::once(name(source)).chain(row.iter().map(|d| cell(d.as_ref()))),
                    )?;
                }
            }
            Findings::Distances(distances) => {
                csv.record(["vertex", "distance"].map(Cow::from))?;
                for (vertex, distance) in distances.iter().enumerate() {
                    csv.record([name(vertex), cell(distance.as_ref())])?;
                }
            }
            Findings::Path(steps) => {
                csv.record(["vertex", "distance"].map(Cow::from))?;
                for (vertex, distance) in steps {
                    csv.record([name(*vertex), cell(Some(distance))])?;
                }
            }
            Findings::Forest { edges, .. } => {
                csv.record(["from", "to", "weight"].map(Cow::from))?;
                for edge in edges {
                    csv.record([name(edge.from), name(edge.to), cell(Some(&edge.weight))])?;
                }
            }
            Findings::Triangles(count) => {
                csv.record(["triangles".into()])?;
                csv.record([count.to_string().into()])?;
            }
            Findings::Components { weak, strong } => {
                csv.record(["vertex", "weak", "strong"].map(Cow::from))?;
                for vertex in vertices {
                    csv.record([vertex, weak.leaders[vertex], strong.leaders[vertex]].map(name))?;
                }
            }
        }
        csv.finish()
    }

    /// Writes distances as the nearest `float64`: a matrix for all pairs, with a row for each
    /// source, or a vector for one source. Any other answer is an error.
    ///
    /// [`GraphFile::write_names`](crate::GraphFile::write_names) gives the vertices in this order.
    pub fn write_npy(&self, mut out: impl Write) -> io::Result<()> {
        let vertices = self.file.graph().vertex_count();
        match &self.findings {
            Findings::Pairs(pairs) => {
                npy::write_header(&mut out, &[vertices, vertices])?;
                (0..vertices)
                    .try_for_each(|source| self.write_floats(&mut out, &fetch(pairs, source)?))
            }
            Findings::Distances(distances) => {
                npy::write_header(&mut out, &[vertices])?;
                self.write_floats(&mut out, distances)
            }
            _ => Err(io::Error::other("only the distances to all vertices make an array")),
        }
    }

    fn write_floats(&self, out: &mut impl Write, distances: &Distances) -> io::Result<()> {
        let no_path = self.no_path();
        let float = |distance: &Option<Weight>| match distance.as_ref().map(Weight::to_f64) {
            // It would read as no path.
            Some(value) if value.is_infinite() => {
                Err(io::Error::other("a distance is beyond the range of float64; use .csv"))
            }
            value => Ok(value.unwrap_or(no_path)),
        };
        let floats = distances.iter().map(float).collect::<io::Result<Vec<_>>>()?;
        out.write_all(bytemuck::cast_slice(&floats))
    }

    fn no_path(&self) -> f64 {
        self.question.semiring().unwrap_or_default().no_path()
    }
}

fn fetch(pairs: &Pairs, source: usize) -> io::Result<Distances> {
    (pairs.row)(source).map_err(io::Error::other)
}
