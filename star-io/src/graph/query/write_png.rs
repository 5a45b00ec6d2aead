//! An answer as a heat map.

use std::io::{self, Write};

use super::GraphAnswer;
use super::answer::Findings;
use crate::error::counted;
use crate::graph::Semiring;
use crate::plot::{HeatMap, Shrunk};

impl GraphAnswer<'_> {
    /// Draws the values of all pairs as a PNG, with a row for each source and a legend. Beyond
    /// 1,024 vertices a pixel shows the mean of a block. Any other answer is an error.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        if !matches!(self.findings, Findings::Pairs(_)) {
            return Err(io::Error::other("only the values of all pairs make a heat map"));
        }
        let (semiring, vertices) = (self.semiring(), self.file.graph().vertex_count());
        let (missing, axes) = match semiring {
            Semiring::Inverse => (None, format!("{vertices} by {vertices}")),
            _ => (Some(semiring.no_path()), counted(vertices, "vertex") + ", from row to column"),
        };
        let mut matrix = Shrunk::new(vertices);
        self.for_each_row(|source, row| {
            matrix.add_row(source, row, missing);
            Ok(())
        })?;
        let title = &format!("{}: {axes}", semiring.name());
        let name = &|vertex| self.file.shown_name(vertex);
        HeatMap { matrix: &matrix, title, missing: "no path", name }.write_png(out)
    }
}
