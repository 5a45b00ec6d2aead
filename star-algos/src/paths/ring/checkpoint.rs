//! The state between two rounds, in a file. docs/ring.md gives the format.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use xxhash_rust::xxh3::Xxh3;

use super::block::Block;
use super::header::{Header, Subject};
use crate::offsets::read_at;
use crate::paths::{Error, ErrorKind, Result};

const STATE: &str = "state.ring";
/// A state that is being written. It takes the other's name only when it is whole.
const DRAFT: &str = "state.ring.new";
const LOCK: &str = "state.ring.lock";
const BUFFER_BYTES: usize = 1 << 20;
const CHECKSUM_BYTES: usize = size_of::<u64>();

/// A folder that no other solve may use while this lives.
pub(super) struct Checkpoint {
    folder: PathBuf,
    /// The system unlocks it when the process ends, however that happens.
    _lock: File,
}

/// A state that has been checked.
pub(super) struct Saved<'a> {
    checkpoint: &'a Checkpoint,
    file: File,
    header: Header,
}

impl Checkpoint {
    pub fn lock(folder: &Path) -> Result<Self> {
        let unusable = |cause| refusal(folder, format!("cannot be used: {cause}"));
        if folder.is_file() {
            return Err(refusal(folder, "cannot be used: that is not a folder"));
        }
        fs::create_dir_all(folder).map_err(unusable)?;
        let lock = File::create(folder.join(LOCK)).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { folder: folder.into(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(refusal(folder, "is in use by another solve")),
            Err(TryLockError::Error(cause)) => Err(unusable(cause)),
        }
    }

    /// The type of number in which a folder's state was saved, if that can be read.
    pub fn number_type(folder: &Path) -> Option<String> {
        let header = Header::read(&mut File::open(folder.join(STATE)).ok()?).ok()?;
        Some(header.subject.number_type)
    }

    /// The last state, if there is one. All of it is checked first.
    pub fn load(&self, subject: &Subject) -> Result<Option<Saved<'_>>> {
        // A kill may have left one.
        let _ = fs::remove_file(self.folder.join(DRAFT));
        let mut file = match File::open(self.folder.join(STATE)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(|cause| self.unreadable(cause))?,
        };
        let header = Header::read(&mut file).map_err(|cause| refusal(&self.folder, cause))?;
        if header.subject != *subject {
            return Err(refusal(
                &self.folder,
                "was made from other input, or for another semiring",
            ));
        }
        match is_whole(&mut file, subject).map_err(|cause| self.unreadable(cause))? {
            true => Ok(Some(Saved { checkpoint: self, file, header })),
            false => Err(refusal(&self.folder, "is damaged: its rows do not match their checksum")),
        }
    }

    pub fn saver<'a>(&'a self, subject: &'a Subject, every: Duration) -> Saver<'a> {
        Saver { checkpoint: self, subject, every, last: Instant::now() }
    }

    /// Removes a state that has led to no answer.
    pub fn discard(&self) {
        let _ = fs::remove_file(self.folder.join(STATE));
    }

    fn unreadable(&self, cause: io::Error) -> Error {
        refusal(&self.folder, format!("cannot be read: {cause}"))
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        refusal(&self.folder, format!("cannot be saved: {cause}"))
    }
}

fn refusal(folder: &Path, cause: impl Into<String>) -> Error {
    ErrorKind::Checkpoint { folder: folder.into(), cause: cause.into() }.into()
}

/// Whether the rest of a file is the rows and their checksum.
fn is_whole(file: &mut File, subject: &Subject) -> io::Result<bool> {
    let mut left = subject.size * subject.row_bytes();
    if file.metadata()?.len() != (Header::BYTES + left + CHECKSUM_BYTES) as u64 {
        return Ok(false);
    }
    let (mut sum, mut buffer) = (Xxh3::new(), vec![0; BUFFER_BYTES]);
    while left > 0 {
        let part = &mut buffer[..left.min(BUFFER_BYTES)];
        file.read_exact(part)?;
        sum.update(part);
        left -= part.len();
    }
    let mut stored = [0; CHECKSUM_BYTES];
    file.read_exact(&mut stored)?;
    Ok(stored == sum.digest().to_le_bytes())
}

impl Saved<'_> {
    pub fn pivots_done(&self) -> usize {
        self.header.pivots_done
    }

    pub fn read_row<T: Pod>(&self, row: usize, entries: &mut [T]) -> Result<()> {
        let Header { subject, pivots_done } = &self.header;
        let place = (row + subject.size - pivots_done) % subject.size;
        read_at(
            &self.file,
            (Header::BYTES + place * subject.row_bytes()) as u64,
            bytemuck::cast_slice_mut(entries),
        )
        .map_err(|cause| self.checkpoint.unreadable(cause))
    }
}

/// Decides which rounds are saved.
pub(super) struct Saver<'a> {
    checkpoint: &'a Checkpoint,
    subject: &'a Subject,
    every: Duration,
    last: Instant,
}

impl<'a> Saver<'a> {
    pub fn begin_if_due(&mut self, pivots_done: usize) -> Result<Option<Saving<'a>>> {
        if self.last.elapsed() < self.every {
            return Ok(None);
        }
        self.last = Instant::now();
        let (checkpoint, row_bytes) = (self.checkpoint, self.subject.row_bytes());
        let failed = |cause| checkpoint.unwritable(cause);
        let file = File::create(checkpoint.folder.join(DRAFT)).map_err(failed)?;
        let out = BufWriter::with_capacity(BUFFER_BYTES, file);
        let mut saving = Saving { checkpoint, row_bytes, out, sum: Xxh3::new() };
        let header = Header { subject: self.subject.clone(), pivots_done };
        saving.out.write_all(&header.to_bytes()).map_err(failed)?;
        Ok(Some(saving))
    }
}

/// A state that takes its rows in the order in which they flow.
pub(super) struct Saving<'a> {
    checkpoint: &'a Checkpoint,
    /// Without padding.
    row_bytes: usize,
    out: BufWriter<File>,
    sum: Xxh3,
}

impl Saving<'_> {
    pub fn append(&mut self, block: &Block) -> Result<()> {
        block.bytes().chunks(block.row_bytes).try_for_each(|row| {
            let entries = &row[..self.row_bytes];
            self.sum.update(entries);
            self.out.write_all(entries).map_err(|cause| self.checkpoint.unwritable(cause))
        })
    }

    /// Replaces the last state in one step, once the disk has all of this one.
    pub fn commit(mut self) -> Result<()> {
        let folder = &self.checkpoint.folder;
        let mut replace = || {
            self.out.write_all(&self.sum.digest().to_le_bytes())?;
            self.out.flush()?;
            self.out.get_ref().sync_all()?;
            fs::rename(folder.join(DRAFT), folder.join(STATE))
        };
        replace().map_err(|cause| self.checkpoint.unwritable(cause))?;
        // Not all systems can. Without it, a power cut may bring the last state back, which is good too.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Saving<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.checkpoint.folder.join(DRAFT));
    }
}
