//! A job that has its journal open: the work that is left, and what it comes to.

use std::fmt;
use std::time::{Duration, Instant};

use super::format::Record;
use super::job::Job;
use super::ledger::Ledger;
use super::writer::{LockedFile, Setting, Writer};
use crate::error::{Error, InFile, Result};
use crate::plan::Work;
use crate::run::count::Count;
use crate::run::options::Options;
use crate::run::scheduler::{Finished, Scheduler};
use crate::run::shard::Shard;
use crate::terms::Engine;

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
    pub(super) engine: Engine,
    pub(super) plan: Box<dyn Work>,
    pub(super) scheduler: Scheduler,
    pub(super) file: LockedFile,
    /// The units of the shard, in order.
    pub(super) share: Vec<usize>,
    pub(super) own: Ledger,
    pub(super) others: Ledger,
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
        self.share.iter().filter(|&&unit| self.own.holds(unit)).count()
    }

    /// How many of those are skipped because only other journals hold them.
    pub fn units_skipped(&self) -> usize {
        self.share.iter().filter(|&&unit| !self.own.holds(unit) && self.others.holds(unit)).count()
    }

    /// The wall time of all the runs that the journal records.
    pub fn wall_time(&self) -> Duration {
        self.own.wall_time()
    }

    /// The time that threads spent on the units that the journal holds.
    pub fn core_time(&self) -> Duration {
        self.own.core_time()
    }

    /// Does the units that are left, and records each. Whatever the error, those that were recorded stay so.
    pub fn finish(&mut self) -> Result<Count<Sum>> {
        let began = Instant::now();
        let worked = self.work();
        // The result is read back from the file, so it is never one that the journal does not bear out.
        let reloaded = self.reload();
        worked.and(reloaded)?;
        let (kernel, threads) = (self.options.chosen_kernel(), self.scheduler.threads);
        Ok(Count { value: self.sum()?, engine: self.engine, kernel, threads, elapsed: began.elapsed() })
    }

    fn work(&mut self) -> Result<()> {
        let Self { job, options, plan, scheduler, file, share, own, others, .. } = self;
        let (done, to_do): (Vec<_>, Vec<_>) = match &job.redo[..] {
            [] => share.iter().partition(|&&unit| own.holds(unit) || others.holds(unit)),
            redo => (Vec::new(), redo.to_vec()),
        };
        if to_do.is_empty() {
            return Ok(());
        }
        let next_round = |unit| own.round(unit).max(others.round(unit)).unwrap_or(0).saturating_add(1);
        let record = |&Finished { unit, outcome, time }: &Finished| Record {
            unit,
            outcome,
            time,
            round: if job.redo.is_empty() { 0 } else { next_round(unit) },
        };

        let shard = job.shard.unwrap_or(Shard::WHOLE);
        let setting = Setting { kernel: options.chosen_kernel(), threads: scheduler.threads, shard };
        let mut writer = Writer::start(file, &own.header, setting).in_file(&job.path)?;
        let keep = |batch: &[Finished]| writer.append(batch.iter().map(record)).in_file(&job.path);
        match scheduler.evaluate_all(plan.as_ref(), &to_do, &done, keep) {
            // After a failed write, another could turn a torn last line into a damaged one.
            failed @ Err(Error::File { .. }) => failed,
            ended => writer.close().in_file(&job.path).and(ended),
        }
    }

    fn reload(&mut self) -> Result<()> {
        let (path, header) = (&self.job.path, self.own.header.clone());
        let contents = self.file.read().in_file(path)?;
        self.file.mend(&contents, &header).in_file(path)?;
        self.own = Ledger::new(header, vec![(path.clone(), contents)])?;
        Ok(())
    }

    fn sum(&self) -> Result<Sum> {
        let is_there = |unit| self.own.holds(unit) || self.others.holds(unit);
        let missing = self.share.iter().filter(|&&unit| !is_there(unit)).count();
        if missing > 0 && self.job.redo.is_empty() {
            return Err(Error::Incomplete { missing, units: self.units() });
        }
        if self.job.shard.is_none() && self.own.missing() == 0 {
            return self.own.total().map(Sum::Total);
        }
        let sum = self.own.sum_of(|unit| self.share.binary_search(&unit).is_ok())?;
        Ok(Sum::Partial { sum, divisor: self.own.header.divisor })
    }
}

impl fmt::Debug for Journal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Journal").field("job", &self.job).field("header", &self.own.header).finish_non_exhaustive()
    }
}
