//! Which jobs are timed on how many threads, and what the times come to.

use std::iter::successors;

use nqueens::Options;

use super::runs::Runs;
use super::workload::{Counter, Job, Preset};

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

/// The times of one job on one number of threads.
#[derive(Debug)]
pub struct Timing {
    pub job: Job,
    pub threads: usize,
    pub runs: Runs,
}

impl Timing {
    /// Warms up, then times the job repeatedly.
    pub fn measure(job: Job, threads: usize, runs: usize, counter: Counter, options: &Options) -> anyhow::Result<Self> {
        let options = options.clone().threads(threads);
        job.warm_up().run(counter, &options)?;
        let seconds = (0..runs).map(|_| job.run(counter, &options).map(|time| time.as_secs_f64()));
        Ok(Self { job, threads, runs: Runs(seconds.collect::<Result<_, _>>()?) })
    }

    /// The gain over the same job on one thread, if that is among `timings`.
    pub fn speed_up(&self, timings: &[Self]) -> Option<f64> {
        let alone = timings.iter().find(|other| other.job == self.job && other.threads == 1)?;
        Some(alone.runs.median() / self.runs.median())
    }

    /// The speed-up for each thread.
    pub fn efficiency(&self, timings: &[Self]) -> Option<f64> {
        self.speed_up(timings).map(|speed_up| speed_up / self.threads as f64)
    }
}

/// The timings at the highest thread count.
pub fn scored(timings: &[Timing]) -> impl Iterator<Item = &Timing> {
    let most = timings.iter().map(|timing| timing.threads).max();
    timings.iter().filter(move |timing| Some(timing.threads) == most)
}

/// The sum of their medians.
pub fn score(timings: &[Timing]) -> f64 {
    scored(timings).map(|timing| timing.runs.median()).sum()
}

/// A warning, if a job of the score ends too soon to show what the machine can do. `quick` is meant to.
pub fn too_small(preset: Preset, timings: &[Timing]) -> Option<String> {
    let remedy = match preset {
        Preset::Quick => return None,
        Preset::Standard => "use --preset long",
        Preset::Long => "no preset is larger",
    };
    let job = scored(timings).find(|timing| timing.runs.median() < 1.0)?.job;
    Some(format!("{job} takes under a second, so the preset {} is too small for this machine: {remedy}", preset.name()))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::time::Duration;

    use nqueens::published::Sequence;

    use super::*;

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
    fn the_score_sums_the_medians_on_the_most_threads() {
        let [split, backtrack] = Preset::Quick.jobs();
        let timings = [
            Timing { job: split, threads: 1, runs: Runs(vec![12.0; 3]) },
            Timing { job: split, threads: 4, runs: Runs(vec![5.0, 3.0, 4.0]) },
            Timing { job: backtrack, threads: 4, runs: Runs(vec![1.0, 9.0, 2.0]) },
        ];
        assert_eq!(score(&timings), 6.0);
        assert_eq!((timings[1].speed_up(&timings), timings[1].efficiency(&timings)), (Some(3.0), Some(0.75)));
        assert_eq!(timings[2].speed_up(&timings), None);
    }

    #[test]
    fn a_scored_job_of_under_a_second_is_too_small_unless_it_is_quick() {
        let warning = |preset: Preset, seconds| {
            let timing = |(threads, seconds)| Timing { job: preset.jobs()[0], threads, runs: Runs(vec![seconds]) };
            too_small(preset, &[(1, 0.5), (64, seconds)].map(timing))
        };
        assert!(warning(Preset::Standard, 0.9).is_some_and(|it| it.ends_with("this machine: use --preset long")));
        assert!(warning(Preset::Long, 0.9).is_some_and(|it| it.ends_with("no preset is larger")));
        assert_eq!((warning(Preset::Standard, 1.1), warning(Preset::Quick, 0.1)), (None, None));
    }

    #[test]
    fn a_wrong_count_in_any_run_fails_the_benchmark() {
        for faulty_run in 0..=5 {
            let runs = AtomicUsize::new(0);
            let counter = |job: Job, _: &Options| {
                let fault = runs.fetch_add(1, Ordering::Relaxed) == faulty_run;
                Ok((Sequence::Solutions.value(job.size).unwrap() + u128::from(fault), Duration::from_secs(1)))
            };
            let timing = Timing::measure(Preset::Quick.jobs()[0], 1, 4, &counter, &Options::new());
            assert_eq!(timing.is_err(), faulty_run <= 4, "{timing:?}");
        }
    }
}
