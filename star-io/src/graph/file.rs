//! A graph with all that its file says about it.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Once;
use std::time::{Duration, Instant};

use star_algos::graph::{Direction, Graph};
use star_algos::paths::matrix_file::DenseGraph;

use super::names::Names;
use super::read::{self, Contents, Edges, Specials};
use super::{GraphOptions, GraphQuery};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, printable, quoted};
use crate::text::Bytes;

/// A graph that was read from a file, with the names of its vertices.
///
/// ```
/// # use star_io::{GraphFile, GraphOptions};
/// let csv = "from,to,cost\nquay,mill,2.5\nmill,ford,4\n";
/// let file = GraphFile::from_reader("roads.csv", csv.as_bytes(), &GraphOptions::default())?;
/// assert_eq!((file.graph().vertex_count(), file.find("ford")?), (3, 2));
/// assert_eq!(file.weights().to_string(), "column 'cost'");
/// # Ok::<(), star_io::Error>(())
/// ```
pub struct GraphFile {
    pub(super) name: String,
    edges: Edges,
    pub(super) specials: Specials,
    pub(super) names: Names,
    entries: usize,
    weights: WeightSource,
    notes: Vec<String>,
    pub(super) read_time: Duration,
    /// What is left for a job beside the graph.
    pub(super) budget: Budget,
    list_is_claimed: Once,
}

/// Where the weights of a [`GraphFile`] came from. It prints as a few words for a person.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WeightSource {
    /// Every arc weighs 1.
    Unweighted,
    /// The values of a matrix, or the lengths in a DIMACS file.
    Values,
    /// The column of this name. Without a header, the third is `column3`.
    Column(String),
}

impl GraphFile {
    /// Reads the file at `path`, or standard input for `-`. Either may be gzipped.
    ///
    /// The vertices of `NAME.e` are those of `NAME.v`, if that lies beside it.
    pub fn open(path: impl AsRef<Path>, options: &GraphOptions) -> Result<Self> {
        let (path, start) = (path.as_ref(), Instant::now());
        let bytes = Bytes::open(path, Budget::new(options.text.memory_limit))?;
        Self::from_bytes(bytes, read::vertex_file(path).as_deref(), options, start)
    }

    /// As [`open`](Self::open), but a `.npy` matrix stays in its file if `query` can take its rows
    /// from there. The file must then not change until the query has run.
    #[doc(hidden)]
    pub fn open_for(
        query: &GraphQuery,
        path: impl AsRef<Path>,
        options: &GraphOptions,
    ) -> Result<Self> {
        let (path, start) = (path.as_ref(), Instant::now());
        let name = path.display().to_string();
        let surveyed = read::survey(path, query.need(options.goal), options);
        match surveyed.map_err(|error| error.or_in_file(&name))? {
            Some(contents) => Self::new(name, contents, options, start),
            None => Self::open(path, options),
        }
    }

    /// Reads all of `reader`, which messages will call `name`. An extension in the name is a hint
    /// of the format.
    pub fn from_reader(name: &str, reader: impl Read, options: &GraphOptions) -> Result<Self> {
        let start = Instant::now();
        let bytes = Bytes::read(name, reader, Budget::new(options.text.memory_limit))?;
        Self::from_bytes(bytes, None, options, start)
    }

    fn from_bytes(
        bytes: Bytes,
        vertex_file: Option<&Path>,
        options: &GraphOptions,
        start: Instant,
    ) -> Result<Self> {
        let name = bytes.name.clone();
        let contents =
            read::read(bytes, vertex_file, options).map_err(|error| error.or_in_file(&name))?;
        Self::new(name, contents, options, start)
    }

    fn new(
        name: String,
        contents: Contents,
        options: &GraphOptions,
        start: Instant,
    ) -> Result<Self> {
        let Contents { edges, names, entries, weights, specials, notes } = contents;
        let listed = if let Edges::Listed(graph) = &edges { graph.edge_count() } else { 0 };
        let budget = Budget::new(options.text.memory_limit);
        budget.claim(listed * read::edge_bytes(&weights) + names.bytes(), "the graph")?;
        Ok(Self {
            name,
            edges,
            specials,
            names,
            entries,
            weights,
            notes,
            read_time: start.elapsed(),
            budget,
            list_is_claimed: Once::new(),
        })
    }

    /// The graph. Its vertices are in numeric order if all names are integers, and otherwise in
    /// the order of their first appearance.
    pub fn graph(&self) -> &Graph {
        // Only a caller of `open_for` can meet this, and only by asking for what it said it would not.
        self.list().unwrap_or_else(|error| panic!("the edges were left in the file: {error}"))
    }

    /// The graph, whose edges are read now if they were left in the file.
    pub(super) fn list(&self) -> Result<&Graph> {
        let matrix = match &self.edges {
            Edges::Listed(graph) => return Ok(graph),
            Edges::InFile(matrix) => matrix,
        };
        if !self.list_is_claimed.is_completed() {
            self.budget.remainder().claim(matrix.list_bytes(), "the list of edges")?;
            self.list_is_claimed.call_once(|| self.budget.hold(matrix.list_bytes()));
        }
        Ok(matrix.list()?)
    }

    /// The matrix that was left in the file, if `query` can take its rows.
    pub(super) fn rows_for(&self, query: &GraphQuery) -> Option<&DenseGraph> {
        match &self.edges {
            Edges::InFile(matrix) if query.need(self.specials.goal) != read::Need::Edges => {
                Some(matrix)
            }
            _ => None,
        }
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.names.len()
    }

    pub(super) fn direction(&self) -> Direction {
        match &self.edges {
            Edges::Listed(graph) => graph.direction(),
            Edges::InFile(matrix) => matrix.direction(),
        }
    }

    /// The name that the file gives `vertex`, if the graph has such a vertex.
    pub fn name(&self, vertex: usize) -> Option<Cow<'_, str>> {
        (vertex < self.names.len()).then(|| self.names.get(vertex))
    }

    /// The vertex called `name`.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.names.find(name).ok_or_else(|| {
            let cause = format!("there is no vertex {}; {}", quoted(name), self.names.hint(name));
            Error::new(ErrorKind::Query, cause).in_file(&self.name)
        })
    }

    /// Writes the name of each vertex on a line, in order, with control characters spelled out.
    pub fn write_names(&self, mut out: impl Write) -> io::Result<()> {
        (0..self.names.len()).try_for_each(|vertex| writeln!(out, "{}", self.shown_name(vertex)))
    }

    /// A name that cannot drive a terminal or break a line.
    pub(super) fn shown_name(&self, vertex: usize) -> String {
        printable(&self.names.get(vertex))
    }

    /// The number of entries in the file that are arcs. Repeats count, and mirror images do not.
    pub fn entries(&self) -> usize {
        self.entries
    }

    /// Where the weights came from.
    pub fn weights(&self) -> &WeightSource {
        &self.weights
    }

    /// What was assumed or skipped in reading the file. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl fmt::Debug for GraphFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut about = f.debug_struct("GraphFile");
        about.field("name", &printable(&self.name)).field("vertices", &self.names.len());
        about.field("entries", &self.entries).finish_non_exhaustive()
    }
}

impl fmt::Display for WeightSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unweighted => f.write_str("unweighted"),
            Self::Values => f.write_str("the file's values"),
            Self::Column(name) => write!(f, "column {}", quoted(name)),
        }
    }
}
