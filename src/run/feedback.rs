//! What a run has to say while it works: how far it has come, and notices.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Claim, DeviceRefusal, Dispute, Failure};
use crate::plan::Plan;
use crate::types::Place;

/// Less work than this, and than a thousandth of what is left, may be a few odd units that say nothing of the rest.
const MIN_PACED: Duration = Duration::from_secs(3);

/// The time for the work that is `left`, at the pace of that which is `done`, if that is enough to tell.
pub(crate) fn time_left(spent: Duration, done: f64, left: f64) -> Option<Duration> {
    let is_enough = spent >= MIN_PACED || done >= left / 1000.0;
    Duration::try_from_secs_f64(spent.as_secs_f64() * left / done).ok().filter(|_| is_enough)
}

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
    /// The fraction and the time from which the pace is taken, if the work has one.
    paced_from: Option<(f64, Duration)>,
}

impl Progress {
    /// That of a run in equal stages, if this is that of one of them.
    pub(crate) fn of_whole(&self, stage: usize, stages: usize, began: Instant) -> Self {
        let fraction = (stage as f64 + self.fraction) / stages as f64;
        Self { fraction, elapsed: began.elapsed(), paced_from: self.paced_from.map(|_| (0.0, Duration::ZERO)) }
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
        // The pace is taken from the first work that gets done, since what comes before it is not done again. It must
        // have held for a while, and for as long as that work took: threads that began together end together.
        let (first, since) = self.paced_from?;
        let paced = Some(self.elapsed - since).filter(|&paced| paced >= MIN_PACED.max(since))?;
        time_left(paced, self.fraction - first, 1.0 - self.fraction)
    }
}

/// Turns the weight that any thread finishes into [`Progress`].
pub(crate) struct Meter {
    began: Instant,
    before: f64,
    total: f64,
    has_pace: bool,
    /// The weight that this run has done, and its first part with the time that it took.
    done: Mutex<(f64, Option<(f64, Duration)>)>,
}

impl Meter {
    pub fn new(plan: &dyn Plan, done: u128, to_do: u128) -> Self {
        let (before, total) = (done as f64, (done + to_do) as f64);
        Self { began: Instant::now(), before, total, has_pace: plan.has_pace(), done: Mutex::default() }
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
        let paced_from = self.has_pace.then_some((share(first), since));
        Progress { fraction: share(done), elapsed: self.began.elapsed(), paced_from }
    }

    pub fn end(&self) -> Progress {
        Progress { fraction: 1.0, ..self.progress() }
    }
}

/// Something that a person would want to know, but that does not stop the work. It displays as one sentence.
///
/// ```
/// let options = nqueens::Options::new().on_notice(|notice| eprintln!("warning: {notice}"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The memory budget has room for only this many threads, fewer than were asked for.
    FewerThreads(usize),
    /// The memory budget is too small because of a limit on the process, and [`Options::memory`](crate::Options::memory)
    /// cannot raise it. The limit is named.
    MemoryLimit(&'static str),
    /// A line of a journal fails its checksum, and is left out.
    DamagedLine(Place),
    /// A line was cut short by a crash, and is left out.
    TornLine(Place),
    /// The file system cannot lock this journal, so a second writer would go unnoticed.
    NoLock(PathBuf),
    /// An estimate needs longer than its budget.
    OverBudget,
    /// An estimate ran out of time with only this many units timed. With none, it is a guess from a formula.
    FewSamples(usize),
    /// A redo gave another result than the record that it supersedes. One of the two machines is faulty.
    #[non_exhaustive]
    Changed {
        /// The unit's number.
        unit: usize,
        /// What the superseded record says.
        old: Claim,
        /// The unit's value now.
        value: u128,
        /// Its witness now.
        witness: u128,
    },
    /// A journal records this failed check, and units are missing because of it or of another.
    Failed(Failure),
    /// Records in the journal of a count by square conflict, which shows a faulty machine. This is the first such unit,
    /// and all of them are counted again.
    Recounted(Dispute),
    /// This journal was deleted or moved during the run, and has been written afresh.
    Rewritten(PathBuf),
    /// Under [`Device::All`](crate::Device::All), no GPU takes part, for this reason.
    CpuAlone(DeviceRefusal),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewerThreads(threads) => write!(f, "the memory budget limits the number of threads to {threads}"),
            Self::MemoryLimit(limit) => write!(f, "{limit} leaves too little memory"),
            Self::DamagedLine(place) => write!(f, "{place} is damaged, and is left out"),
            Self::TornLine(place) => write!(f, "{place} was cut short, and is dropped"),
            Self::NoLock(path) => {
                write!(f, "the file system cannot lock {}, so take care that no other run writes it", path.display())
            }
            Self::Changed { unit, old, value, witness } => {
                if old.value == *value {
                    write!(f, "the witness of unit {unit} was {} and is now {witness}", old.witness)?;
                } else {
                    write!(f, "unit {unit} was {} and is now {value}", old.value)?;
                }
                write!(f, ": a redo supersedes {}, so one of the two machines is faulty", old.place)
            }
            Self::Failed(failure) => write!(f, "{failure}, so its work until then counts as missing"),
            Self::Recounted(dispute) => write!(f, "{dispute}, so a machine is faulty, and they are counted again"),
            Self::Rewritten(path) => write!(f, "{} was deleted or moved, and has been written afresh", path.display()),
            Self::CpuAlone(reason) => write!(f, "the CPU counts alone, because {reason}"),
            Self::OverBudget => write!(f, "this board needs longer than the budget for a sound estimate"),
            Self::FewSamples(0) => write!(f, "no unit could be timed, so this is only a guess: give a longer budget"),
            Self::FewSamples(_) => write!(f, "too few units could be timed, so this is rough: give a longer budget"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::split::Bands;

    #[test]
    fn the_time_left_ignores_earlier_runs_and_what_comes_before_the_first_work() {
        let meter = Meter::new(&Bands::new(&Problem::free(8).unwrap()), 70, 30);
        assert_eq!((meter.progress().fraction(), meter.progress().remaining()), (0.7, None));
        meter.advance(10.0);
        meter.advance(5.0);
        let progress = meter.progress();
        let after = |paced| Progress { elapsed: progress.paced_from.unwrap().1 + paced, ..progress }.remaining();
        assert_eq!(after(MIN_PACED / 2), None);
        assert!(after(MIN_PACED).unwrap().abs_diff(3 * MIN_PACED) < Duration::from_micros(1));
    }

    #[test]
    fn weights_that_mislead_give_no_time_left() {
        let meter = Meter::new(&Bands::new(&Problem::free(27).unwrap()), 0, 100);
        (0..2).for_each(|_| meter.advance(10.0));
        assert_eq!(Progress { elapsed: 1000 * MIN_PACED, ..meter.progress() }.remaining(), None);
    }
}
