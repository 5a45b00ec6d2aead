//! The files that `star paths` and `star graph` write.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use star_machine::io::{GraphAnswer, GraphFile};

use crate::failure::Failure;
use crate::global::{self, GlobalArgs, place};
use crate::output;

/// The form of a result, which decides the formats that can hold it.
#[derive(Clone, Copy)]
pub enum Shape {
    Matrix,
    Vector,
    Other,
}

/// What a file holds, and how.
#[derive(Clone, Copy, Debug)]
pub enum Content {
    Table(char),
    Array,
    Json,
    HeatMap,
    PredecessorTable(char),
    PredecessorArray,
    /// The names of an array's rows.
    Names,
}

/// Each shape takes one fewer of these than the one before it.
const FORMATS: &[(&str, Content)] = &[
    ("png", Content::HeatMap),
    ("npy", Content::Array),
    ("csv", Content::Table(',')),
    ("tsv", Content::Table('\t')),
    ("json", Content::Json),
];

const PREDECESSOR_FORMATS: &[(&str, Content)] = &[
    ("npy", Content::PredecessorArray),
    ("csv", Content::PredecessorTable(',')),
    ("tsv", Content::PredecessorTable('\t')),
];

/// The files that a command line asks for.
pub struct Files {
    pub wanted: Vec<(PathBuf, Content)>,
    pub raw: bool,
}

impl Files {
    /// Checks that each file has a format and a folder, and that none would replace `input` or another.
    pub fn new(
        global: &GlobalArgs,
        shape: Shape,
        predecessors: Option<PathBuf>,
        input: &Path,
        raw: bool,
    ) -> Result<Self, Failure> {
        let mut wanted = Vec::from_iter(global.output_as(&FORMATS[shape as usize..])?);
        if let Some(path) = predecessors {
            if global.output.as_deref().and_then(place).is_some_and(|o| Some(o) == place(&path)) {
                let cause = format!("-o and --predecessors both name {}", path.display());
                return Err(Failure::Usage(cause));
            }
            let content = global::format_of(&path, PREDECESSOR_FORMATS)?;
            wanted.push((path, content));
        }
        let is_array = |content| matches!(content, Content::Array | Content::PredecessorArray);
        if let Some((array, _)) = wanted.iter().find(|file| is_array(file.1)) {
            wanted.insert(0, (array.with_extension("names.txt"), Content::Names));
        }
        wanted.iter().rev().try_for_each(|(path, _)| global::check_output(input, path))?;
        Ok(Self { wanted, raw })
    }

    /// Writes them all, and only then puts them in their places.
    pub fn save(
        &self,
        answer: &GraphAnswer<'_>,
        file: &GraphFile,
        progress: &ProgressBar,
    ) -> Result<(), Failure> {
        let mut prepared = Vec::new();
        for (path, content) in &self.wanted {
            output::as_spinner(progress, format!("writing {}", path.display()));
            prepared
                .push(output::prepare_file(path, |out| self.write(*content, answer, file, out))?);
        }
        prepared.into_iter().rev().try_for_each(output::PreparedFile::publish)
    }

    /// Writes the content of one.
    pub fn write(
        &self,
        content: Content,
        answer: &GraphAnswer<'_>,
        file: &GraphFile,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let csv = |delimiter| output::csv_format(delimiter, self.raw);
        match content {
            Content::Table(delimiter) => answer.write_csv(out, csv(delimiter)),
            Content::Array => answer.write_npy(out),
            Content::Json => answer.write_json(out),
            Content::HeatMap => answer.write_png(out),
            Content::PredecessorTable(delimiter) => {
                answer.write_predecessors_csv(out, csv(delimiter))
            }
            Content::PredecessorArray => answer.write_predecessors_npy(out),
            Content::Names => file.write_names(out),
        }
    }
}

/// Prints an answer as a text, or as JSON.
pub fn print(answer: &GraphAnswer<'_>, global: &GlobalArgs) -> Result<(), Failure> {
    output::print(
        |out| if global.json { answer.write_json(out) } else { writeln!(out, "{answer}") },
    )
}
