//! `nqueens merge`: the total of a set of journals, if they are whole and agree.

use std::path::PathBuf;

use nqueens::published::Sequence;
use nqueens::{Engine, Ledger};
use serde::Serialize;

use crate::answer::Answer;
use crate::args::{Grouping, Resources};
use crate::check::{self, Verdict};
use crate::console::Console;
use crate::exit::Status;
use crate::phrase::{duration, quantity};
use crate::remedy;

#[derive(clap::Args)]
pub struct Args {
    /// The journals of one count, in any order; they may overlap
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Also write them as one compact journal, whole or not; records that FILE already has are kept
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
    engine: Option<&'static str>,
    plan: &'a str,
    units: usize,
    core_seconds: f64,
    cumulative_seconds: f64,
}

pub fn run(Args { files, output, grouping, resources, console }: Args) -> anyhow::Result<Status> {
    let options = console.with_progress(resources.options());
    let ledger = Ledger::read(&files, &options)?;
    let board = ledger.board();
    grouping.check(board)?;
    if let Some(output) = output {
        ledger.write(&output, &options)?;
        console.note(format_args!("wrote {}", output.display()));
    }
    if let status @ (Status::Failed | Status::Incomplete) = remedy::report(&ledger, &files) {
        return Ok(status);
    }

    let total = ledger.total()?;
    let symmetry = check::symmetry(board.size(), total).filter(|_| Sequence::HalfTurn.applies_to(board));
    let answer = match symmetry {
        // Such a total cannot be sorted into classes.
        Some(Verdict::Differs(_)) => Answer::solutions(board, total),
        _ => grouping.answer(board, total, &options)?,
    };
    let (units, core, wall) = (ledger.units(), ledger.core_time(), ledger.wall_time());
    let journals = quantity(files.len(), "journal");
    answer
        .with(Report {
            engine: ledger.engine().map(Engine::name),
            plan: ledger.plan_name(),
            units,
            core_seconds: core.as_secs_f64(),
            cumulative_seconds: wall.as_secs_f64(),
        })
        .noting(format!("{} from {journals}, made in {} of core time", quantity(units, "unit"), duration(core)))
        .checked(symmetry)
        .print(console)
}
