//! Threads that have found the queue empty help with the tasks in flight.
//!
//! Before each of its own jobs, a task's thread hires the idle threads that it has jobs for, each as a rayon task.
//! Hiring from a count keeps the threads at work, and so their memory, within what the run was given.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use rayon::Yield;

use super::checks::{Credit, repeating};
use super::threads::graver;
use crate::error::Result;
use crate::plan::{Crew, JobRunner, NewJobRunner, Outcome};

/// Jobs are repeated once their task is this old. A shorter task is repeated whole, which checks what it prepares too.
const LONG_TASK: Duration = Duration::from_millis(250);

/// The number of the pool's threads that have nothing to do.
#[derive(Default)]
pub(super) struct Idle(AtomicUsize);

impl Idle {
    pub fn add_one(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    /// Takes as many as there are, up to `most`.
    fn hire(&self, most: usize) -> usize {
        let rest = |idle: usize| (idle > 0).then(|| idle.saturating_sub(most));
        self.0.fetch_update(Relaxed, Relaxed, rest).map_or(0, |idle| idle.min(most))
    }
}

/// The crew of one task, and its books.
pub(super) struct Helpers<'a> {
    idle: &'a Idle,
    /// For repeats, in a run that checks itself.
    credit: Option<&'a Credit>,
    /// Whether a repeat gets the buffers of a helper.
    pub repeats_afresh: bool,
    /// It is told each share of the unit that gets done.
    advance: &'a (dyn Fn(f64) + Sync),
    began: Instant,
    /// The share of the unit that the next jobs are, if the task has told any.
    pub expected: Cell<Option<f64>>,
    /// The CPU time of the helpers.
    pub helped: Cell<Duration>,
    /// The time for which its jobs have earned their credit themselves.
    pub earned: Mutex<Duration>,
}

impl<'a> Helpers<'a> {
    pub fn new(idle: &'a Idle, credit: Option<&'a Credit>, advance: &'a (dyn Fn(f64) + Sync)) -> Self {
        let (expected, helped, earned) = Default::default();
        Self { idle, credit, repeats_afresh: false, advance, began: Instant::now(), expected, helped, earned }
    }
}

impl Crew for Helpers<'_> {
    fn expect(&self, share: f64) {
        self.expected.set(Some(share));
    }

    fn share<'a>(&self, jobs: usize, own: &mut JobRunner<'a>, helper: &NewJobRunner<'a>) -> Result<Outcome> {
        let (taken, &Self { idle, credit, repeats_afresh, advance, began, ref earned, .. }) =
            (AtomicUsize::new(0), self);
        let each = self.expected.get().map(|share| share / jobs as f64);
        let credit = || credit.filter(|_| began.elapsed() > LONG_TASK);
        let work = &|runner: &mut JobRunner, job| {
            let run = |is_repeat| if is_repeat && repeats_afresh { helper()(job) } else { runner(job) };
            // A failure leaves no job for the others.
            let (outcome, time) = repeating(credit(), run).inspect_err(|_| taken.store(jobs, Relaxed))?;
            *earned.lock().unwrap_or_else(PoisonError::into_inner) += time;
            each.into_iter().for_each(advance);
            Ok(outcome)
        };
        let left = || std::iter::repeat_with(|| taken.fetch_add(1, Relaxed)).take_while(|&job| job < jobs);
        let (results, inbox) = mpsc::channel();
        rayon::in_place_scope(|scope| {
            let hire_and_work = |job| {
                for _ in 0..idle.hire(jobs.saturating_sub(taken.load(Relaxed))) {
                    let (results, left) = (results.clone(), &left);
                    scope.spawn(move |_| {
                        let start = ThreadTime::now();
                        let mut runner = None;
                        let sum: Result<Outcome> = left().map(|job| work(runner.get_or_insert_with(helper), job)).sum();
                        drop(runner);
                        results.send((sum, start.elapsed())).expect("the inbox outlives the helpers");
                        idle.add_one();
                    });
                }
                work(own, job)
            };
            results.send((left().map(hire_and_work).sum(), Duration::ZERO)).expect("the inbox is this thread's");

            // Rayon does not promise to wake a thread for each helper, so those that have not begun end here.
            while rayon::yield_local() == Some(Yield::Executed) {}
            // Left to wait in the scope, this thread would take up other tasks' helpers, and hold up its own unit.
            drop(results);
            let (mut total, mut failure) = (Outcome::default(), None);
            for (sum, time) in &inbox {
                self.helped.update(|helped| helped + time);
                match sum {
                    Ok(sum) => total += sum,
                    Err(error) => failure = Some(graver(failure, error)),
                }
            }
            failure.map_or(Ok(total), Err)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::super::checks::Checks;
    use super::super::threads::pool;
    use super::*;
    use crate::error::Error;

    /// Shares 100 jobs with so many idle threads. The first job of each thread waits for all the others to have one.
    fn share(helpers: usize, helpers_fail: bool) -> Result<Outcome> {
        let (idle, all_at_work) = (Idle(helpers.into()), &Barrier::new(helpers + 1));
        let runner = |fails: bool| {
            move |job| {
                if job <= helpers {
                    all_at_work.wait();
                }
                if fails { Err(Error::Overflow) } else { Ok(Outcome { value: 1u128 << job, witness: 1 }) }
            }
        };
        let share =
            || Helpers::new(&idle, None, &|_| ()).share(100, &mut runner(false), &|| Box::new(runner(helpers_fail)));
        let sum = pool(helpers + 1).unwrap().install(share);
        assert_eq!(idle.hire(usize::MAX), helpers, "every helper is idle again");
        sum
    }

    #[test]
    fn every_idle_thread_helps_and_each_job_is_done_once() {
        for helpers in [0, 1, 7] {
            assert_eq!(share(helpers, false).unwrap(), Outcome { value: (1 << 100) - 1, witness: 100 });
        }
    }

    #[test]
    fn helpers_that_never_begin_hold_up_nothing() {
        let (idle, one) = (Idle(3.into()), Outcome { value: 1, witness: 0 });
        let share = || {
            Helpers::new(&idle, None, &|_| ()).share(5, &mut |_| Ok(one), &|| unreachable!("no job is left for them"))
        };
        assert_eq!(pool(1).unwrap().install(share).unwrap().value, 5);
        assert_eq!(idle.hire(usize::MAX), 3);
    }

    #[test]
    fn the_jobs_of_a_long_task_are_repeated_and_count_once() {
        let (idle, credit, done) = (Idle::default(), Checks::new().repeats, Mutex::new(0.0));
        let advance = |share| *done.lock().unwrap() += share;
        let crew = Helpers { began: Instant::now() - 2 * LONG_TASK, ..Helpers::new(&idle, Some(&credit), &advance) };
        let share = |value: &mut dyn FnMut() -> u128| {
            credit.earn(Duration::from_secs(1000));
            crew.share(8, &mut |_| Ok(Outcome { value: value(), witness: 0 }), &|| unreachable!("no thread is idle"))
        };
        crew.expect(0.5);
        assert_eq!((share(&mut || 1).unwrap().value, *done.lock().unwrap()), (8, 0.5));
        let mut values = 0..;
        assert!(matches!(share(&mut || values.next().unwrap()), Err(Error::FailedCheck { .. })));
    }

    #[test]
    fn a_stop_does_not_hide_the_failure_of_a_helper() {
        let (idle, both_at_work) = (Idle(1.into()), &Barrier::new(2));
        let fail = |error: fn() -> Error| {
            move |_| {
                both_at_work.wait();
                Err(error())
            }
        };
        let (mut own, helper) = (fail(|| Error::Cancelled), fail(|| Error::Overflow));
        let share = || Helpers::new(&idle, None, &|_| ()).share(9, &mut own, &|| Box::new(helper));
        assert!(matches!(pool(2).unwrap().install(share), Err(Error::Overflow)));
    }

    #[test]
    fn the_failure_of_a_helper_fails_the_task() {
        assert!(matches!(share(2, true), Err(Error::Overflow)));
    }
}
