//! Edge lists and CSV files: tables with an arc in each row.

use std::path::Path;

use rayon::prelude::*;
use star_algos::graph::Weight;

use super::builder::{Builder, PURPOSE, Symmetry};
use super::columns::Columns;
use super::ends::{Arcs, EndReader, wave_len};
use super::lines::{self, Lines};
use super::roster::{Name, Roster};
use super::separator::Top;
use super::weights::WeightReader;
use super::{Contents, counts, direction, header, lookalikes};
use crate::error::{Result, quoted};
use crate::graph::{GraphOptions, WeightSource};
use crate::options::ReadOptions;
use crate::table::{Chunk, Comments, CsvTable};
use crate::text::{Bytes, Text};

const WEIGHT_REMEDY: &str = "; pass --weight for another column, or --unweighted";

/// Reads a list of arcs. `is_csv` says that the user or the file's name calls it a table.
pub(super) fn read(
    text: Text,
    is_csv: bool,
    vertex_file: Option<&Path>,
    options: &GraphOptions,
) -> Result<Contents> {
    let declared = vertex_file.map(|path| read_vertex_file(path, &text, options)).transpose()?;
    if let Some(declared) = &declared
        && Top::new(&text, options)?.is_empty()
    {
        let Arcs { names, notes, .. } = Arcs::in_order(Vec::new(), roster_of(declared, options)?);
        let source = WeightSource::Unweighted;
        let builder = Builder::new(names, source, Symmetry::General, options, &text.budget)?;
        return Ok(builder.finish([text.notes.clone(), notes].concat()));
    }

    let mut table = open_table(text, is_csv, options)?;
    if let Some(declared) = &declared {
        table.text.notes.extend(declared.notes.iter().cloned());
        table.text.budget.claim(declared.content.len(), PURPOSE)?;
    }
    let survey = table.survey(&[]).map_err(|error| counts::blame(&table, &options.text, error))?;
    let mut notes = survey.notes;
    if options.format.is_none() && declared.is_none() {
        notes.extend(lookalikes::check_matrix(&table, survey.rows)?);
        lookalikes::check_first_cells(&table)?;
    }
    let columns = Columns::choose(&table, options)?;
    let reader = EndReader { table: &table, chunks: &survey.chunks, columns: &columns, options };
    let mut arcs = match &declared {
        Some(declared) => reader.read_declared(roster_of(declared, options)?, &declared.name)?,
        None => reader.read()?,
    };

    if options.text.header.is_none() && !table.has_header() && declared.is_none() {
        notes.extend(counts::check_first_row(&table, columns.ends, &arcs.ends, arcs.names.len())?);
    }
    notes.extend(columns.notes(&table, options));
    notes.extend(direction::note(&table, columns.has_arrows, options));
    notes.append(&mut arcs.notes);
    Ok(build(&table, &survey.chunks, arcs, columns.weight, options)?.finish(notes))
}

/// Finds the delimiter, the title and the header.
fn open_table(mut text: Text, is_csv: bool, options: &GraphOptions) -> Result<CsvTable> {
    let top = Top::new(&text, options)?;
    let delimiter = options.text.delimiter.or_else(|| top.delimiter(options.format, is_csv));
    let is_csv = is_csv || !top.is_empty() && !matches!(delimiter, Some(' ' | '\t'));
    let mut reading = ReadOptions { delimiter, ..options.text.clone() };
    if delimiter == Some(' ') && reading.skip.is_none() {
        let start = top.after_title();
        reading.skip = Some(start.map_or(0, |start| text.line_of(start) - 1));
        text.notes.extend(start.map(|start| lines::title_note(&text, start)));
    }

    let comments = if is_csv { Comments::Spaced } else { Comments::All };
    reading.header = Some(options.text.header.unwrap_or(false));
    let mut table = CsvTable::new(text, &reading, comments)?;
    if options.text.header.is_some() {
        return Ok(table);
    }
    if header::has_header(&table, is_csv, options)? {
        table.take_header()?;
        if !is_csv && !header::is_known_header(table.columns()) {
            let names: Vec<_> = table.columns().iter().take(2).map(|name| quoted(name)).collect();
            let note =
                format!("{} were read as names of columns (--header no)", names.join(" and "));
            table.text.notes.push(note);
        }
    } else if let Some(names) = table.commented_header()
        && names.len() == table.columns().len()
        && (header::is_known_header(&names)
            || names.iter().any(|n| Some(n) == options.weight.as_ref()))
    {
        table.name_columns(names);
    } else if options.text.skip.is_none() {
        header::refuse_title(&table)?;
    }
    Ok(table)
}

fn read_vertex_file(path: &Path, edges: &Text, options: &GraphOptions) -> Result<Text> {
    Bytes::open(path, edges.budget.remainder())?.into_text(options.text.encoding)
}

/// The vertices of an LDBC file: the first field of each line.
fn roster_of<'t>(declared: &'t Text, options: &GraphOptions) -> Result<Roster<'t>> {
    let mut roster = Roster::new(&declared.budget);
    let reading = ReadOptions { delimiter: options.text.delimiter, ..ReadOptions::default() };
    for name in Lines::new(declared, &reading).uncommented().filter_map(|l| l.fields().next()) {
        roster.number(Name::new(name.into()))?;
    }
    Ok(roster)
}

/// Makes the graph, with the weights of `column`. Each chunk's ends are freed as they go into it.
fn build<'t>(
    table: &'t CsvTable,
    chunks: &[Chunk],
    Arcs { ends, names, .. }: Arcs,
    column: Option<usize>,
    options: &'t GraphOptions,
) -> Result<Builder<'t>> {
    let text = &table.text;
    let source = column.map_or(WeightSource::Unweighted, |column| {
        WeightSource::Column(table.columns()[column].clone())
    });
    let mut builder = Builder::new(names, source, Symmetry::General, options, &text.budget)?;
    builder.expect(ends.iter().map(Vec::len).sum())?;
    let Some(column) = column else {
        ends.into_iter().try_for_each(|ends| builder.add_unweighted(&ends))?;
        return Ok(builder);
    };

    let cells = |chunk: &Chunk| weight_cells(table, chunk, column, options);
    let marked = chunks.iter().filter(|chunk| may_have_marks(table, chunk)).flat_map(cells);
    // Semicolons hint at decimal commas, beside which `1.234` is over a thousand.
    let reader = WeightReader::new(text, marked, options.text.decimal, table.delimiter() == b';')?;
    let reader = reader.advising(WEIGHT_REMEDY);

    let read_wave = |wave: &[Chunk]| -> Vec<Result<Vec<Weight>>> {
        wave.par_iter().map(|chunk| cells(chunk).map(|cell| reader.read(cell)).collect()).collect()
    };
    let mut ends = ends.into_iter();
    let mut add_wave = |wave: &[Chunk], weights: Vec<Result<Vec<Weight>>>| -> Result<()> {
        for ((chunk, weights), ends) in wave.iter().zip(weights).zip(&mut ends) {
            for (row, (weight, [from, to])) in weights?.into_iter().zip(ends).enumerate() {
                let locate = |error| text.locate(cells(chunk).nth(row).unwrap_or_default(), error);
                builder.add(from as usize, to as usize, weight).map_err(locate)?;
            }
        }
        Ok(())
    };
    // While one thread takes in a wave, the others read the next.
    let (mut wave, mut weights) = (&chunks[..0], Vec::new());
    for next in chunks.chunks(wave_len()) {
        let (added, read) = rayon::join(|| add_wave(wave, weights), || read_wave(next));
        added?;
        (wave, weights) = (next, read);
    }
    add_wave(wave, weights)?;
    Ok(builder)
}

/// A null becomes an empty cell in the same place, which is refused as missing.
fn weight_cells<'t>(
    table: &'t CsvTable,
    chunk: &Chunk,
    column: usize,
    options: &GraphOptions,
) -> impl Iterator<Item = &'t str> + use<'t> {
    let (mut rows, has_nulls) = (table.rows(chunk.bytes.clone()), options.text.nulls.is_some());
    std::iter::from_fn(move || {
        let cell = rows.next_checked()?.1[column];
        Some(if has_nulls && table.is_null(cell) { &cell.bare()[..0] } else { cell.bare() })
    })
}

/// Whether a cell of the chunk could have a point or a comma. Seeing that none has saves a pass.
fn may_have_marks(table: &CsvTable, chunk: &Chunk) -> bool {
    // Between commas, only a quoted cell holds one.
    let comma = if table.delimiter() == b',' { b'"' } else { b',' };
    memchr::memchr2(b'.', comma, &table.text.content.as_bytes()[chunk.bytes.clone()]).is_some()
}
