//! How far a run has come.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The pace is taken from the first work that gets done, since what comes before it is not done again. It is not told
/// until it has held for this long.
const LEAST_PACED: Duration = Duration::from_secs(3);

/// The state of a run, as given to the callback of [`Options::on_progress`](crate::Options::on_progress).
///
/// ```
/// let options = nqueens::Options::new().on_progress(|progress| {
///     eprintln!("{:.0}% done, {:?} left", 100.0 * progress.fraction(), progress.remaining());
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    fraction: f64,
    elapsed: Duration,
    /// The fraction and the time from which the pace is taken.
    paced_from: (f64, Duration),
}

impl Progress {
    pub(crate) fn new(fraction: f64, began: Instant) -> Self {
        Self { fraction, elapsed: began.elapsed(), paced_from: (0.0, Duration::ZERO) }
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
        let (first, since) = self.paced_from;
        let paced = Some(self.elapsed - since).filter(|&paced| paced >= LEAST_PACED)?;
        Duration::try_from_secs_f64(paced.as_secs_f64() * (1.0 - self.fraction) / (self.fraction - first)).ok()
    }
}

/// Turns the weight that any thread finishes into [`Progress`].
pub(crate) struct Meter {
    began: Instant,
    before: f64,
    total: f64,
    /// The weight that this run has done, and its first part with the time that it took.
    done: Mutex<(f64, Option<(f64, Duration)>)>,
}

impl Meter {
    pub fn new(done: u128, to_do: u128) -> Self {
        Self { began: Instant::now(), before: done as f64, total: (done + to_do) as f64, done: Mutex::default() }
    }

    pub fn advance(&self, weight: f64) {
        let (done, first) = &mut *self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += weight;
        first.get_or_insert_with(|| (weight, self.began.elapsed()));
    }

    /// It stays below 1, whatever the rounding.
    pub fn progress(&self) -> Progress {
        let (done, first) = *self.done.lock().unwrap_or_else(PoisonError::into_inner);
        let share = |weight: f64| ((self.before + weight) / self.total).min(1f64.next_down());
        let (first, since) = first.unwrap_or_default();
        Progress { paced_from: (share(first), since), ..Progress::new(share(done), self.began) }
    }

    pub fn end(&self) -> Progress {
        Progress { fraction: 1.0, ..self.progress() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_ignores_earlier_runs_and_what_comes_before_the_first_work() {
        let meter = Meter::new(70, 30);
        assert_eq!((meter.progress().fraction(), meter.progress().remaining()), (0.7, None));
        meter.advance(10.0);
        meter.advance(5.0);
        let progress = meter.progress();
        let after = |paced| Progress { elapsed: progress.paced_from.1 + paced, ..progress }.remaining();
        assert_eq!(after(LEAST_PACED / 2), None);
        assert!(after(LEAST_PACED).unwrap().abs_diff(3 * LEAST_PACED) < Duration::from_micros(1));
    }
}
