//! What to do with the records of a device that turned out to count wrongly.

use std::fs;
use std::path::{Path, PathBuf};

use nqueens::Ledger;

use crate::phrase::{joined, quantity};
use crate::{console, quote, remedy};

/// A longer list would flood a screen, and soon not fit on a command line.
const LONGEST_LIST: usize = 1000;

/// Names the units, which are in order, and the redo in `journal` that replaces their records.
pub fn report(units: &[usize], ledger: &Ledger, journal: &Path) {
    if units.is_empty() {
        return console::say("The journal has no record from that device in this run. Resume on another.");
    }
    let redo = |options: &[&str]| remedy::count_command(ledger, options, journal, &[]);
    let command = match joined(ranges(units), ",") {
        list if list.len() > LONGEST_LIST => match save(units, journal) {
            Ok(path) => format!("xargs {} < {}", redo(&[]), quote::command([path.into()])),
            Err(_) => redo(&["--redo", &list]),
        },
        list => redo(&["--redo", &list]),
    };
    console::say(format_args!(
        "The journal has {} from that device in this run, which may be wrong. Before you resume, redo that work on the \
         CPU, or add the --device of one that you trust:\n  {command}",
        quantity(units.len(), "unit")
    ));
}

/// Writes the options of the redo to a file beside the journal.
fn save(units: &[usize], journal: &Path) -> std::io::Result<PathBuf> {
    let mut paths = (1..).map(|number: u64| journal.with_added_extension(format!("redo-{number}")));
    let path = paths.find(|path| !path.exists()).expect("the numbers never run out");
    fs::write(&path, String::from_iter(ranges(units).map(|range| format!("--redo={range}\n")))).map(|()| path)
}

/// The runs of consecutive units, as `--redo` takes them.
fn ranges(units: &[usize]) -> impl Iterator<Item = String> {
    units.chunk_by(|unit, next| unit + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}..{last}"),
        _ => run[0].to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_list_has_a_line_for_each_run_and_replaces_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [&[0, 1, 2, 5, 7, 8][..], &[3]].map(|units| save(units, &folder.path().join("j")).unwrap());
        assert_eq!(paths, ["j.redo-1", "j.redo-2"].map(|name| folder.path().join(name)));
        assert_eq!(fs::read_to_string(&paths[0]).unwrap(), "--redo=0..2\n--redo=5\n--redo=7..8\n");
    }
}
