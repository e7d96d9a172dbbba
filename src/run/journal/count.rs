//! A count that keeps a journal: opening it, the work that is left, and what that comes to.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::time::{Duration, Instant};

use super::format::Header;
use super::job::Job;
use super::ledger::Ledger;
use super::locked_file::{LockedFile, is_same_file};
use super::reader::TextFile;
use super::records::{OWN, Records, Votes, total_time, wall_times};
use super::table::Entry;
use super::writer::Writer;
use crate::error::{DeviceFault, Error, FileFault, InFile, Result};
use crate::problem::Board;
use crate::run::count::Count;
use crate::run::options::Options;
use crate::run::scheduler::{Record, Scheduler};
use crate::run::shard::Shard;

/// An open [`Job`], which has its journal to itself until it is dropped.
///
/// ```
/// use nqueens::{Board, Job, Options, Shard, Sum};
///
/// # let folder = tempfile::tempdir()?;
/// let job = Job::new(folder.path().join("12.journal")).shard(Shard::new(0, 4)?);
/// let mut journal = job.open(&Board::new(12)?, &Options::new())?;
/// assert_eq!(journal.units_held(), 0);
/// assert!(matches!(journal.finish()?.value(), Sum::Partial { .. }));
/// assert_eq!(journal.units_held(), journal.units());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(derive_more::Debug)]
#[debug("Journal {{ job: {job:?}, header: {:?}, .. }}", ledger.header)]
pub struct Journal {
    job: Job,
    options: Options,
    scheduler: Scheduler,
    file: LockedFile,
    /// The units of the shard, in order.
    share: Vec<usize>,
    ledger: Ledger,
}

/// What a [`Job`] comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sum {
    /// The number of solutions.
    Total(u128),
    /// The job was a shard, or left units to other journals. A [`Ledger`] of them all has the total.
    Partial {
        /// The sum of the job's units that its own journal holds.
        sum: u128,
        /// The partial sums of a whole set of shards add up to this many times the total.
        divisor: u128,
    },
}

impl Job {
    /// Locks the journal, or makes it, and works out what is left to do.
    ///
    /// The plan is that of the journal, or else of those that it comes after, or else the
    /// [options' own](Options::plan_for). A file that is refused, with [`Error::File`], is left untouched.
    pub fn open(&self, board: &Board, options: &Options) -> Result<Journal> {
        let others = self.after.iter().filter(|other| !is_same_file(other, &self.path));
        self.open_after(others.map(|other| TextFile::open(other)), board, options)
    }

    /// The same, with the journals that it comes after as open files.
    pub(crate) fn open_after(
        &self,
        others: impl Iterator<Item = Result<TextFile>>,
        board: &Board,
        options: &Options,
    ) -> Result<Journal> {
        options.asked_plan(board)?;
        let path = self.path.as_path();
        let mut file = LockedFile::open(path, options).in_file(path)?;
        let own = file.as_mut().map_or(Ok(TextFile::new(path, io::empty())), |file| file.text(path).in_file(path));
        let adopt = |header| adopt(header, board, options);
        let begin = || Ok(Ledger::new(board, options.chosen_plan(board)?));
        let ledger = Ledger::gather([own].into_iter().chain(others), adopt, begin, options)?;

        if let Some(&unit) = self.redo.last().filter(|&&unit| unit >= ledger.units()) {
            return Err(Error::NoSuchUnit { unit, units: ledger.units() });
        }
        let scheduler = Scheduler::new(options, ledger.plan())?.checking(true);
        let mut file = file.map_or_else(|| LockedFile::create(path, options), Ok).in_file(path)?;
        file.mend(&ledger.records.files[OWN], &ledger.header).in_file(path)?;
        let share = self.shard.unwrap_or(Shard::WHOLE).units(ledger.plan());
        Ok(Journal { job: self.clone(), options: options.clone(), scheduler, file, share, ledger })
    }
}

/// An empty ledger for an existing journal, if that is for this board, and for any plan or engine that was asked for.
fn adopt(header: Header, board: &Board, options: &Options) -> Result<Ledger, FileFault> {
    header.expect_board(board)?;
    if let Some(asked) = options.plan.clone().filter(|asked| *asked != header.plan) {
        return Err(FileFault::OtherPlan { found: header.plan, expected: asked });
    }
    let ledger = Ledger::of(header)?;
    match options.engine {
        Some(asked) if asked != ledger.engine() => Err(FileFault::OtherEngine { found: ledger.engine(), asked }),
        _ => Ok(ledger),
    }
}

impl Journal {
    /// The number of units in the job's shard, or in the whole count.
    pub fn units(&self) -> usize {
        self.share.len()
    }

    /// How many of those the journal holds.
    pub fn units_held(&self) -> usize {
        self.share.iter().filter(|&&unit| self.holds(unit)).count()
    }

    /// How many of those are skipped because only other journals hold them.
    pub fn units_skipped(&self) -> usize {
        self.share.iter().filter(|&&unit| !self.holds(unit) && self.ledger.records.holds(unit)).count()
    }

    /// How many of the units to [redo](Job::redo) are done already, by runs that were stopped.
    pub fn units_redone(&self) -> usize {
        self.redone().len()
    }

    /// The wall time of all the runs that the journal records.
    pub fn wall_time(&self) -> Duration {
        total_time(wall_times(&self.ledger.records.files[OWN..=OWN]).into_values())
    }

    /// The time that threads spent on the units that the journal holds.
    pub fn core_time(&self) -> Duration {
        total_time(self.ledger.records.units().filter_map(latest_own).map(|entry| entry.record().time))
    }

    /// What the journal and those that it comes after hold between them.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Does the units that are left, and records each. Whatever the error, those that were recorded stay so.
    ///
    /// A conflict that remains in the [`ledger`](Self::ledger) gives [`Error::Dispute`]. A failed check is recorded,
    /// and all that its machine or device has counted so far is then missing.
    pub fn finish(&mut self) -> Result<Count<Sum>> {
        let began = Instant::now();
        let (done, to_do) = self.done_and_to_do();
        if !to_do.is_empty() {
            let (fields, is_redo) = (self.job.fields(), self.job.is_redo());
            let redone = self.run(&fields, |ledger, scheduler, writer| {
                let evaluate =
                    |units: &[usize], keep: &mut Keep| scheduler.evaluate_all(ledger.plan(), units, &done, keep);
                if is_redo {
                    // Where only devices count, they are to blame: the CPU's earlier work must stand.
                    let blame = |error| match (error, scheduler.processors.devices.first()) {
                        (Error::FailedCheck { evidence }, Some(device)) if scheduler.processors.threads == 0 => {
                            Error::Device { device: device.clone().into(), fault: DeviceFault::Wrong { evidence } }
                        }
                        (error, _) => error,
                    };
                    return redo(&ledger.records, &to_do, writer, evaluate).map_err(blame);
                }
                evaluate(&to_do, &mut |batch| writer.append(batch.iter().copied())).map(|()| Vec::new())
            })?;
            for Record { unit, round, .. } in redone {
                let votes = self.ledger.records.of_unit(unit);
                let votes = votes.filter(|&votes| latest_own(votes).is_some_and(|own| own.round() == round));
                let votes = votes.ok_or(FileFault::Altered).in_file(&self.job.path)?;
                self.ledger.records.report_changes(votes, OWN, &self.options);
            }
        }
        self.file.keep_in_place(&self.options).in_file(&self.job.path)?;
        Ok(self.options.counted(self.sum()?, self.ledger.engine(), self.scheduler.processors.clone(), began))
    }

    /// Makes a run whose start line has these fields, and reads the journal back, however the run ends. So no result
    /// is given that the file does not bear out.
    pub(crate) fn run<T>(
        &mut self,
        fields: &str,
        work: impl FnOnce(&Ledger, &Scheduler, &mut Writer) -> Result<T>,
    ) -> Result<T> {
        let Self { job, options, scheduler, file, ledger, .. } = self;
        let writer = Writer::new(file, &ledger.header, &ledger.records, options);
        let ended = writer.run(fields, &scheduler.processors, |writer| work(ledger, scheduler, writer));
        // The file's damage has been reported, and a stopped job must still know what it holds.
        let reloaded = file.load(&job.path, &ledger.header, &mut ledger.records, &Options::new());
        ended.and_then(|value| reloaded.map(|()| value))
    }

    fn holds(&self, unit: usize) -> bool {
        self.ledger.records.of_unit(unit).and_then(latest_own).is_some()
    }

    fn done_and_to_do(&self) -> (Vec<usize>, Vec<usize>) {
        let records = &self.ledger.records;
        if !self.job.is_redo() {
            return self.share.iter().partition(|&&unit| records.holds(unit));
        }
        let mut units = self.job.redo.clone();
        if self.job.redoes_disputes {
            units.extend(records.disputed().map(Votes::unit));
        }
        let done = self.redone();
        units.into_iter().partition(|unit| done.contains(unit))
    }

    /// Those of the units to redo that a stopped redo of the same list has settled.
    fn redone(&self) -> HashSet<usize> {
        let (units, records, mark) = (&self.job.redo, &self.ledger.records, self.job.redo_mark());
        let votes = units.iter().filter_map(|&unit| records.of_unit(unit));
        let entries = votes.flat_map(|votes| votes.0.iter().map(move |entry| (entry, votes)));
        let mut redos = Vec::from_iter(entries.filter(|(entry, _)| entry.file() == OWN && entry.round() > 0));
        redos.sort_by_key(|(entry, _)| entry.line());
        let (mut done, mut standing) = (HashSet::new(), HashSet::new());
        for (entry, votes) in redos {
            done.insert(entry.unit());
            if std::ptr::eq(entry, votes.latest()) && !votes.is_disputed() {
                standing.insert(entry.unit());
            }
            // Neither a redo that was finished nor one that another has overtaken can be resumed.
            if done.len() == units.len() || records.runs.start(entry.run()).get("redo=") != Some(&mark) {
                (done, standing) = Default::default();
            }
        }
        standing
    }

    fn sum(&self) -> Result<Sum> {
        if self.job.shard.is_none() && self.units_held() == self.units() {
            return self.ledger.total().map(Sum::Total);
        }
        let sum = self.ledger.sum_of(|unit| self.holds(unit) && self.share.binary_search(&unit).is_ok())?;
        match self.share.iter().filter(|&&unit| !self.ledger.records.holds(unit)).count() {
            missing @ 1.. if !self.job.is_redo() => Err(Error::Incomplete { missing, units: self.units() }),
            _ => Ok(Sum::Partial { sum, divisor: self.ledger.header.divisor }),
        }
    }
}

/// Takes the units that have just been finished.
type Keep<'a> = dyn FnMut(&[Record]) -> Result<()> + 'a;

/// Redoes units, and gives their records.
///
/// An outcome that contradicts all of its unit's records is computed twice. The first time it makes an ordinary record,
/// which supersedes nothing, so that a stop between the two loses no work.
pub(super) fn redo(
    records: &Records,
    units: &[usize],
    writer: &mut Writer,
    mut evaluate: impl FnMut(&[usize], &mut Keep) -> Result<()>,
) -> Result<Vec<Record>> {
    let is_change = |new: &Record| {
        records.of_unit(new.unit).is_some_and(|votes| votes.0.iter().all(|old| old.outcome() != new.outcome))
    };
    let as_redo = |new: Record| Record {
        round: records.of_unit(new.unit).map_or(0, |votes| votes.latest().round()).saturating_add(1),
        ..new
    };
    let (mut redone, mut changes) = (Vec::new(), BTreeMap::new());
    evaluate(units, &mut |batch| {
        let (changed, same): (Vec<_>, Vec<_>) = batch.iter().copied().partition(is_change);
        changes.extend(changed.iter().map(|new| (new.unit, new.outcome)));
        redone.extend(same.iter().copied().map(as_redo));
        writer.append(changed.into_iter().chain(same.into_iter().map(as_redo)))
    })?;
    if !changes.is_empty() {
        evaluate(&Vec::from_iter(changes.keys().copied()), &mut |batch| {
            if let Some(second) = batch.iter().find(|second| second.outcome != changes[&second.unit]) {
                let evidence = format!("two computations of unit {} differ", second.unit);
                return Err(Error::FailedCheck { evidence });
            }
            let agreed = batch.iter().copied().map(as_redo);
            redone.extend(agreed.clone());
            writer.append(agreed)
        })?;
    }
    Ok(redone)
}

/// Of a unit's records, the latest from the job's own journal.
fn latest_own(votes: Votes<'_>) -> Option<&Entry> {
    votes.0.iter().find(|entry| entry.file() == OWN)
}
