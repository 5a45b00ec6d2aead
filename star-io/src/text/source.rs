//! A stream's bytes, unpacked if gzipped, within the limits on lines, expansion and memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use star_algos::offsets::read_at;
use star_core::size_in_words as size;

use super::{MAX_LINE_BYTES, line_after};
use crate::binary::Format;
use crate::budget::{self, Budget};
use crate::error::{Error, ErrorKind, Result};

/// Limits are checked after each block, so an endless stream is stopped early.
const BLOCK_BYTES: usize = 1 << 20;

/// The threads read so much of a plain file together, before its lines are checked.
const WAVE_BYTES: usize = 32 * BLOCK_BYTES;

/// Real tables shrink 3 to 50 times; deflate's best, on one repeated byte, is about 1,000.
const MAX_EXPANSION: usize = 200;

/// Up to this size any expansion is harmless.
const FREE_EXPANSION_BYTES: usize = 256 << 20;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const PURPOSE: &str = "reading the file";

/// Reads all of `file`, which is said to have `length` bytes, and claims its size from `budget`.
pub(super) fn read_file(mut file: File, length: usize, budget: &Budget) -> Result<Vec<u8>> {
    if length <= BLOCK_BYTES {
        return read(file, budget);
    }
    let mut head = [0; GZIP_MAGIC.len()];
    file.read_exact(&mut head).map_err(unreadable)?;
    if head == GZIP_MAGIC {
        return read(head.chain(file), budget);
    }
    let mut content = Content::new(budget);
    content.read_in_waves(&file, length)?;
    // The file may have changed its length, or failed. Reading on from here meets either.
    file.seek(SeekFrom::Start(content.bytes.len() as u64)).map_err(unreadable)?;
    content.finish(file)
}

/// Reads all of `stream`, and claims its size from `budget`.
pub(super) fn read(mut stream: impl Read, budget: &Budget) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    stream.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut head).map_err(unreadable)?;
    let stream = head.as_slice().chain(stream);
    let mut content = Content::new(budget);

    if head != GZIP_MAGIC {
        return content.finish(stream);
    }
    // `Take` counts down the packed bytes that have been read.
    let mut unpacked = MultiGzDecoder::new(stream.take(u64::MAX));
    while content.append_block(&mut unpacked, damaged_gzip)? {
        check_expansion((u64::MAX - unpacked.get_ref().limit()) as usize, content.bytes.len())?;
    }
    Ok(content.into_bytes())
}

struct Content<'a> {
    bytes: Vec<u8>,
    line_start: usize,
    budget: &'a Budget,
}

impl<'a> Content<'a> {
    fn new(budget: &'a Budget) -> Self {
        Self { bytes: Vec::new(), line_start: 0, budget }
    }

    /// Reads the first `length` bytes, or the waves before one that fails. Most of the time goes to
    /// the system's making of new pages, which all threads can share.
    fn read_in_waves(&mut self, file: &File, length: usize) -> Result<()> {
        self.budget.remainder().claim(length, PURPOSE)?;
        let room = length.saturating_add(2 * BLOCK_BYTES);
        self.bytes = bytemuck::try_zeroed_vec(room).map_err(|()| budget::refused(room, PURPOSE))?;
        let mut done = 0;
        while done < length {
            let end = length.min(done + WAVE_BYTES);
            let blocks = self.bytes[done..end].par_chunks_mut(BLOCK_BYTES).enumerate();
            let read = |(index, block)| read_at(file, (done + index * BLOCK_BYTES) as u64, block);
            if blocks.try_for_each(read).is_err() {
                break;
            }
            let mut starts = (done..end).step_by(BLOCK_BYTES);
            starts.try_for_each(|start| self.check_lines(start..end.min(start + BLOCK_BYTES)))?;
            done = end;
        }
        self.bytes.truncate(done);
        self.budget.hold(done);
        Ok(())
    }

    /// Appends the rest of a plain stream.
    fn finish(mut self, mut stream: impl Read) -> Result<Vec<u8>> {
        while self.append_block(&mut stream, unreadable)? {}
        Ok(self.into_bytes())
    }

    fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.shrink_to_fit();
        self.bytes
    }

    /// Appends the next block, and says whether there may be more.
    fn append_block(&mut self, stream: impl Read, explain: fn(io::Error) -> Error) -> Result<bool> {
        let start = self.bytes.len();
        if self.bytes.capacity() - start <= BLOCK_BYTES {
            self.reserve(start / 4 + 2 * BLOCK_BYTES)?;
        }
        let read = stream.take(BLOCK_BYTES as u64).read_to_end(&mut self.bytes).map_err(explain)?;
        self.budget.claim(read, PURPOSE)?;
        self.check_lines(start..start + read)?;
        Ok(read == BLOCK_BYTES)
    }

    /// Refuses a line of text that the next block makes too long.
    fn check_lines(&mut self, block: Range<usize>) -> Result<()> {
        if Format::of(&self.bytes).is_some() {
            return Ok(());
        }
        let (start, block) = (block.start, &self.bytes[block]);
        let line_end = start + memchr::memchr2(b'\n', b'\r', block).unwrap_or(block.len());
        if line_end - self.line_start > MAX_LINE_BYTES {
            let cause = format!("the line is longer than the limit of {}", size(MAX_LINE_BYTES));
            let line = line_after(&self.bytes[..self.line_start]);
            return Err(Error::new(ErrorKind::Limit, cause).at_line(line));
        }
        if let Some(last_end) = memchr::memrchr2(b'\n', b'\r', block) {
            self.line_start = start + last_end + 1;
        }
        Ok(())
    }

    fn reserve(&mut self, more: usize) -> Result<()> {
        let total = self.bytes.len().saturating_add(more);
        self.bytes.try_reserve_exact(more).map_err(|_| budget::refused(total, PURPOSE))
    }
}

fn check_expansion(packed: usize, unpacked: usize) -> Result<()> {
    if unpacked <= FREE_EXPANSION_BYTES || unpacked / MAX_EXPANSION <= packed {
        return Ok(());
    }
    let cause = format!(
        "{} of gzip data expand to {}, past the limit of {MAX_EXPANSION} times; \
         if that is right, unpack the file first",
        size(packed),
        size(unpacked)
    );
    Err(Error::new(ErrorKind::Limit, cause))
}

fn unreadable(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read it: {error}"))
}

fn damaged_gzip(error: io::Error) -> Error {
    if error.raw_os_error().is_some() {
        return unreadable(error);
    }
    Error::new(ErrorKind::Content, format!("the gzip data is truncated or damaged: {error}"))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn file_of(bytes: &[u8]) -> File {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).and_then(|()| file.rewind()).unwrap();
        file
    }

    #[test]
    fn a_file_is_read_whole_and_claimed_once_whatever_its_length_was_said_to_be() {
        // No block starts as another does, since the count of these bytes is prime.
        let bytes = b"0123456789abcdefghijkl\n".repeat(WAVE_BYTES / 20);
        let len = bytes.len();
        for said in [0, BLOCK_BYTES + 1, WAVE_BYTES, len - 1, len, len + 1, 3 * len] {
            let budget = Budget::new(Some(4 * len));
            assert!(read_file(file_of(&bytes), said, &budget).unwrap() == bytes, "{said}");
            assert_eq!(budget.left(), 3 * len, "{said}");
        }
    }

    #[test]
    fn a_line_that_spans_two_waves_is_held_to_the_limit() {
        let before = WAVE_BYTES / BLOCK_BYTES - 3;
        let line = |len| [vec![b'x'; len], vec![b'\n']].concat();
        for (len, refused_at) in [(MAX_LINE_BYTES, None), (MAX_LINE_BYTES + 1, Some(before + 1))] {
            let bytes = [line(BLOCK_BYTES).repeat(before), line(len), line(1)].concat();
            let read = read_file(file_of(&bytes), bytes.len(), &Budget::new(None));
            assert_eq!(read.err().map(|error| error.line().unwrap()), refused_at);
        }
    }
}
