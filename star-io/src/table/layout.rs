//! Where a table lies in its file, how its cells are separated, and what its columns are called.

use std::ops::Range;

use super::header::Top;
use super::records::{Comments, Records, Syntax, used};
use super::sample::Sample;
use crate::cell;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::options::{DecimalMark, ReadOptions, ascii_delimiter};
use crate::text::{Text, next_line};

/// A `String` and its smallest allocation.
pub(super) const BYTES_PER_NAME: usize = 56;

/// All that is decided before the rows are read.
pub(super) struct Layout {
    pub syntax: Syntax,
    pub names: Vec<String>,
    pub has_header: bool,
    /// The bytes of the data rows.
    pub body: Range<usize>,
    /// The decimal mark that the first rows show, for columns that fit either.
    pub decimal_hint: Option<DecimalMark>,
}

impl Layout {
    /// Detects what `options` leaves open, and adds to `notes` what the user may not expect.
    pub fn detect(
        text: &Text,
        options: &ReadOptions,
        comments: Comments,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let (start, announced) = skip_preamble(&text.content, options.skip.unwrap_or(0));
        let stated = options.delimiter.map(ascii_delimiter).transpose()?;
        let budget = text.budget.remainder();
        let sample = Sample::take(text, start, stated.or(announced), comments, options, &budget)
            .map_err(|error| error.in_file(&text.name))?;
        let syntax = sample.syntax;
        let top = Top::new(&sample, options);
        let titles =
            if options.skip.is_some() || sample.records.is_empty() { 0 } else { top.titles() };

        let first = sample.records.get(titles);
        if let Some(offset) =
            sample.first_fault.filter(|&at| first.is_none_or(|first| at < first.start))
            && let Err(fault) = Records::new(&text.content, offset, syntax).read(&mut Vec::new())
        {
            return Err(text.error_at(fault.offset, ErrorKind::Content, fault.cause));
        }
        let Some(first) = first else {
            return Err(Error::new(ErrorKind::Content, "the file is empty").in_file(&text.name));
        };

        let has_header = options.header.unwrap_or_else(|| top.is_header(titles));
        let line = text.line_of(first.start);
        if titles > 0 {
            notes.push(format!(
                "the table starts at line {line}; the lines above it were skipped (--skip)"
            ));
        }
        if options.header.is_none() && !(has_header && top.is_all_words(titles)) {
            notes.push(match has_header {
                true => {
                    format!("line {line} has numbers, but was read as the header (--header no)")
                }
                false => format!(
                    "line {line} was read as data, so the columns are column1, column2 \
                     and so on (--header yes)"
                ),
            });
        }
        if has_header && sample.records.len() > titles + 3 && top.heads_values(titles + 1) {
            let line = text.line_of(sample.records[titles + 1].start);
            notes.push(format!(
                "line {line} looks like units or a second header, but was read as data"
            ));
        }

        let columns = top.columns(titles);
        // The names must fit beside the sample now, and they outlive it.
        for budget in [&budget, &text.budget] {
            let bytes = columns * BYTES_PER_NAME + (first.end - first.start);
            budget.claim(bytes, "naming the columns").map_err(|error| error.in_file(&text.name))?;
        }
        let names = (0..columns).map(|column| {
            let written = if has_header { first.cells[column].text() } else { "".into() };
            // numpy writes its header as a comment.
            let name = written.strip_prefix("# ").filter(|_| column == 0 && first.is_comment());
            match name.unwrap_or(&written).trim() {
                "" => positional_name(column),
                name => cell::normalized(name.into()).into_owned(),
            }
        });
        let body_start = match has_header {
            true => first.end,
            false if titles > 0 => first.start,
            false => start,
        };
        let body = body_start..body_end(text, body_start, syntax, options, notes)?;
        Ok(Self {
            syntax,
            names: names.collect(),
            has_header,
            body,
            decimal_hint: sample.decimal_mark(),
        })
    }
}

/// The name that any column answers to, and the only one of a column without a header.
pub(super) fn positional_name(column: usize) -> String {
    format!("column{}", column + 1)
}

/// The offset after `lines` lines and Excel's `sep=;` line, with the delimiter that it names.
fn skip_preamble(text: &str, lines: usize) -> (usize, Option<u8>) {
    let bytes = text.as_bytes();
    let mut start = 0;
    for _ in 0..lines.min(bytes.len()) {
        start = next_line(bytes, start);
    }
    match bytes[start..] {
        [
            b's' | b'S',
            b'e' | b'E',
            b'p' | b'P',
            b'=',
            delimiter @ (b'\t' | b' '..=b'~'),
            b'\n' | b'\r',
            ..,
        ] => (next_line(bytes, start), Some(delimiter)),
        _ => (start, None),
    }
}

/// Where the data ends: above the footer, and the rows of bare delimiters that spreadsheets leave.
fn body_end(
    text: &Text,
    start: usize,
    syntax: Syntax,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<usize> {
    let content = text.content.as_str();
    let line_start =
        |end: usize| start + content[start..end].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let is_filler = |c: char| c.is_whitespace() || c == char::from(syntax.delimiter);
    let filled_end = |end: usize| match content[start..end].trim_end_matches(is_filler).len() {
        0 => start,
        length => next_line(content.as_bytes(), start + length),
    };
    let last_line =
        |end: usize| line_start(start + content[start..end].trim_end_matches(is_filler).len());

    let mut end = filled_end(content.len());
    if content[end..].contains(|c: char| c != ' ' && c == char::from(syntax.delimiter)) {
        let line = text.line_of(end);
        notes.push(format!(
            "the rows from line {line} to the end have only empty cells, and were skipped"
        ));
    }
    for _ in 0..options.skip_footer.unwrap_or(0).min(content.len()) {
        end = filled_end(last_line(end));
    }

    let last = last_line(end);
    if options.skip_footer.is_none()
        && last > start
        && let Some(label) = totals_label(&content[last..end], syntax)
    {
        let cause = format!(
            "the last row, {}, looks like the totals of the others; \
             pass --skip-footer 1 to leave it out, or --skip-footer 0 to keep it",
            quoted(label)
        );
        return Err(text.error_at(last, ErrorKind::Content, cause));
    }
    Ok(end)
}

/// The label of a row such as `Total,,1234`, which would double every sum.
fn totals_label(line: &str, syntax: Syntax) -> Option<&str> {
    let mut cells = Vec::new();
    Records::new(line, 0, syntax).read(&mut cells).ok()?;
    let mut filled = cells.iter().map(|cell| cell.bare()).filter(|cell| !cell.is_empty());
    let label = filled.next()?;
    let labels = ["total", "totals", "grand total", "sum"];
    let is_label =
        labels.iter().any(|known| label.trim_end_matches(':').eq_ignore_ascii_case(known));
    (is_label && used(&cells) > 1 && filled.all(cell::is_number)).then_some(label)
}
