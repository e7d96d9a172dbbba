//! Exit statuses, and which errors lead to each.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use nqueens::{Error, FileFault};

use crate::{console, signals};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// A wrong result, damaged data or an I/O error.
    Failed = 1,
    /// Bad usage or input.
    Usage = 2,
    /// Work is still missing.
    Incomplete = 3,
}

/// An error in what the user asked for, which ends the program with [`Status::Usage`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// An error, and lines to follow it, such as commands to paste.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Advised {
    pub error: Error,
    pub advice: String,
}

/// Reports a command's error, if it has one, and gives the program's exit status, unless a signal has stopped it.
pub fn finish(result: anyhow::Result<Status>) -> ExitCode {
    let status = result.unwrap_or_else(|error| report(&error));
    signals::exit_if_stopped();
    ExitCode::from(status as u8)
}

fn report(error: &anyhow::Error) -> Status {
    // Only a stream that has no verdict, such as a listing, gets here with a closed pipe. See `console::print`.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return Status::Done;
    }
    if let Some(Error::Cancelled) = error.downcast_ref() {
        signals::exit_if_stopped();
    }
    console::error(format_args!("{error:#}"));
    if let Some(Advised { error, advice }) = error.downcast_ref() {
        console::say(advice);
        return status_of(error);
    }
    if error.is::<Usage>() { Status::Usage } else { error.downcast_ref().map_or(Status::Failed, status_of) }
}

/// The library's errors blame the machine or the data, or else refuse what it was asked.
fn status_of(error: &Error) -> Status {
    match error {
        Error::Cancelled
        | Error::Spawn { .. }
        | Error::Device { .. }
        | Error::FailedCheck { .. }
        | Error::Remainder { .. }
        | Error::Overflow
        | Error::Dispute(_)
        | Error::Incomplete { .. }
        | Error::File {
            fault: FileFault::Io(_) | FileFault::DamagedHeader | FileFault::Altered | FileFault::Replaced(_),
            ..
        } => Status::Failed,
        Error::NoJournal => Status::Incomplete,
        _ => Status::Usage,
    }
}
