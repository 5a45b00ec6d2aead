//! A column of a CSV file, or two for complex samples.

use rayon::prelude::*;
use star_algos::paths::Precision;

use super::places::Places;
use super::{Contents, PURPOSE, wrong};
use crate::cell::{self, Decimal, Look, Numeral};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::options::DecimalMark;
use crate::signal::SignalOptions;
use crate::signal::file::Source;
use crate::signal::samples::{Floats, Form, Samples};
use crate::table::{Cell, Comments, CsvTable, Survey};
use crate::text::Text;

pub(super) fn read(text: Text, options: &SignalOptions) -> Result<Contents> {
    let table = CsvTable::new(text, &options.text, Comments::None)?;
    let places = if options.column.is_none() { Places::of(&table) } else { None };
    let columns = match &places {
        Some(places) => places.parts.clone(),
        None => choose_columns(&table, options)?,
    };
    if options.text.header.is_none() {
        columns.iter().try_for_each(|&column| refuse_gap_as_header(&table, column))?;
    }
    let survey = table.survey(&columns)?;
    if survey.rows == 0 {
        return Err(no_rows());
    }
    let floats = Floats::Double(read_numbers(&table, &columns, &survey)?);
    let (shape, axes) = match &places {
        Some(places) => (places.shape(&table, survey.rows)?, places.transformed_axes()),
        None => (vec![survey.rows], vec![0]),
    };
    let form = Form { precision: Precision::F64, is_complex: columns.len() == 2 };
    let names = columns.iter().map(|&column| table.columns()[column].clone()).collect();
    let (samples, source) = (Samples { shape, form, floats }, Source::Columns(names));
    Ok(Contents { samples, source, axes, rate: None, notes: survey.notes })
}

fn no_rows() -> Error {
    wrong("the signal has no samples: there are no rows below the header")
}

/// The columns that the options name, or else the only one with numbers.
fn choose_columns(table: &CsvTable, options: &SignalOptions) -> Result<Vec<usize>> {
    let all = 0..table.columns().len();
    if options.column.is_some() {
        let names = options.column.iter().chain(&options.imaginary);
        return names.map(|name| table.find_or_count(name)).collect();
    } else if all.len() == 1 {
        return Ok(vec![0]);
    }
    let rows = table.survey(&[])?.rows;
    let numeric: Vec<_> = all.clone().into_par_iter().filter(|&c| table.has_number(c)).collect();
    let cause = match numeric.len() {
        1 => return Ok(numeric),
        _ if rows == 0 => return Err(no_rows()),
        0 => format!("no column holds numbers; the columns are {}", table.listed(all)),
        _ if rows == 1 && !table.has_header() => {
            "the numbers are all in one row; put each sample on a line of its own".to_owned()
        }
        _ => format!("several columns hold numbers: {}; pass --column", table.listed(numeric)),
    };
    Err(Error::new(ErrorKind::Query, cause))
}

/// A first sample such as `NaN` would pass for the name of its column, and so be lost.
fn refuse_gap_as_header(table: &CsvTable, column: usize) -> Result<()> {
    let name = &table.columns()[column];
    let is_gap = cell::is_numeric(name) && !cell::is_number(name)
        || cell::look(name) == Look::Placeholder && table.columns().len() == 1;
    if !is_gap {
        return Ok(());
    }
    let doubt =
        "could be a column's name or a gap in the signal; if it is a name, pass --header yes";
    let offset = table.text.content.find(name.as_str()).unwrap_or(0);
    Err(table.text.error_at(offset, ErrorKind::Content, format!("{} {doubt}", quoted(name))))
}

/// The cells of `columns` as floats, row after row.
fn read_numbers(table: &CsvTable, columns: &[usize], survey: &Survey) -> Result<Vec<f64>> {
    let readings = columns
        .iter()
        .zip(&survey.profiles)
        .map(|(&column, profile)| table.likeliest_mark(column, profile).map(|mark| (column, mark)));
    let readings = readings.collect::<Result<Vec<_>>>()?;
    let mut numbers = table.text.budget.zeros(survey.rows * columns.len(), PURPOSE)?;

    let mut rest = numbers.as_mut_slice();
    let lengths = survey.chunks.iter().map(|chunk| chunk.rows.len() * columns.len());
    let parts: Vec<_> = lengths.filter_map(|length| rest.split_off_mut(..length)).collect();
    let first_fault = parts.into_par_iter().zip(&survey.chunks).find_map_first(|(part, chunk)| {
        let mut rows = table.rows(chunk.bytes.clone());
        for sample in part.chunks_mut(columns.len()) {
            let (offset, cells) = rows.next_checked()?;
            for (float, &(column, mark)) in sample.iter_mut().zip(&readings) {
                let cell = cells[column];
                match number(cell.bare(), mark).filter(|n| n.is_finite() && !table.is_null(cell)) {
                    Some(number) => *float = number,
                    None => return Some((offset, fault(table, column, cell, mark))),
                }
            }
        }
        None
    });
    match first_fault {
        Some((offset, cause)) => Err(table.text.error_at(offset, ErrorKind::Content, cause)),
        None => Ok(numbers),
    }
}

/// The nearest float. Most numbers have no comma, and need not be taken apart.
pub(super) fn number(text: &str, mark: DecimalMark) -> Option<f64> {
    let plain = (mark == DecimalMark::Point).then(|| text.parse().ok()).flatten();
    plain.or_else(|| Some(Decimal::from_numeral(&Numeral::parse(text, mark)?).to_f64()))
}

/// Why `cell` is no sample.
fn fault(table: &CsvTable, column: usize, cell: Cell<'_>, mark: DecimalMark) -> String {
    let (text, name) = (cell.bare(), quoted(&table.columns()[column]));
    let is_gap = table.is_null(cell) || cell::look(text) == Look::Placeholder;
    let what = match text {
        "" => return format!("column {name} has a gap, and a transform needs every sample"),
        _ if is_gap => "is a gap, and a transform needs every sample",
        _ if Numeral::parse(text, mark).is_some() => "is beyond the range of a 64-bit float",
        _ if cell::is_number(text) => "has another decimal mark than the rest (--decimal)",
        _ if number(text, mark).is_some() => "is not finite, as every sample must be",
        _ if text.contains(' ') && text.split_whitespace().all(cell::is_number) => {
            "is not a number; if spaces separate the columns, pass --delimiter space"
        }
        _ => "is not a number",
    };
    format!("{} in column {name} {what}", quoted(text))
}
