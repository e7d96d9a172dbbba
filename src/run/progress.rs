//! How far a run has come.

use std::time::{Duration, Instant};

use crate::plan::Task;

/// The state of a run, as given to the callback of [`Options::on_progress`](crate::Options::on_progress).
///
/// ```
/// let options = nqueens::Options::new().on_progress(|progress| {
///     eprintln!("{:.0}% done, {:?} left", 100.0 * progress.fraction(), progress.remaining());
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The share of the work that was done before the run began.
    head_start: f64,
    fraction: f64,
    elapsed: Duration,
}

impl Progress {
    pub(crate) fn new(fraction: f64, began: Instant) -> Self {
        Self { head_start: 0.0, fraction, elapsed: began.elapsed() }
    }

    /// The share of the work that is done, from 0 to 1. It is weighted by expected time, and includes what a journal
    /// already held.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    /// The time since the run began.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The time left at the pace so far, once there is a pace.
    pub fn remaining(&self) -> Option<Duration> {
        let left_over_done = (1.0 - self.fraction) / (self.fraction - self.head_start);
        Duration::try_from_secs_f64(self.elapsed.as_secs_f64() * left_over_done).ok()
    }
}

/// The steps in which a weight of 1 is booked, since a unit may have more tasks than weight.
const TICKS: u128 = 1 << 10;

/// Turns finished weight into [`Progress`].
pub(crate) struct Meter {
    began: Instant,
    before: u128,
    done: u128,
    total: u128,
}

impl Meter {
    pub fn new(done: u128, to_do: u128) -> Self {
        Self { began: Instant::now(), before: done * TICKS, done: done * TICKS, total: (done + to_do) * TICKS }
    }

    /// Books a task of a unit with this weight. The shares of a unit's tasks add up to it exactly.
    pub fn add(&mut self, task: Task, weight: u64) {
        let before = |index: usize| u128::from(weight) * TICKS * index as u128 / task.of as u128;
        self.done += before(task.index + 1) - before(task.index);
    }

    pub fn progress(&self) -> Progress {
        let share = |weight| if self.total == 0 { 1.0 } else { weight as f64 / self.total as f64 };
        Progress { head_start: share(self.before), ..Progress::new(share(self.done), self.began) }
    }
}
