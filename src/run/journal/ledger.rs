//! The records of any number of journals, taken together.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::format::{Header, Line, Record};
use super::reader::Contents;
use super::writer;
use super::writer::LockedFile;
use crate::error::{Claim, Dispute, Error, InFile, Result};
use crate::plan::Work;
use crate::problem::Board;
use crate::run::exact::{exact_quotient, sum};
use crate::run::file;
use crate::run::options::Options;
use crate::terms::{Engine, Place, Square};

/// What a set of journals of one count hold between them.
///
/// Reading takes no lock, so the journals may still be growing.
///
/// ```
/// use nqueens::{Board, Job, Ledger, Options, Shard};
///
/// # let folder = tempfile::tempdir()?;
/// let (board, options) = (Board::new(12)?, Options::new());
/// let paths = ["0.journal", "1.journal"].map(|name| folder.path().join(name));
/// for (index, path) in paths.iter().enumerate() {
///     Job::new(path).shard(Shard::new(index, 2)?).open(&board, &options)?.finish()?;
/// }
/// assert!(Ledger::read(&paths[..1], &options)?.missing() > 0);
/// assert_eq!(Ledger::read(&paths, &options)?.total()?, 14_200);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ledger {
    pub(super) header: Header,
    paths: Vec<PathBuf>,
    /// The start line and the wall time of each run, once each however many files repeat it.
    runs: Vec<(Option<String>, Duration)>,
    /// By unit, and within a unit from the latest round down.
    entries: Vec<Entry>,
}

/// A record, and where it came from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub record: Record,
    file: usize,
    line: usize,
    run: usize,
}

impl Ledger {
    /// Reads journals, which must all be for one problem and one plan. Damaged lines are left out, each with a
    /// [`Notice`](crate::Notice).
    pub fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Self> {
        let files = read_all(paths, options)?;
        let header = files.iter().find_map(|(_, contents)| contents.header.clone()).ok_or(Error::NoJournal)?;
        Self::new(header, files)
    }

    pub(super) fn new(header: Header, files: Vec<(PathBuf, Contents)>) -> Result<Self> {
        Self { header, paths: Vec::new(), runs: Vec::new(), entries: Vec::new() }.with(files)
    }

    fn with(mut self, files: Vec<(PathBuf, Contents)>) -> Result<Self> {
        let mut known_runs: HashMap<_, _> = self.runs.iter().map(|(start, _)| start.clone()).zip(0..).collect();
        for (path, contents) in files {
            contents.header.iter().try_for_each(|header| header.expect(&self.header)).in_file(&path)?;
            for found in contents.runs {
                let run = *known_runs.entry(found.start).or_insert_with_key(|start| {
                    self.runs.push((start.clone(), Duration::ZERO));
                    self.runs.len() - 1
                });
                self.runs[run].1 = self.runs[run].1.max(found.wall_time);
                let file = self.paths.len();
                self.entries.extend(found.records.into_iter().map(|(line, record)| Entry { record, file, line, run }));
            }
            self.paths.push(path);
        }
        self.entries.sort_by_key(|entry| (entry.record.unit, Reverse(entry.record.round)));
        Ok(self)
    }

    /// The board that is being counted.
    pub fn board(&self) -> &Board {
        &self.header.board
    }

    /// The squares that no queen may use. Barring these on an empty board states the same problem.
    pub fn barred_squares(&self) -> Vec<Square> {
        let (size, ranks) = (self.board().size(), self.board().problem().allowed().iter().rev().enumerate());
        let barred = |(rank, &open): (_, &u32)| {
            (0..size).filter(move |file| open >> file & 1 == 0).map(move |file| Square::new(file, rank))
        };
        ranks.flat_map(barred).collect()
    }

    /// The name of the plan that cuts the count into units, such as `split-1`.
    pub fn plan_name(&self) -> &str {
        &self.header.plan
    }

    /// The engine that the plan belongs to, unless it is from a later release.
    pub fn engine(&self) -> Option<Engine> {
        self.header.engine()
    }

    /// The number of units in the whole count.
    pub fn units(&self) -> usize {
        self.header.units
    }

    /// The number of units that have no record.
    pub fn missing(&self) -> usize {
        self.units() - self.standing().count()
    }

    /// The units whose records disagree.
    pub fn disputes(&self) -> Vec<Dispute> {
        self.standing().filter_map(|entries| self.dispute(entries)).collect()
    }

    /// The number of solutions, if every unit is present and no two records disagree.
    pub fn total(&self) -> Result<u128> {
        let sum = self.sum_of(|_| true)?;
        match self.missing() {
            0 => exact_quotient(sum, self.header.divisor),
            missing => Err(Error::Incomplete { missing, units: self.units() }),
        }
    }

    /// The time that threads spent on the units, with each unit counted once.
    pub fn core_time(&self) -> Duration {
        self.standing().map(|entries| entries[0].record.time).fold(Duration::ZERO, Duration::saturating_add)
    }

    /// The wall time of all the runs, added up.
    pub fn wall_time(&self) -> Duration {
        self.runs.iter().map(|&(_, time)| time).fold(Duration::ZERO, Duration::saturating_add)
    }

    /// The core time that the missing units need at the pace so far, if there is a pace and the plan is known.
    pub fn core_time_left(&self) -> Option<Duration> {
        if self.missing() == 0 {
            return Some(Duration::ZERO);
        }
        let (_, plan) = self.plan().ok()?;
        let left: f64 = (0..self.units()).filter(|&unit| !self.holds(unit)).map(|unit| plan.weight(unit) as f64).sum();
        Duration::try_from_secs_f64(self.pace(plan.as_ref()) * left).ok()
    }

    /// Writes one journal with every run's start and time, but no repeated, superseded or damaged line.
    ///
    /// If the file exists it must be a journal of the same count that no run is writing, and its records are kept too.
    pub fn write(&self, path: impl AsRef<Path>, options: &Options) -> Result<()> {
        let path = path.as_ref();
        let mut old_file = LockedFile::open(path, options).in_file(path)?;
        let text = match &mut old_file {
            Some(file) => self.clone().with(vec![(path.to_owned(), file.read().in_file(path)?)])?.compact(),
            None => self.compact(),
        };
        writer::replace(path, &text).in_file(path)
    }

    fn compact(&self) -> String {
        let mut records_of_run = vec![Vec::new(); self.runs.len()];
        for entries in self.standing() {
            distinct(entries).for_each(|entry| records_of_run[entry.run].push(entry.record));
        }
        let mut runs = Vec::from_iter(self.runs.iter().zip(records_of_run));
        runs.sort_by_key(|((start, _), _)| start);

        let (mut text, seal) = self.header.line();
        for ((start, wall_time), records) in runs {
            let lines = start.as_deref().map(Line::Start).into_iter().chain(records.into_iter().map(Line::Unit));
            text.extend(lines.chain([Line::Clock(*wall_time)]).map(|line| seal.line(line)));
        }
        text
    }

    pub(crate) fn plan(&self) -> Result<(Engine, Box<dyn Work>)> {
        self.header.plan().in_file(&self.paths[0])
    }

    /// The seconds that the units so far took for each point of their weight, or NaN if there are none.
    pub(crate) fn pace(&self, plan: &dyn Work) -> f64 {
        let done: f64 = self.standing().map(|entries| plan.weight(entries[0].record.unit) as f64).sum();
        self.core_time().as_secs_f64() / done
    }

    /// For each unit that is present, in order, its records that are not superseded.
    pub(crate) fn standing(&self) -> impl Iterator<Item = &[Entry]> {
        let by_unit = self.entries.chunk_by(|a, b| a.record.unit == b.record.unit);
        by_unit.map(|all| &all[..all.partition_point(|entry| entry.record.round == all[0].record.round)])
    }

    pub(crate) fn place(&self, entry: &Entry) -> Place {
        Place { path: self.paths[entry.file].clone(), line: entry.line }
    }

    /// The latest round among a unit's records, if it has any.
    pub(super) fn round(&self, unit: usize) -> Option<u32> {
        let first = self.entries.get(self.entries.partition_point(|entry| entry.record.unit < unit))?;
        (first.record.unit == unit).then_some(first.record.round)
    }

    pub(super) fn holds(&self, unit: usize) -> bool {
        self.round(unit).is_some()
    }

    /// The sum of the chosen units that are present, unless one of them is in dispute.
    pub(super) fn sum_of(&self, is_chosen: impl Fn(usize) -> bool) -> Result<u128> {
        let chosen = || self.standing().filter(|entries| is_chosen(entries[0].record.unit));
        match chosen().find_map(|entries| self.dispute(entries)) {
            Some(dispute) => Err(Error::Dispute(dispute)),
            None => sum(chosen().map(|entries| entries[0].record.outcome.value)),
        }
    }

    fn dispute(&self, entries: &[Entry]) -> Option<Dispute> {
        let claim = |entry: &Entry| {
            let outcome = entry.record.outcome;
            Claim { value: outcome.value, witness: outcome.witness, place: self.place(entry) }
        };
        let is_disputed = distinct(entries).nth(1).is_some();
        is_disputed.then(|| Dispute { unit: entries[0].record.unit, claims: distinct(entries).map(claim).collect() })
    }
}

/// Reads each file, and reports its damage.
pub(crate) fn read_all(paths: &[impl AsRef<Path>], options: &Options) -> Result<Vec<(PathBuf, Contents)>> {
    let read = |path: &Path| {
        options.cancel.check()?;
        let contents = file::open(path).and_then(Contents::read).in_file(path)?;
        contents.report(path, options);
        Ok((path.to_owned(), contents))
    };
    paths.iter().map(|path| read(path.as_ref())).collect()
}

/// The first entry with each outcome.
pub(crate) fn distinct(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    let is_first =
        |index: usize| entries[..index].iter().all(|seen| seen.record.outcome != entries[index].record.outcome);
    (0..entries.len()).filter(move |&index| is_first(index)).map(|index| &entries[index])
}
