//! Tables that would give a signal, though perhaps not the one that was meant.

use crate::cell::{self, Look};
use crate::error::{ErrorKind, Result, quoted};
use crate::signal::SignalOptions;
use crate::table::CsvTable;
use crate::text::next_line;

/// How much equal steps may differ, as a share of their size: times are often rounded.
const STEP_TOLERANCE: f64 = 0.05;

/// A first sample such as `NaN` or `1.O` would pass for the name of its column, and so be lost.
/// A name that only starts like a number gets a note.
pub(super) fn check_name(
    table: &CsvTable,
    column: usize,
    options: &SignalOptions,
) -> Result<Option<String>> {
    let name = &table.columns()[column];
    let is_given = options.column.iter().chain(&options.imaginary).any(|given| given == name);
    if options.text.header.is_some() || is_given || cell::is_number(name) {
        return Ok(None);
    }
    let offset = table.text.content.find(name.as_str()).unwrap_or(0);
    let other = match cell::look(name) {
        _ if cell::is_numeric(name) => "a gap in the signal",
        Look::Placeholder if table.columns().len() == 1 => "a gap in the signal",
        _ if is_nearly_a_number(name) => "a mistyped sample",
        Look::Quantity => {
            let (name, line) = (quoted(name), table.text.line_of(offset));
            return Ok(Some(format!(
                "{name} on line {line} was read as a column's name, not as a sample (--header)"
            )));
        }
        _ => return Ok(None),
    };
    let cause = format!(
        "{} could be a column's name or {other}; if it is a name, pass --header yes",
        quoted(name)
    );
    Err(table.text.error_at(offset, ErrorKind::Content, cause))
}

/// Whether `text` is a number but for one character, and no label such as `x1`.
fn is_nearly_a_number(text: &str) -> bool {
    let is_label = text.starts_with(char::is_alphabetic) && !text.contains(['.', ',']);
    let strays = text.chars().filter(|&c| !c.is_ascii_digit() && !"+-.,".contains(c));
    text.contains(|c: char| c.is_ascii_digit()) && strays.count() <= 1 && !is_label
}

/// A spreadsheet saves an empty cell of a lone column as a blank line. One after every line is
/// only double spacing.
pub(super) fn refuse_blank_lines(table: &CsvTable) -> Result<()> {
    let content = table.text.content.as_str();
    // Where the blank line above the row at `offset` starts, after `skipped` others.
    let blank_above = |offset: usize, skipped: usize| {
        let line_end = content[..offset].trim_end().len();
        let start = (0..=skipped).fold(line_end, |at, _| next_line(content.as_bytes(), at));
        (start < offset).then_some(start)
    };
    let offsets = || {
        let mut rows = table.all_rows();
        std::iter::from_fn(move || Some(rows.next_checked()?.0))
    };
    let mut below_a_line = offsets().skip(usize::from(!table.has_header()));
    let spacing = usize::from(below_a_line.all(|offset| blank_above(offset, 0).is_some()));
    let Some(blank) = offsets().skip(1).find_map(|offset| blank_above(offset, spacing)) else {
        return Ok(());
    };
    let cause = "an empty line between samples is a gap, and a transform needs every sample; \
                 fill it in, or remove it if none is missing";
    Err(table.text.error_at(blank, ErrorKind::Content, cause))
}

/// The only column of numbers may be the time, if the signal is spelt as text (`$5.00`) or is
/// missing. That is an error if its `numbers` go in equal steps, and else amounts get a note.
pub(super) fn check_other_columns(
    table: &CsvTable,
    chosen: usize,
    numbers: &[f64],
) -> Result<Option<String>> {
    let mut rows = table.all_rows();
    let Some((offset, cells)) = rows.next_checked() else { return Ok(None) };
    let is_time = |text| cell::is_number_or_date(text) || cell::look(text) == Look::Time;
    let is_amount = |text| cell::look(text) == Look::Quantity;
    let others = cells.iter().map(|cell| cell.bare()).enumerate();
    let others = others.filter(|&(column, text)| column != chosen && !is_time(text));
    let Some((other, text)) = others.min_by_key(|&(_, text)| (!is_amount(text), !text.is_empty()))
    else {
        return Ok(None);
    };
    let [chosen, other] = [chosen, other].map(|column| quoted(&table.columns()[column]));
    let fault = match text {
        "" => format!("column {other} has an empty cell"),
        _ => format!("{} in column {other} is not a number", quoted(text)),
    };
    if has_equal_steps(numbers) {
        let cause = format!(
            "{fault}, and the only numbers, in column {chosen}, go in equal steps as times do; \
             --column settles which is the signal"
        );
        return Err(table.text.error_at(offset, ErrorKind::Content, cause));
    }
    Ok(is_amount(text).then(|| format!("{fault}, so column {chosen} was read (--column)")))
}

fn has_equal_steps(numbers: &[f64]) -> bool {
    let [first, .., last] = numbers else { return false };
    let step = (last - first) / (numbers.len() - 1) as f64;
    numbers.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < STEP_TOLERANCE * step.abs())
}

/// Whether the two columns of a table without a header could be the halves of numbers such as `2,25`.
pub(super) fn may_have_decimal_commas(table: &CsvTable) -> bool {
    let mut rows = table.all_rows();
    let is_one_number = || {
        let (_, cells) = rows.next_checked()?;
        Some(cell::is_number(&format!("{},{}", cells[0].bare(), cells[1].bare())))
    };
    (table.delimiter(), table.columns().len(), table.has_header()) == (b',', 2, false)
        && std::iter::from_fn(is_one_number).all(|is_one| is_one)
}
