//! `nqueens estimate`: what a count would cost, from a timed sample of its work.

use std::time::Duration;

use bytesize::ByteSize;
use nqueens::{Estimate, MAX_ESTIMATE_THREADS, Shard};
use serde::Serialize;

use crate::args::{self, Method, Problem, Setup};
use crate::exit::Status;
use crate::output::text::{labelled, names, processors, quantity, seconds};
use crate::results::answer::ProblemReport;

#[derive(clap::Args)]
#[command(mut_arg("threads", |threads| {
    let help = "Number of threads to project for, up to a million [default: all]";
    threads.value_parser(args::threads::<MAX_ESTIMATE_THREADS>).help(help)
}))]
pub struct Args {
    /// The board size, from 0 to 32 (64 with --symmetric); optional with --board
    #[arg(value_name = "N", value_parser = args::any_size, allow_negative_numbers = true)]
    #[arg(required_unless_present = "board")]
    size: Option<usize>,

    /// How long to sample for
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = args::duration)]
    #[arg(allow_negative_numbers = true)]
    budget: Duration,

    /// Project only share I, from 0, of K
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    shard: Option<Shard>,

    /// The deal of those shares [default: 0]
    #[arg(long, value_name = "SEED", requires = "shard", allow_negative_numbers = true)]
    deal: Option<u64>,

    #[command(flatten)]
    method: Method,

    #[command(flatten)]
    problem: Problem,

    #[command(flatten)]
    setup: Setup,
}

/// The result as JSON.
#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    problem: ProblemReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<String>,
    engine: &'static str,
    plan: &'static str,
    kernel: &'static str,
    threads: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    devices: Vec<String>,
    core_seconds: f64,
    low: f64,
    high: f64,
    wall_seconds: f64,
    memory_bytes: u64,
    units: usize,
    sampled_units: usize,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let board = args.problem.board(args.size, args.setup.console)?;
    let shard = args.shard.unwrap_or(Shard::WHOLE).deal(args.deal.unwrap_or(0));
    let options = args.method.apply(args.setup.options());
    let (plan, estimate) = (options.plan_for(&board)?, options.estimate_shard(&board, shard, args.budget)?);
    let Estimate { core_seconds, low, high, wall_seconds, memory, threads, engine, kernel, units, sampled, .. } =
        estimate;
    let label = if threads == 0 { "device time" } else { "core time" };
    let text = [
        (label, format!("{} (from {} to {})", seconds(core_seconds), seconds(low), seconds(high))),
        ("wall time", format!("{} on {}", seconds(wall_seconds), processors(threads, &estimate.devices))),
        ("peak memory", ByteSize(memory).to_string()),
    ];
    let json = Report {
        problem: ProblemReport::new(&board),
        shard: args.shard.map(|shard| shard.to_string()),
        engine: engine.name(),
        plan,
        kernel: kernel.name(),
        threads,
        devices: names(&estimate.devices),
        core_seconds,
        low,
        high,
        wall_seconds,
        memory_bytes: memory,
        units,
        sampled_units: sampled,
    };
    args.setup.console.result(labelled(2, text), json)?;
    let units = quantity(units, "unit");
    args.setup.console.note(format_args!("timed {sampled} of {units} of the plan {plan} ({engine}, {kernel})"));
    Ok(Status::Done)
}
