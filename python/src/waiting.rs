//! Work on another thread, which Python waits for without the GIL and can interrupt.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use nqueens::{Cancel, Error, Options};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// How often Python gets to handle its signals.
const POLL: Duration = Duration::from_millis(50);

/// The results of some work, as they come. To drop it stops the work.
pub struct Results<T> {
    receiver: Mutex<Receiver<Result<T, Error>>>,
    cancel: Cancel,
}

impl<T: Send + 'static> Results<T> {
    pub fn of(
        options: Options,
        work: impl FnOnce(Options, &SyncSender<Result<T, Error>>) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<Self> {
        let ((sender, receiver), cancel) = (mpsc::sync_channel(0), Cancel::new());
        let options = options.cancel(cancel.clone());
        // Nobody is listening if Python has been interrupted.
        thread::Builder::new().spawn(move || drop(sender.send(work(options, &sender))))?;
        Ok(Self { receiver: Mutex::new(receiver), cancel })
    }

    /// The next that the work sends, and in the end the one that it returns.
    pub fn next(&self, py: Python) -> PyResult<T> {
        loop {
            py.check_signals()?;
            match py.detach(|| self.receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(POLL)) {
                Ok(result) => return result.map_err(exception),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the work has failed")),
            }
        }
    }
}

impl<T> Drop for Results<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// Waits for work that has one result.
pub fn wait<T: Send + 'static>(
    py: Python,
    options: Options,
    work: impl FnOnce(Options) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    Results::of(options, |options, _| work(options))?.next(py)
}

/// The library's errors blame the machine, or else refuse what it was asked.
pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Memory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::Spawn { .. } | Error::Remainder { .. } | Error::Overflow => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
