//! What a redo has left to do.
//!
//! Asking for the same redo again must finish it if it was stopped, and recompute it if it was not. Records alone cannot
//! tell these apart, so each run of a redo puts a mark of its list of units in its start line.

use std::collections::HashSet;

use super::records::Records;
use crate::hash;

/// The word that the start lines of a redo of these units hold.
pub(super) fn mark(units: &[usize]) -> String {
    format!("redo={:016x}", units.iter().fold(0, |hash, &unit| hash::mix(hash ^ unit as u64)))
}

/// Those of `units`, which are sorted, that a stopped redo of the same list has settled in file number `file`.
pub(super) fn done_before(units: &[usize], records: &Records, file: usize) -> HashSet<usize> {
    let (contents, mark) = (&records.files[file], mark(units));
    let has_mark = |start: &str| start.split(' ').any(|word| word == mark);
    let is_marked = Vec::from_iter(contents.runs.iter().map(|run| run.start.as_deref().is_some_and(has_mark)));

    let entries = units.iter().flat_map(|&unit| records.table.of_unit(unit));
    let mut redos = Vec::from_iter(entries.filter(|entry| entry.file() == file && entry.round() > 0));
    redos.sort_by_key(|entry| entry.line());
    let (mut done, mut standing) = (HashSet::new(), HashSet::new());
    for entry in redos {
        done.insert(entry.unit());
        if matches!(records.standing_of(entry.unit()), [only] if std::ptr::eq(only, entry)) {
            standing.insert(entry.unit());
        }
        // Neither a redo that was finished nor one that another has overtaken can be resumed.
        if done.len() == units.len() || !is_marked[contents.run_at(entry.line())] {
            (done, standing) = Default::default();
        }
    }
    standing
}
