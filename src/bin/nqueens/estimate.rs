//! `nqueens estimate`: what a count would cost, from a timed sample of its work.

use std::time::Duration;

use bytesize::ByteSize;
use nqueens::Estimate;
use serde::Serialize;

use crate::args::{self, Constraints, EngineChoice, Resources};
use crate::console::Console;
use crate::exit::Status;
use crate::phrase::{quantity, seconds};

#[derive(clap::Args)]
pub struct Args {
    /// The board size, from 0 to 32; optional with --board
    #[arg(value_name = "N", value_parser = args::size, allow_negative_numbers = true)]
    #[arg(required_unless_present = "board")]
    size: Option<usize>,

    /// How long to sample for
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = args::duration)]
    #[arg(allow_negative_numbers = true)]
    budget: Duration,

    #[command(flatten)]
    engine: EngineChoice,

    #[command(flatten)]
    constraints: Constraints,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    console: Console,
}

/// The result as JSON.
#[derive(Serialize)]
struct Report {
    n: usize,
    engine: &'static str,
    kernel: &'static str,
    threads: usize,
    core_seconds: f64,
    low: f64,
    high: f64,
    wall_seconds: f64,
    memory_bytes: u64,
    units: usize,
    sampled_units: usize,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let board = args.constraints.board(args.size, args.console)?;
    let Estimate { core_seconds, low, high, wall_seconds, memory, threads, engine, kernel, units, sampled, .. } =
        args.engine.apply(args.resources.options()).estimate(&board, args.budget)?;
    let text = [
        format!("core time    {} (from {} to {})", seconds(core_seconds), seconds(low), seconds(high)),
        format!("wall time    {} on {}", seconds(wall_seconds), quantity(threads, "thread")),
        format!("peak memory  {}", ByteSize(memory)),
    ];
    let json = Report {
        n: board.size(),
        engine: engine.name(),
        kernel: kernel.name(),
        threads,
        core_seconds,
        low,
        high,
        wall_seconds,
        memory_bytes: memory,
        units,
        sampled_units: sampled,
    };
    args.console.result(text.join("\n"), json)?;
    args.console.note(format_args!("timed {sampled} of {} ({engine}, {kernel})", quantity(units, "unit")));
    Ok(Status::Done)
}
