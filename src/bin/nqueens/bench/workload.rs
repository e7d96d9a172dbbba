//! What the benchmark runs, and the check of every count that it makes.

use std::fmt;
use std::time::Duration;

use nqueens::published::Sequence;
use nqueens::{Board, Engine, Options};

/// Rises with any change to a preset, since scores from before and after would not compare.
pub const VERSION: usize = 1;

/// The timed runs of each job. Another number changes only how sure its median is.
pub const DEFAULT_RUNS: usize = 3;

/// A count of one free board by one engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// About a seventh of the work: enough to raise the clocks and fill the allocator's pools.
    pub fn warm_up(self) -> Self {
        Self { size: self.size - 1, ..self }
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} engine at N = {}", self.engine, self.size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// Seconds on a laptop
    Quick,
    /// Minutes on one thread, and long enough to time on dozens
    Standard,
    /// Hours of core time, for servers with up to 256 threads
    Long,
}

impl Preset {
    pub fn name(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Standard => "standard",
            Self::Long => "long",
        }
    }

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

#[cfg(test)]
mod tests {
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
            format!("{}: {DEFAULT_RUNS} x [{jobs}], alone [{alone}]", preset.name())
        }));
        assert_eq!(RELEASED.len(), VERSION);
        assert_eq!(presets.join("; "), RELEASED[VERSION - 1], "a changed workload needs a new version");
    }
}
