//! What the benchmark runs on how many threads, and the check of every count that it makes.

use std::iter::successors;
use std::time::Duration;

use nqueens::published::Sequence;
use nqueens::{Board, Engine, Options};

/// Rises with any change to a preset, since scores from before and after would not compare.
pub const VERSION: usize = 1;

/// The timed runs of each job. Another number changes only how sure its median is.
pub const DEFAULT_RUNS: usize = 3;

/// A count of one free board by one engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("the {engine} engine at N = {size}")]
pub struct Job {
    pub engine: Engine,
    pub size: usize,
}

/// Makes the counts. Tests stand a faulty one in for the engines.
pub type Counter<'a> = &'a (dyn Fn(Job, &Options) -> anyhow::Result<(u128, Duration)> + Sync);

/// The real [`Counter`].
pub fn count(job: Job, options: &Options) -> anyhow::Result<(u128, Duration)> {
    let count = options.clone().engine(job.engine).count(&Board::new(job.size)?)?;
    Ok((count.value(), count.elapsed()))
}

impl Job {
    /// Runs the job and gives its time, or an error if its count is wrong.
    pub fn run(self, counter: Counter, options: &Options) -> anyhow::Result<Duration> {
        let (value, time) = counter(self, options)?;
        let published = Sequence::Solutions.value(self.size).expect("jobs are boards of known value");
        anyhow::ensure!(value == published, "WRONG COUNT: {self} gave {value}, not {published}");
        Ok(time)
    }

    /// Warms up, then gives the seconds of each of so many runs.
    pub fn time(self, runs: usize, counter: Counter, options: &Options) -> anyhow::Result<Vec<f64>> {
        self.warm_up().run(counter, options)?;
        (0..runs).map(|_| self.run(counter, options).map(|time| time.as_secs_f64())).collect()
    }

    /// About a seventh of the work: enough to raise the clocks and fill the allocator's pools.
    fn warm_up(self) -> Self {
        Self { size: self.size - 1, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Preset {
    /// Seconds on a laptop
    Quick,
    /// Minutes on one thread, and long enough to time on dozens
    Standard,
    /// Hours of core time, for servers with up to 256 threads
    Long,
}

impl Preset {
    /// Each engine's board, sized so that neither dominates the score.
    pub fn jobs(self) -> [Job; 2] {
        let (split, backtrack) = match self {
            Self::Quick => (18, 17),
            Self::Standard => (21, 19),
            Self::Long => (24, 22),
        };
        [Job { engine: Engine::Split, size: split }, Job { engine: Engine::Backtrack, size: backtrack }]
    }

    /// The boards of the one-thread run that goes beside a run on all threads. One thread would need hours for `long`.
    pub fn jobs_for_one_thread(self) -> [Job; 2] {
        if self == Self::Long { Self::Standard.jobs() } else { self.jobs() }
    }
}

/// The thread counts to run on.
#[derive(Clone, Copy)]
pub enum Threads {
    Exactly(usize),
    OneAnd(usize),
    /// Each power of two below this number, and the number itself.
    SweepTo(usize),
}

/// The jobs with their thread counts, fewest threads first.
pub fn schedule(preset: Preset, threads: Threads) -> Vec<(Job, usize)> {
    let on = |jobs: [Job; 2], threads| jobs.map(|job| (job, threads));
    match threads {
        Threads::Exactly(all) | Threads::OneAnd(all @ 1) => on(preset.jobs(), all).to_vec(),
        Threads::OneAnd(all) => [on(preset.jobs_for_one_thread(), 1), on(preset.jobs(), all)].concat(),
        Threads::SweepTo(all) => successors(Some(1), |&threads| (threads < all).then(|| all.min(2 * threads)))
            .flat_map(|threads| on(preset.jobs(), threads))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use clap::ValueEnum;

    use super::*;

    /// One entry for each version there has been. Add to it; never edit an entry.
    const RELEASED: &[&str] = &["quick: 3 x [split 18 after 17, backtrack 17 after 16], alone [split 18 after 17, \
        backtrack 17 after 16]; standard: 3 x [split 21 after 20, backtrack 19 after 18], alone [split 21 after 20, \
        backtrack 19 after 18]; long: 3 x [split 24 after 23, backtrack 22 after 21], alone [split 21 after 20, \
        backtrack 19 after 18]"];

    #[test]
    fn the_workload_is_that_of_its_version() {
        let describe = |jobs: [Job; 2]| {
            jobs.map(|job| format!("{} {} after {}", job.engine, job.size, job.warm_up().size)).join(", ")
        };
        let presets = Vec::from_iter(Preset::value_variants().iter().map(|preset| {
            let (jobs, alone) = (describe(preset.jobs()), describe(preset.jobs_for_one_thread()));
            format!("{preset}: {DEFAULT_RUNS} x [{jobs}], alone [{alone}]")
        }));
        assert_eq!(RELEASED.len(), VERSION);
        assert_eq!(presets.join("; "), RELEASED[VERSION - 1], "a changed workload needs a new version");
    }

    #[test]
    fn schedules_cover_both_engines_on_each_thread_count() {
        let runs = |preset, threads| Vec::from_iter(schedule(preset, threads).iter().map(|(job, t)| (job.size, *t)));
        assert_eq!(runs(Preset::Quick, Threads::OneAnd(8)), [(18, 1), (17, 1), (18, 8), (17, 8)]);
        assert_eq!(runs(Preset::Long, Threads::OneAnd(256)), [(21, 1), (19, 1), (24, 256), (22, 256)]);
        assert_eq!(runs(Preset::Long, Threads::OneAnd(1)), [(24, 1), (22, 1)]);
        assert_eq!(runs(Preset::Quick, Threads::Exactly(3)), [(18, 3), (17, 3)]);
        let sweep = Vec::from_iter(runs(Preset::Quick, Threads::SweepTo(6)).iter().map(|run| run.1));
        assert_eq!(sweep, [1, 1, 2, 2, 4, 4, 6, 6]);
    }

    #[test]
    fn a_wrong_count_in_any_run_fails_the_benchmark() {
        for faulty_run in 0..=5 {
            let runs = AtomicUsize::new(0);
            let counter = |job: Job, _: &Options| {
                let fault = runs.fetch_add(1, Ordering::Relaxed) == faulty_run;
                Ok((Sequence::Solutions.value(job.size).unwrap() + u128::from(fault), Duration::from_secs(1)))
            };
            let timing = Preset::Quick.jobs()[0].time(4, &counter, &Options::new());
            assert_eq!(timing.is_err(), faulty_run <= 4, "{timing:?}");
        }
    }
}
