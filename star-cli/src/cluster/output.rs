//! The files of a ring of ranks. Each writes its rows into one draft, which the first publishes.

use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use indicatif::ProgressBar;
use star_machine::io::{GraphAnswer, GraphFile};

use super::team::Team;
use crate::draft::Draft;
use crate::failure::Failure;
use crate::graph_output::{Content, Files};
use crate::output::{self, PreparedFile, Sink};

/// Refuses, before a long solve, files that the ranks could not write together.
pub fn check(files: &Files, team: &Team) -> Result<(), Failure> {
    let contents = Vec::from_iter(files.wanted.iter().map(|file| file.1));
    let own = format!("{contents:?} {}", files.raw);
    if team.follow(&own)? != own {
        return Err(Failure::Usage("all ranks need the same -o and --raw".to_owned()));
    }
    let mut in_parts = files.wanted.iter().filter(|file| is_in_parts(file.1));
    in_parts.try_for_each(|(path, _)| shared_draft(path, 0, team).map(drop))
}

/// Writes them all, and only then puts them in their places.
pub fn save(
    files: &Files,
    answer: &GraphAnswer<'_>,
    file: &GraphFile,
    progress: &ProgressBar,
    team: &Team,
) -> Result<(), Failure> {
    let (mut shared, mut own) = (Vec::new(), Vec::new());
    for (path, content) in &files.wanted {
        output::as_spinner(progress, format!("writing {}", path.display()));
        let write = |out: &mut dyn Write| files.write(*content, answer, file, out);
        match content {
            _ if is_in_parts(*content) => shared.push((path, write_part(path, write, team)?)),
            Content::HeatMap => {
                let parts = team.gather_bytes(&answer.png_part().map_err(unwritten(path))?)?;
                if team.leads() {
                    own.push(output::prepare_file(path, |out| {
                        answer.write_png_of_parts(&parts, out)
                    })?);
                }
            }
            _ if team.leads() => own.push(output::prepare_file(path, write)?),
            _ => {}
        }
    }
    team.wait()?;
    if team.leads() {
        shared.drain(..).try_for_each(|(path, draft)| draft.publish().map_err(unwritten(path)))?;
        own.into_iter().try_for_each(PreparedFile::publish)?;
    }
    // Every rank removes a draft that it drops, in case the first has been killed.
    team.wait()
}

fn is_in_parts(content: Content) -> bool {
    matches!(content, Content::Array | Content::Table(_))
}

/// Writes this rank's bytes after those of the ranks before it. To learn where that is, all ranks
/// first go through their rows without keeping the bytes.
fn write_part(
    path: &Path,
    write: impl Fn(&mut dyn Write) -> io::Result<()>,
    team: &Team,
) -> Result<Draft, Failure> {
    let mut length = Length(0);
    write(&mut length).map_err(unwritten(path))?;
    let lengths = team.gather(&length.0)?;
    let draft = shared_draft(path, lengths.iter().sum(), team)?;
    let start = SeekFrom::Start(lengths[..team.ranks.rank()].iter().sum());
    draft.file().seek(start).and_then(|_| output::fill(&draft, write)).map_err(unwritten(path))?;
    Ok(draft)
}

/// A draft of `path` that all ranks have open. It has its whole `length` from the start: a client of
/// NFS that wrote beyond the end would fill the rest of the page, which is a neighbour's, with zeros.
fn shared_draft(path: &Path, length: u64, team: &Team) -> Result<Draft, Failure> {
    let start = || match output::open(path)? {
        Sink::Draft(draft) => draft.file().set_len(length).map(|()| draft),
        Sink::Stream(_) => Err(io::Error::other("several ranks cannot share a pipe or a device")),
    };
    let made = team.leads().then(start).transpose().map_err(unwritten(path))?;
    let name = team.follow(&made.as_ref().map(Draft::name).unwrap_or_default())?;
    let draft = made.map_or_else(|| Draft::join(output::destination(path), &name), Ok);
    // A rank that failed now would take the draft away from those that have yet to open it.
    team.wait()?;
    draft.map_err(|error| match error.kind() {
        ErrorKind::NotFound => Failure::Failed(format!(
            "cannot write {}: its folder is not the one that rank 0 has; \
             name a folder that all ranks share",
            path.display()
        )),
        _ => unwritten(path)(error),
    })
}

fn unwritten(path: &Path) -> impl Fn(io::Error) -> Failure {
    |error| output::failure(&path.display().to_string(), &error)
}

/// Counts the bytes that are written to it.
struct Length(u64);

impl Write for Length {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
