//! The threads of a run, and how they share its work.
//!
//! Threads take jobs in order from one queue. Rayon's own splitting would hand each thread a contiguous range,
//! so heavy units would not all go first, and the run would end in a long tail.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::cancel::Cancel;
use crate::error::{DeviceFault, Error, Result};

/// How often the calling thread collects results. Waking it for each would cost more than a small unit does.
pub(crate) const TICK: Duration = Duration::from_millis(100);

/// Runs `work` on each job that `jobs` gives, with one `state` a thread. Both are told the thread's number.
///
/// The calling thread passes the results to `collect` at each tick, and once more when the threads have ended,
/// however they end. If it breaks, the jobs in flight are abandoned, and that is no error.
pub(crate) fn spread<J, S, R: Send>(
    threads: usize,
    cancel: &Cancel,
    jobs: impl FnMut(usize) -> Option<J> + Send,
    state: impl Fn(usize) -> S + Sync,
    work: impl Fn(&mut S, J, &Cancel) -> Result<R> + Sync,
    mut collect: impl FnMut(Vec<R>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    cancel.check()?;
    let threads = threads.max(1);
    let (queue, stop) = (Mutex::new(jobs), Cancel::new());
    // A poisoned lock means that a thread has panicked, which the scope passes on.
    let next_job = |thread| queue.lock().ok()?(thread);
    let (results, inbox) = mpsc::channel();
    let take_jobs = |thread| -> Result<()> {
        let mut state = state(thread);
        while let Some(job) = next_job(thread) {
            stop.check()?;
            results.send(work(&mut state, job, &stop)?).expect("the inbox outlives the threads");
        }
        Ok(())
    };

    pool(threads)?.in_place_scope(|scope| {
        let _stop_on_exit = StopOnDrop(&stop);
        let (alive, failures) = mpsc::channel();
        for (thread, alive) in vec![alive; threads].into_iter().enumerate() {
            let (take_jobs, stop) = (&take_jobs, &stop);
            scope.spawn(move |_| {
                let stop_on_failure = StopOnDrop(stop);
                match take_jobs(thread) {
                    Ok(()) => std::mem::forget(stop_on_failure),
                    Err(error) => drop(alive.send(error)),
                }
            });
        }

        let (mut failure, mut enough) = (None, false);
        loop {
            let event = failures.recv_timeout(TICK);
            enough |= collect(inbox.try_iter().collect())?.is_break();
            match event {
                Ok(Error::Cancelled) if enough => {}
                Ok(error) => failure = Some(graver(failure, error)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return failure.map_or(Ok(()), Err),
            }
            if enough || cancel.is_cancelled() {
                stop.cancel();
            }
        }
    })
}

/// The first failure, except that a stop hides none, and nothing hides a wrong result.
pub(super) fn graver(first: Option<Error>, second: Error) -> Error {
    let gravity = |error: &Error| match error {
        Error::Cancelled => 0,
        Error::Device { fault: DeviceFault::Wrong { .. }, .. } | Error::FailedCheck { .. } => 2,
        _ => 1,
    };
    first.filter(|first| gravity(first) >= gravity(&second)).unwrap_or(second)
}

/// Stops the other threads when one fails or panics, since a scope waits for them all.
pub(crate) struct StopOnDrop<'a>(pub &'a Cancel);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// A pool for one call, so that calls neither wait for each other nor touch the caller's global pool.
pub(crate) fn pool(threads: usize) -> Result<ThreadPool> {
    let built = ThreadPoolBuilder::new().num_threads(threads).build();
    built.map_err(|cause| Error::Spawn { threads, cause: std::io::Error::other(cause) })
}
