//! The lines and fields of the formats that have no quoting.

use star_algos::graph::{Graph, Weight};

use super::weights::may_have_thousands;
use crate::error::{Result, counted, quoted};
use crate::options::ReadOptions;
use crate::text::{Text, next_line};

/// How many lines that are no comment may stand above the one that names the format.
pub(super) const MAX_TITLE_LINES: usize = 20;

/// The lines of a text that are not blank.
#[derive(Clone)]
pub(super) struct Lines<'t> {
    rest: &'t str,
    delimiter: u8,
}

/// A line without the space around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub text: &'t str,
    delimiter: u8,
}

impl<'t> Lines<'t> {
    /// The lines between those that `options` skips.
    pub fn new(text: &'t Text, options: &ReadOptions) -> Self {
        let mut rest = text.content.as_str();
        for _ in 0..options.skip.unwrap_or(0).min(rest.len()) {
            rest = &rest[next_line(rest.as_bytes(), 0)..];
        }
        for _ in 0..options.skip_footer.unwrap_or(0).min(rest.len()) {
            rest = &rest[..rest.trim_end().rfind(['\n', '\r']).unwrap_or(0)];
        }
        let stated = options.delimiter.filter(char::is_ascii);
        Self { rest, delimiter: stated.unwrap_or(';') as u8 }
    }

    /// Whether the lines still to come have `byte` in them.
    pub fn contain(&self, byte: u8) -> bool {
        memchr::memchr(byte, self.rest.as_bytes()).is_some()
    }

    /// The lines that do not start with `#` or `%`.
    pub fn uncommented(self) -> impl Iterator<Item = Line<'t>> + Clone {
        self.filter(|line| !line.is_comment())
    }
}

impl<'t> Iterator for Lines<'t> {
    type Item = Line<'t>;

    fn next(&mut self) -> Option<Line<'t>> {
        while !self.rest.is_empty() {
            let text;
            (text, self.rest) = self.rest.split_at(next_line(self.rest.as_bytes(), 0));
            let line = Line { text: text.trim(), delimiter: self.delimiter };
            if line.fields().next().is_some() {
                return Some(line);
            }
        }
        None
    }
}

impl<'t> Line<'t> {
    pub fn is_comment(self) -> bool {
        self.text.starts_with(['#', '%'])
    }

    /// The runs of characters between blanks and delimiters.
    pub fn fields(self) -> impl Iterator<Item = &'t str> + Clone {
        let separates = move |c: char| c.is_whitespace() || c == char::from(self.delimiter);
        self.text.split(separates).filter(|field| !field.is_empty())
    }

    /// The first `N` fields, empty where there are fewer, and the number of all.
    pub fn split<const N: usize>(self) -> ([&'t str; N], usize) {
        let (mut first, mut count) = ([""; N], 0);
        for field in self.fields() {
            if let Some(slot) = first.get_mut(count) {
                *slot = field;
            }
            count += 1;
        }
        (first, count)
    }
}

/// Reads a count, or a number from 1, as a program or a spreadsheet writes it: `12`, `12.0`, `1.2e1`.
fn whole_number(field: &str) -> Option<usize> {
    field.parse().ok().or_else(|| {
        let number: Weight = field.parse().ok().filter(|_| !may_have_thousands(field))?;
        number.to_string().parse().ok()
    })
}

/// Reads the count of `things` that a header promises.
pub(super) fn count(text: &Text, field: &str, things: &str) -> Result<usize> {
    whole_number(field)
        .ok_or_else(|| text.fault(field, format!("{} is not a count of {things}", quoted(field))))
}

/// Reads the count of vertices that a header promises.
pub(super) fn vertex_count(text: &Text, field: &str) -> Result<usize> {
    match count(text, field, "vertices")? {
        vertices @ ..=Graph::MAX_VERTICES => Ok(vertices),
        vertices => {
            let limit = Graph::MAX_VERTICES;
            Err(text.fault(field, format!("{vertices} vertices pass the limit of {limit}")))
        }
    }
}

/// Reads the number of one of `vertices`, which the file counts from 1 and the graph from 0.
pub(super) fn vertex(text: &Text, field: &str, vertices: usize) -> Result<usize> {
    let cause = match whole_number(field) {
        Some(number) if (1..=vertices).contains(&number) => return Ok(number - 1),
        Some(0) => "there is no vertex 0: this format counts from 1".to_owned(),
        Some(number) => {
            format!("there is no vertex {number}: the header gives {}", counted(vertices, "vertex"))
        }
        None => format!("{} is not the number of a vertex", quoted(field)),
    };
    Err(text.fault(field, cause))
}

/// Refuses a file that has another number of `noun`s than its `header` promises.
pub(super) fn check_count(
    text: &Text,
    header: Line<'_>,
    noun: &str,
    promised: usize,
    found: usize,
) -> Result<()> {
    if found == promised {
        return Ok(());
    }
    let why = if found < promised { ", so it may be truncated" } else { "" };
    let promised = counted(promised, noun);
    Err(text.fault(
        header.text,
        format!("the header promises {promised}, and the file has {found}{why}"),
    ))
}

/// The notes of `text`, and one more if `lines` has a title above `header`.
pub(super) fn notes<'t>(
    text: &Text,
    mut lines: impl Iterator<Item = Line<'t>>,
    header: Line<'_>,
) -> Vec<String> {
    let start = text.offset_of(header.text);
    let has_title = lines.next().is_some_and(|first| text.offset_of(first.text) < start);
    text.notes.iter().cloned().chain(has_title.then(|| title_note(text, start))).collect()
}

/// Says that what lies above `start` was taken for a title.
pub(super) fn title_note(text: &Text, start: usize) -> String {
    let line = text.line_of(start);
    format!("the graph starts at line {line}; the lines above it were skipped (--skip)")
}
