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
}

impl Failure {
    /// The failure of a reader or a query, for which a malformed argument is wrong usage.
    pub fn of_input(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Syntax => Self::Usage(error.to_string()),
            _ => error.into(),
        }
    }

    /// Tells the user, and gives the exit code.
    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            Self::Usage(message) => (message, 2),
            Self::Failed(message) => (message, 1),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        tell("error", message);
        ExitCode::from(code)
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
