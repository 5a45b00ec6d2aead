//! Any text file as one UTF-8 string: gzipped or plain, in any encoding, from a path or a stream.
//!
//! Line ends stay as written, so a reader of this text takes LF, CRLF and a bare CR alike.

mod decode;
mod source;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use decode::Encoding;

use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};

/// The longest line, and the longest record that spans lines.
pub(crate) const MAX_LINE_BYTES: usize = 16 << 20;

/// A text file in memory.
pub(crate) struct Text {
    /// The file's name in messages.
    pub name: String,
    pub content: String,
    /// What was assumed in reading it, for the user to see.
    pub notes: Vec<String>,
    /// The job's memory, with the content already claimed.
    pub budget: Budget,
}

/// A file in memory, unpacked but not yet decoded.
pub(crate) struct Bytes {
    /// The file's name in messages.
    pub name: String,
    pub content: Vec<u8>,
    /// The job's memory, with the content already claimed.
    pub budget: Budget,
}

impl Bytes {
    /// Reads the file at `path`, or standard input for `-`.
    pub fn open(path: &Path, budget: Budget) -> Result<Self> {
        if path == Path::new("-") {
            return Self::read("standard input", io::stdin().lock(), budget);
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| {
            Error::new(ErrorKind::Io, format!("cannot open it: {error}")).in_file(&name)
        })?;
        let length = file.metadata().ok().filter(|about| about.is_file()).map_or(0, |a| a.len());
        let content = source::read_file(file, length.try_into().unwrap_or(usize::MAX), &budget);
        Ok(Self { content: content.map_err(|error| error.in_file(&name))?, name, budget })
    }

    pub fn read(name: &str, stream: impl Read, budget: Budget) -> Result<Self> {
        let content = source::read(stream, &budget).map_err(|error| error.in_file(name))?;
        Ok(Self { name: name.to_owned(), content, budget })
    }

    /// Decodes the file from `encoding`, or from the one that it seems to have.
    pub fn into_text(self, encoding: Option<Encoding>) -> Result<Text> {
        let Self { name, content, budget } = self;
        let mut notes = Vec::new();
        let content = decode::to_utf8(content, encoding, &budget, &mut notes)
            .map_err(|error| error.in_file(&name))?;
        Ok(Text { name, content, notes, budget })
    }
}

/// The name and the content of a text file, for the formats that only the `star` command reads.
#[doc(hidden)]
pub fn read_text(path: &Path, memory_limit: Option<usize>) -> Result<(String, String)> {
    let text = Bytes::open(path, Budget::new(memory_limit))?.into_text(None)?;
    Ok((text.name, text.content))
}

impl Text {
    /// The line, from 1, that holds the byte at `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        line_after(&self.content.as_bytes()[..offset])
    }

    /// An error about the line that holds the byte at `offset`.
    pub fn error_at(&self, offset: usize, kind: ErrorKind, cause: impl Into<String>) -> Error {
        Error::new(kind, cause).in_file(&self.name).at_line(self.line_of(offset))
    }

    /// Where `part`, which is borrowed from the content, starts.
    pub fn offset_of(&self, part: &str) -> usize {
        let offset = part.as_ptr().addr().saturating_sub(self.content.as_ptr().addr());
        offset.min(self.content.len())
    }

    /// Gives the line of `part` to an error about the content.
    pub fn locate(&self, part: &str, error: Error) -> Error {
        match error.kind() {
            ErrorKind::Content => error.at_line(self.line_of(self.offset_of(part))),
            _ => error,
        }
    }

    /// The error for a wrong or ambiguous `part`, which is borrowed from the content.
    pub fn fault(&self, part: &str, cause: impl Into<String>) -> Error {
        self.error_at(self.offset_of(part), ErrorKind::Content, cause)
    }
}

/// The number of the line that continues after `before`.
fn line_after(before: &[u8]) -> usize {
    let ends = memchr::memchr2_iter(b'\n', b'\r', before);
    1 + ends.filter(|&at| !before[at..].starts_with(b"\r\n")).count()
}

/// Where the line after the one that holds `offset` starts, or the end of `text`.
pub(crate) fn next_line(text: &[u8], offset: usize) -> usize {
    match memchr::memchr2(b'\n', b'\r', &text[offset..]).map(|length| offset + length) {
        Some(end) if text[end..].starts_with(b"\r\n") => end + 2,
        Some(end) => end + 1,
        None => text.len(),
    }
}
