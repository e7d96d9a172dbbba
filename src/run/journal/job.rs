//! Counts that keep a journal, so that they can stop, resume, and be shared among machines.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::format::{Header, Record};
use super::ledger::{Ledger, read_all};
use super::reader::Contents;
use super::writer::{LockedFile, Setting, Writer};
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::run::crew::{Crew, Finished};
use crate::run::fault::InFile;
use crate::run::{Count, Engine, FileFault, Options, Shard};
use crate::{Board, hash};

/// Where a count keeps its journal, and which of the count's units it is to do.
///
/// ```
/// use nqueens::{Board, Job, Options, Sum};
///
/// # let folder = tempfile::tempdir()?;
/// let (board, job) = (Board::new(12)?, Job::new(folder.path().join("12.journal")));
/// assert_eq!(job.open(&board, &Options::new())?.finish()?.value(), Sum::Total(14_200));
///
/// // A second run finds all of the work in the journal.
/// let journal = job.open(&board, &Options::new())?;
/// assert_eq!(journal.units_held(), journal.units());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Job {
    path: PathBuf,
    shard: Option<Shard>,
    after: Vec<PathBuf>,
    redo: Vec<usize>,
}

impl Job {
    /// The whole count, with its journal at this path.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), shard: None, after: Vec::new(), redo: Vec::new() }
    }

    /// A name for a board's journals, such as `nqueens-24`. It ends in a hash of the constraints, if there are any.
    pub fn name_for(board: &Board) -> String {
        let hash = board.allowed().iter().fold(0, |hash, &mask| hash::mix(hash ^ u64::from(mask))) as u32;
        let constraints = if board.is_free() { String::new() } else { format!("-{hash:08x}") };
        format!("nqueens-{}{constraints}", board.size())
    }

    /// Does only this share of the units.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Skips the units that these other journals hold when the job is opened. Their values are not taken over.
    pub fn after(mut self, journals: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.after.extend(journals.into_iter().map(Into::into));
        self
    }

    /// Does only these units, whether or not they were done before. The new records supersede all ordinary ones, and
    /// those of earlier redos in this journal and the ones that it comes [`after`](Self::after).
    pub fn redo(mut self, units: impl IntoIterator<Item = usize>) -> Self {
        self.redo.extend(units);
        self.redo.sort_unstable();
        self.redo.dedup();
        self
    }

    /// Locks the journal, or makes it, and works out what is left to do.
    ///
    /// The plan is that of the journal, or else of those that it comes after, or else the engine's newest. A file that
    /// is refused, with [`Error::File`], is left untouched.
    pub fn open(&self, board: &Board, options: &Options) -> Result<Journal> {
        let path = self.path.as_path();
        let mut file = LockedFile::open(path, options).in_file(path)?;
        let contents = file.as_mut().map_or(Ok(Contents::default()), LockedFile::read).in_file(path)?;
        let others = read_all(&Vec::from_iter(self.after.iter().filter(|other| !is_same_file(other, path))), options)?;

        let headers = others.iter().map(|(path, other)| (path.as_path(), &other.header));
        let begun = [(path, &contents.header)]
            .into_iter()
            .chain(headers)
            .find_map(|(path, header)| Some(path).zip(header.clone()));
        let (engine, plan, header) = match begun {
            Some((path, header)) => adopt(header, board, options).in_file(path)?,
            None => new_plan(board, options),
        };
        let others = Ledger::new(header.clone(), others)?;
        if let Some(&unit) = self.redo.last().filter(|&&unit| unit >= header.units) {
            return Err(Error::NoSuchUnit { unit, units: header.units });
        }
        let crew = Crew::new(options, plan.as_ref())?;

        let mut file = file.map_or_else(|| LockedFile::create(path, options), Ok).in_file(path)?;
        contents.report(path, options);
        file.mend(&contents, &header).in_file(path)?;
        let own = Ledger::new(header, vec![(path.to_owned(), contents)])?;
        let share = self.shard.unwrap_or(Shard::WHOLE).units(plan.as_ref());
        Ok(Journal { job: self.clone(), options: options.clone(), engine, plan, crew, file, share, own, others })
    }
}

type Planned = (Engine, Box<dyn Plan>, Header);

fn new_plan(board: &Board, options: &Options) -> Planned {
    let engine = options.chosen_engine(board);
    let plan = engine.plan(board);
    let header = Header::new(board, plan.as_ref());
    (engine, plan, header)
}

/// The plan of an existing journal, if that is for this board, and for the engine if one was asked for.
fn adopt(header: Header, board: &Board, options: &Options) -> std::result::Result<Planned, FileFault> {
    header.expect_board(board)?;
    let (engine, plan) = header.plan()?;
    match options.engine {
        Some(asked) if asked != engine => Err(FileFault::OtherEngine { found: engine, asked }),
        _ => Ok((engine, plan, header)),
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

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
    job: Job,
    options: Options,
    engine: Engine,
    plan: Box<dyn Plan>,
    crew: Crew,
    file: LockedFile,
    /// The units of the shard, in order.
    share: Vec<usize>,
    own: Ledger,
    others: Ledger,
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
        let (kernel, threads) = (self.options.chosen_kernel(), self.crew.threads);
        Ok(Count { value: self.sum()?, engine: self.engine, kernel, threads, elapsed: began.elapsed() })
    }

    fn work(&mut self) -> Result<()> {
        let Self { job, options, plan, crew, file, share, own, others, .. } = self;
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
        let setting = Setting { kernel: options.chosen_kernel(), threads: crew.threads, shard };
        let mut writer = Writer::start(file, &own.header, setting).in_file(&job.path)?;
        let keep = |batch: &[Finished]| writer.append(batch.iter().map(record)).in_file(&job.path);
        match crew.evaluate_all(plan.as_ref(), &to_do, &done, keep) {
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
