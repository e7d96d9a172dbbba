//! The one way from journals to a total. Counts, merges, status reports and audits all go through a [`Ledger`].

use std::collections::BTreeMap;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::format::Header;
use super::reader::header_of;
use super::records::{Records, total_time, wall_times};
use crate::error::{Dispute, Error, FileFault, InFile, Result};
use crate::plan::Work;
use crate::problem::Board;
use crate::run::exact::{exact_quotient, sum};
use crate::run::file::TextFile;
use crate::run::options::Options;
use crate::terms::{Engine, Square};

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
    pub(super) planned: Planned,
    pub(crate) records: Records,
}

/// A header, and the plan that it truly describes.
#[derive(Clone)]
pub(super) struct Planned {
    pub header: Header,
    pub engine: Engine,
    /// A plan never changes, so no panic can leave it broken.
    plan: Arc<AssertUnwindSafe<Box<dyn Work>>>,
}

impl Planned {
    pub fn new(header: Header, engine: Engine, plan: Box<dyn Work>) -> Self {
        Self { header, engine, plan: Arc::new(AssertUnwindSafe(plan)) }
    }

    /// Rebuilds the plan of a header that was read, which takes seconds on the largest boards.
    pub fn of(header: Header) -> Result<Self, FileFault> {
        let (engine, plan) = header.plan()?;
        Ok(Self::new(header, engine, plan))
    }
}

impl fmt::Debug for Planned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.header, f)
    }
}

impl Ledger {
    /// Reads journals, which must all be for one problem and one of this program's plans. Damaged lines are left out.
    /// Each gets a [`Notice`](crate::Notice), as does each result that a redo has changed.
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
        Self::gather(files, Planned::of, || Err(Error::NoJournal), options)
    }

    /// Reads files in turn. The first header is given to `adopt`, and all others must equal it. If no file has one, the
    /// plan is that of `otherwise`.
    pub(super) fn gather(
        files: impl Iterator<Item = Result<TextFile>>,
        adopt: impl Fn(Header) -> Result<Planned, FileFault>,
        otherwise: impl FnOnce() -> Result<Planned>,
        options: &Options,
    ) -> Result<Self> {
        let (mut planned, mut records) = (None, Records::default());
        for (number, text) in files.enumerate() {
            let mut text = text?;
            options.cancel.check()?;
            if planned.is_none() {
                planned = header_of(&mut text)?.map(&adopt).transpose().in_file(&text.path)?;
            }
            records.read(number, text, planned.as_ref().map(|planned| &planned.header), options)?;
        }
        records.table.sort();
        records.report_changes(0, options);
        Ok(Self { planned: planned.map_or_else(otherwise, Ok)?, records })
    }

    /// The board that is being counted.
    pub fn board(&self) -> &Board {
        &self.planned.header.board
    }

    /// The squares that no queen may use. Barring these on an empty board states the same problem.
    pub fn barred_squares(&self) -> Vec<Square> {
        self.board().problem().barred().collect()
    }

    /// The name of the plan that cuts the count into units, such as `split-1`.
    pub fn plan_name(&self) -> &str {
        &self.planned.header.plan
    }

    /// The engine that the plan belongs to. There always is one, since journals of an unknown plan are refused.
    pub fn engine(&self) -> Option<Engine> {
        Some(self.planned.engine)
    }

    /// The number of units in the whole count.
    pub fn units(&self) -> usize {
        self.planned.header.units
    }

    /// The number of units that have no record.
    pub fn missing(&self) -> usize {
        self.units() - self.records.standing().count()
    }

    /// The units whose records disagree.
    pub fn disputes(&self) -> Vec<Dispute> {
        self.each_dispute().collect()
    }

    /// The same one at a time, which takes no memory however many there are.
    pub fn each_dispute(&self) -> impl Iterator<Item = Dispute> {
        self.records.disputed().map(|entries| self.records.dispute(entries))
    }

    /// The number of solutions, if every unit is present and no two records disagree.
    pub fn total(&self) -> Result<u128> {
        let sum = self.sum_of(|_| true)?;
        match self.missing() {
            0 => exact_quotient(sum, self.planned.header.divisor),
            missing => Err(Error::Incomplete { missing, units: self.units() }),
        }
    }

    /// The time that threads spent on the units, with each unit counted once.
    pub fn core_time(&self) -> Duration {
        total_time(self.records.standing().map(|entries| entries[0].record().time))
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
        let missing = (0..self.units()).filter(|&unit| !self.records.holds(unit));
        let left: f64 = missing.map(|unit| self.plan().weight(unit) as f64).sum();
        Duration::try_from_secs_f64(self.pace() * left).ok()
    }

    pub(crate) fn plan(&self) -> &dyn Work {
        self.planned.plan.0.as_ref()
    }

    /// The seconds that the units so far took for each point of their weight, or NaN if there are none.
    pub(crate) fn pace(&self) -> f64 {
        let done: f64 = self.records.standing().map(|entries| self.plan().weight(entries[0].unit()) as f64).sum();
        self.core_time().as_secs_f64() / done
    }

    /// The sum of the chosen units that are present. A conflict on any unit casts doubt on all, and gives no sum.
    pub(super) fn sum_of(&self, is_chosen: impl Fn(usize) -> bool) -> Result<u128> {
        if let Some(dispute) = self.each_dispute().next() {
            return Err(Error::Dispute(dispute));
        }
        let chosen = self.records.standing().filter(|entries| is_chosen(entries[0].unit()));
        sum(chosen.map(|entries| entries[0].outcome().value))
    }
}
