//! CSV and TSV tables: their layout, their rows, and the types of their columns.

mod cell_ends;
mod column_type;
mod header;
mod layout;
mod mixture;
mod profile;
mod records;
mod rows;
mod sample;
mod survey;

use std::fmt;
use std::io::Read;
use std::path::Path;

pub(crate) use profile::{ColumnType, Digits, Profile};
pub(crate) use records::{Cell, Comments};
pub(crate) use rows::Chunk;
pub(crate) use survey::Survey;

use self::layout::{BYTES_PER_NAME, Layout, positional_name};
use self::records::Records;
use crate::budget::Budget;
use crate::cell;
use crate::error::{Error, ErrorKind, Result, printable, quoted};
use crate::options::{DateOrder, ReadOptions};
use crate::text::{Bytes, Text};

const DEFAULT_NULLS: [&str; 2] = ["NA", "NULL"];

/// A CSV or TSV file in host memory, ready for a [`Query`](crate::Query).
///
/// Opening finds the layout from the first rows. The other rows are checked by each query, in
/// the same pass that types the columns it uses.
pub struct CsvTable {
    pub(crate) text: Text,
    layout: Layout,
    options: ReadOptions,
    text_columns: Vec<usize>,
}

impl CsvTable {
    /// Reads the file at `path`, or standard input for `-`. Either may be gzipped.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let bytes = Bytes::open(path.as_ref(), Budget::new(options.memory_limit))?;
        Self::new(bytes.into_text(options.encoding)?, options, Comments::None)
    }

    /// Reads all of `reader`, which messages will call `name`.
    pub fn from_reader(name: &str, reader: impl Read, options: &ReadOptions) -> Result<Self> {
        let bytes = Bytes::read(name, reader, Budget::new(options.memory_limit))?;
        Self::new(bytes.into_text(options.encoding)?, options, Comments::None)
    }

    pub(crate) fn new(mut text: Text, options: &ReadOptions, comments: Comments) -> Result<Self> {
        let mut notes = Vec::new();
        let layout = Layout::detect(&text, options, comments, &mut notes)?;
        text.notes.append(&mut notes);
        let mut table = Self { text, layout, options: options.clone(), text_columns: Vec::new() };
        table.text_columns =
            options.text_columns.iter().map(|name| table.find(name)).collect::<Result<_>>()?;
        Ok(table)
    }

    /// The names of the columns. One without a name is `column1`, `column2` and so on.
    pub fn columns(&self) -> &[String] {
        &self.layout.names
    }

    pub(crate) fn has_header(&self) -> bool {
        self.layout.has_header
    }

    /// Whether a row has the names of the columns, perhaps after a byte order mark.
    #[inline]
    pub(crate) fn repeats_header(&self, cells: &[Cell<'_>]) -> bool {
        let names = self.columns();
        cells[1..].iter().zip(&names[1..]).all(|(cell, name)| cell.bare() == name)
            && cells[0].bare().trim_start_matches('\u{feff}').trim_matches('"') == names[0]
    }

    /// What to pass if a title was taken for the header, and the row at `offset` is the real one.
    pub(crate) fn title_hint(&self, offset: usize) -> Option<String> {
        let (first, _) = self.all_rows().next_sound()?;
        let line = self.text.line_of(offset);
        (first == offset && self.has_header())
            .then(|| format!(" (if line {line} is the header, pass --skip {})", line - 1))
    }

    pub(crate) fn delimiter(&self) -> u8 {
        self.layout.syntax.delimiter
    }

    /// Whether the header leaves `column` without a name.
    pub(crate) fn is_unnamed(&self, column: usize) -> bool {
        self.columns()[column] == positional_name(column)
    }

    /// Makes the first row the header of a table that was read without one.
    pub(crate) fn take_header(&mut self) -> Result<()> {
        self.options.header = Some(true);
        let comments = self.layout.syntax.comments;
        // The first detection has made its notes.
        self.layout = Layout::detect(&self.text, &self.options, comments, &mut Vec::new())?;
        Ok(())
    }

    /// The cells of the last line above the rows, if that is a comment such as `# from to cost`.
    pub(crate) fn commented_header(&self) -> Option<Vec<String>> {
        let (first_row, _) = self.all_rows().next_sound()?;
        let line = self.text.content[..first_row].trim_end().rsplit(['\n', '\r']).next()?;
        let words = line.trim_start().strip_prefix(['#', '%'])?.trim_start_matches(['#', '%']);
        let mut cells = Vec::new();
        Records::new(words.trim_start(), 0, self.layout.syntax).read(&mut cells).ok()?;
        Some(cells.iter().map(|cell| cell.bare().to_owned()).collect())
    }

    /// Gives each column of a table without a header its name from `names`.
    pub(crate) fn name_columns(&mut self, names: Vec<String>) {
        debug_assert_eq!(names.len(), self.columns().len());
        (self.layout.names, self.layout.has_header) = (names, true);
    }

    pub(crate) fn date_order(&self) -> Option<DateOrder> {
        self.options.date_order
    }

    pub(crate) fn is_null(&self, cell: Cell<'_>) -> bool {
        is_null(cell.bare(), &self.options)
    }

    /// The texts, besides an empty one, that make a cell null.
    pub(crate) fn null_words(&self) -> Vec<&str> {
        match &self.options.nulls {
            Some(nulls) => {
                nulls.iter().map(String::as_str).filter(|null| !null.is_empty()).collect()
            }
            None => DEFAULT_NULLS.to_vec(),
        }
    }

    /// The column called `name`: exactly, else in another letter case, else with other separators
    /// between its words, else by its position.
    pub(crate) fn find(&self, name: &str) -> Result<usize> {
        let spellings: [fn(&str) -> String; 3] = [str::to_owned, str::to_lowercase, |name| {
            name.to_lowercase().replace(['_', '-', '\u{a0}'], " ")
        }];
        let names = self.columns();
        let given = cell::normalized(name.trim().into());
        for spell in spellings {
            let wanted = spell(&given);
            let mut found = (0..names.len()).filter(|&column| spell(&names[column]) == wanted);
            match (found.next(), found.next()) {
                (Some(column), None) => return Ok(column),
                (Some(one), Some(other)) => {
                    let (one, other) = (positional_name(one), positional_name(other));
                    let cause = format!(
                        "several columns are called {}; write {one} or {other}",
                        quoted(name)
                    );
                    return Err(self.misfit(cause));
                }
                (None, _) => {}
            }
        }
        let by_position =
            (0..names.len()).find(|&column| given.eq_ignore_ascii_case(&positional_name(column)));
        by_position.ok_or_else(|| self.no_such_column(name))
    }

    /// The column that `name` names, or numbers from 1.
    pub(crate) fn find_or_count(&self, name: &str) -> Result<usize> {
        self.find(name).or_else(|error| self.find(&format!("column{}", name.trim())).or(Err(error)))
    }

    /// Whether some cell of `column` is a number, in a table whose rows are known to be sound. One
    /// makes a column numeric, so that a slip in another cell is refused and not ignored.
    pub(crate) fn has_number(&self, column: usize) -> bool {
        let mut rows = self.all_rows();
        std::iter::from_fn(|| Some(rows.next_checked()?.1[column].bare())).any(cell::is_numeric)
    }

    fn no_such_column(&self, name: &str) -> Error {
        let names = self.columns();
        let hint = match names.len() {
            _ if !self.has_header() => " (if the first row names them, pass --header yes)",
            1 => " (if there should be more, pass --delimiter)",
            _ => "",
        };
        let is_named = |cell: &Cell<'_>| cell.bare().eq_ignore_ascii_case(name);
        let mut rows = self.all_rows();
        let below = rows.next_sound().filter(|(_, cells)| cells.iter().any(is_named));
        let hint = below.and_then(|(offset, _)| self.title_hint(offset)).unwrap_or(hint.into());
        let all = self.listed(0..names.len());
        self.misfit(format!("there is no column {}; the columns are {all}{hint}", quoted(name)))
    }

    /// The names of `columns`, for a message.
    pub(crate) fn listed(&self, columns: impl IntoIterator<Item = usize>) -> String {
        const MOST_LISTED: usize = 40;
        let mut names = columns.into_iter().map(|column| quoted(&self.columns()[column]));
        let listed: Vec<_> = names.by_ref().take(MOST_LISTED).collect();
        listed.join(", ") + if names.next().is_some() { ", ..." } else { "" }
    }

    /// The error for a query that does not fit this table.
    pub(crate) fn misfit(&self, cause: String) -> Error {
        Error::new(ErrorKind::Query, cause).in_file(&self.text.name)
    }

    /// The names of the columns with repeats replaced by positions, to serve as JSON keys.
    pub(crate) fn distinct_names(&self) -> Result<Vec<String>> {
        // Two copies of each name, and the slack of a hash table.
        let bytes = self.columns().iter().map(|name| 3 * BYTES_PER_NAME + 2 * name.len()).sum();
        self.claim_briefly(bytes)?;
        let mut taken = std::collections::HashSet::with_capacity(self.columns().len());
        let distinct = self.columns().iter().enumerate().map(|(column, name)| {
            let mut name =
                if taken.contains(name) { positional_name(column) } else { name.clone() };
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        });
        Ok(distinct.collect())
    }

    /// Refuses a step whose memory, which grows with the columns, does not fit beside the table.
    fn claim_briefly(&self, bytes: usize) -> Result<()> {
        let purpose = format!("a table of {} columns", self.columns().len());
        let claim = self.text.budget.remainder().claim(bytes, &purpose);
        claim.map_err(|error| error.in_file(&self.text.name))
    }
}

impl fmt::Debug for CsvTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut about = f.debug_struct("CsvTable");
        about.field("name", &printable(&self.text.name)).field("columns", &self.columns());
        about.finish_non_exhaustive()
    }
}

fn is_null(cell: &str, options: &ReadOptions) -> bool {
    match &options.nulls {
        Some(nulls) => cell.is_empty() || nulls.iter().any(|null| null == cell),
        None => cell.is_empty() || DEFAULT_NULLS.contains(&cell),
    }
}
