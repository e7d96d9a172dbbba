//! What several journals say between them: which records stand, which conflict, and which are confirmed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::runs::{Runs, UNNAMED};
use super::table::{Entry, EntryTable};
use crate::error::{Claim, Dispute};
use crate::plan::Outcome;
use crate::run::feedback::Notice;
use crate::run::options::Options;
use crate::types::Place;

/// The number of a run's own journal among its records. As the first, it keeps the records that others repeat.
pub(super) const OWN: usize = 0;

/// What one file holds beside its records.
#[derive(Clone, Debug)]
pub(super) struct FileSummary {
    pub path: PathBuf,
    pub has_header: bool,
    /// The number of units that it has records of.
    pub units: usize,
    /// What each run has written here, by its number.
    pub runs: BTreeMap<usize, RunSummary>,
    /// The number of the last run, and its start as the file has it.
    pub last_run: (usize, String),
    pub tail: Tail,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RunSummary {
    pub records: usize,
    pub wall_time: Duration,
}

/// How a file ends.
#[derive(Clone, Copy, Debug)]
pub(super) enum Tail {
    Clean,
    /// The last line is to be kept, but has no line end.
    Unended,
    /// The last line, which starts here, was cut short.
    Torn(u64),
}

/// All the records of a unit that has some, from the latest round down.
#[derive(Clone, Copy)]
pub(crate) struct Votes<'a>(pub(super) &'a [Entry]);

impl<'a> Votes<'a> {
    /// The record that gives the unit its value, unless it is in conflict.
    pub fn latest(self) -> &'a Entry {
        &self.0[0]
    }

    pub fn unit(self) -> usize {
        self.latest().unit()
    }

    /// One record of each outcome that no redo has superseded. Two or more are a conflict.
    pub fn standing(self) -> impl Iterator<Item = &'a Entry> {
        self.opinions().filter(move |entry| self.stands(entry))
    }

    pub fn is_disputed(self) -> bool {
        self.standing().nth(1).is_some()
    }

    /// Whether two separate runs agree on it, and nothing stands against them.
    pub fn is_confirmed(self) -> bool {
        self.has_two_runs(self.latest(), 0) && !self.is_disputed()
    }

    /// The round for a recount that nobody asked for. It never yields to an earlier record, and it is a redo of them
    /// all only if it takes one side of a conflict.
    pub fn round_of_recount(self, new: Outcome) -> u32 {
        let takes_a_side = self.is_disputed() && self.standing().any(|old| old.outcome() == new);
        self.latest().round().saturating_add(takes_a_side.into())
    }

    /// The latest record of each outcome.
    fn opinions(self) -> impl Iterator<Item = &'a Entry> {
        let is_first = move |index: &usize| self.0[..*index].iter().all(|it| it.outcome() != self.0[*index].outcome());
        (0..self.0.len()).filter(is_first).map(move |index| &self.0[index])
    }

    /// An outcome yields to a later redo, but one that two runs agree on only to two later redos that agree.
    fn stands(self, opinion: &Entry) -> bool {
        opinion.round() == self.latest().round()
            || self.has_two_runs(opinion, 0) && !self.has_two_runs(self.latest(), opinion.round() + 1)
    }

    fn has_two_runs(self, opinion: &Entry, first_round: u32) -> bool {
        let agreeing = self.0.iter().filter(|it| it.outcome() == opinion.outcome() && it.round() >= first_round);
        let mut runs = agreeing.map(Entry::run).filter(|&run| run != UNNAMED);
        runs.next().is_some_and(|first| runs.any(|run| run != first))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Records {
    pub(super) files: Vec<FileSummary>,
    pub(super) runs: Runs,
    pub(super) table: EntryTable,
}

impl Records {
    /// Puts the records in order, and drops those that failures have voided. Tells of the failures if units go missing.
    pub(super) fn settle(&mut self, options: &Options) {
        self.table.sort();
        if !self.runs.failures.is_empty() {
            let is_void = Vec::from_iter((0..self.runs.count()).map(|run| self.runs.is_void(run)));
            let held = self.units().count();
            self.table.retain(|entry| !is_void[entry.run()]);
            self.table.sort();
            if self.units().count() < held {
                self.runs.failures.values().for_each(|failure| options.notify(&Notice::Failed(failure.clone())));
            }
        }
    }

    /// The units that are present, in order.
    pub fn units(&self) -> impl Iterator<Item = Votes<'_>> {
        self.table.units().map(Votes)
    }

    pub fn of_unit(&self, unit: usize) -> Option<Votes<'_>> {
        Some(self.table.of_unit(unit)).filter(|entries| !entries.is_empty()).map(Votes)
    }

    pub fn holds(&self, unit: usize) -> bool {
        self.of_unit(unit).is_some()
    }

    pub fn disputed(&self) -> impl Iterator<Item = Votes<'_>> {
        self.units().filter(|votes| votes.is_disputed())
    }

    pub fn disputes(&self) -> impl Iterator<Item = Dispute> {
        let claims = |votes: Votes| votes.standing().map(|entry| self.claim(entry)).collect();
        self.disputed().map(move |votes| Dispute { unit: votes.unit(), claims: claims(votes) })
    }

    pub fn place(&self, entry: &Entry) -> Place {
        Place { path: self.files[entry.file()].path.clone(), line: entry.line() }
    }

    /// Tells of each outcome that a redo has superseded, where the old or the new is in a file from number `first` on.
    pub(super) fn report_changes(&self, votes: Votes, first: usize, options: &Options) {
        let (new, Outcome { value, witness }) = (votes.latest(), votes.latest().outcome());
        for old in votes.opinions().skip(1).filter(|old| !votes.is_disputed() && old.file().max(new.file()) >= first) {
            options.notify(&Notice::Changed { unit: old.unit(), old: self.claim(old), value, witness });
        }
    }

    /// What a unit took in the first run that did it.
    pub(super) fn first_time(&self, votes: Votes) -> Duration {
        let times = votes.0.iter().map(|entry| (self.runs.start(entry.run()).0, entry.record().time));
        times.min().map_or(Duration::ZERO, |(_, time)| time)
    }

    fn claim(&self, entry: &Entry) -> Claim {
        let Outcome { value, witness } = entry.outcome();
        Claim { value, witness, place: self.place(entry) }
    }
}

/// The wall time of each run by its number, once each however many files repeat it.
pub(super) fn wall_times(files: &[FileSummary]) -> BTreeMap<usize, Duration> {
    let mut times = BTreeMap::new();
    for (&run, written) in files.iter().flat_map(|summary| &summary.runs) {
        let time: &mut Duration = times.entry(run).or_default();
        *time = written.wall_time.max(*time);
    }
    times
}

pub(super) fn total_time(times: impl IntoIterator<Item = Duration>) -> Duration {
    times.into_iter().fold(Duration::ZERO, Duration::saturating_add)
}
