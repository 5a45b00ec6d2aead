//! Edge lists and CSV files: tables with an arc in each row.

use std::path::Path;

use star_algos::graph::Weight;

use super::builder::{Builder, PURPOSE, Symmetry};
use super::columns::Columns;
use super::lines::{self, Lines};
use super::roster::{Ordered, Roster};
use super::separator::Top;
use super::weights::WeightReader;
use super::{Contents, counts, direction, header, lookalikes};
use crate::error::{ErrorKind, Result, quoted};
use crate::graph::{GraphOptions, WeightSource};
use crate::options::ReadOptions;
use crate::table::{Cell, Comments, CsvTable};
use crate::text::{Bytes, Text};

const WEIGHT_REMEDY: &str = "; pass --weight for another column, or --unweighted";

/// The rows of a table, with their vertices as a roster numbers them.
#[derive(Default)]
struct Arcs<'t> {
    ends: Vec<[u32; 2]>,
    /// One for each arc, or none at all.
    weights: Vec<&'t str>,
}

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
        let roster = roster_of(declared, options)?;
        return build(&text, roster, Arcs::default(), None, text.notes.clone(), options);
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
    let mut roster = match &declared {
        Some(declared) => roster_of(declared, options)?,
        None => Roster::new(&table.text.budget),
    };
    let arcs = read_rows(&table, survey.rows, &columns, &mut roster, declared.as_ref(), options)?;

    if options.text.header.is_none() && !table.has_header() && declared.is_none() {
        notes.extend(counts::check_first_row(&table, columns.ends, &arcs.ends, roster.len())?);
    }
    notes.extend(columns.notes(&table, options));
    notes.extend(direction::note(&table, columns.has_arrows, options));
    let weights = columns.weight.map(|column| (&table, column));
    build(&table.text, roster, arcs, weights, notes, options)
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
        roster.number(name.into())?;
    }
    Ok(roster)
}

fn read_rows<'t>(
    table: &'t CsvTable,
    rows: usize,
    columns: &Columns,
    roster: &mut Roster<'t>,
    declared: Option<&Text>,
    options: &GraphOptions,
) -> Result<Arcs<'t>> {
    let (text, known) = (&table.text, roster.len());
    let mut arcs = Arcs {
        ends: text.budget.vec(rows, PURPOSE)?,
        weights: text.budget.vec(columns.weight.map_or(0, |_| rows), PURPOSE)?,
    };
    // `NA` may be Namibia, so only the user makes a word null here.
    let is_null = |cell: Cell<'_>| {
        cell.bare().is_empty() || options.text.nulls.is_some() && table.is_null(cell)
    };
    // Files that were joined end to end keep their headers.
    let seeks_header = table.has_header() && options.text.header.is_none();
    let mut cursor = table.all_rows();
    while let Some((offset, cells)) = cursor.next_checked() {
        let fault = |cause: String| text.error_at(offset, ErrorKind::Content, cause);
        if seeks_header && cells.iter().map(|cell| cell.bare()).eq(table.columns()) {
            let cause = "the header appears again; if this is an arc, pass --header yes";
            return Err(fault(cause.to_owned()));
        }
        let mut vertex = |column: usize| {
            let cell = cells[column];
            if is_null(cell) {
                return Err(fault(format!(
                    "column {} names no vertex",
                    quoted(&table.columns()[column])
                )));
            }
            let number = roster.number(cell.text())?;
            match declared {
                Some(file) if number as usize >= known => Err(fault(format!(
                    "the vertex {} is not in {}",
                    quoted(cell.bare()),
                    file.name
                ))),
                _ => Ok(number),
            }
        };
        let [from, to] = [vertex(columns.ends[0])?, vertex(columns.ends[1])?];
        arcs.ends.push(if columns.points_back(cells) { [to, from] } else { [from, to] });
        if let Some(cell) = columns.weight.map(|column| cells[column]) {
            // An empty cell, in the same place, is refused as missing.
            arcs.weights.push(if is_null(cell) { &cell.bare()[..0] } else { cell.bare() });
        }
    }
    Ok(arcs)
}

/// Makes the graph. `weights` is the table and the column that the arcs' weights came from.
fn build(
    text: &Text,
    roster: Roster<'_>,
    arcs: Arcs<'_>,
    weights: Option<(&CsvTable, usize)>,
    notes: Vec<String>,
    options: &GraphOptions,
) -> Result<Contents> {
    let Ordered { names, vertices, notes: about_names } = roster.into_ordered();
    let source = weights.map_or(WeightSource::Unweighted, |(table, column)| {
        WeightSource::Column(table.columns()[column].clone())
    });
    // Semicolons hint at decimal commas, beside which `1.234` is over a thousand.
    let doubts_points = weights.is_some_and(|(table, _)| table.delimiter() == b';');
    let cells = arcs.weights.iter().copied();
    let reader = WeightReader::new(text, cells, options.text.decimal, doubts_points)?;
    let reader = reader.advising(WEIGHT_REMEDY);

    let mut builder = Builder::new(names, source, Symmetry::General, options, &text.budget)?;
    for (index, ends) in arcs.ends.iter().enumerate() {
        let [from, to] = ends.map(|number| vertices[number as usize] as usize);
        match arcs.weights.get(index) {
            Some(cell) => {
                builder.add(from, to, reader.read(cell)?).map_err(|e| text.locate(cell, e))?;
            }
            None => builder.add(from, to, Weight::ONE)?,
        }
    }
    Ok(builder.finish([notes, about_names].concat()))
}
