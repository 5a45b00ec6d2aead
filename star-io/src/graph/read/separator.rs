//! Telling an edge list from a CSV file, and finding where its arcs start.

use std::iter::Take;
use std::str::SplitWhitespace;

use super::header::is_known_header;
use super::lines::{Line, Lines, MAX_TITLE_LINES};
use crate::cell::is_numeric;
use crate::error::Result;
use crate::graph::{GraphFormat, GraphOptions};
use crate::text::{Text, next_line};

const SAMPLE_LINES: usize = 200;

/// The first lines of a list of arcs, without its comments.
pub(super) struct Top<'t> {
    text: &'t Text,
    lines: Vec<Line<'t>>,
}

impl<'t> Top<'t> {
    pub fn new(text: &'t Text, options: &GraphOptions) -> Result<Self> {
        let lines: Vec<_> =
            Lines::new(text, &options.text).uncommented().take(SAMPLE_LINES).collect();
        match lines.iter().find(|line| line.text.contains(" {'") && line.text.ends_with('}')) {
            Some(line) if options.text.delimiter.is_none() => {
                let cause = "the arc has a dictionary of attributes; from NetworkX, \
                             use write_weighted_edgelist, or write_edgelist with data=False";
                Err(text.fault(line.text, cause))
            }
            _ => Ok(Self { text, lines }),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// A space for runs of blanks, a tab, or none if the table's own detection is to choose.
    pub fn delimiter(&self, format: Option<GraphFormat>, is_csv: bool) -> Option<char> {
        let most = |test: fn(&str) -> bool| {
            let passing = self.lines.iter().filter(|line| test(line.text)).count();
            // Titles stand above the arcs, so the last line breaks a tie.
            let last = self.lines.last().is_some_and(|line| test(line.text));
            2 * passing + usize::from(last) > self.lines.len()
        };
        if self.is_empty() || format != Some(GraphFormat::EdgeList) && most(has_delimiter) {
            return None;
        }
        // Edge lists mix tabs and spaces, so there a space is part of a name only beside words.
        let keeps_spaces = is_csv || self.lines.iter().any(|line| has_spaced_words(line.text));
        Some(if keeps_spaces && most(|line| line.contains('\t')) { '\t' } else { ' ' })
    }

    /// Where the arcs or their header start, if a title stands above them. Blanks are delimiters.
    pub fn after_title(&self) -> Option<usize> {
        let later = &self.lines[self.lines.len() / 2..];
        let width = words(later.first()?).count();
        let are_numbers = later.iter().all(|line| ends(line).all(is_numeric));
        let is_title = |index: &usize| {
            let (line, next) = (&self.lines[*index], self.lines.get(index + 1));
            let has_gap = self.has_gap_after(line);
            let stands_out = match words(line).count() {
                count if count == width => {
                    are_numbers && has_gap && next.is_some_and(|next| !self.has_gap_after(next))
                }
                // An arc that lacks its weight, or has one too many, is a fault and not a title.
                count => are_numbers || has_gap || count > width + 1,
            };
            stands_out && !ends(line).all(is_numeric)
        };
        let titles = (self.known_header(width))
            .unwrap_or_else(|| (0..self.lines.len()).take_while(is_title).count());
        self.lines.get(titles).filter(|_| titles > 0).map(|line| self.text.offset_of(line.text))
    }

    /// The index of a header such as `from to`, unless the lines above it are arcs like those below.
    fn known_header(&self, width: usize) -> Option<usize> {
        let index = self.lines.iter().take(MAX_TITLE_LINES).position(|line| {
            words(line).count() == width && is_known_header(&words(line).collect::<Vec<_>>())
        })?;
        let (above, below) = (&self.lines[..index], &self.lines[index + 1..]);
        let recurs = |name| below.iter().flat_map(ends).any(|other| other == name);
        let is_arc = |line| ends(line).all(is_numeric) || ends(line).any(recurs);
        (!below.is_empty() && !above.iter().any(is_arc)).then_some(index)
    }

    fn has_gap_after(&self, line: &Line<'_>) -> bool {
        let content = &self.text.content;
        let next = next_line(content.as_bytes(), self.text.offset_of(line.text));
        content[next..next_line(content.as_bytes(), next)].trim().is_empty()
    }
}

fn words<'t>(line: &Line<'t>) -> SplitWhitespace<'t> {
    line.text.split_whitespace()
}

/// The words that would name the ends of an arc.
fn ends<'t>(line: &Line<'t>) -> Take<SplitWhitespace<'t>> {
    words(line).take(2)
}

/// Whether a line has a delimiter of CSV, other than the decimal comma in `1 2 0,5`.
fn has_delimiter(line: &str) -> bool {
    let mut words = line.split_whitespace().enumerate();
    words.any(|(index, word)| word.contains([',', ';', '|']) && (index < 2 || !is_numeric(word)))
}

/// Whether a line has tabs, and between them a cell such as `New Quay`.
fn has_spaced_words(line: &str) -> bool {
    let is_spaced_words =
        |cell: &str| cell.trim().contains(' ') && !cell.split_whitespace().all(is_numeric);
    line.contains('\t') && line.split('\t').any(is_spaced_words)
}
