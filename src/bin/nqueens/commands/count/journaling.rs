//! The part of `nqueens count` that keeps a journal.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use nqueens::{Board, DeviceFault, Error, FileFault, Job, Journal, Options, Shard, Sum};
use serde::Serialize;

use crate::exit;
use crate::output::console::{self, Console};
use crate::output::quote;
use crate::output::text::{duration, quantity};
use crate::results::answer::{Answer, ProblemReport};
use crate::results::remedy;

const NO_DEFAULT_JOURNAL: &str =
    "this long count cannot keep its journal (name another with --journal FILE, or risk all work with --no-journal)";

const NO_DEFAULT_FOLDER: &str =
    "this long count cannot keep its journals (run it in another folder, or risk all work with --no-journal)";

const NEED_ONE_PLAN: [&str; 2] = ["by_first_column", "by_square"];
const NEED_THE_TOTAL: [&str; 5] = ["by_first_column", "by_square", "unique", "classes", "no_journal"];

/// The options for counts that stop and resume, or spread over machines.
#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct Journaling {
    /// Record finished work here, and resume from it [default: a file in this folder, if the count may take an hour]
    #[arg(long, value_name = "FILE", conflicts_with_all = NEED_ONE_PLAN)]
    journal: Option<PathBuf>,

    /// Keep no journal, however long the count
    #[arg(long, conflicts_with = "journal")]
    no_journal: bool,

    /// Do only share I, from 0, of K; `merge` adds up the shares' journals
    #[arg(long, value_name = "I/K", allow_hyphen_values = true, conflicts_with_all = NEED_THE_TOTAL)]
    shard: Option<Shard>,

    /// Deal the shares another way [default: 0]
    #[arg(long, value_name = "SEED", requires = "shard", allow_negative_numbers = true)]
    deal: Option<u64>,

    /// Skip the work that these journals hold
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = NEED_THE_TOTAL)]
    after: Vec<PathBuf>,

    /// Recompute only these units, as in 3,10..19, or all `conflicts`, with records that supersede their others
    #[arg(long, value_name = "UNIT", value_delimiter = ',', value_parser = redo, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = NEED_THE_TOTAL)]
    redo: Vec<Redo>,
}

#[derive(Clone)]
enum Redo {
    Units(RangeInclusive<usize>),
    Conflicts,
}

/// More than any plan has, and few enough to list.
const MAX_UNITS: usize = 1 << 24;

fn redo(text: &str) -> Result<Redo, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        _ if text == remedy::ALL_CONFLICTS => Ok(Redo::Conflicts),
        (Ok(first), Ok(last)) if first <= last && last - first < MAX_UNITS => Ok(Redo::Units(first..=last)),
        _ => Err(format!("expected a unit's number, a rising range such as 0..99, or `{}`", remedy::ALL_CONFLICTS)),
    }
}

impl Journaling {
    pub fn is_asked_for(&self) -> bool {
        self.journal.is_some() || self.shard.is_some() || !self.after.is_empty() || !self.redo.is_empty()
    }

    /// Opens the journal, if this count is to keep one. One size of a range cannot be given another name for it.
    pub fn open(
        &self,
        board: &Board,
        is_range: bool,
        options: &Options,
        console: Console,
    ) -> anyhow::Result<Option<OpenJournal>> {
        let path = match &self.journal {
            None if self.no_journal => None,
            None if !self.is_asked_for() => options.default_journal(board)?,
            named => Some(named.clone().unwrap_or_else(|| self.default_name(board).into())),
        };
        let Some(path) = path else { return Ok(None) };
        let shard = self.shard.map(|shard| shard.deal(self.deal.unwrap_or(0)));
        let job = shard.into_iter().fold(Job::new(&path), Job::shard).after(&self.after);
        let units =
            self.redo.iter().filter_map(|redo| if let Redo::Units(units) = redo { Some(units.clone()) } else { None });
        let has_conflicts = self.redo.iter().any(|redo| matches!(redo, Redo::Conflicts));
        let job = if has_conflicts { job.redo_disputes() } else { job }.redo(units.flatten());
        advise_resuming(&path);
        let journal = match job.open(board, options) {
            Err(error @ Error::File { fault: FileFault::OtherPlan { .. }, .. }) => {
                let files = Vec::from_iter([&path].into_iter().chain(&self.after).cloned());
                return Err(remedy::with_remedy(error, &files));
            }
            Err(error @ Error::File { .. }) if !self.is_asked_for() => {
                return Err(error).context(if is_range { NO_DEFAULT_FOLDER } else { NO_DEFAULT_JOURNAL });
            }
            opened => opened?,
        };
        if self.journal.is_none() {
            console.note(format_args!("keeping a journal in {}", std::path::absolute(&path)?.display()));
        }
        if let Some(shard) = shard {
            console.note(format_args!("shard {shard} follows the plan {}", journal.ledger().plan_name()));
        }
        note_head_start(&journal, &path, console);
        let has_work = journal.units_held() + journal.units_skipped() < journal.units();
        if let Some(dispute) = journal.ledger().each_dispute().next().filter(|_| has_work && self.redo.is_empty()) {
            console::warn(format_args!("{dispute}. This run's work will be kept, but it can give no result"));
        }
        Ok(Some(OpenJournal { journal, path, after: self.after.clone(), shard: shard.unwrap_or(Shard::WHOLE) }))
    }

    /// Makes a count by column or by square, with its journals in a folder if it is to keep them.
    pub fn in_folder<T>(
        &self,
        folder: Option<PathBuf>,
        options: &Options,
        console: Console,
        count: impl FnOnce(&Options) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let Some(folder) = folder.filter(|_| !self.no_journal) else { return count(options) };
        let verb = if folder.exists() { "resuming from the" } else { "keeping" };
        console.note(format_args!("{verb} journals in {}", quote::path(&std::path::absolute(&folder)?)));
        advise_resuming(&folder);
        count(&options.clone().journal_folder(folder)).map_err(|error| match error.downcast_ref() {
            Some(Error::File { .. }) => error.context(NO_DEFAULT_FOLDER),
            Some(Error::Dispute(_)) => error.context("no result yet (for a tally, run the same command again)"),
            _ => error,
        })
    }

    fn default_name(&self, board: &Board) -> String {
        let shard = self.shard.map(|shard| format!("-shard-{}", shard.to_string().replace('/', "-of-")));
        let deal = self.deal.filter(|&deal| deal != 0).map(|deal| format!("-deal-{deal}"));
        format!("{}{}{}.journal", Job::name_for(board), shard.unwrap_or_default(), deal.unwrap_or_default())
    }
}

fn advise_resuming(path: &Path) {
    let command = quote::command(std::env::args_os());
    exit::advise(format!("finished work is in {}. To resume, run the same command:\n  {command}", quote::path(path)));
}

fn note_head_start(journal: &Journal, path: &Path, console: Console) {
    let units = quantity(journal.units(), "unit");
    if let held @ 1.. = journal.units_held() {
        let time = duration(journal.wall_time());
        console.note(format_args!("resuming: {held} of {units} come from {}, after {time}", path.display()));
    }
    if let redone @ 1.. = journal.units_redone() {
        console.note(format_args!("resuming the redo after {}", quantity(redone, "unit")));
    }
    if let skipped @ 1.. = journal.units_skipped() {
        console.note(format_args!("skipping {skipped} of {units}, which other journals hold"));
    }
}

/// The JSON fields of a count that keeps a journal.
#[derive(Serialize)]
struct JournalReport {
    journal: String,
    plan: String,
    units: usize,
    resumed_units: usize,
    cumulative_seconds: f64,
    core_seconds: f64,
}

/// The JSON fields of a count that did only some of the units.
#[derive(Serialize)]
struct PartialReport {
    shard: String,
    partial: String,
    divisor: u64,
}

/// A count that is ready to run on its journal.
pub struct OpenJournal {
    journal: Journal,
    path: PathBuf,
    after: Vec<PathBuf>,
    shard: Shard,
}

impl OpenJournal {
    /// Does the work that is left. `total` makes the answer if that completes the count. There is none after a conflict
    /// or a faulty machine, which are reported here.
    pub fn finish(self, total: impl FnOnce(u128) -> anyhow::Result<Answer>) -> anyhow::Result<Option<Answer>> {
        let Self { mut journal, path, after, shard } = self;
        let (began, resumed) = (Instant::now(), journal.units_held());
        let failures = journal.ledger().failures().count();
        let count = match journal.finish() {
            Err(Error::Dispute(_)) => {
                remedy::report_conflicts(journal.ledger(), &path, &after);
                return Ok(None);
            }
            Err(error @ Error::File { fault: FileFault::Io(_), .. }) => {
                return Err(error).context("cannot write the journal (the same command resumes from it)");
            }
            Err(error @ (Error::Device { .. } | Error::FailedCheck { .. })) => {
                console::error(&error);
                let is_wrong =
                    matches!(error, Error::FailedCheck { .. } | Error::Device { fault: DeviceFault::Wrong { .. }, .. });
                let file = quote::path(&path);
                let recorded = journal.ledger().failures().nth(failures).is_some();
                console::say(match is_wrong {
                    true if recorded => format!(
                        "{file} records the failure. All that the faulty hardware has counted is missing again, and \
                         the same command counts it afresh: use a machine or a --device that you trust."
                    ),
                    true => format!("The failure could not be recorded, so do not trust the work in {file}."),
                    false => format!("Finished work is in {file}, and resumes on any device."),
                });
                return Ok(None);
            }
            count => count?,
        };
        let answer = match count.value() {
            Sum::Total(solutions) => total(solutions)?,
            Sum::Partial { sum, divisor } => {
                partial(shard, sum, divisor).with(ProblemReport::new(journal.ledger().board()))
            }
        };
        let (wall, core) = (journal.wall_time(), journal.core_time());
        let answer = answer.made_by(&count, began.elapsed()).with(JournalReport {
            journal: path.to_string_lossy().into(),
            plan: journal.ledger().plan_name().into(),
            units: journal.units(),
            resumed_units: resumed,
            cumulative_seconds: wall.as_secs_f64(),
            core_seconds: core.as_secs_f64(),
        });
        let cumulative = format!("cumulative time over all runs: {} ({} of core time)", duration(wall), duration(core));
        Ok(Some(if resumed > 0 { answer.noting(cumulative) } else { answer }))
    }
}

fn partial(shard: Shard, sum: u128, divisor: u128) -> Answer {
    let json = PartialReport { shard: shard.to_string(), partial: sum.to_string(), divisor: divisor as u64 };
    let scale = if divisor == 1 { String::new() } else { format!(", which is their sum over {divisor}") };
    Answer::new(format!("partial {shard} {sum}"), json)
        .noting(format!("`nqueens merge` on the journals of all parts gives the total{scale}"))
}
