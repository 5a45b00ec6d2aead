//! A matrix in a file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use fs4::fs_std::FileExt;

use star_core::size_in_words;

use crate::offsets::{read_at, write_at};
use crate::paths::{Error, ErrorKind, Result};

/// Rows in a file that has no name, so that it is gone however the process ends.
pub(super) struct Scratch {
    file: File,
    folder: PathBuf,
    row_bytes: usize,
}

impl Scratch {
    /// `/tmp` is often in memory, which is what a matrix on disk lacks.
    pub fn default_folder() -> PathBuf {
        let lasting = Path::new("/var/tmp");
        let is_unset = std::env::var_os("TMPDIR").is_none_or(|folder| folder.is_empty());
        if is_unset && lasting.is_dir() { lasting.into() } else { std::env::temp_dir() }
    }

    pub fn ensure_room(folder: &Path, bytes: u128) -> Result<()> {
        let free = fs4::available_space(folder).map_err(|cause| failure(folder, cause))?;
        if !folder.is_dir() {
            return Err(failure(folder, "that is not a folder"));
        }
        if bytes > free.into() {
            let [needed, free] = [bytes, free.into()]
                .map(|bytes| size_in_words(bytes.try_into().unwrap_or(usize::MAX)));
            return Err(failure(folder, format!("it needs {needed}, and {free} are free")));
        }
        Ok(())
    }

    pub fn new(folder: &Path, rows: usize, row_bytes: usize) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(|cause| failure(folder, cause))?;
        // Claiming the space shows a full disk now, and not hours later. Not all file systems can.
        match file.allocate((rows * row_bytes) as u64) {
            Err(cause) if is_lack_of_room(&cause) => Err(failure(folder, cause)),
            _ => Ok(Self { file, folder: folder.into(), row_bytes }),
        }
    }

    pub fn read(&self, first_row: usize, bytes: &mut [u8]) -> Result<()> {
        read_at(&self.file, (first_row * self.row_bytes) as u64, bytes)
            .map_err(|cause| failure(&self.folder, cause))
    }

    pub fn write(&self, first_row: usize, bytes: &[u8]) -> Result<()> {
        write_at(&self.file, (first_row * self.row_bytes) as u64, bytes)
            .map_err(|cause| failure(&self.folder, cause))
    }
}

fn is_lack_of_room(cause: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge)
}

fn failure(folder: &Path, cause: impl ToString) -> Error {
    ErrorKind::Scratch { folder: folder.into(), cause: cause.to_string() }.into()
}
