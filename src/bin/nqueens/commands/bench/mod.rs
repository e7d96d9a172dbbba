//! `nqueens bench`: a CPU benchmark and stress test that checks every count.
//!
//! `workload` fixes the counts, and `stress` runs them for stability. `result` has the times and what they come to, and
//! `compare` sets two results side by side.
//!
//! May import: `args`, `exit`, `output`.

mod compare;
mod result;
mod stress;
mod workload;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use nqueens::{Board, Device, Engine, Kernel, Machine, OpenClDevice, Options};
use result::{Benchmark, Figures, Runs};
use serde::Serialize;
use stress::Stress;
use workload::{DEFAULT_RUNS, Job, Preset, Threads};

use crate::args::{self, OrAuto, Setup};
use crate::exit::{self, Status, Usage};
use crate::output::console;
use crate::output::text::Column::{self, Left, Right};
use crate::output::text::{duration, labelled, names, processors, quantity, table};

/// How often a stress test says that it is still going.
const STRESS_NOTE_GAP: Duration = Duration::from_secs(10);

const MAX_RUNS: usize = 1000;

const COLUMNS: [Column; 7] = [Left(9), Right(2), Right(7), Right(10), Right(6), Right(8), Right(10)];

#[derive(clap::Args)]
#[command(mut_arg("threads", |threads| threads.help("Run on this many threads [default: one, then all]")))]
pub struct Args {
    /// The workload
    #[arg(long, default_value = "standard")]
    preset: Preset,

    /// Time each job this many times
    #[arg(long, value_name = "K", default_value_t = DEFAULT_RUNS, value_parser = runs, allow_negative_numbers = true)]
    runs: usize,

    /// Run on 1, 2, 4 and so on up to all threads, or up to --threads
    #[arg(long, conflicts_with = "device")]
    scaling: bool,

    /// Instead of timing, load every thread for this long, such as 90s or 2h, and stop at the first wrong count
    #[arg(long, value_name = "DURATION", value_parser = args::duration, conflicts_with_all = ["preset", "runs", "scaling"])]
    #[arg(allow_negative_numbers = true)]
    stress: Option<Duration>,

    /// Instead of timing, compare two results that were saved from --json
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    #[arg(conflicts_with_all = ["preset", "runs", "scaling", "stress", "engine", "threads", "kernel", "memory", "device"])]
    compare: Vec<PathBuf>,

    /// Run this engine alone; auto runs both
    #[arg(long, default_value = "auto", value_parser = args::engine())]
    engine: OrAuto<Engine>,

    #[command(flatten)]
    setup: Setup,
}

fn runs(text: &str) -> Result<usize, String> {
    let runs = text.parse().ok().filter(|runs| (1..=MAX_RUNS).contains(runs));
    runs.ok_or_else(|| format!("the number of runs must be from 1 to {MAX_RUNS}"))
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    match (&args.compare[..], args.stress) {
        ([a, b], _) => compare::run([a, b], args.setup.console)?,
        (_, Some(duration)) => stress(&args, duration)?,
        (_, None) => benchmark(&args)?,
    }
    Ok(Status::Done)
}

impl Args {
    fn wants(&self, job: &Job) -> bool {
        self.engine().is_none_or(|engine| engine == job.engine)
    }

    fn has_devices(&self) -> bool {
        self.setup.device != Device::Cpu
    }

    fn engine(&self) -> Option<Engine> {
        self.engine.or(self.has_devices().then_some(Engine::Split))
    }

    /// Has any devices count a board, which builds its kernels, and says which took part.
    fn prepare_devices(&self, size: usize, options: &Options) -> anyhow::Result<Vec<OpenClDevice>> {
        let Some(engine) = self.engine().filter(|_| self.has_devices()) else { return Ok(Vec::new()) };
        Ok(options.clone().engine(engine).count(&Board::new(size)?)?.devices().to_vec())
    }

    fn kernel(&self) -> Kernel {
        self.setup.resources.kernel.unwrap_or_else(Kernel::best)
    }

    fn most_threads(&self) -> usize {
        self.setup.resources.threads.unwrap_or_else(Machine::threads)
    }

    fn threads(&self) -> Threads {
        match (self.scaling, self.setup.resources.threads) {
            (true, _) => Threads::SweepTo(self.most_threads()),
            (false, Some(threads)) => Threads::Exactly(threads),
            (false, None) if self.has_devices() => Threads::Exactly(self.most_threads()),
            (false, None) => Threads::OneAnd(self.most_threads()),
        }
    }
}

/// The table appears a row at a time, and the JSON object at the end.
fn benchmark(args: &Args) -> anyhow::Result<()> {
    let (options, console) = (args.setup.options(), args.setup.console);
    let mut schedule = workload::schedule(args.preset, args.threads());
    schedule.retain(|(job, _)| args.wants(job));
    options.check_memory(schedule.iter().map(|&(job, _)| job), workload::count)?;
    let devices = names(&args.prepare_devices(args.preset.jobs()[0].size, &options)?);
    let mut result = Benchmark::new(args.preset, args.kernel(), devices);
    let show = |text: String| if console.json { Ok(()) } else { writeln!(io::stdout(), "{text}") };
    show(heading(&result, args.runs))?;
    for (job, threads) in schedule {
        let runs = job.time(args.runs, &workload::count, &options.clone().threads(threads))?;
        let timing = result.add(job, threads, Runs(runs));
        show(row(job, threads, timing.figures))?;
        if let Some(disturbance) = timing.runs.disturbance() {
            console::warn(format_args!("{job} on {}: {disturbance}", quantity(threads, "thread")));
        }
    }
    result.too_small(args.preset).into_iter().for_each(console::warn);
    Ok(console.result(result.last_lines(), result)?)
}

fn heading(result: &Benchmark, runs: usize) -> String {
    let (Benchmark { workload, workload_version, .. }, runs) = (result, quantity(runs, "run"));
    let mut facts = vec![
        ("Program:", result.program()),
        ("Workload:", format!("{workload}, version {workload_version}; the median of {runs} after a warm-up")),
        ("System:", result.os.clone()),
        ("CPU:", result.cpu.clone()),
    ];
    facts.extend(result.devices.iter().map(|device| ("Device:", device.clone())));
    facts.push(("Kernel:", result.kernel.clone()));
    let names = ["engine", "N", "threads", "median (s)", "spread", "speed-up", "efficiency"];
    format!("{}\n\n{}", labelled(1, facts), table(&COLUMNS, [names]))
}

fn row(job: Job, threads: usize, Figures { median, spread, speed_up, efficiency }: Figures) -> String {
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let what = [job.engine.to_string(), job.size.to_string(), threads.to_string()];
    let gains = [speed_up.map(|gain| format!("{gain:.2}")), efficiency.map(percent)].map(|it| it.unwrap_or("-".into()));
    table(&COLUMNS, [what.into_iter().chain([format!("{median:.3}"), percent(spread)]).chain(gains)])
}

/// A stress test with no wrong count, as JSON.
#[derive(Serialize)]
struct StressTest {
    stopped: bool,
    counts: usize,
    seconds: f64,
    threads: usize,
    kernel: &'static str,
    cpu: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    devices: Vec<String>,
}

fn stress(args: &Args, length: Duration) -> anyhow::Result<()> {
    let is_on_cpu = matches!(args.setup.device, Device::Cpu | Device::All);
    let (threads, kernel) = (if is_on_cpu { args.most_threads() } else { 1 }, args.kernel());
    let jobs = Vec::from_iter(stress::JOBS.into_iter().filter(|job| args.wants(job)));
    let options = args.setup.resources.options().device(args.setup.device);
    let options = options.divide_memory(threads, jobs.iter().copied(), workload::count)?;
    let devices = args.prepare_devices(stress::DEVICE_JOBS[0].size, &options)?;
    let has_devices = !devices.is_empty();
    let stress = Stress { jobs: &jobs, has_devices, threads, duration: length, counter: &workload::count, options };

    let (began, mut next_note) = (Instant::now(), STRESS_NOTE_GAP);
    let counts = stress.run(&exit::cancel(), |elapsed, counts| {
        if elapsed >= next_note {
            next_note += STRESS_NOTE_GAP;
            args.setup.console.note(format_args!("{} right after {}", quantity(counts, "count"), duration(elapsed)));
        }
    })?;
    let (stopped, elapsed) = (exit::cancel().is_cancelled(), began.elapsed());
    anyhow::ensure!(
        counts > 0 || stopped,
        Usage(format!("no count finished in {}: give --stress longer", duration(length)))
    );

    let threads = if is_on_cpu { threads } else { 0 };
    let text = format!(
        "{}: {} in {} on {}",
        if stopped { "stopped" } else { "passed" },
        quantity(counts, "right count"),
        duration(elapsed),
        processors(threads, &devices)
    );
    let json = StressTest {
        stopped,
        counts,
        seconds: elapsed.as_secs_f64(),
        threads,
        kernel: kernel.name(),
        cpu: Machine::cpu(),
        devices: names(&devices),
    };
    Ok(args.setup.console.result(text, json)?)
}
