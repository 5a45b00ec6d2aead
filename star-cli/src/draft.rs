//! A hidden file that becomes an output, or else disappears, even on Ctrl-C.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The drafts that exist now. Whoever makes, renames or removes one holds the lock.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static WATCH: Once = Once::new();

/// A file in the folder of its destination. It is removed unless it is published.
pub struct Draft {
    file: File,
    path: PathBuf,
    destination: PathBuf,
}

impl Draft {
    /// An empty draft of `destination`.
    pub fn beside(destination: PathBuf) -> io::Result<Self> {
        WATCH.call_once(remove_drafts_on_signals);
        let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut drafts = drafts();
        // `create_new` gives the usual permissions, where a temporary file's own are private.
        let (file, path) = tempfile::Builder::new()
            .prefix(".star-")
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?
            .keep()?;
        drafts.push(path.clone());
        Ok(Self { file, path, destination })
    }

    /// The draft of `destination` that another process has made under this [name](Self::name).
    #[cfg(feature = "mpi")]
    pub fn join(destination: PathBuf, name: &str) -> io::Result<Self> {
        WATCH.call_once(remove_drafts_on_signals);
        let path = destination.with_file_name(name);
        let file = File::options().write(true).open(&path)?;
        drafts().push(path.clone());
        Ok(Self { file, path, destination })
    }

    /// Its name within its folder.
    #[cfg(feature = "mpi")]
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Replaces the destination, in one step.
    pub fn publish(self) -> io::Result<()> {
        let mut drafts = drafts();
        fs::rename(&self.path, &self.destination)?;
        drafts.retain(|path| *path != self.path);
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        drafts().extract_if(.., |path| *path == self.path).for_each(remove);
    }
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The command is failing already, so a draft that cannot be removed adds nothing to report.
fn remove(path: PathBuf) {
    let _ = fs::remove_file(path);
}

/// Lets Ctrl-C and `kill` end the process as usual, once the drafts are gone.
#[cfg(unix)]
fn remove_drafts_on_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    let (ready, started) = std::sync::mpsc::channel::<()>();
    // The thread takes the signals over itself: if it cannot start, they keep their usual effect.
    let _ = std::thread::Builder::new().spawn(move || {
        let signals = Signals::new([SIGINT, SIGTERM]);
        drop(ready);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            let mut drafts = drafts();
            drafts.drain(..).for_each(remove);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    let _ = started.recv();
}

#[cfg(not(unix))]
fn remove_drafts_on_signals() {}
