//! What keeps a set of journals from giving a total, and the commands that mend it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use nqueens::{Job, Ledger};

use crate::console;
use crate::exit::Status;
use crate::phrase::{joined, quantity};

/// Reports conflicts and gaps, each with its remedy, and gives the status that they call for.
pub fn report(ledger: &Ledger, files: &[PathBuf]) -> Status {
    let (disputes, missing) = (ledger.disputes(), ledger.missing());
    if missing > 0 {
        let (units, fill) = (quantity(ledger.units(), "unit"), count_command(ledger, files, "fill", &[]));
        console::say(format_args!(
            "missing {missing} of {units}. Unless a run is still at work on them, fill the gaps with"
        ));
        console::say(format_args!("  {fill}\nand merge its journal with the others."));
    }
    if !disputes.is_empty() {
        disputes.iter().for_each(console::error);
        let units = joined(disputes.iter().map(|dispute| dispute.unit), ",");
        let redo = count_command(ledger, files, "redo", &["--redo", &units]);
        console::say(format_args!(
            "Settle this on a machine that you trust with\n  {redo}\nand merge its journal with the others."
        ));
    }
    match (disputes.len(), missing) {
        (0, 0) => Status::Done,
        (0, _) => Status::Incomplete,
        _ => Status::Failed,
    }
}

/// Words as a line to paste into a shell.
pub fn command(words: impl IntoIterator<Item = OsString>) -> String {
    let quote = |word: OsString| {
        let word = word.to_string_lossy();
        shlex::try_quote(&word).map_or_else(|_| word.to_string(), String::from)
    };
    joined(words.into_iter().map(quote), " ")
}

/// A count of the ledger's problem that comes after its files, and keeps a new journal beside them.
fn count_command(ledger: &Ledger, files: &[PathBuf], purpose: &str, options: &[&str]) -> String {
    let mut words: Vec<OsString> = vec!["nqueens".into(), "count".into(), ledger.board().size().to_string().into()];
    if !ledger.board().is_free() {
        words.extend(["--blocked".into(), joined(ledger.barred_squares(), ",").into()]);
    }
    words.extend(options.iter().map(OsString::from));
    let stem = format!("{}-{purpose}", Job::name_for(ledger.board()));
    words.extend(["--journal".into(), unused_name(&files[0], &stem).into(), "--after".into()]);
    command(words.into_iter().chain(files.iter().map(OsString::from)))
}

fn unused_name(beside: &Path, stem: &str) -> PathBuf {
    let mut names = (1..).map(|number: u64| beside.with_file_name(format!("{stem}-{number}.journal")));
    names.find(|name| !name.exists()).expect("the numbers never run out")
}
