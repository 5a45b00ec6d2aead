//! The vertices at the ends of a table's arcs, found on all threads.

use rayon::prelude::*;

use super::builder::PURPOSE;
use super::columns::Columns;
use super::integers::{self, Ranking};
use super::roster::{Name, Ordered, Roster};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::graph::GraphOptions;
use crate::graph::names::Names;
use crate::table::{Cell, Chunk, CsvTable};

/// Rows that are read, and their names fetched, before those are sought.
const BATCH: usize = 128;
/// A new name is fetched while so many before it are numbered.
const LEAD: usize = 16;

/// For each chunk of a table, the two ends of each row.
pub(super) type Ends = Vec<Vec<[u32; 2]>>;

/// The arcs of a table, between vertices in their final order.
pub(super) struct Arcs {
    pub ends: Ends,
    pub names: Names,
    pub notes: Vec<String>,
}

impl Arcs {
    /// Takes ends as `roster` has numbered them.
    pub fn in_order(mut ends: Ends, roster: Roster<'_>) -> Self {
        let Ordered { names, vertices, notes } = roster.into_ordered();
        if let Some(vertices) = vertices {
            renumber(&mut ends, |number| vertices[number as usize]);
        }
        Self { ends, names, notes }
    }
}

/// The chunks that the threads read together, before one thread takes in what they found.
pub(super) fn wave_len() -> usize {
    4 * rayon::current_num_threads()
}

fn renumber(ends: &mut Ends, vertex: impl Fn(u32) -> u32 + Sync) {
    ends.par_iter_mut().for_each(|ends| ends.iter_mut().for_each(|arc| *arc = arc.map(&vertex)));
}

/// A table whose rows are known to be sound.
pub(super) struct EndReader<'r, 't> {
    pub table: &'t CsvTable,
    pub chunks: &'r [Chunk],
    pub columns: &'r Columns,
    pub options: &'r GraphOptions,
}

/// What a thread found in one chunk.
struct Found<'t> {
    ends: Vec<[u32; 2]>,
    /// The names that the roster lacked, in the order of the file, each with its row and its end.
    new: Vec<(usize, usize, Name<'t>)>,
}

impl<'t> EndReader<'_, 't> {
    /// The arcs, between the vertices that they name.
    pub fn read(&self) -> Result<Arcs> {
        self.claim()?;
        let as_integers: Option<Ends> = self.chunks.par_iter().map(|c| self.integers(c)).collect();
        if let Some(mut ends) = as_integers
            && let Some(ranking) = Ranking::of(&ends, &self.table.text.budget)?
        {
            renumber(&mut ends, |integer| ranking.rank(integer));
            return Ok(Arcs { ends, names: ranking.names(), notes: Vec::new() });
        }
        self.by_name(Roster::new(&self.table.text.budget), None)
    }

    /// The arcs, between the vertices that `file` has declared.
    pub fn read_declared(&self, roster: Roster<'t>, file: &str) -> Result<Arcs> {
        self.claim().and_then(|()| self.by_name(roster, Some(file)))
    }

    fn claim(&self) -> Result<()> {
        let rows = self.chunks.last().map_or(0, |last| last.rows.end);
        self.table.text.budget.claim(rows * size_of::<[u32; 2]>(), PURPOSE)
    }

    /// The names themselves, if all are plain integers, as in most large files.
    fn integers(&self, chunk: &Chunk) -> Option<Vec<[u32; 2]>> {
        let (mut rows, mut ends) = (self.table.rows(chunk.bytes.clone()), Vec::new());
        ends.try_reserve_exact(chunk.rows.len()).ok()?;
        while let Some((offset, cells)) = rows.next_checked() {
            // Reading by name reports any fault.
            let [from, to] = self.cells(offset, cells).ok()?;
            let (from, to) = (integers::plain(&from.text())?, integers::plain(&to.text())?);
            ends.push(if self.columns.points_back(cells) { [to, from] } else { [from, to] });
        }
        Some(ends)
    }

    /// The threads look names up, and only the new ones wait for their turn to be numbered.
    fn by_name(&self, mut roster: Roster<'t>, declared_in: Option<&str>) -> Result<Arcs> {
        let mut all = Vec::new();
        for wave in self.chunks.chunks(wave_len()) {
            let found: Vec<_> = wave.par_iter().map(|chunk| self.look_up(chunk, &roster)).collect();
            for (chunk, found) in wave.iter().zip(found) {
                let Found { mut ends, new } = found?;
                if let Some((file, (row, _, name))) = declared_in.zip(new.first()) {
                    return Err(self.undeclared(chunk, *row, name, file));
                }
                let mut new = new.into_iter();
                while let Some((row, end, name)) = new.next() {
                    if let Some((.., later)) = new.as_slice().get(LEAD) {
                        roster.fetch(later);
                    }
                    ends[row][end] = roster.number(name)?;
                }
                all.push(ends);
            }
        }
        Ok(Arcs::in_order(all, roster))
    }

    fn look_up(&self, chunk: &Chunk, roster: &Roster<'t>) -> Result<Found<'t>> {
        let mut found = Found { ends: vec![[0; 2]; chunk.rows.len()], new: Vec::new() };
        let (mut rows, mut batch) = (self.table.rows(chunk.bytes.clone()), Vec::new());
        let mut row = 0;
        while let Some((offset, cells)) = rows.next_checked() {
            let start = usize::from(self.columns.points_back(cells));
            for (cell, end) in self.cells(offset, cells)?.into_iter().zip([start, 1 - start]) {
                let name = Name::new(cell.text());
                roster.fetch(&name);
                batch.push((row, end, name));
            }
            row += 1;
            if row % BATCH == 0 || row == chunk.rows.len() {
                for (row, end, name) in batch.drain(..) {
                    match roster.find(&name) {
                        Some(number) => found.ends[row][end] = number,
                        None => found.new.push((row, end, name)),
                    }
                }
            }
        }
        Ok(found)
    }

    /// The two cells that name vertices, of the row at `offset`.
    #[inline(always)]
    fn cells(&self, offset: usize, cells: &[Cell<'t>]) -> Result<[Cell<'t>; 2]> {
        let (table, options) = (self.table, &self.options.text);
        let fault = |cause: String| Err(table.text.error_at(offset, ErrorKind::Content, cause));
        // Files that were joined end to end keep their headers.
        let seeks_header = table.has_header() && options.header.is_none();
        if seeks_header && table.repeats_header(cells) {
            return fault("the header appears again; if this is an arc, pass --header yes".into());
        }
        for column in self.columns.ends {
            let cell = cells[column];
            // `NA` may be Namibia, so only the user makes a word null here.
            if cell.bare().is_empty() || options.nulls.is_some() && table.is_null(cell) {
                return fault(format!(
                    "column {} names no vertex",
                    quoted(&table.columns()[column])
                ));
            }
        }
        let [from, to] = self.columns.ends;
        Ok([cells[from], cells[to]])
    }

    fn undeclared(&self, chunk: &Chunk, row: usize, name: &Name<'_>, file: &str) -> Error {
        let mut rows = self.table.rows(chunk.bytes.clone());
        let offset = std::iter::from_fn(|| Some(rows.next_checked()?.0)).nth(row).unwrap_or(0);
        let cause = format!("the vertex {} is not in {file}", quoted(name.text.trim()));
        self.table.text.error_at(offset, ErrorKind::Content, cause)
    }
}
