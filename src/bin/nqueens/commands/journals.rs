//! `nqueens merge` and `status`: the total of a set of journals, if they are whole and agree, and how far they have
//! come. They may still be growing.

use std::path::PathBuf;

use nqueens::published::check::{self, Verdict};
use nqueens::{Failure, Ledger, Source, Variant};
use serde::Serialize;

use crate::args::{Grouping, Resources};
use crate::exit::Status;
use crate::output::console::{self, Console};
use crate::output::quote;
use crate::output::text::Column::{Left, Right};
use crate::output::text::{joined, labelled, percent, quantity, seconds, table};
use crate::results::answer::ProblemReport;
use crate::results::remedy;

#[derive(clap::Args)]
pub struct MergeArgs {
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

/// The JSON fields that say how far journals have come, and how sure their total is.
#[derive(Serialize)]
struct WorkReport<'a> {
    engine: &'static str,
    plan: &'a str,
    units: usize,
    confirmed_units: usize,
    confirmed_share: f64,
    core_seconds: f64,
    cumulative_seconds: f64,
}

impl<'a> WorkReport<'a> {
    fn of(ledger: &'a Ledger) -> Self {
        Self {
            engine: ledger.engine().name(),
            plan: ledger.plan_name(),
            units: ledger.units(),
            confirmed_units: ledger.confirmed(),
            confirmed_share: ledger.confirmed_share(),
            core_seconds: ledger.core_time().as_secs_f64(),
            cumulative_seconds: ledger.wall_time().as_secs_f64(),
        }
    }

    fn confirmed(&self) -> String {
        let (share, units) = (percent(self.confirmed_share), quantity(self.confirmed_units, "unit"));
        format!("two separate runs agree on {share} of the work ({units})")
    }
}

pub fn merge(MergeArgs { mut files, output, grouping, resources, console }: MergeArgs) -> anyhow::Result<Status> {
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

    let work = WorkReport::of(&ledger);
    let (units, journals) = (quantity(work.units, "unit"), quantity(files.len(), "journal"));
    grouping
        .answer(ledger.board(), ledger.total()?, &options)?
        .noting(format!("{units} from {journals}, made in {} of core time", seconds(work.core_seconds)))
        .noting(format!("confirmed: {}", work.confirmed()))
        .with(work)
        .print(console)
}

#[derive(clap::Args)]
pub struct StatusArgs {
    /// The journals of one count
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    console: Console,
}

/// A status as JSON.
#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    problem: ProblemReport,
    #[serde(flatten)]
    work: WorkReport<'a>,
    done: usize,
    missing: usize,
    conflicts: usize,
    failures: Vec<&'a Failure>,
    core_seconds_left: Option<f64>,
    journals: Vec<SourceReport>,
}

/// One journal, and its last run.
#[derive(Serialize)]
struct SourceReport {
    file: String,
    shard: Option<String>,
    deal: Option<u64>,
    done: usize,
    missing: Option<usize>,
    host: Option<String>,
    cpu: Option<String>,
    seconds_since_write: Option<f64>,
}

pub fn status(StatusArgs { files, console }: StatusArgs) -> anyhow::Result<Status> {
    let ledger = Ledger::read(&files, &Resources::default().options());
    let ledger = ledger.map_err(|error| remedy::with_remedy(error, &files))?;
    let (board, work, missing) = (ledger.board(), WorkReport::of(&ledger), ledger.missing());
    let (done, conflicts) = (work.units - missing, ledger.each_dispute().count());
    let (failures, left) = (Vec::from_iter(ledger.failures()), ledger.core_time_left().map(|left| left.as_secs_f64()));
    let journals = Vec::from_iter(ledger.sources().into_iter().map(SourceReport::new));

    let pieces = match board.variant() {
        Variant::Queens => String::new(),
        variant => format!("{}, ", variant.title()),
    };
    let turn = board.turn().map(|turn| format!(" with {turn}-turn symmetry")).unwrap_or_default();
    let constraints = if board.is_free() { "" } else { " with constraints" };
    let (core, wall) = (seconds(work.core_seconds), seconds(work.cumulative_seconds));
    let each_failure = joined(failures.iter().map(|it| format!("\n{}", quote::line(&it.to_string()))), "");
    let summary = labelled(
        2,
        [
            ("problem", format!("{pieces}N = {}{turn}{constraints}, plan {}", board.size(), work.plan)),
            ("done", format!("{done} of {}", quantity(work.units, "unit"))),
            ("missing", missing.to_string()),
            ("conflicts", conflicts.to_string()),
            ("confirmed", work.confirmed()),
            ("failures", format!("{}{each_failure}", failures.len())),
            ("time spent", format!("{core} of core time, in runs of {wall} in all")),
            (
                "time left",
                left.map_or("unknown; `nqueens estimate` can time the count".into(), |left| {
                    format!("{} of core time", seconds(left))
                }),
            ),
        ],
    );
    let heading = ["journal", "shard", "done", "missing", "last wrote", "machine"].map(String::from);
    let rows = [heading].into_iter().chain(journals.iter().map(SourceReport::cells));
    let text = format!("{summary}\n\n{}", table(&[Left(0), Left(0), Right(0), Right(0), Right(0)], rows));
    let problem = ProblemReport::new(board);
    let json = Report { problem, work, done, missing, conflicts, failures, core_seconds_left: left, journals };
    console.result(text, json)?;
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

impl SourceReport {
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
