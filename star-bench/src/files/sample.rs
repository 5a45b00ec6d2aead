//! Generated files, each with what a right reading of it finds.

use std::fmt::Write as _;
use std::io::{self, Write};

use rayon::prelude::*;
use star_machine::Device;
use star_machine::io::{CsvTable, GraphFile, GraphOptions, Query, ReadOptions};
use tempfile::NamedTempFile;

use crate::names::named;
use crate::random::Stream;
use crate::{Error, Result};

const REGIONS: [&str; 5] = ["north", "east", "south", "west", "overseas"];
const ARCS_PER_VERTEX: usize = 10;

named! {
    /// The first part of a case's name.
    Kind {
        /// Orders: a number, a date, one of a few words, a decimal, a count and a flag.
        Table = "table",
        /// The same, with a text that differs in each row.
        TableWithText = "table-text",
        /// Random arcs between numbered vertices.
        Edges = "edges",
        WeightedEdges = "edges-weighted",
        /// The vertices have words for names.
        NamedEdges = "edges-named",
    }
}

impl Kind {
    /// The rows at which the targets are set: a little over 1 GB of a table, or 50 million arcs.
    pub fn usual_rows(self) -> usize {
        match self {
            Self::Table => 25_000_000,
            Self::TableWithText => 18_000_000,
            _ => 50_000_000,
        }
    }

    pub fn most_bytes(self, rows: usize) -> u128 {
        rows as u128 * if self.is_table() { 64 } else { 24 }
    }

    fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::TableWithText)
    }

    /// Appends one of `rows` rows, and gives its part of the file's checksum.
    fn write_row(self, row: usize, rows: usize, text: &mut String) -> u64 {
        let random = |stream, bound| Stream(stream).below(bound, row);
        if !self.is_table() {
            let [from, to] = [0, 1].map(|end| random(end, rows.div_ceil(ARCS_PER_VERTEX)));
            let weight = if self == Self::WeightedEdges { 1 + random(2, 1000) } else { 1 };
            let _ = match self {
                Self::Edges => writeln!(text, "{from}\t{to}"),
                Self::WeightedEdges => writeln!(text, "{from} {to} {weight}"),
                _ => writeln!(text, "v{from} v{to}"),
            };
            return checksum(from, to, weight);
        }
        let (year, month, day) = (2000 + random(0, 25), 1 + random(1, 12), 1 + random(2, 28));
        let (region, cents) = (REGIONS[random(3, REGIONS.len())], random(4, 100_000));
        let (count, is_paid, price) = (random(5, 100), random(6, 2) == 0, cents / 100);
        let _ =
            write!(text, "{row},{year}-{month:02}-{day:02},{region},{price}.{:02}", cents % 100);
        let _ = write!(text, ",{count},{is_paid}");
        let code =
            (self == Self::TableWithText).then(|| format!("ref-{:012x}", random(7, 1 << 48)));
        let _ = code.iter().try_for_each(|code| write!(text, ",{code}"));
        text.push('\n');
        let is_chosen = row >= 1 && year >= 2010 && region != "east" && cents > 1050 && is_paid;
        if is_chosen && code.is_none_or(|code| *code < *"ref-c") { count as u64 } else { 0 }
    }
}

fn checksum(from: usize, to: usize, weight: usize) -> u64 {
    Stream(8).at((from << 32 ^ to) as u64).wrapping_mul(weight as u64)
}

/// A temporary file.
pub(super) struct Sample {
    kind: Kind,
    file: NamedTempFile,
    pub bytes: usize,
    /// The sum that the query finds, or that of a hash of each arc.
    checksum: u64,
}

impl Sample {
    pub fn write(kind: Kind, rows: usize) -> Result<Self> {
        let no_room = |error| Error::Unavailable(format!("cannot write a temporary file: {error}"));
        Self::try_write(kind, rows).map_err(no_room)
    }

    fn try_write(kind: Kind, rows: usize) -> io::Result<Self> {
        const ROWS_AT_ONCE: usize = 1 << 16;
        let mut sample = Self { kind, file: NamedTempFile::new()?, bytes: 0, checksum: 0 };
        if kind.is_table() {
            let code = if kind == Kind::TableWithText { ",code" } else { "" };
            writeln!(sample.file, "id,day,region,price,count,paid{code}")?;
        }
        for start in (0..rows).step_by(ROWS_AT_ONCE) {
            let some = (start..rows.min(start + ROWS_AT_ONCE)).into_par_iter();
            let parts = some.fold(Default::default, |(mut text, sum): (String, u64), row| {
                let sum = sum.wrapping_add(kind.write_row(row, rows, &mut text));
                (text, sum)
            });
            for (text, sum) in parts.collect::<Vec<_>>() {
                sample.file.write_all(text.as_bytes())?;
                sample.checksum = sample.checksum.wrapping_add(sum);
            }
        }
        // The system would otherwise write it to the disk while it is being timed.
        sample.file.as_file().sync_all()?;
        sample.bytes = sample.file.as_file().metadata()?.len() as usize;
        Ok(sample)
    }

    /// Makes a graph of the file, or answers a query on all of its columns. The result is a check.
    pub fn load(&self, device: &Device) -> Result<Box<dyn FnOnce() -> bool + '_>> {
        if self.kind.is_table() {
            let mut query = Query::default().sum("count").filter(
                "id >= 1 and day >= '2010-01-01' and region <> 'east' and price > 10.5 and paid",
            )?;
            if self.kind == Kind::TableWithText {
                query = query.filter("code < 'ref-c'")?;
            }
            let table = CsvTable::open(self.file.path(), &ReadOptions::default())?;
            let sum = query.run(device, &table)?.sum("count").map(ToString::to_string);
            return Ok(Box::new(move || {
                sum.and_then(|s| s.parse().ok()).unwrap_or(0) == self.checksum
            }));
        }
        let mut options = GraphOptions::default();
        // A small file's first arc could by chance pass for the counts of the others.
        options.text.header = Some(false);
        let file = GraphFile::open(self.file.path(), &options)?;
        Ok(Box::new(move || {
            let number = |vertex| file.name(vertex)?.trim_start_matches('v').parse::<u32>().ok();
            let numbers: Option<Vec<_>> = (0..file.graph().vertex_count()).map(number).collect();
            numbers.is_some_and(|numbers| {
                let sums = file.graph().edges().map(|edge| {
                    let [from, to] = [edge.from, edge.to].map(|vertex| numbers[vertex] as usize);
                    checksum(from, to, edge.weight.to_f64() as usize)
                });
                sums.fold(0, u64::wrapping_add) == self.checksum
            })
        }))
    }
}
