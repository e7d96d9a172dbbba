//! How the program ends: with a status, or by a signal.
//!
//! SIGINT and SIGTERM stop the work, let it save what is finished, say how to go on, and kill the program.
//! SIGSEGV leaves a mark in the journal.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{self, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use nqueens::{Cancel, Error, FileFault};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::output::console;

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
    exit_if_stopped();
    ExitCode::from(status as u8)
}

fn report(error: &anyhow::Error) -> Status {
    // Only a stream that has no verdict, such as a listing, gets here with a closed pipe. See `console::print`.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return Status::Done;
    }
    if let Some(Error::Cancelled) = error.downcast_ref() {
        exit_if_stopped();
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

/// How often the watcher looks. Waiting on a signal, in place of looking, would tie this to Unix.
const POLL: Duration = Duration::from_millis(50);

/// How long the work has to stop by itself. Planning, and reading a stalled input, never would.
const GRACE: Duration = Duration::from_millis(1200);

const DEFAULT_ADVICE: &str = "there is nothing to resume: to start again, run the same command";

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static ADVICE: Mutex<Option<String>> = Mutex::new(None);

/// Starts to watch for signals.
pub fn watch_signals() -> anyhow::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)?;
    }
    // Once this is caught, a write past the limit on file sizes fails like one to a full disk, and does not kill.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::new(std::sync::atomic::AtomicBool::new(false)))?;

    let watcher = thread::Builder::new().spawn(|| {
        while SIGNAL.load(Ordering::Relaxed) == 0 {
            thread::sleep(POLL);
        }
        CANCEL.cancel();
        thread::sleep(GRACE);
        exit_if_stopped();
    });
    watcher.map(drop).map_err(|cause| nqueens::Error::Spawn { threads: 1, cause }.into())
}

/// The flag that a signal raises.
pub fn cancel() -> Cancel {
    CANCEL.clone()
}

/// Sets what to tell the user on a stop from now on.
pub fn advise(advice: impl Display) {
    *ADVICE.lock().unwrap_or_else(PoisonError::into_inner) = Some(advice.to_string());
}

/// Dies by the signal, if there was one. A shell takes a mere status of 130 as "handled", and goes on with its loop.
fn exit_if_stopped() {
    let signal = SIGNAL.load(Ordering::Relaxed);
    if signal != 0 {
        // The lock is held to the end, so that only one caller speaks.
        let advice = ADVICE.lock().unwrap_or_else(PoisonError::into_inner);
        console::say(format_args!("stopped; {}", advice.as_deref().unwrap_or(DEFAULT_ADVICE)));
        // The first process of a container cannot die by its own signal.
        if process::id() != 1 {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
        process::exit(128 + signal as i32);
    }
}

/// From now on, a segmentation fault appends a line to a file before the program dies.
#[cfg(unix)]
pub fn mark_a_crash(path: &Path, line: &'static str) {
    use std::fs::File;
    use std::io::Write;

    static MARK: Mutex<Option<(File, &str)>> = Mutex::new(None);

    extern "C" fn on_fault(signal: libc::c_int) {
        // Neither call can wait or allocate.
        if let Ok(Some((file, line))) = MARK.try_lock().as_deref_mut() {
            let _ = file.write(line.as_bytes());
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }

    *MARK.lock().unwrap_or_else(PoisonError::into_inner) = File::options().append(true).open(path).ok().zip(Some(line));
    // SAFETY: the handler makes only calls that are safe in one, and does not return.
    unsafe { libc::signal(libc::SIGSEGV, on_fault as *const () as libc::sighandler_t) };
}

#[cfg(not(unix))]
pub fn mark_a_crash(_: &Path, _: &'static str) {}
