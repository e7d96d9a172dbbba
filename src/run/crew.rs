//! The threads of a run, and how they share its work and its memory.
//!
//! Threads take jobs in order from one atomic cursor. Rayon's own splitting would hand each thread a contiguous range,
//! so heavy units would not all go first, and the run would end in a long tail.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::options::pool;
use super::progress::Meter;
use super::{Machine, Notice, Options};
use crate::error::{Error, Result};
use crate::plan::{Memory, Outcome, Plan, Worker};
use crate::simd::Isa;
use crate::{Cancel, hash};

/// How often the calling thread collects results. Waking it for each would cost more than a small unit does.
const TICK: Duration = Duration::from_millis(100);

/// Any machine has this much to spare, so a run that needs no more does not spend time on asking.
const MODEST_MEMORY: u64 = 32 << 20;

/// The share of the free memory that a run takes at most, unless it is told otherwise.
const DEFAULT_MEMORY_SHARE: f64 = 0.8;

/// About what the plan and the list of work hold for each unit. It adds up on the biggest boards.
pub(super) const BYTES_PER_UNIT: u64 = 64;

/// A unit that has been evaluated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finished {
    pub unit: usize,
    pub outcome: Outcome,
    pub time: Duration,
}

/// The checked resources for work on one plan.
#[derive(Clone)]
pub(super) struct Crew {
    options: Options,
    isa: Isa,
    pub threads: usize,
    /// The bytes that each thread may hold.
    pub memory: u64,
}

impl Crew {
    pub fn new(options: &Options, plan: &dyn Plan) -> Result<Self> {
        let (isa, wanted, need) = (options.isa()?, options.chosen_threads()?, plan.memory());
        let busy = wanted.min(plan.units()).max(1);
        let ample = need.most * busy as u64 + shared_bytes(plan);
        let default = || if ample <= MODEST_MEMORY { None } else { default_budget() };
        let budget = options.memory.or_else(default).unwrap_or(ample);
        let (fitting, memory) = divide(budget, shared_bytes(plan), need, busy)?;
        if fitting < busy {
            options.notify(&Notice::FewerThreads(fitting));
        }
        Ok(Self { options: options.clone(), isa, threads: if fitting < busy { fitting } else { wanted }, memory })
    }

    /// The most bytes that a run of the whole plan holds.
    pub fn peak_memory(&self, plan: &dyn Plan) -> u64 {
        self.memory * self.threads.min(plan.units()) as u64 + shared_bytes(plan)
    }

    pub fn limited_to(&self, threads: usize) -> Self {
        Self { threads: self.threads.min(threads), ..self.clone() }
    }

    pub fn worker<'a>(&self, plan: &'a dyn Plan) -> Box<dyn Worker + 'a> {
        plan.worker(self.isa, self.memory)
    }

    pub fn evaluate(worker: &mut dyn Worker, unit: usize, cancel: &Cancel) -> Result<Finished> {
        let began = Instant::now();
        let outcome = worker.evaluate(unit, hash::pick(unit), cancel)?;
        Ok(Finished { unit, outcome, time: began.elapsed() })
    }

    /// Evaluates the units `to_do`, and hands each tick's harvest to `keep`. Progress includes the units already `done`.
    pub fn evaluate_all(
        &self,
        plan: &dyn Plan,
        to_do: &[usize],
        done: &[usize],
        mut keep: impl FnMut(&[Finished]) -> Result<()>,
    ) -> Result<()> {
        let weight = |units: &[usize]| units.iter().map(|&unit| u128::from(plan.weight(unit))).sum();
        let mut meter = Meter::new(weight(done), weight(to_do));
        self.spread(
            to_do,
            || self.worker(plan),
            |worker, &unit, cancel| Self::evaluate(worker.as_mut(), unit, cancel),
            |batch| {
                keep(&batch)?;
                batch.iter().for_each(|finished| meter.add(plan.weight(finished.unit)));
                self.options.report(&meter.progress());
                Ok(ControlFlow::Continue(()))
            },
        )
    }

    /// Runs `work` on each job, in order, with one `state` a thread.
    ///
    /// The calling thread passes the results to `collect` at each tick, and once more when the threads have ended,
    /// however they end. If it breaks, the jobs in flight are abandoned, and that is no error.
    pub fn spread<J: Sync, S, R: Send>(
        &self,
        jobs: &[J],
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &J, &Cancel) -> Result<R> + Sync,
        mut collect: impl FnMut(Vec<R>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.options.cancel.check()?;
        let threads = self.threads.min(jobs.len()).max(1);
        let (cursor, stop) = (AtomicUsize::new(0), Cancel::new());
        let (results, inbox) = mpsc::channel();
        let take_jobs = || -> Result<()> {
            let mut state = state();
            while let Some(job) = jobs.get(cursor.fetch_add(1, Ordering::Relaxed)) {
                stop.check()?;
                results.send(work(&mut state, job, &stop)?).expect("the inbox outlives the threads");
            }
            Ok(())
        };

        pool(threads)?.in_place_scope(|scope| {
            let _stop_on_exit = StopOnDrop(&stop);
            let (alive, failures) = mpsc::channel();
            for alive in vec![alive; threads] {
                let (take_jobs, stop) = (&take_jobs, &stop);
                scope.spawn(move |_| {
                    let stop_on_failure = StopOnDrop(stop);
                    match take_jobs() {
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
                    Ok(error) => failure = failure.or(Some(error)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return failure.map_or(Ok(()), Err),
                }
                if enough || self.options.cancel.is_cancelled() {
                    stop.cancel();
                }
            }
        })
    }
}

/// Stops the other threads when one fails or panics, since a scope waits for them all.
struct StopOnDrop<'a>(&'a Cancel);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// The bytes that a run takes at most on this machine, unless it is told otherwise.
pub(super) fn default_budget() -> Option<u64> {
    Machine::memory().map(|free| (free as f64 * DEFAULT_MEMORY_SHARE) as u64)
}

fn shared_bytes(plan: &dyn Plan) -> u64 {
    plan.units() as u64 * BYTES_PER_UNIT
}

/// How many of `threads` fit in a budget beside the `shared` bytes, and the bytes for each.
fn divide(budget: u64, shared: u64, need: Memory, threads: usize) -> Result<(usize, u64)> {
    let room = budget.saturating_sub(shared);
    match room.checked_div(need.least).unwrap_or(u64::MAX).min(threads as u64) {
        0 => Err(Error::Memory { budget, least: shared + need.least }),
        fitting => Ok((fitting as usize, need.most.min(room / fitting))),
    }
}
