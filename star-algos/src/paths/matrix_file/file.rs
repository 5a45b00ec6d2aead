//! Reading the lines of a matrix: its rows or its columns, whichever lie whole in the file.
//!
//! The file is not mapped. Its pages would count as ours, and its truncation would be a signal.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::time::SystemTime;

use star_core::Simd;

use super::number::Number;
use crate::offsets::read_at;
use crate::paths::{Error, ErrorKind, Result};

/// A kind of binary number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// 1, unless it is 0.
    Boolean,
    /// An integer with no sign.
    Unsigned,
    /// An integer in two's complement.
    Signed,
    /// A float of IEEE 754.
    Float,
}

/// How a square matrix lies in its file.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The offset of the first entry.
    pub start: u64,
    /// The number of rows, and of columns.
    pub side: usize,
    /// Whether the entries lie column after column.
    pub column_major: bool,
    /// What the entries are.
    pub kind: Kind,
    /// The bytes of each: 1 (but for a float), 2, 4 or 8.
    pub width: usize,
    /// Whether the highest byte comes first.
    pub big_endian: bool,
}

/// An open file that holds a square matrix.
#[derive(Debug)]
pub struct MatrixFile {
    file: File,
    pub(super) layout: Layout,
    /// The widest that the processor has.
    pub(super) simd: Simd,
    stamp: Stamp,
}

/// A file's length, and when it was last written.
type Stamp = (u64, Option<SystemTime>);

impl MatrixFile {
    /// The caller has checked that `file` is as long as `layout` says.
    pub fn new(file: File, layout: Layout) -> Result<Self> {
        let simd = Simd::available().pop().unwrap_or(Simd::Portable);
        Ok(Self { stamp: stamp(&file)?, file, layout, simd })
    }

    /// Refuses what has been read if the file is no longer the one that was surveyed.
    pub(super) fn ensure_unchanged(&self) -> Result<()> {
        if stamp(&self.file)? == self.stamp {
            return Ok(());
        }
        Err(ErrorKind::Unreadable("it was changed while it was being read".to_owned()).into())
    }

    /// The row and the column of the entry at `index` in a line.
    pub(super) fn place(&self, line: usize, index: usize) -> (usize, usize) {
        if self.layout.column_major { (index, line) } else { (line, index) }
    }

    pub(super) fn reader(&self) -> LineReader<'_> {
        LineReader { matrix: self, bytes: Vec::new(), numbers: Vec::new() }
    }
}

/// One thread's buffers.
pub(super) struct LineReader<'f> {
    matrix: &'f MatrixFile,
    bytes: Vec<u8>,
    /// Room for any [`Number`].
    numbers: Vec<u64>,
}

impl LineReader<'_> {
    /// The entries of `line` at `indices`.
    pub fn read<N: Number>(&mut self, line: usize, indices: Range<usize>) -> Result<&mut [N]> {
        let MatrixFile { file, layout, .. } = self.matrix;
        let first = line as u64 * layout.side as u64 + indices.start as u64;
        self.bytes.resize(indices.len() * layout.width, 0);
        read_at(file, layout.start + first * layout.width as u64, &mut self.bytes)
            .map_err(unreadable)?;
        self.numbers.resize(indices.len(), 0);
        let numbers = &mut bytemuck::cast_slice_mut(&mut self.numbers)[..indices.len()];
        N::decode(&self.bytes, layout, numbers);
        Ok(numbers)
    }
}

fn stamp(file: &File) -> Result<Stamp> {
    let about = file.metadata().map_err(unreadable)?;
    Ok((about.len(), about.modified().ok()))
}

fn unreadable(error: io::Error) -> Error {
    ErrorKind::Unreadable(match error.kind() {
        io::ErrorKind::UnexpectedEof => "it was truncated while it was being read".to_owned(),
        _ => error.to_string(),
    })
    .into()
}
