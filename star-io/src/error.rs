//! What can go wrong in reading a file or querying it.

use std::fmt;

use star_algos::graph;
use star_core::size_in_words as size;

/// The result of reading or querying.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be opened or read, or the ring's own files could not be used.
    Io,
    /// The file's content is wrong, or ambiguous.
    Content,
    /// A condition or an option is malformed, whatever the file holds.
    Syntax,
    /// The query does not fit the file: an unknown column or vertex, or a column of another type.
    Query,
    /// The graph has no shortest paths. The message names the vertices of the cycle.
    NegativeCycle,
    /// The graph has no longest paths. The message names the vertices of a cycle.
    Cycle,
    /// The value of a path is beyond the range of the type of number.
    Overflow,
    /// A limit on size or memory was passed.
    Limit,
    /// The device failed; [`source`](std::error::Error::source) has its error.
    Device,
    /// Another process of the ring failed, and has the real error.
    OtherRank,
}

/// A failure that prints with its file, its line, its cause and what settles it.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    cause: String,
    file: Option<String>,
    line: Option<usize>,
    device: Option<star_core::Error>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, cause: cause.into(), file: None, line: None, device: None }))
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.0.file = Some(file.to_owned());
        self
    }

    /// Names `file`, unless the error is about another.
    pub(crate) fn or_in_file(self, file: &str) -> Self {
        if self.0.file.is_some() { self } else { self.in_file(file) }
    }

    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Words a device's lack of memory for the user of `job`, who has no use for a line of our source.
    pub(crate) fn for_job(mut self, job: &str, is_limited_by_user: bool) -> Self {
        if let Some(star_core::ErrorKind::OutOfMemory { device, needed, available }) =
            self.0.device.as_ref().map(star_core::Error::kind)
        {
            let (more, left) = (size((*needed).try_into().unwrap_or(usize::MAX)), size(*available));
            let limit = if is_limited_by_user { " under --memory-limit" } else { "" };
            self.0.cause = format!(
                "{job} needs at least {more} more of memory, and {device} has {left} left{limit}"
            );
            self.0.kind = ErrorKind::Limit;
        }
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The line of the file at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, self.0.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.0.cause)
    }
}

// `main` and `unwrap` print an error with `Debug`, and a person reads it.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.device.as_ref().map(|error| error as _)
    }
}

impl From<star_core::Error> for Error {
    fn from(error: star_core::Error) -> Self {
        let mut wrapped = Self::new(ErrorKind::Device, error.to_string());
        wrapped.0.device = Some(error);
        wrapped
    }
}

impl From<graph::Error> for Error {
    fn from(error: graph::Error) -> Self {
        match error.kind() {
            graph::ErrorKind::Device(error) => error.clone().into(),
            graph::ErrorKind::OutOfMemory { device, needed, available } => {
                let (needed, available) =
                    (size((*needed).try_into().unwrap_or(usize::MAX)), size(*available));
                let cause = format!(
                    "the job needs at least {needed} of memory, and {device} has {available}"
                );
                Self::new(ErrorKind::Limit, cause)
            }
            graph::ErrorKind::OtherRank => Self::new(ErrorKind::OtherRank, error.to_string()),
            graph::ErrorKind::Unreadable(_) => Self::new(ErrorKind::Io, error.to_string()),
            graph::ErrorKind::TooManyVertices(_) => Self::new(ErrorKind::Limit, error.to_string()),
            _ => Self::new(ErrorKind::Content, error.to_string()),
        }
    }
}

/// A count with its noun, such as `1 arc` or `2 arcs`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "vertex") => format!("{count} vertices"),
        (_, "entry") => format!("{count} entries"),
        _ => format!("{count} {noun}s"),
    }
}

/// A user's text with its control characters spelled out, so that it cannot drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// A user's text as a message quotes it: printable, and short.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("'{}...'", printable(&text[..end])),
        None => format!("'{}'", printable(text)),
    }
}
