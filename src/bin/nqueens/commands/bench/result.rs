//! The result of a benchmark, as `--json` writes it and `--compare` reads it. That of any release can be read.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use nqueens::{Kernel, Machine};
use serde::{Deserialize, Serialize};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::workload::{Job, Preset, VERSION};
use crate::exit::Usage;
use crate::output::text::{joined, quantity};

/// Several times the longest result: the most runs on each thread count of a sweep.
const MAX_BYTES: u64 = 8 << 20;

/// A sweep up to the most threads has 26.
const MAX_TIMINGS: usize = 100;

/// What was timed, and on what. A figure that follows from the runs is written, but never read back.
#[derive(Serialize, Deserialize)]
pub struct Benchmark {
    pub version: String,
    /// The commit that the program was built from, unless it was built outside git.
    commit: Option<String>,
    pub workload: String,
    pub workload_version: usize,
    #[serde(skip_deserializing)]
    pub os: String,
    #[serde(skip_deserializing)]
    memory_bytes: Option<u64>,
    pub cpu: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<String>,
    pub kernel: String,
    pub timings: Vec<Timing>,
    /// The score: the sum of the medians on the most threads.
    #[serde(skip_deserializing)]
    seconds: f64,
}

/// The times of one job on one number of threads.
#[derive(Serialize, Deserialize)]
pub struct Timing {
    pub engine: String,
    pub n: usize,
    pub threads: usize,
    pub runs: Runs,
    #[serde(skip_deserializing, flatten)]
    pub figures: Figures,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Figures {
    pub median: f64,
    pub spread: f64,
    /// The gain over the same job on one thread, if that was timed.
    pub speed_up: Option<f64>,
    /// That for each thread.
    pub efficiency: Option<f64>,
}

impl Benchmark {
    /// One of this program on this machine, with nothing timed yet.
    pub fn new(preset: Preset, kernel: Kernel, devices: Vec<String>) -> Self {
        let commit = git_version::git_version!(args = ["--always", "--dirty", "--exclude=*"], fallback = "");
        let os = [System::long_os_version(), System::kernel_long_version(), Ok(System::cpu_arch())];
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            commit: Some(commit.to_owned()).filter(|commit| !commit.is_empty()),
            workload: preset.to_string(),
            workload_version: VERSION,
            os: joined(os.into_iter().flatten(), ", "),
            memory_bytes: system.ok().map(|system| system.total_memory()).filter(|&bytes| bytes > 0),
            cpu: Machine::cpu(),
            devices,
            kernel: kernel.name().into(),
            timings: Vec::new(),
            seconds: 0.0,
        }
    }

    /// Adds a job's runs, after any that it has on one thread.
    pub fn add(&mut self, job: Job, threads: usize, runs: Runs) -> &Timing {
        let (engine, n, median) = (job.engine.to_string(), job.size, runs.median());
        let alone = self.timings.iter().find(|it| (&it.engine, it.n, it.threads) == (&engine, n, 1));
        let speed_up = if threads == 1 { Some(1.0) } else { alone.map(|alone| alone.runs.median() / median) };
        let efficiency = speed_up.map(|speed_up| speed_up / threads as f64);
        let figures = Figures { median, spread: runs.spread(), speed_up, efficiency };
        self.timings.push(Timing { engine, n, threads, runs, figures });
        self.seconds = self.scored().map(|timing| timing.runs.median()).sum();
        &self.timings[self.timings.len() - 1]
    }

    pub fn read(path: &Path) -> Result<Self, Usage> {
        let refuse = |cause: String| Usage(format!("{} is no result of `bench --json`: {cause}", path.display()));
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| Usage(format!("cannot read {}: {cause}", path.display())))? as u64 > MAX_BYTES {
            return Err(refuse(format!("it has more than {MAX_BYTES} bytes")));
        }
        // PowerShell saves a command's output as UTF-16, with a byte-order mark.
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let saved: Self = serde_json::from_str(&text).map_err(|cause| refuse(cause.to_string()))?;
        match saved.timings.len() {
            1..=MAX_TIMINGS => Ok(saved),
            timings => Err(refuse(format!("it has {timings} timings"))),
        }
    }

    /// The engines that were timed, in words.
    pub fn engines(&self) -> String {
        joined(BTreeSet::from_iter(self.timings.iter().map(|timing| &timing.engine)), " and ")
    }

    pub fn program(&self) -> String {
        format!("nqueens {}{}", self.version, self.commit.as_ref().map(|it| format!(" ({it})")).unwrap_or_default())
    }

    pub fn hardware(&self) -> String {
        joined([&self.cpu].into_iter().chain(&self.devices), " with ")
    }

    /// The timings on the most threads, which make the score.
    pub fn scored(&self) -> impl Iterator<Item = &Timing> {
        self.timings.iter().filter(|timing| timing.threads == self.most_threads())
    }

    pub fn most_threads(&self) -> usize {
        self.timings.iter().map(|timing| timing.threads).max().unwrap_or(0)
    }

    /// A warning, if a job of the score ends too soon to show what the machine can do. `quick` is meant to.
    pub fn too_small(&self, preset: Preset) -> Option<String> {
        let remedy = match preset {
            Preset::Quick => return None,
            Preset::Standard => "use --preset long",
            Preset::Long => "no preset is larger",
        };
        let Timing { engine, n, .. } = self.scored().find(|timing| timing.runs.median() < 1.0)?;
        let cause = format!("the {engine} engine at N = {n} takes under a second");
        Some(format!("{cause}, so the preset {} is too small for this machine: {remedy}", self.workload))
    }

    /// A line to quote, which says what was run, and then the line that harnesses look for, whose form never changes.
    pub fn last_lines(&self) -> String {
        let Self { seconds, workload, workload_version, kernel, timings, .. } = self;
        let is_alone = timings.iter().all(|timing| timing.engine == timings[0].engine);
        let engine = if is_alone { format!(", {} alone", timings[0].engine) } else { String::new() };
        let (program, hardware, threads) = (self.program(), self.hardware(), quantity(self.most_threads(), "thread"));
        format!(
            "\nScore: {seconds:.3} s for {workload}, version {workload_version}{engine}; {program}; {hardware}; {kernel}; \
             {threads}\nSeconds: {seconds:.3}"
        )
    }
}

/// Runs on a quiet machine stay well within this spread.
const MAX_SPREAD: f64 = 0.05;

/// Seconds, in the order of the runs. There is at least one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Runs(pub Vec<f64>);

impl TryFrom<Vec<f64>> for Runs {
    type Error = &'static str;

    fn try_from(seconds: Vec<f64>) -> Result<Self, Self::Error> {
        let is_sound = !seconds.is_empty() && seconds.iter().all(|time| (1e-9..1e9).contains(time));
        is_sound.then_some(Self(seconds)).ok_or("a job needs runs that each took some seconds above zero")
    }
}

impl Runs {
    pub fn median(&self) -> f64 {
        let sorted = self.sorted();
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }

    /// The slowest run less the fastest, as a share of the median.
    pub fn spread(&self) -> f64 {
        let sorted = self.sorted();
        (sorted[sorted.len() - 1] - sorted[0]) / self.median()
    }

    /// The standard deviation, which one run cannot give.
    pub fn deviation(&self) -> Option<f64> {
        let (runs, sum) = (self.0.len() as f64, self.0.iter().sum::<f64>());
        let squares: f64 = self.0.iter().map(|time| (time - sum / runs).powi(2)).sum();
        (runs > 1.0).then(|| (squares / (runs - 1.0)).sqrt())
    }

    /// What the spread says about the machine, if it is too large to trust the times.
    pub fn disturbance(&self) -> Option<String> {
        let cause = if self.0.len() >= 3 && self.0.is_sorted() {
            "each was slower than the one before, so the CPU may be throttling, or the machine getting busy"
        } else {
            "the machine may be busy or throttling"
        };
        (self.spread() > MAX_SPREAD)
            .then(|| format!("the runs have a spread of {:.1}%; {cause}", 100.0 * self.spread()))
    }

    fn sorted(&self) -> Vec<f64> {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A benchmark of these runs, each of a preset's job by its number on so many threads.
    fn timed(preset: Preset, timings: &[(usize, usize, &[f64])]) -> Benchmark {
        let mut result = Benchmark::new(preset, Kernel::Portable, Vec::new());
        for &(job, threads, seconds) in timings {
            result.add(preset.jobs()[job], threads, Runs(seconds.to_vec()));
        }
        result
    }

    #[test]
    fn both_forms_give_the_score_and_json_says_what_it_compares_with() {
        let result = timed(Preset::Quick, &[(0, 2, &[0.5, 1.25, 2.0]), (1, 2, &[0.5, 1.25, 2.0])]);
        let facts = format!("{}; {}; portable; 2 threads", result.program(), Machine::cpu());
        assert_eq!(
            result.last_lines(),
            format!("\nScore: 2.500 s for quick, version {VERSION}; {facts}\nSeconds: 2.500")
        );
        let json = serde_json::to_value(result).unwrap();
        assert_eq!((&json["seconds"], &json["timings"][1]["median"]), (&json!(2.5), &json!(1.25)));
        assert_eq!((&json["version"], &json["kernel"]), (&json!(env!("CARGO_PKG_VERSION")), &json!("portable")));
        assert_eq!((&json["workload"], &json["workload_version"]), (&json!("quick"), &json!(VERSION)));
    }

    #[test]
    fn the_score_sums_the_medians_on_the_most_threads() {
        let result = timed(Preset::Quick, &[(0, 1, &[12.0; 3]), (0, 4, &[5.0, 3.0, 4.0]), (1, 4, &[1.0, 9.0, 2.0])]);
        let [split, backtrack] = [1, 2].map(|index| result.timings[index].figures);
        assert_eq!(result.seconds, 6.0);
        assert_eq!((split.speed_up, split.efficiency, backtrack.speed_up), (Some(3.0), Some(0.75), None));
    }

    #[test]
    fn a_scored_job_of_under_a_second_is_too_small_unless_it_is_quick() {
        let warning = |preset, seconds| timed(preset, &[(0, 1, &[0.5]), (0, 64, &[seconds])]).too_small(preset);
        assert!(warning(Preset::Standard, 0.9).is_some_and(|it| it.ends_with("this machine: use --preset long")));
        assert!(warning(Preset::Long, 0.9).is_some_and(|it| it.ends_with("no preset is larger")));
        assert_eq!((warning(Preset::Standard, 1.1), warning(Preset::Quick, 0.1)), (None, None));
    }

    #[test]
    fn any_number_of_runs_has_a_median() {
        let figures = |seconds: &[f64]| {
            let runs = Runs(seconds.to_vec());
            (runs.median(), runs.spread(), runs.deviation())
        };
        assert_eq!(figures(&[2.0]), (2.0, 0.0, None));
        assert_eq!(figures(&[5.0, 3.0, 4.0]), (4.0, 0.5, Some(1.0)));
        assert_eq!(figures(&[7.0, 1.0, 3.0, 1.0]), (2.0, 3.0, Some(8f64.sqrt())));
    }

    #[test]
    fn only_a_wide_spread_is_a_disturbance() {
        let says = |seconds: &[f64]| Runs(seconds.to_vec()).disturbance().unwrap_or_default();
        assert_eq!(says(&[1.0, 1.02, 1.04]), "");
        assert_eq!(says(&[1.0, 1.2, 1.0]), "the runs have a spread of 20.0%; the machine may be busy or throttling");
        assert!(says(&[1.0, 1.1, 1.2]).contains("each was slower"));
    }
}
