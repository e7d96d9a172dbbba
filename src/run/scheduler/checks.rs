//! A machine's checks on itself, which catch faulty memory or a faulty core before a long count is spoilt.
//!
//! Work earns credit, and credit pays for two kinds of check. A *repeat* does a task or a job again, and must get the
//! same. It sees any fault in what it repeats. A *recount* takes a unit's witness by another method, and so also sees a
//! fault that comes back every time.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cpu_time::ThreadTime;

use crate::error::{Error, Result};

/// The shares of the time of the work that go to repeats, and to recounts.
const REPEATED: f64 = 0.023;
const RECOUNTED: f64 = 0.004;

/// The seconds that all the threads have earned for one kind of check, less those spent.
pub(super) struct Credit {
    share: f64,
    seconds: Mutex<f64>,
}

pub(super) struct Checks {
    pub repeats: Credit,
    pub recounts: Credit,
}

impl Checks {
    pub fn new() -> Self {
        let credit = |share| Credit { share, seconds: Mutex::new(0.0) };
        Self { repeats: credit(REPEATED), recounts: credit(RECOUNTED) }
    }
}

impl Credit {
    pub fn earn(&self, work: Duration) {
        *self.seconds() += self.share * work.as_secs_f64();
    }

    /// Computes a value `again`, if there is credit for the time that this is expected to take. The check fails unless
    /// it gets the `first` value, and the `evidence` is then given the other.
    pub fn confirm<T: PartialEq>(
        &self,
        first: &T,
        expected: Duration,
        again: impl FnOnce() -> Result<T>,
        evidence: impl FnOnce(T) -> String,
    ) -> Result<()> {
        let expected = expected.as_secs_f64();
        match &mut *self.seconds() {
            seconds if *seconds > expected => *seconds -= expected,
            _ => return Ok(()),
        }
        let (start, second) = (ThreadTime::now(), again()?);
        *self.seconds() -= start.elapsed().as_secs_f64() - expected;
        if second == *first { Ok(()) } else { Err(Error::FailedCheck { evidence: evidence(second) }) }
    }

    fn seconds(&self) -> MutexGuard<'_, f64> {
        self.seconds.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Does some work that earns credit for repeats, if there is any to be earned, and again if that pays for it.
/// It is told which of the two it is. Returns its value, and the time that it has earned for, with that of any repeat.
pub(super) fn repeating<T: PartialEq>(
    credit: Option<&Credit>,
    mut work: impl FnMut(bool) -> Result<T>,
) -> Result<(T, Duration)> {
    let Some(credit) = credit else { return Ok((work(false)?, Duration::ZERO)) };
    let (start, first) = (ThreadTime::now(), work(false)?);
    let time = start.elapsed();
    credit.earn(time);
    credit.confirm(&first, time, || work(true), |_| "the same piece of work gave two values".into())?;
    Ok((first, start.elapsed()))
}

/// Faulty memory tends to break an index before a check meets it. So where work is checked, a panic is a failed check.
pub(super) fn catching_panics<T>(is_checked: bool, work: impl FnOnce() -> Result<T>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(_) if is_checked => Err(Error::FailedCheck { evidence: "the search found its own data corrupt".into() }),
        Err(panic) => resume_unwind(panic),
    }
}
