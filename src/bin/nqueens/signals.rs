//! SIGINT and SIGTERM: stop the work, let it save what is finished, and say how to go on.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::Duration;
use std::{process, thread};

use nqueens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::console;

/// How often the watcher looks. Waiting on a signal, in place of looking, would tie this to Unix.
const POLL: Duration = Duration::from_millis(50);

/// How long the work has to stop by itself. Planning, and reading a stalled input, never would.
const GRACE: Duration = Duration::from_millis(1200);

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static ADVICE: OnceLock<String> = OnceLock::new();

/// Starts to watch for signals.
pub fn watch() -> anyhow::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)?;
    }
    // Once this is caught, a write past the limit on file sizes fails like one to a full disk, and does not kill.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::new(std::sync::atomic::AtomicBool::new(false)))?;

    thread::Builder::new().spawn(|| {
        while SIGNAL.load(Ordering::Relaxed) == 0 {
            thread::sleep(POLL);
        }
        CANCEL.cancel();
        thread::sleep(GRACE);
        exit_if_stopped();
    })?;
    Ok(())
}

/// The flag that a signal raises.
pub fn cancel() -> Cancel {
    CANCEL.clone()
}

/// Sets what to tell the user on a stop.
pub fn advise(advice: String) {
    ADVICE.get_or_init(|| advice);
}

/// Ends the program with 128 + the signal, if there was one.
pub fn exit_if_stopped() {
    static ONE_CALLER: Mutex<()> = Mutex::new(());
    let signal = SIGNAL.load(Ordering::Relaxed);
    if signal != 0 {
        let _held_to_the_end = ONE_CALLER.lock();
        match ADVICE.get() {
            Some(advice) => console::say(format_args!("stopped; {advice}")),
            None => console::say("stopped"),
        }
        process::exit(128 + signal as i32);
    }
}
