//! What keeps a set of journals from giving a total, and the commands that mend that.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use nqueens::{Error, FileFault, Job, Ledger, Options, Variant};

use crate::exit::{self, Advised, Status};
use crate::output::text::{joined, quantity};
use crate::output::{console, quote};

/// What `--redo` takes for all of the units in conflict.
pub const ALL_CONFLICTS: &str = "conflicts";

/// A faulty machine may leave millions, which no screen or command line holds.
const MAX_CONFLICTS_NAMED: usize = 100;

/// The status that a ledger's conflicts and gaps call for.
pub fn status(ledger: &Ledger) -> Status {
    match (ledger.each_dispute().next(), ledger.missing()) {
        (None, 0) => Status::Done,
        (None, _) => Status::Incomplete,
        _ => Status::Failed,
    }
}

/// Reports conflicts and gaps, each with its remedy, and gives the status that they call for.
pub fn report(ledger: &Ledger, files: &[PathBuf]) -> Status {
    if let missing @ 1.. = ledger.missing() {
        let units = quantity(ledger.units(), "unit");
        let fill = count_command(ledger, &[], &unused_name(ledger, files, "fill"), files);
        console::say(format_args!(
            "missing {missing} of {units}. Unless a run is still at work on them, fill the gaps with"
        ));
        console::say(format_args!("  {fill}\nand merge its journal with the others."));
    }
    let status = status(ledger);
    if status == Status::Failed {
        report_conflicts(ledger, &unused_name(ledger, files, "redo"), files);
        console::say("and merge its journal with the others.");
    }
    status
}

/// Names a ledger's conflicts, and the redo in `journal` that settles them.
pub fn report_conflicts(ledger: &Ledger, journal: &Path, after: &[PathBuf]) {
    let mut disputes = ledger.each_dispute();
    let named = Vec::from_iter(disputes.by_ref().take(MAX_CONFLICTS_NAMED));
    named.iter().for_each(console::error);
    let units = match disputes.count() {
        0 => joined(named.iter().map(|dispute| dispute.unit), ","),
        rest => {
            console::error(format_args!("and {}", quantity(rest, "more conflict")));
            ALL_CONFLICTS.into()
        }
    };
    let redo = count_command(ledger, &["--redo", &units], journal, after);
    console::say("A value that two runs agree on yields only to two redos that agree, best from two machines.");
    console::say(format_args!("Settle this on a machine that you trust with\n  {redo}"));
}

/// Adds to the refusal of journals of several plans the commands that finish the count under each.
pub fn with_remedy(error: Error, files: &[PathBuf]) -> anyhow::Error {
    if !matches!(error, Error::File { fault: FileFault::OtherPlan { .. }, .. }) {
        return error.into();
    }
    let finish = |(plan, mut files): (String, Vec<PathBuf>)| {
        let ledger = Ledger::read(&files, &Options::new().cancel(exit::cancel())).ok()?;
        let (held, units) = (ledger.units() - ledger.missing(), quantity(ledger.units(), "unit"));
        let mut lines = vec![format!("The journals of {plan} hold {held} of {units}. To finish with them:")];
        if ledger.missing() > 0 {
            let fill = unused_name(&ledger, &files, &format!("{plan}-fill"));
            lines.push(count_command(&ledger, &[], &fill, &files));
            files.push(fill);
        }
        let files = files.iter().map(|path| quote::argument(path));
        lines.push(quote::command(["nqueens".into(), "merge".into()].into_iter().chain(files)));
        Some(lines.join("\n  "))
    };
    let remedies = joined(Ledger::sort_by_plan(files).into_iter().filter_map(finish), "\n");
    let advice = format!("Plans cut a count in different ways, so their units do not add up.\n{remedies}");
    Advised { error, advice }.into()
}

/// A count of the ledger's problem, by its plan.
fn count_command(ledger: &Ledger, options: &[&str], journal: &Path, after: &[PathBuf]) -> String {
    let mut words: Vec<OsString> = vec!["nqueens".into(), "count".into(), ledger.board().size().to_string().into()];
    if ledger.board().variant() != Variant::Queens {
        words.extend(["--variant".into(), ledger.board().variant().name().into()]);
    }
    words.extend(ledger.board().turn().into_iter().flat_map(|turn| ["--symmetric".into(), turn.name().into()]));
    if !ledger.board().is_free() {
        words.extend(["--blocked".into(), joined(ledger.barred_squares(), ",").into()]);
    }
    words.extend(["--plan".into(), ledger.plan_name().into()]);
    words.extend(options.iter().map(OsString::from));
    words.extend(["--journal".into(), quote::argument(journal)]);
    words.extend((!after.is_empty()).then(|| "--after".into()));
    quote::command(words.into_iter().chain(after.iter().map(|path| quote::argument(path))))
}

/// A name for a new journal: beside the others, or in the working folder if they all came through pipes.
fn unused_name(ledger: &Ledger, files: &[PathBuf], purpose: &str) -> PathBuf {
    let beside = files.iter().find(|path| path.is_file() && !path.starts_with("/dev/stdin"));
    let (folder, stem) =
        (beside.and_then(|path| path.parent()).unwrap_or(Path::new("")), Job::name_for(ledger.board()));
    let mut names = (1..).map(|number: u64| folder.join(format!("{stem}-{purpose}-{number}.journal")));
    names.find(|name| !name.exists()).expect("the numbers never run out")
}
