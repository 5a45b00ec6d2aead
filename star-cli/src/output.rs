//! Writing results: to stdout, or to a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use star_machine::io::CsvFormat;

use crate::draft::Draft;
use crate::failure::Failure;

const BUFFER_BYTES: usize = 1 << 16;

/// Writes to stdout. A closed pipe ends the command quietly, where `println!` would panic.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    buffered(io::stdout().lock(), write).map_err(|error| failure("the output", &error))
}

/// Writes `value` as one JSON object and a line end.
pub fn json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Writes the file at `path`. If anything fails, an older file of that name stays as it was.
pub fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    prepare_file(path, write)?.publish()
}

/// Writes what is to become the file at `path`, so that several files can appear together.
pub fn prepare_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<PreparedFile, Failure> {
    let name = path.display().to_string();
    let draft = write_draft(path, write).map_err(|error| failure(&name, &error))?;
    Ok(PreparedFile { name, draft })
}

/// A file that is written, but not yet in its place.
#[must_use]
pub struct PreparedFile {
    name: String,
    /// None for a pipe or a device, which has had its bytes already.
    draft: Option<Draft>,
}

impl PreparedFile {
    /// Puts the file in its place.
    pub fn publish(self) -> Result<(), Failure> {
        self.draft.map_or(Ok(()), Draft::publish).map_err(|error| failure(&self.name, &error))
    }
}

fn write_draft(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<Draft>> {
    match open(path)? {
        Sink::Stream(file) => buffered(file, write).map(|()| None),
        Sink::Draft(draft) => fill(&draft, write).map(|()| Some(draft)),
    }
}

/// Where the bytes for a path go.
pub enum Sink {
    /// A pipe or a device.
    Stream(File),
    Draft(Draft),
}

/// Opens a pipe or a device, or else starts a draft with the permissions of any older file.
pub fn open(path: &Path) -> io::Result<Sink> {
    let path = destination(path);
    let older = fs::metadata(&path).ok();
    if let Some(older) = &older {
        // Opening it also refuses a read-only file, which a rename would replace.
        let file = File::options().write(true).open(&path)?;
        if !older.is_file() {
            return Ok(Sink::Stream(file));
        }
    }

    let draft = Draft::beside(path)?;
    if let Some(older) = older {
        draft.file().set_permissions(older.permissions())?;
    }
    Ok(Sink::Draft(draft))
}

/// Renaming onto a link would replace the link instead of the file that it names.
pub fn destination(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Writes to `draft`, from where its file stands.
pub fn fill(draft: &Draft, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    buffered(draft.file(), write)?;
    // Some file systems report a full disk only now.
    draft.file().sync_all()
}

/// Makes a write beyond `ulimit -f` an error like a full disk, where it would kill the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
}

/// The format of CSV that `-o` and `--raw` ask for.
pub fn csv_format(delimiter: char, raw: bool) -> CsvFormat {
    let mut format = CsvFormat::default();
    (format.delimiter, format.raw) = (delimiter, raw);
    format
}

/// Shows on stderr if that is a terminal, and clears itself when dropped.
pub fn spinner(input: &Path) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.set_message(format!("reading {}", input.display()));
    if !spinner.is_hidden() {
        // indicatif's own ticker panics if its thread cannot start. A spinner may as well stand still.
        let weak = spinner.downgrade();
        let _ = std::thread::Builder::new().spawn(move || {
            while weak.upgrade().inspect(ProgressBar::tick).is_some() {
                std::thread::sleep(Duration::from_millis(200));
            }
        });
    }
    spinner
}

/// Takes the share of the work that is done. The first one turns the spinner into a bar.
pub fn as_bar(spinner: &ProgressBar) -> impl Fn(f64) + Send + Sync + use<> {
    const STEPS: u64 = 10_000;
    let (spinner, start) = (spinner.clone(), Once::new());
    move |share| {
        start.call_once(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
            spinner.set_length(STEPS);
            spinner.set_style(style.expect("the template is valid"));
            spinner.reset_eta();
        });
        spinner.set_position((share * STEPS as f64) as u64);
    }
}

/// Turns a bar back into a spinner, for work of unknown length.
pub fn as_spinner(bar: &ProgressBar, message: String) {
    bar.set_style(ProgressStyle::default_spinner());
    bar.set_message(message);
}

fn buffered(
    sink: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, sink);
    write(&mut out)?;
    out.flush()
}

/// The failure to write `target`.
pub fn failure(target: &str, error: &io::Error) -> Failure {
    match error.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Failed(format!("cannot write {target}: {error}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_leaves_the_older_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.csv");
        write_file(&path, |out| out.write_all(b"older")).unwrap();

        let result = write_file(&path, |out| {
            out.write_all(&[b'x'; 2 * BUFFER_BYTES])?;
            Err(ErrorKind::StorageFull.into())
        });

        assert!(matches!(result, Err(Failure::Failed(message)) if message.contains("out.csv")));
        assert_eq!(fs::read(&path).unwrap(), b"older");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_and_the_permissions_of_its_target_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (target, link) = (folder.path().join("target.csv"), folder.path().join("link.csv"));
        fs::write(&target, "older").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&target, &link).unwrap();

        write_file(&link, |out| out.write_all(b"newer")).unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"newer");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
