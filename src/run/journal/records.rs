//! What several journals say between them: which records stand, which conflict, and which a redo has changed.

use std::collections::BTreeMap;
use std::time::Duration;

use super::format::Header;
use super::reader::Contents;
use super::table::{Entry, Table, part_by_round};
use crate::error::{Claim, Dispute, Result};
use crate::plan::Outcome;
use crate::run::file::TextFile;
use crate::run::notice::Notice;
use crate::run::options::Options;
use crate::terms::Place;

#[derive(Clone, Debug, Default)]
pub(crate) struct Records {
    pub(super) files: Vec<Contents>,
    pub(super) table: Table,
}

impl Records {
    /// Reads a file as number `file`, which is a new one or takes the place of an earlier reading. The table is then
    /// yet to be sorted.
    pub(super) fn read(
        &mut self,
        file: usize,
        text: TextFile,
        header: Option<&Header>,
        options: &Options,
    ) -> Result<()> {
        if file < self.files.len() {
            self.table.remove_file(file);
        }
        let contents = Contents::read(text, header, file, &mut self.table, options)?;
        match self.files.get_mut(file) {
            Some(earlier) => *earlier = contents,
            None => self.files.push(contents),
        }
        Ok(())
    }

    /// For each unit that is present, in order, its records that are not superseded. Two or more are a conflict.
    pub fn standing(&self) -> impl Iterator<Item = &[Entry]> {
        self.table.units().map(|entries| part_by_round(entries).0)
    }

    pub(super) fn standing_of(&self, unit: usize) -> &[Entry] {
        part_by_round(self.table.of_unit(unit)).0
    }

    pub(super) fn holds(&self, unit: usize) -> bool {
        !self.table.of_unit(unit).is_empty()
    }

    /// The standing records of each unit that is in conflict.
    pub fn disputed(&self) -> impl Iterator<Item = &[Entry]> {
        self.standing().filter(|entries| entries.len() > 1)
    }

    pub(super) fn dispute(&self, entries: &[Entry]) -> Dispute {
        Dispute { unit: entries[0].unit(), claims: entries.iter().map(|entry| self.claim(entry)).collect() }
    }

    pub fn place(&self, entry: &Entry) -> Place {
        Place { path: self.files[entry.file()].path.clone(), line: entry.line() }
    }

    /// Tells of each result that a redo has changed, where the old or the new is in a file from number `first` on.
    pub(super) fn report_changes(&self, first: usize, options: &Options) {
        for (standing, superseded) in self.table.units().map(part_by_round) {
            let [new] = standing else { continue };
            let involved = superseded.iter().filter(|old| old.file().max(new.file()) >= first);
            involved.for_each(|old| self.report_change(old, new.outcome(), options));
        }
    }

    /// Tells of a redo's result, if it is not that of the `old` record.
    pub(super) fn report_change(&self, old: &Entry, new: Outcome, options: &Options) {
        if old.outcome() != new {
            let Outcome { value, witness } = new;
            options.notify(&Notice::Changed { unit: old.unit(), old: self.claim(old), value, witness });
        }
    }

    fn claim(&self, entry: &Entry) -> Claim {
        let Outcome { value, witness } = entry.outcome();
        Claim { value, witness, place: self.place(entry) }
    }
}

/// The wall time of each run by its start line, once each however many files repeat it.
pub(super) fn wall_times(files: &[Contents]) -> BTreeMap<Option<&str>, Duration> {
    let mut times = BTreeMap::new();
    for run in files.iter().flat_map(|contents| &contents.runs) {
        let time: &mut Duration = times.entry(run.start.as_deref()).or_default();
        *time = run.wall_time.max(*time);
    }
    times
}

pub(super) fn total_time(times: impl IntoIterator<Item = Duration>) -> Duration {
    times.into_iter().fold(Duration::ZERO, Duration::saturating_add)
}
