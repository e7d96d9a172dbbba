//! A stability test. Each thread makes whole counts of its own, so none ever waits for another.
//!
//! On Linux a count keeps to one core, so that a wrong one names it. Its threads inherit that, as on no other system.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use nqueens::{Cancel, Device, Engine, Error, Options};

use super::workload::{Counter, Job};

/// The first take milliseconds, so that a bad core shows at once. The last take seconds, and load the larger caches.
pub const JOBS: [Job; 6] = [
    Job { engine: Engine::Backtrack, size: 13 },
    Job { engine: Engine::Split, size: 15 },
    Job { engine: Engine::Backtrack, size: 16 },
    Job { engine: Engine::Split, size: 19 },
    Job { engine: Engine::Backtrack, size: 17 },
    Job { engine: Engine::Split, size: 20 },
];

/// Only the last two are big enough to load a large card.
pub const DEVICE_JOBS: [Job; 4] = [
    Job { engine: Engine::Split, size: 16 },
    Job { engine: Engine::Split, size: 20 },
    Job { engine: Engine::Split, size: 23 },
    Job { engine: Engine::Split, size: 24 },
];

/// How often the clock and the signals are looked at.
const POLL: Duration = Duration::from_millis(20);

pub struct Stress<'a> {
    pub jobs: &'a [Job],
    /// Whether the first thread does [`DEVICE_JOBS`] on the devices of the options.
    pub has_devices: bool,
    pub threads: usize,
    pub duration: Duration,
    pub counter: Counter<'a>,
    /// What each thread may use.
    pub options: Options,
}

impl Stress<'_> {
    /// Runs until the time is up, a count is wrong or `interrupt` is raised, and gives the number of right counts.
    /// `tick` is called often with the time and that number so far.
    pub fn run(&self, interrupt: &Cancel, mut tick: impl FnMut(Duration, usize)) -> anyhow::Result<usize> {
        let (began, stop, right) = (Instant::now(), Cancel::new(), AtomicUsize::new(0));
        thread::scope(|scope| {
            let (stop, right) = (&stop, &right);
            let spawn = |index| thread::Builder::new().spawn_scoped(scope, move || self.work(index, stop, right));
            let workers: Result<Vec<_>, _> = (0..self.threads).map(spawn).collect();
            let all_are_busy = || workers.as_ref().is_ok_and(|all| !all.iter().any(|worker| worker.is_finished()));
            while all_are_busy() && began.elapsed() < self.duration && !interrupt.is_cancelled() {
                tick(began.elapsed(), right.load(Ordering::Relaxed));
                thread::sleep(POLL);
            }
            stop.cancel();
            let mut workers = workers.context("cannot start the threads")?.into_iter();
            workers.try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        Ok(right.into_inner())
    }

    fn work(&self, index: usize, stop: &Cancel, right: &AtomicUsize) -> anyhow::Result<()> {
        let options = self.options.clone().threads(1).cancel(stop.clone());
        let (jobs, options) = match index {
            0 if self.has_devices => (&DEVICE_JOBS[..], options),
            _ => (self.jobs, options.device(Device::Cpu)),
        };
        let can_pin = cfg!(target_os = "linux") && jobs != DEVICE_JOBS;
        let cores = core_affinity::get_core_ids().filter(|_| can_pin).unwrap_or_default();
        // With fewer threads than cores, each round of the jobs moves on to other cores.
        let mut rounds = cores.into_iter().cycle().skip(index).step_by(self.threads);
        let mut core = None;
        for job in jobs.iter().cycle().take_while(|_| !stop.is_cancelled()) {
            if *job == jobs[0] {
                core = rounds.next().filter(|&core| core_affinity::set_for_current(core));
            }
            match job.run(self.counter, &options) {
                Ok(_) => right.fetch_add(1, Ordering::Relaxed),
                Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => break,
                Err(error) if let Some(core) = core => return Err(error.context(format!("CPU core {}", core.id))),
                Err(error) => return Err(error),
            };
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::workload;
    use super::*;

    fn endless(counter: Counter<'_>) -> Stress<'_> {
        let jobs = &[Job { engine: Engine::Backtrack, size: 8 }];
        Stress { jobs, has_devices: false, threads: 3, duration: Duration::MAX, counter, options: Options::new() }
    }

    #[test]
    fn one_wrong_value_stops_every_thread() {
        let counts = AtomicUsize::new(0);
        let flips_one_bit = |job, options: &Options| {
            let (value, time) = workload::count(job, options)?;
            Ok((value ^ u128::from(counts.fetch_add(1, Ordering::Relaxed) == 10), time))
        };
        let error = endless(&flips_one_bit).run(&Cancel::new(), |_, _| {}).unwrap_err();
        assert_eq!(error.root_cause().to_string(), "WRONG COUNT: the backtrack engine at N = 8 gave 93, not 92");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_wrong_count_names_its_core_and_one_thread_comes_to_every_core() {
        let faulty = core_affinity::get_core_ids().unwrap().pop().unwrap();
        let is_on_it = move || core_affinity::get_core_ids() == Some(vec![faulty]);
        let counter = |_, _: &Options| Ok((92 + u128::from(thread::spawn(is_on_it).join().unwrap()), Duration::ZERO));
        let error = Stress { threads: 1, ..endless(&counter) }.run(&Cancel::new(), |_, _| {}).unwrap_err();
        assert!(format!("{error:#}").starts_with(&format!("CPU core {}: WRONG COUNT", faulty.id)), "{error:#}");
    }

    #[test]
    fn an_interrupted_test_gives_its_counts_so_far() {
        let interrupt = Cancel::new();
        let stop_after_five = |_, counts| {
            if counts >= 5 {
                interrupt.cancel();
            }
        };
        assert!(endless(&workload::count).run(&interrupt, stop_after_five).unwrap() >= 5);
    }
}
