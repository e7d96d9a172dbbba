//! `nqueens merge`: the total of a set of journals, if they are whole and agree.

use std::path::PathBuf;

use nqueens::Ledger;
use serde::Serialize;

use crate::args::{Grouping, Resources};
use crate::console::Console;
use crate::exit::Status;
use crate::phrase::{duration, quantity};
use crate::remedy::{self, Confirmed};

#[derive(clap::Args)]
pub struct Args {
    /// The journals of one count, in any order; they may overlap
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Also write them as one journal to publish, whole or not, with no host names; records that FILE already has are kept
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    grouping: Grouping,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    console: Console,
}

/// The JSON fields that go with the total.
#[derive(Serialize)]
struct Report<'a> {
    engine: &'static str,
    plan: &'a str,
    units: usize,
    core_seconds: f64,
    cumulative_seconds: f64,
}

pub fn run(Args { mut files, output, grouping, resources, console }: Args) -> anyhow::Result<Status> {
    let options = console.with_progress(resources.options());
    let mut ledger = Ledger::read(&files, &options).map_err(|error| remedy::with_remedy(error, &files))?;
    grouping.check(ledger.board())?;
    if let Some(output) = output {
        let is_another_source = !files.contains(&output) && output.exists();
        ledger = ledger.merge_into(&output, &options)?;
        console.note(format_args!("wrote {}", output.display()));
        files.extend(is_another_source.then_some(output));
    }
    if let status @ (Status::Failed | Status::Incomplete) = remedy::report(&ledger, &files) {
        return Ok(status);
    }

    let (units, core, wall) = (ledger.units(), ledger.core_time(), ledger.wall_time());
    let (journals, confirmed) = (quantity(files.len(), "journal"), Confirmed::of(&ledger));
    grouping
        .answer(ledger.board(), ledger.total()?, &options)?
        .with(Report {
            engine: ledger.engine().name(),
            plan: ledger.plan_name(),
            units,
            core_seconds: core.as_secs_f64(),
            cumulative_seconds: wall.as_secs_f64(),
        })
        .noting(format!("{} from {journals}, made in {} of core time", quantity(units, "unit"), duration(core)))
        .noting(format!("confirmed: {confirmed}"))
        .with(confirmed)
        .print(console)
}
