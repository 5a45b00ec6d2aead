//! Why a command stopped, and the exit code that says so.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use star_machine::io::{Error, ErrorKind};

/// The ways in which a command ends early.
#[derive(Debug)]
pub enum Failure {
    /// The arguments make no sense, whatever the files hold.
    Usage(String),
    /// The job could not be done.
    Failed(String),
    /// The reader of our output has seen enough, as `head` does.
    ClosedPipe,
    /// Another rank failed, and will say why.
    OtherRank,
}

impl Failure {
    /// The failure of a reader or a query, for which a malformed argument is wrong usage.
    pub fn of_input(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Syntax => Self::Usage(error.to_string()),
            ErrorKind::OtherRank => Self::OtherRank,
            _ => error.into(),
        }
    }

    /// Tells the user, and gives the exit code.
    pub fn report(self) -> ExitCode {
        match &self {
            Self::Usage(message) | Self::Failed(message) => tell("error", message),
            Self::OtherRank => tell("error", "another rank ended early"),
            Self::ClosedPipe => {}
        }
        ExitCode::from(self.code())
    }

    /// The exit code.
    pub fn code(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::Failed(_) | Self::OtherRank => 1,
            Self::Usage(_) => 2,
        }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Writes a line to stderr. `eprintln!` would panic if that is closed or full.
pub fn tell(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}
