//! The benchmark's output. The table appears a row at a time, and the JSON object at the end.

use std::io::{self, Write};

use nqueens::{Kernel, Machine};
use serde::Serialize;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::runs::Runs;
use super::saved::program;
use super::timing::{Timing, score};
use super::workload::{Preset, VERSION};
use crate::phrase::{joined, quantity};

const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The commit that this was built from, unless it was built outside git.
fn commit() -> Option<&'static str> {
    let commit = git_version::git_version!(args = ["--always", "--dirty", "--exclude=*"], fallback = "");
    Some(commit).filter(|commit| !commit.is_empty())
}

fn operating_system() -> String {
    let names = [System::long_os_version(), System::kernel_long_version(), Ok(System::cpu_arch())];
    Vec::from_iter(names.into_iter().flatten()).join(", ")
}

fn installed_memory() -> Option<u64> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    Some(system.ok()?.total_memory()).filter(|&bytes| bytes > 0)
}

pub fn print_heading(preset: Preset, runs: usize, kernel: Kernel, devices: &[String]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "Program:  {}", program(PROGRAM_VERSION, commit()))?;
    let runs = quantity(runs, "run");
    writeln!(out, "Workload: {}, version {VERSION}; the median of {runs} after a warm-up", preset.name())?;
    writeln!(out, "System:   {}", operating_system())?;
    writeln!(out, "CPU:      {}", Machine::cpu())?;
    devices.iter().try_for_each(|device| writeln!(out, "Device:   {device}"))?;
    writeln!(out, "Kernel:   {kernel}\n")?;
    writeln!(out, "engine      N  threads  median (s)  spread  speed-up  efficiency")
}

/// Prints the row of the last of these timings.
pub fn print_row(timings: &[Timing]) -> io::Result<()> {
    let Some(timing @ Timing { job, threads, .. }) = timings.last() else { return Ok(()) };
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let (median, spread) = (timing.runs.median(), percent(timing.runs.spread()));
    let speed_up = timing.speed_up(timings).map_or("-".into(), |gain| format!("{gain:.2}"));
    let efficiency = timing.efficiency(timings).map_or("-".into(), percent);
    let (engine, size) = (job.engine, job.size);
    writeln!(
        io::stdout(),
        "{engine:9}  {size:2}  {threads:7}  {median:10.3}  {spread:>6}  {speed_up:>8}  {efficiency:>10}"
    )
}

/// A benchmark as JSON.
#[derive(Serialize)]
pub struct Benchmark {
    version: &'static str,
    commit: Option<&'static str>,
    workload: &'static str,
    workload_version: usize,
    os: String,
    memory_bytes: Option<u64>,
    cpu: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    devices: Vec<String>,
    kernel: &'static str,
    timings: Vec<Row>,
    seconds: f64,
}

#[derive(Serialize)]
struct Row {
    engine: &'static str,
    n: usize,
    threads: usize,
    runs: Runs,
    median: f64,
    spread: f64,
    speed_up: Option<f64>,
    efficiency: Option<f64>,
}

impl Benchmark {
    pub fn new(preset: Preset, kernel: Kernel, devices: Vec<String>, timings: &[Timing]) -> Self {
        let row = |timing: &Timing| Row {
            engine: timing.job.engine.name(),
            n: timing.job.size,
            threads: timing.threads,
            runs: timing.runs.clone(),
            median: timing.runs.median(),
            spread: timing.runs.spread(),
            speed_up: timing.speed_up(timings),
            efficiency: timing.efficiency(timings),
        };
        Self {
            version: PROGRAM_VERSION,
            commit: commit(),
            workload: preset.name(),
            workload_version: VERSION,
            os: operating_system(),
            memory_bytes: installed_memory(),
            cpu: Machine::cpu(),
            devices,
            kernel: kernel.name(),
            timings: timings.iter().map(row).collect(),
            seconds: score(timings),
        }
    }

    /// A line to quote, which says what was run, and then the line that harnesses look for, whose form never changes.
    pub fn last_lines(&self) -> String {
        let Self { seconds, workload, workload_version, kernel, timings, .. } = self;
        let is_alone = timings.iter().all(|row| row.engine == timings[0].engine);
        let engine = if is_alone { format!(", {} alone", timings[0].engine) } else { String::new() };
        let threads = quantity(timings.iter().map(|row| row.threads).max().unwrap_or(0), "thread");
        let hardware = joined([&self.cpu].into_iter().chain(&self.devices), " with ");
        format!(
            "\nScore: {seconds:.3} s for {workload}, version {workload_version}{engine}; {}; {hardware}; {kernel}; {threads}\n\
             Seconds: {seconds:.3}",
            program(self.version, self.commit)
        )
    }
}

/// A stress test with no wrong count, as JSON.
#[derive(Serialize)]
pub struct StressTest {
    pub stopped: bool,
    pub counts: usize,
    pub seconds: f64,
    pub threads: usize,
    pub kernel: &'static str,
    pub cpu: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<String>,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn both_forms_give_the_score_and_json_says_what_it_compares_with() {
        let timings = Preset::Quick.jobs().map(|job| Timing { job, threads: 2, runs: Runs(vec![0.5, 1.25, 2.0]) });
        let result = Benchmark::new(Preset::Quick, Kernel::Portable, Vec::new(), &timings);
        let facts = format!("{}; {}; portable; 2 threads", program(PROGRAM_VERSION, commit()), Machine::cpu());
        assert_eq!(
            result.last_lines(),
            format!("\nScore: 2.500 s for quick, version {VERSION}; {facts}\nSeconds: 2.500")
        );
        let json = serde_json::to_value(result).unwrap();
        assert_eq!((&json["seconds"], &json["timings"][1]["median"]), (&json!(2.5), &json!(1.25)));
        assert_eq!((&json["version"], &json["kernel"]), (&json!(PROGRAM_VERSION), &json!("portable")));
        assert_eq!((&json["workload"], &json["workload_version"]), (&json!("quick"), &json!(VERSION)));
    }
}
