//! The one way from journals to a total. Counts, merges, status reports and audits all go through a [`Ledger`].

use std::collections::{BTreeMap, HashMap};
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::format::{Header, TALLY_PREFIX};
use super::reader::{TextFile, header_of};
use super::records::{FileSummary, Records, Votes, total_time, wall_times};
use super::runs::Fields;
use crate::error::{Dispute, Error, Failure, FileFault, InFile, Result};
use crate::plan::Work;
use crate::problem::Board;
use crate::run::count::{exact_quotient, sum};
use crate::run::feedback::time_left;
use crate::run::options::Options;
use crate::run::registry::{Released, named_plan};
use crate::run::shard::Shard;
use crate::types::{Engine, Square};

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
#[derive(Clone, derive_more::Debug)]
pub struct Ledger {
    pub(super) header: Header,
    engine: Engine,
    /// The plan that the header truly describes. It never changes, so no panic can leave it broken.
    #[debug(skip)]
    plan: Arc<AssertUnwindSafe<Box<dyn Work>>>,
    pub(crate) records: Records,
}

impl Ledger {
    /// One with no records yet.
    pub(super) fn new(board: &Board, released: &Released) -> Self {
        let plan = (released.make)(board.problem());
        let (header, engine) = (Header::new(board, plan.as_ref()), released.engine);
        Self { header, engine, plan: Arc::new(AssertUnwindSafe(plan)), records: Records::default() }
    }

    /// The same for a header that was read, if this program has that plan and the header is true to it. Rebuilding the
    /// plan takes seconds on the largest boards.
    pub(super) fn of(header: Header) -> Result<Self, FileFault> {
        if header.plan.starts_with(TALLY_PREFIX) {
            return Err(FileFault::Tally);
        }
        let named = named_plan(&header.plan, header.board.problem()).map(|it| Self::new(&header.board, it));
        named.filter(|named| named.header == header).ok_or(FileFault::UnknownPlan(header.plan))
    }

    /// Reads journals, which must all be for one problem and one of this program's plans. Damaged lines are left out,
    /// as is the work of a machine that has failed a check. Each gets a [`Notice`](crate::Notice), as does each result
    /// that a redo has changed.
    pub fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Self> {
        Self::of_files(paths.iter().map(|path| TextFile::open(path.as_ref())), options)
    }

    /// Sorts journals by the names of their plans, from their headers alone. Only those of one plan can be
    /// [read](Self::read) together. Pipes are left out, as are files with no header.
    pub fn sort_by_plan(paths: &[impl AsRef<Path>]) -> BTreeMap<String, Vec<PathBuf>> {
        let mut by_plan = BTreeMap::<_, Vec<_>>::new();
        for path in paths.iter().map(AsRef::as_ref).filter(|path| path.is_file()) {
            if let Ok(Some(header)) = TextFile::open(path).and_then(|mut text| header_of(&mut text)) {
                by_plan.entry(header.plan).or_default().push(path.into());
            }
        }
        by_plan
    }

    pub(crate) fn of_files(files: impl Iterator<Item = Result<TextFile>>, options: &Options) -> Result<Self> {
        Self::gather(files, Self::of, || Err(Error::NoJournal), options)
    }

    /// Reads files in turn. The first header is given to `adopt`, and all others must equal it. If no file has one, the
    /// plan is that of `otherwise`.
    pub(super) fn gather(
        files: impl Iterator<Item = Result<TextFile>>,
        adopt: impl Fn(Header) -> Result<Self, FileFault>,
        otherwise: impl FnOnce() -> Result<Self>,
        options: &Options,
    ) -> Result<Self> {
        let (mut empty, mut records) = (None, Records::default());
        for (number, text) in files.enumerate() {
            let mut text = text?;
            options.cancel.check()?;
            if empty.is_none() {
                empty = header_of(&mut text)?.map(&adopt).transpose().in_file(&text.path)?;
            }
            records.read(number, text, empty.as_ref().map(|ledger| &ledger.header), options)?;
        }
        records.settle(options);
        records.units().for_each(|votes| records.report_changes(votes, 0, options));
        Ok(Self { records, ..empty.map_or_else(otherwise, Ok)? })
    }

    /// The board that is being counted.
    pub fn board(&self) -> &Board {
        &self.header.board
    }

    /// The squares that no queen may use. Barring these on an empty board states the same problem.
    pub fn barred_squares(&self) -> Vec<Square> {
        self.board().problem().barred().collect()
    }

    /// The name of the plan that cuts the count into units, such as `split-1`.
    pub fn plan_name(&self) -> &str {
        &self.header.plan
    }

    /// The engine that the plan belongs to.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The number of units in the whole count.
    pub fn units(&self) -> usize {
        self.header.units
    }

    /// The number of units that have no record.
    pub fn missing(&self) -> usize {
        self.units() - self.records.units().count()
    }

    /// The number of units that two separate runs agree on.
    pub fn confirmed(&self) -> usize {
        self.records.units().filter(|votes| votes.is_confirmed()).count()
    }

    /// The share of the whole count's work that lies in those units. It is 1 only if all are confirmed.
    pub fn confirmed_share(&self) -> f64 {
        let confirmed = self.records.units().filter(|votes| votes.is_confirmed());
        let share = self.weight(confirmed.map(Votes::unit)) / self.weight(0..self.units());
        if self.confirmed() == self.units() { 1.0 } else { share.min(1f64.next_down()) }
    }

    /// The checks that machines and devices have failed. What they counted before that is left out.
    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.records.runs.failures.values()
    }

    /// The units whose records disagree, one at a time, which takes no memory however many there are.
    pub fn each_dispute(&self) -> impl Iterator<Item = Dispute> {
        self.records.disputes()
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
        total_time(self.records.units().map(|votes| self.records.first_time(votes)))
    }

    /// The wall time of all the runs, added up.
    pub fn wall_time(&self) -> Duration {
        total_time(wall_times(&self.records.files).into_values())
    }

    /// The core time that the missing units need at the pace so far, if there is a pace.
    pub fn core_time_left(&self) -> Option<Duration> {
        if self.missing() == 0 {
            return Some(Duration::ZERO);
        }
        let done = self.weight(self.records.units().map(Votes::unit));
        let left = self.weight((0..self.units()).filter(|&unit| !self.records.holds(unit)));
        time_left(self.core_time(), done, left).filter(|_| self.plan().has_pace())
    }

    pub(crate) fn plan(&self) -> &dyn Work {
        self.plan.0.as_ref()
    }

    pub(crate) fn weight(&self, units: impl Iterator<Item = usize>) -> f64 {
        units.fold(0.0, |sum, unit| sum + self.plan().weight(unit) as f64)
    }

    /// The sum of the chosen units that are present. A conflict on any unit casts doubt on all, and gives no sum.
    pub(super) fn sum_of(&self, is_chosen: impl Fn(usize) -> bool) -> Result<u128> {
        if let Some(dispute) = self.each_dispute().next() {
            return Err(Error::Dispute(dispute));
        }
        let chosen = self.records.units().filter(|votes| is_chosen(votes.unit()));
        sum(chosen.map(|votes| votes.latest().outcome().value))
    }

    /// The journals, in the order in which they were given.
    pub fn sources(&self) -> Vec<Source> {
        // A deal takes a pass over all of the units, and a thousand journals may share it.
        let (mut deals, is_whole) = (HashMap::new(), self.missing() == 0);
        let mut missing = |shard: Shard| {
            let of_deal = deals.entry((shard.count, shard.seed));
            let of_deal =
                of_deal.or_insert_with(|| if is_whole { HashMap::new() } else { self.missing_by_share(shard) });
            of_deal.get(&shard.index).copied().unwrap_or(0)
        };
        let source = |file: &FileSummary| {
            let (start, wall_time) = (Fields(&file.last_run.1), file.runs[&file.last_run.0].wall_time);
            let sound = file.runs.iter().filter(|(run, _)| !self.records.runs.is_void(**run));
            Source {
                path: file.path.clone(),
                done: file.units.min(sound.map(|(_, written)| written.records).sum()),
                shard: start.shard(),
                deal: start.shard().map(|shard| shard.seed),
                missing: start.shard().map(&mut missing),
                host: start.get("host=").map(String::from),
                cpu: start.last("cpu=").map(String::from),
                last_write: start.time().and_then(|time| SystemTime::UNIX_EPOCH.checked_add(time + wall_time)),
            }
        };
        self.records.files.iter().map(source).collect()
    }

    fn missing_by_share(&self, shard: Shard) -> HashMap<usize, usize> {
        let mut missing = HashMap::new();
        for (_, share) in shard.deal_out(self.plan()).filter(|&(unit, _)| !self.records.holds(unit)) {
            *missing.entry(share).or_default() += 1;
        }
        missing
    }
}

/// One journal of a [`Ledger`], and its last run. What the journal does not say is `None`.
///
/// ```
/// use nqueens::{Board, Job, Ledger, Options, Shard};
///
/// # let folder = tempfile::tempdir()?;
/// let (path, shard, options) = (folder.path().join("12.journal"), Shard::new(1, 4)?, Options::new());
/// Job::new(&path).shard(shard).open(&Board::new(12)?, &options)?.finish()?;
/// let source = &Ledger::read(&[path], &options)?.sources()[0];
/// assert_eq!((source.shard, source.missing), (Some(shard), Some(0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The file.
    pub path: PathBuf,
    /// The number of units that it holds.
    pub done: usize,
    /// The share that its last run was to do.
    pub shard: Option<Shard>,
    /// The deal of that share.
    pub deal: Option<u64>,
    /// The number of units of that share which no journal of the ledger holds.
    pub missing: Option<usize>,
    /// The name of the machine, or its opaque id.
    pub host: Option<String>,
    /// The name of its CPU.
    pub cpu: Option<String>,
    /// When the run last wrote, by that machine's clock. A run that is at work writes at least once a minute.
    pub last_write: Option<SystemTime>,
}
