//! `nqueens bench`: a CPU benchmark and stress test that checks every count.
//!
//! `workload` fixes the counts, `timing` and `stress` run them, and `report` shows the results. `runs` has the
//! statistics, and `compare` sets two `saved` results side by side. This folder imports the shared modules, and no other command.

mod compare;
mod report;
mod runs;
mod saved;
mod stress;
mod timing;
mod workload;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use nqueens::{Board, Device, Engine, Kernel, Machine, OpenClDevice, Options};
use report::{Benchmark, StressTest};
use stress::Stress;
use timing::{Threads, Timing};
use workload::{DEFAULT_RUNS, Job, Preset};

use crate::args::{self, DeviceChoice, EngineChoice, Resources};
use crate::console::{self, Console};
use crate::exit::{Status, Usage};
use crate::phrase::{duration, names, processors, quantity};
use crate::signals;

/// How often a stress test says that it is still going.
const STRESS_NOTE_GAP: Duration = Duration::from_secs(10);

const MAX_RUNS: usize = 1000;

#[derive(clap::Args)]
#[command(mut_arg("engine", |engine| engine.help("Run this engine alone; auto runs both")))]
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

    #[command(flatten)]
    engine: EngineChoice,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    device: DeviceChoice,

    #[command(flatten)]
    console: Console,
}

fn runs(text: &str) -> Result<usize, String> {
    let runs = text.parse().ok().filter(|runs| (1..=MAX_RUNS).contains(runs));
    runs.ok_or_else(|| format!("the number of runs must be from 1 to {MAX_RUNS}"))
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    match (&args.compare[..], args.stress) {
        ([a, b], _) => compare::run([a, b], args.console)?,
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
        self.device.device != Device::Cpu
    }

    fn engine(&self) -> Option<Engine> {
        self.engine.engine.or(self.has_devices().then_some(Engine::Split))
    }

    /// Has any devices count a board, which builds its kernels, and says which took part.
    fn prepare_devices(&self, size: usize, options: &Options) -> anyhow::Result<Vec<OpenClDevice>> {
        let Some(engine) = self.engine().filter(|_| self.has_devices()) else { return Ok(Vec::new()) };
        Ok(options.clone().engine(engine).count(&Board::new(size)?)?.devices().to_vec())
    }

    fn kernel(&self) -> Kernel {
        self.resources.kernel.unwrap_or_else(Kernel::best)
    }

    fn most_threads(&self) -> usize {
        self.resources.threads.unwrap_or_else(Machine::threads)
    }

    fn threads(&self) -> Threads {
        match (self.scaling, self.resources.threads) {
            (true, _) => Threads::SweepTo(self.most_threads()),
            (false, Some(threads)) => Threads::Exactly(threads),
            (false, None) if self.has_devices() => Threads::Exactly(self.most_threads()),
            (false, None) => Threads::OneAnd(self.most_threads()),
        }
    }
}

fn benchmark(args: &Args) -> anyhow::Result<()> {
    let options = args.console.with_progress(args.device.apply(args.resources.options()));
    let schedule =
        Vec::from_iter(timing::schedule(args.preset, args.threads()).into_iter().filter(|(job, _)| args.wants(job)));
    options.check_memory(schedule.iter().map(|&(job, _)| job), workload::count)?;
    let devices = names(&args.prepare_devices(args.preset.jobs()[0].size, &options)?);
    let as_table = !args.console.json;
    if as_table {
        report::print_heading(args.preset, args.runs, args.kernel(), &devices)?;
    }
    let mut timings = Vec::new();
    for (job, threads) in schedule {
        let timing = Timing::measure(job, threads, args.runs, &workload::count, &options)?;
        let disturbance = timing.runs.disturbance();
        timings.push(timing);
        if as_table {
            report::print_row(&timings)?;
        }
        if let Some(disturbance) = disturbance {
            console::warn(format_args!("{job} on {}: {disturbance}", quantity(threads, "thread")));
        }
    }
    timing::too_small(args.preset, &timings).into_iter().for_each(console::warn);
    let result = Benchmark::new(args.preset, args.kernel(), devices, &timings);
    Ok(args.console.result(result.last_lines(), result)?)
}

fn stress(args: &Args, length: Duration) -> anyhow::Result<()> {
    let is_on_cpu = matches!(args.device.device, Device::Cpu | Device::All);
    let (threads, kernel) = (if is_on_cpu { args.most_threads() } else { 1 }, args.kernel());
    let jobs = Vec::from_iter(stress::JOBS.into_iter().filter(|job| args.wants(job)));
    let options = args.device.apply(args.resources.options());
    let options = options.divide_memory(threads, jobs.iter().copied(), workload::count)?;
    let devices = args.prepare_devices(stress::DEVICE_JOBS[0].size, &options)?;
    let has_devices = !devices.is_empty();
    let stress = Stress { jobs: &jobs, has_devices, threads, duration: length, counter: &workload::count, options };

    let (began, mut next_note) = (Instant::now(), STRESS_NOTE_GAP);
    let counts = stress.run(&signals::cancel(), |elapsed, counts| {
        if elapsed >= next_note {
            next_note += STRESS_NOTE_GAP;
            args.console.note(format_args!("{} right after {}", quantity(counts, "count"), duration(elapsed)));
        }
    })?;
    let (stopped, elapsed) = (signals::cancel().is_cancelled(), began.elapsed());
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
    Ok(args.console.result(text, json)?)
}
