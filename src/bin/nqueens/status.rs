//! `nqueens status`: how far a set of journals has come. They may still be growing.

use std::path::PathBuf;

use nqueens::Ledger;
use serde::Serialize;

use crate::args::Resources;
use crate::console::Console;
use crate::exit::Status;
use crate::phrase::{duration, quantity};
use crate::remedy;

#[derive(clap::Args)]
pub struct Args {
    /// The journals of one count
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    console: Console,
}

/// The result as JSON.
#[derive(Serialize)]
struct Report<'a> {
    n: usize,
    plan: &'a str,
    units: usize,
    done: usize,
    missing: usize,
    conflicts: usize,
    core_seconds: f64,
    cumulative_seconds: f64,
    core_seconds_left: Option<f64>,
}

pub fn run(Args { files, console }: Args) -> anyhow::Result<Status> {
    let ledger = Ledger::read(&files, &Resources::default().options())?;
    let (size, is_free, plan) = (ledger.board().size(), ledger.board().is_free(), ledger.plan_name());
    let (units, missing, conflicts) = (ledger.units(), ledger.missing(), ledger.disputes().len());
    let (core, wall, left) = (ledger.core_time(), ledger.wall_time(), ledger.core_time_left());

    let text = [
        format!("problem     N = {size}{}, plan {plan}", if is_free { "" } else { " with constraints" }),
        format!("done        {} of {}", units - missing, quantity(units, "unit")),
        format!("missing     {missing}"),
        format!("conflicts   {conflicts}"),
        format!("time spent  {} of core time, in runs of {} in all", duration(core), duration(wall)),
        format!("time left   {}", left.map_or("unknown".into(), |left| format!("{} of core time", duration(left)))),
    ];
    let json = Report {
        n: size,
        plan,
        units,
        done: units - missing,
        missing,
        conflicts,
        core_seconds: core.as_secs_f64(),
        cumulative_seconds: wall.as_secs_f64(),
        core_seconds_left: left.map(|left| left.as_secs_f64()),
    };
    console.result(text.join("\n"), json)?;
    Ok(match (conflicts, missing) {
        (0, 0) => Status::Done,
        (0, _) => Status::Incomplete,
        _ => remedy::report(&ledger, &files),
    })
}
