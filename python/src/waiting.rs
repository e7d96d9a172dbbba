//! Work on another thread, which Python waits for without the GIL and can interrupt.

use std::ffi::CString;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

use nqueens::{Cancel, Error, FileFault, Options};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyRuntimeWarning, PyValueError};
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
            match py.detach(|| self.receiver().recv_timeout(POLL)) {
                Ok(result) => return result.map_err(exception),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the work has failed")),
            }
        }
    }

    fn receiver(&self) -> MutexGuard<'_, Receiver<Result<T, Error>>> {
        self.receiver.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Drop for Results<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// Waits for work that has one result, and turns its notices into warnings. Work that `has_file` is waited for even
/// when it is interrupted, so that the file is whole and unlocked by the time that Python goes on.
pub fn wait<T: Send + 'static>(
    py: Python,
    options: Options,
    has_file: bool,
    work: impl FnOnce(Options) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (notices, heard) = mpsc::channel();
    let options = options.on_notice(move |notice| drop(notices.send(notice.to_string())));
    let results = Results::of(options, |options, _| work(options))?;
    let result = results.next(py);
    if result.is_err() && has_file {
        results.cancel.cancel();
        py.detach(|| drop(results.receiver().recv()));
    }
    let value = result?;
    for notice in heard.try_iter() {
        PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(notice)?, 2)?;
    }
    Ok(value)
}

/// The library's errors blame the machine or the data, or else refuse what it was asked.
pub fn exception(error: Error) -> PyErr {
    match &error {
        Error::Memory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::File { fault: FileFault::Io(cause), .. } => io::Error::new(cause.kind(), error.to_string()).into(),
        Error::Spawn { .. }
        | Error::Remainder { .. }
        | Error::Overflow
        | Error::Dispute(_)
        | Error::FailedCheck { .. } => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
