//! A job that has its journal open: the work that is left, and what it comes to.

use std::fmt;
use std::time::{Duration, Instant};

use super::format::Record;
use super::job::Job;
use super::ledger::Ledger;
use super::locked_file::LockedFile;
use super::records::{total_time, wall_times};
use super::redo;
use super::table::Entry;
use super::writer::Writer;
use crate::error::{Error, FileFault, InFile, Result};
use crate::run::count::Count;
use crate::run::options::Options;
use crate::run::scheduler::{Finished, Scheduler};

/// The number of the job's own journal in its ledger. As the first, it keeps the records that others repeat.
pub(super) const OWN: usize = 0;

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
pub struct Journal {
    pub(super) job: Job,
    pub(super) options: Options,
    pub(super) scheduler: Scheduler,
    pub(super) file: LockedFile,
    /// The units of the shard, in order.
    pub(super) share: Vec<usize>,
    pub(super) ledger: Ledger,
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
        redo::done_before(&self.job.redo, &self.ledger.records, OWN).len()
    }

    /// The wall time of all the runs that the journal records.
    pub fn wall_time(&self) -> Duration {
        total_time(wall_times(&self.ledger.records.files[OWN..=OWN]).into_values())
    }

    /// The time that threads spent on the units that the journal holds.
    pub fn core_time(&self) -> Duration {
        total_time(self.ledger.records.table.units().filter_map(latest_own).map(|entry| entry.record().time))
    }

    /// What the journal and those that it comes after hold between them.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Does the units that are left, and records each. Whatever the error, those that were recorded stay so.
    ///
    /// A conflict that remains in the [`ledger`](Self::ledger) gives [`Error::Dispute`].
    pub fn finish(&mut self) -> Result<Count<Sum>> {
        let began = Instant::now();
        let (done, to_do) = self.done_and_to_do();
        if !to_do.is_empty() {
            let worked = self.work(&done, &to_do);
            // The result is read back from the file, so it is never one that the journal does not bear out.
            let reloaded = self.reload();
            let redone = worked.and_then(|redone| reloaded.map(|()| redone))?;
            let own_round = |unit| latest_own(self.ledger.records.table.of_unit(unit)).map(Entry::round);
            if redone.into_iter().any(|(unit, round)| own_round(unit) != Some(round)) {
                return Err(FileFault::Altered).in_file(&self.job.path);
            }
        }
        self.file.keep_in_place(&self.options).in_file(&self.job.path)?;
        let (engine, kernel) = (self.ledger.planned.engine, self.options.chosen_kernel());
        Ok(Count {
            value: self.sum()?,
            engine,
            kernel,
            processors: self.scheduler.processors.clone(),
            elapsed: began.elapsed(),
        })
    }

    fn holds(&self, unit: usize) -> bool {
        latest_own(self.ledger.records.table.of_unit(unit)).is_some()
    }

    fn done_and_to_do(&self) -> (Vec<usize>, Vec<usize>) {
        let records = &self.ledger.records;
        if !self.job.is_redo() {
            return self.share.iter().partition(|&&unit| records.holds(unit));
        }
        let mut units = self.job.redo.clone();
        if self.job.redoes_disputes {
            units.extend(records.disputed().map(|entries| entries[0].unit()));
            units.sort_unstable();
            units.dedup();
        }
        let done = redo::done_before(&self.job.redo, records, OWN);
        units.into_iter().partition(|unit| done.contains(unit))
    }

    /// Evaluates and records units. Gives those that it has redone, each with its round.
    fn work(&mut self, done: &[usize], to_do: &[usize]) -> Result<Vec<(usize, u32)>> {
        let Self { job, options, scheduler, file, ledger, .. } = self;
        let round = |unit| match job.is_redo() {
            true => ledger.records.standing_of(unit).first().map_or(0, Entry::round).saturating_add(1),
            false => 0,
        };
        let record = |&Finished { unit, outcome, time }: &Finished| Record { unit, outcome, time, round: round(unit) };

        let header = &ledger.planned.header;
        let mut writer = Writer::start(file, header, job, &scheduler.processors, options).in_file(&job.path)?;
        let keep = |batch: &[Finished]| {
            writer.append(batch.iter().map(record)).in_file(&job.path)?;
            for new in batch {
                let superseded = ledger.records.standing_of(new.unit);
                superseded.iter().for_each(|old| ledger.records.report_change(old, new.outcome, options));
            }
            Ok(())
        };
        match scheduler.evaluate_all(ledger.plan(), to_do, done, keep) {
            // After a failed write, another could turn a torn last line into a damaged one.
            failed @ Err(Error::File { .. }) => failed,
            ended => writer.close().in_file(&job.path).and(ended),
        }?;
        Ok(to_do.iter().map(|&unit| (unit, round(unit))).filter(|&(_, round)| round > 0).collect())
    }

    fn reload(&mut self) -> Result<()> {
        let (path, Ledger { planned, records }) = (&self.job.path, &mut self.ledger);
        // The file's damage has been reported, and a stopped job must still know what it holds.
        let read = records.read(OWN, self.file.text(path).in_file(path)?, Some(&planned.header), &Options::new());
        records.table.sort();
        read.and_then(|()| self.file.mend(&records.files[OWN], &planned.header).in_file(path))
    }

    fn sum(&self) -> Result<Sum> {
        if self.job.shard.is_none() && self.units_held() == self.units() {
            return self.ledger.total().map(Sum::Total);
        }
        let sum = self.ledger.sum_of(|unit| self.holds(unit) && self.share.binary_search(&unit).is_ok())?;
        match self.share.iter().filter(|&&unit| !self.ledger.records.holds(unit)).count() {
            missing @ 1.. if !self.job.is_redo() => Err(Error::Incomplete { missing, units: self.units() }),
            _ => Ok(Sum::Partial { sum, divisor: self.ledger.planned.header.divisor }),
        }
    }
}

/// Of a unit's entries, the latest from the job's own journal.
fn latest_own(entries: &[Entry]) -> Option<&Entry> {
    entries.iter().find(|entry| entry.file() == OWN)
}

impl fmt::Debug for Journal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Journal").field("job", &self.job).field("header", &self.ledger.planned).finish_non_exhaustive()
    }
}
