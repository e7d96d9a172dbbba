//! `nqueens status`: how far a set of journals has come. They may still be growing.

use std::path::PathBuf;

use nqueens::published::check::{self, Verdict};
use nqueens::{Failure, Ledger, Source, Variant};
use serde::Serialize;

use crate::answer::OfProblem;
use crate::args::Resources;
use crate::console::{self, Console};
use crate::exit::Status;
use crate::phrase::{duration, joined, quantity, seconds};
use crate::quote;
use crate::remedy::{self, Confirmed};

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
    #[serde(flatten)]
    problem: OfProblem,
    plan: &'a str,
    units: usize,
    done: usize,
    missing: usize,
    conflicts: usize,
    #[serde(flatten)]
    confirmed: Confirmed,
    failures: Vec<&'a Failure>,
    core_seconds: f64,
    cumulative_seconds: f64,
    core_seconds_left: Option<f64>,
    journals: Vec<Row>,
}

/// One journal, and its last run.
#[derive(Serialize)]
struct Row {
    file: String,
    shard: Option<String>,
    deal: Option<u64>,
    done: usize,
    missing: Option<usize>,
    host: Option<String>,
    cpu: Option<String>,
    seconds_since_write: Option<f64>,
}

pub fn run(Args { files, console }: Args) -> anyhow::Result<Status> {
    let ledger = Ledger::read(&files, &Resources::default().options());
    let ledger = ledger.map_err(|error| remedy::with_remedy(error, &files))?;
    let (size, is_free, plan) = (ledger.board().size(), ledger.board().is_free(), ledger.plan_name());
    let (units, missing, conflicts) = (ledger.units(), ledger.missing(), ledger.each_dispute().count());
    let (core, wall, left) = (ledger.core_time(), ledger.wall_time(), ledger.core_time_left());
    let journals = Vec::from_iter(ledger.sources().into_iter().map(Row::new));
    let (confirmed, failures) = (Confirmed::of(&ledger), Vec::from_iter(ledger.failures()));

    let pieces = match ledger.board().variant() {
        Variant::Queens => String::new(),
        variant => format!("{}, ", variant.title()),
    };
    let turn = ledger.board().turn().map(|turn| format!(" with {}-turn symmetry", turn.name())).unwrap_or_default();
    let text = [
        format!("problem     {pieces}N = {size}{turn}{}, plan {plan}", if is_free { "" } else { " with constraints" }),
        format!("done        {} of {}", units - missing, quantity(units, "unit")),
        format!("missing     {missing}"),
        format!("conflicts   {conflicts}"),
        format!("confirmed   {confirmed}"),
        format!("failures    {}{}", failures.len(), joined(failures.iter().map(|it| format!("\n{:12}{it}", "")), "")),
        format!("time spent  {} of core time, in runs of {} in all", duration(core), duration(wall)),
        format!("time left   {}", left.map_or("unknown".into(), |left| format!("{} of core time", duration(left)))),
        format!("\n{}", table(&journals)),
    ];
    let json = Report {
        n: size,
        problem: OfProblem::new(ledger.board()),
        plan,
        units,
        done: units - missing,
        missing,
        conflicts,
        confirmed,
        failures,
        core_seconds: core.as_secs_f64(),
        cumulative_seconds: wall.as_secs_f64(),
        core_seconds_left: left.map(|left| left.as_secs_f64()),
        journals,
    };
    console.result(text.join("\n"), json)?;
    Ok(match remedy::status(&ledger) {
        Status::Failed => remedy::report(&ledger, &files),
        Status::Done => {
            warn_of_a_wrong_total(&ledger);
            Status::Done
        }
        status => status,
    })
}

fn warn_of_a_wrong_total(ledger: &Ledger) {
    let total = match ledger.total() {
        Ok(total) => total,
        Err(error) => return console::warn(error),
    };
    for verdict in check::total(ledger.board(), total) {
        if let Verdict::Differs(fault) = verdict {
            console::warn(format_args!("the total is wrong: {fault}"));
        }
    }
}

impl Row {
    fn new(Source { path, done, shard, deal, missing, host, cpu, last_write, .. }: Source) -> Self {
        let (file, shard) = (path.to_string_lossy().into(), shard.map(|shard| shard.to_string()));
        // The worker's clock may be ahead of this one.
        let seconds_since_write = last_write.map(|time| time.elapsed().unwrap_or_default().as_secs_f64());
        Self { file, shard, deal, done, missing, host, cpu, seconds_since_write }
    }

    fn cells(&self) -> [String; 6] {
        let deal = self.deal.filter(|&deal| deal != 0).map_or(String::new(), |deal| format!(" of deal {deal}"));
        let machine = [&self.host, &self.cpu].into_iter().flatten();
        let cells = [
            Some(self.file.clone()),
            self.shard.clone().map(|shard| shard + &deal),
            Some(self.done.to_string()),
            self.missing.map(|missing| missing.to_string()),
            self.seconds_since_write.map(|age| format!("{} ago", seconds(age))),
            Some(joined(machine, ", ")).filter(|machine| !machine.is_empty()),
        ];
        cells.map(|cell| cell.map_or("-".into(), |cell| quote::line(&cell)))
    }
}

fn table(journals: &[Row]) -> String {
    let heading = ["journal", "shard", "done", "missing", "last wrote", "machine"].map(String::from);
    let rows = Vec::from_iter([heading].into_iter().chain(journals.iter().map(Row::cells)));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let [a, b, c, d, e] = std::array::from_fn(width);
    let line = |[file, shard, done, missing, age, machine]: &[String; 6]| {
        format!("{file:a$}  {shard:b$}  {done:>c$}  {missing:>d$}  {age:>e$}  {machine}")
    };
    joined(rows.iter().map(line), "\n")
}
