//! Projects the time of some work from the share of it that fits before a deadline. All estimates on a CPU come from here.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::error::Result;

/// A stopwatch for the CPU time of one thread, which a busy machine does not stretch. It also counts work that was skipped.
pub(crate) struct Timing {
    /// The time is only read for a sample, since asking for it is a call to the system.
    sample: Option<Sample>,
    skipped: Duration,
}

struct Sample {
    clock: fn() -> Duration,
    start: Duration,
    /// Work is skipped once this much has passed on the wall since it began.
    allowance: Duration,
    began: Instant,
    /// It picks the work to do.
    seed: u64,
}

impl Timing {
    /// One under which nothing is skipped.
    pub fn unlimited() -> Self {
        Self { sample: None, skipped: Duration::ZERO }
    }

    pub fn sampling(allowance: Duration, seed: u64) -> Self {
        Self::by_clock(|| ThreadTime::now().as_duration(), allowance, seed)
    }

    /// A sample of one step, by a clock that moves a millisecond whenever it is read, however fast the machine is.
    #[cfg(test)]
    pub fn by_ticks(seed: u64) -> Self {
        thread_local!(static NOW: std::cell::Cell<Duration> = Default::default());
        Self::by_clock(|| NOW.replace(NOW.get() + Duration::from_millis(1)), Duration::ZERO, seed)
    }

    fn by_clock(clock: fn() -> Duration, allowance: Duration, seed: u64) -> Self {
        let sample = Sample { clock, start: clock(), allowance, began: Instant::now(), seed };
        Self { sample: Some(sample), skipped: Duration::ZERO }
    }

    pub fn is_sampling(&self) -> bool {
        self.sample.is_some()
    }

    pub fn allowance(&self) -> Duration {
        self.sample.as_ref().map_or(Duration::MAX, |sample| sample.allowance)
    }

    fn is_over(&self) -> bool {
        self.sample.as_ref().is_some_and(|sample| sample.began.elapsed() >= sample.allowance)
    }

    pub fn read(&self) -> Duration {
        self.sample
            .as_ref()
            .map_or(Duration::ZERO, |it| (it.clock)().saturating_sub(it.start))
            .saturating_add(self.skipped)
    }

    /// Forgets the time so far, which went on something that the whole count does once.
    pub fn restart(&mut self) {
        self.sample.iter_mut().for_each(|sample| sample.start = (sample.clock)());
    }

    /// Makes it read a time that was projected in some other way.
    pub fn set(&mut self, time: Duration) {
        self.restart();
        self.skipped = time;
    }

    /// Books the work that random pieces stand for, as in Knuth's estimate of a search. `piece` draws one by a seed,
    /// does it, and returns the number of pieces like it. It is called until the time is up, or the pieces add up to all.
    pub fn project(&mut self, mut piece: impl FnMut(&mut u64) -> Result<f64>) -> Result<()> {
        let mut seed = self.sample.as_ref().map_or(0, |sample| sample.seed);
        let (since, mut projected, mut pieces, mut share) = (self.read(), 0.0, 0.0, 0.0);
        while pieces == 0.0 || share < 1.0 && !self.is_over() {
            let before = self.read();
            let stands_for = piece(&mut seed)?;
            projected += (self.read() - before).as_secs_f64() * stands_for;
            (pieces, share) = (pieces + 1.0, share + stands_for.recip());
        }
        self.set(Duration::try_from_secs_f64(since.as_secs_f64() + projected / pieces).unwrap_or(Duration::MAX));
        Ok(())
    }

    /// Turns a list so that any of its items is as likely to be in the sample.
    pub fn turn<T>(&mut self, items: &mut [T]) {
        items.rotate_left(self.turning(items.len()));
    }

    /// The item of so many to start from: the first, unless this is a sample.
    pub fn turning(&mut self, items: usize) -> usize {
        let Some(Sample { seed, .. }) = &mut self.sample else { return 0 };
        (std::mem::replace(seed, seed.rotate_left(21)) % items.max(1) as u64) as usize
    }

    /// Calls `step` with the number of items done, until all are; it returns how many more it did. Once a sample's time
    /// is up, the items that are left are booked at the same pace instead.
    pub fn work_through(
        &mut self,
        items: usize,
        mut step: impl FnMut(&mut Self, usize) -> Result<usize>,
    ) -> Result<()> {
        let (since, mut done) = (self.read(), 0);
        while done < items {
            done += step(self, done)?;
            if self.is_over() {
                self.skipped += (self.read() - since).mul_f64((items - done) as f64 / done as f64);
                break;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps that are taken over 10 items, and the reading after them, if each does two and takes 1000 s.
    fn work(mut timing: Timing) -> (usize, u64) {
        let mut steps = 0;
        let step = |timing: &mut Timing, _| {
            timing.skipped += Duration::from_secs(1000);
            steps += 1;
            Ok(2)
        };
        timing.work_through(10, step).unwrap();
        (steps, timing.read().as_secs() / 1000)
    }

    #[test]
    fn skipped_work_is_booked_at_the_pace_of_the_rest() {
        assert_eq!(work(Timing::unlimited()), (5, 5));
        assert_eq!(work(Timing::sampling(Duration::ZERO, 0)), (1, 5));
    }

    #[test]
    fn a_thread_that_waits_is_not_timed() {
        let timing = Timing::sampling(Duration::ZERO, 0);
        std::thread::sleep(Duration::from_millis(300));
        assert!(timing.read() < Duration::from_millis(300));
    }
}
