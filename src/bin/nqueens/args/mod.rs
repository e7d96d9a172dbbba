//! Options and values that several commands take.
//!
//! This file has what a count runs on and by which method, and the parsers of values. `problem` has what is counted.
//!
//! May import: `results`, `allocator`, `exit`, `output`.

mod problem;

use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use nqueens::{Device, Engine, Kernel, MAX_SIZE, MAX_THREADS, Options, Turn};
pub use problem::{Constraints, Grouping, Problem, any_size, need_classes, need_free_board};

use crate::output::console::{self, Console};
use crate::{allocator, exit};

/// An option's value, where `None` stands for `auto`. Under another name, clap does not take it for "optional".
pub type OrAuto<T> = Option<T>;

/// What the work may use.
#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// Number of threads [default: all]
    #[arg(long, short, value_name = "T", value_parser = threads::<MAX_THREADS>, allow_negative_numbers = true)]
    pub threads: Option<usize>,

    /// Instruction set of the inner loops
    #[arg(long, default_value = "auto", value_parser = kernel())]
    pub kernel: OrAuto<Kernel>,

    /// Most memory to hold over all threads, such as 512M or 4GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    pub memory: Option<u64>,
}

impl Resources {
    /// Options that keep to these resources, stop on a signal, and show notices as warnings.
    pub fn options(self) -> Options {
        if let Some(budget) = self.memory {
            allocator::heed_budget(budget, self.threads);
        }
        let mut options = Options::new().cancel(exit::cancel()).on_run(exit::mark_a_crash);
        options = options.on_notice(|notice| console::warn(notice));
        options = self.threads.into_iter().fold(options, Options::threads);
        options = self.kernel.into_iter().fold(options, Options::kernel);
        self.memory.into_iter().fold(options, Options::memory)
    }
}

/// The options of every command whose work a device can do.
#[derive(Clone, Copy, clap::Args)]
pub struct Setup {
    #[command(flatten)]
    pub resources: Resources,

    /// What counts: cpu, gpu (every GPU), all (both), or opencl:I (one device, or a list such as opencl:0,1, as `nqueens info` numbers them)
    #[arg(long, default_value = "cpu", help_heading = "Resources")]
    pub device: Device,

    #[command(flatten)]
    pub console: Console,
}

impl Setup {
    pub fn options(self) -> Options {
        self.console.with_progress(self.resources.options().device(self.device))
    }
}

/// The choice of engine and plan.
#[derive(clap::Args)]
pub struct Method {
    /// Method of counting
    #[arg(long, default_value = "auto", value_parser = engine())]
    engine: OrAuto<Engine>,

    /// Cut the count into units by this plan, such as split-1 [default: that of its journals, or else the quickest]
    #[arg(long, value_name = "NAME")]
    plan: Option<String>,
}

impl Method {
    pub fn apply(&self, options: Options) -> Options {
        self.plan.iter().fold(self.engine.into_iter().fold(options, Options::engine), Options::plan)
    }
}

/// Parses a board size.
pub fn size(text: &str) -> Result<usize, String> {
    let size = text.parse().ok().filter(|&size| size <= MAX_SIZE);
    size.ok_or_else(|| format!("the board size must be a whole number from 0 to {MAX_SIZE}"))
}

/// Parses a time above zero: plain seconds, or a form such as `90s`, `10m` or `2h`.
pub fn duration(text: &str) -> Result<Duration, String> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|time| !time.is_zero()).ok_or("expected seconds above zero, or a time such as 10m or 2h".into())
}

/// Parses the name of a turn.
pub fn turn() -> impl TypedValueParser<Value = Turn> {
    PossibleValuesParser::new(Turn::ALL.iter().map(|turn| turn.name())).try_map(|name| name.parse())
}

/// Parses a number of threads.
pub fn threads<const MAX: usize>(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX).contains(threads));
    threads.ok_or_else(|| format!("the number of threads must be from 1 to {MAX}"))
}

fn memory(text: &str) -> Result<u64, String> {
    text.parse().map(|size: ByteSize| size.as_u64()).map_err(|_| "expected a size such as 512M or 4GiB".into())
}

/// Parses the name of an engine, or `auto`.
pub fn engine() -> impl TypedValueParser<Value = OrAuto<Engine>> {
    auto_or(Engine::ALL)
}

fn kernel() -> impl TypedValueParser<Value = OrAuto<Kernel>> {
    auto_or(Kernel::ALL).try_map(|kernel| match kernel {
        Some(kernel) if !kernel.is_supported() => Err(nqueens::Error::KernelUnsupported(kernel)),
        _ => Ok(kernel),
    })
}

fn auto_or<T: Copy + Send + Sync + Into<&'static str>>(all: &'static [T]) -> impl TypedValueParser<Value = OrAuto<T>> {
    let names = ["auto"].into_iter().chain(all.iter().map(|&value| value.into()));
    PossibleValuesParser::new(names).map(move |text| all.iter().copied().find(|&value| value.into() == text))
}
