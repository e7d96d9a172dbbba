//! Projects the time of an evaluation from the share of it that fits before a deadline.

use std::time::{Duration, Instant};

use crate::error::Result;

/// A stopwatch that also counts the time of work that was skipped.
pub(crate) struct Extrapolation {
    start: Instant,
    skipped: Duration,
    /// The time after which work is skipped, and a seed that picks the work to do first.
    sample: Option<(Duration, u64)>,
}

impl Extrapolation {
    /// One under which nothing is skipped.
    pub fn unlimited() -> Self {
        Self { start: Instant::now(), skipped: Duration::ZERO, sample: None }
    }

    pub fn sampling(allowance: Duration, seed: u64) -> Self {
        Self { sample: Some((allowance, seed)), ..Self::unlimited() }
    }

    pub fn is_sampling(&self) -> bool {
        self.sample.is_some()
    }

    pub fn read(&self) -> Duration {
        self.start.elapsed() + self.skipped
    }

    /// Turns a list so that any of its items is as likely to be in the sample.
    pub fn turn<T>(&mut self, items: &mut [T]) {
        items.rotate_left(self.turning(items.len()));
    }

    /// The item of so many to start from: the first, unless this is a sample.
    pub fn turning(&mut self, items: usize) -> usize {
        let Some((_, seed)) = &mut self.sample else { return 0 };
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
            if self.sample.is_some_and(|(allowance, _)| self.start.elapsed() > allowance) {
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
    fn work(mut timing: Extrapolation) -> (usize, u64) {
        let mut steps = 0;
        let step = |timing: &mut Extrapolation, _| {
            std::thread::sleep(Duration::from_millis(1));
            timing.skipped += Duration::from_secs(1000);
            steps += 1;
            Ok(2)
        };
        timing.work_through(10, step).unwrap();
        (steps, timing.read().as_secs() / 1000)
    }

    #[test]
    fn skipped_work_is_booked_at_the_pace_of_the_rest() {
        assert_eq!(work(Extrapolation::unlimited()), (5, 5));
        assert_eq!(work(Extrapolation::sampling(Duration::ZERO, 0)), (1, 5));
    }
}
