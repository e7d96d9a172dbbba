//! SIGINT and SIGTERM: stop the work, let it save what is finished, say how to go on, and die by the signal.
//! SIGSEGV: leave a mark in the journal.

use std::fmt::Display;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use nqueens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::console;

/// How often the watcher looks. Waiting on a signal, in place of looking, would tie this to Unix.
const POLL: Duration = Duration::from_millis(50);

/// How long the work has to stop by itself. Planning, and reading a stalled input, never would.
const GRACE: Duration = Duration::from_millis(1200);

const DEFAULT_ADVICE: &str = "there is nothing to resume: to start again, run the same command";

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static ADVICE: Mutex<Option<String>> = Mutex::new(None);

/// Starts to watch for signals.
pub fn watch() -> anyhow::Result<()> {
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
pub fn exit_if_stopped() {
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
