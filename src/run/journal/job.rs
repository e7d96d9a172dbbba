//! What a count with a journal is to do, and which counts keep one unasked.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::error::Result;
use crate::hash;
use crate::problem::Board;
use crate::run::options::Options;
use crate::run::shard::Shard;
use crate::types::Kernel;

/// No count that takes an hour of one core may go without a journal. The guess at its time is for a quick core, and a
/// slow one takes up to four times as long.
const LONG_SECONDS: f64 = 3600.0 / 4.0;

/// How much longer a count takes without vector instructions.
const PORTABLE_COST: f64 = 3.0;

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
    pub(super) path: PathBuf,
    pub(super) shard: Option<Shard>,
    pub(super) after: Vec<PathBuf>,
    pub(super) redo: BTreeSet<usize>,
    pub(super) redoes_disputes: bool,
}

impl Job {
    /// The whole count, with its journal at this path.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), shard: None, after: Vec::new(), redo: BTreeSet::new(), redoes_disputes: false }
    }

    /// A name for a board's journals, such as `nqueens-24`. It ends in a hash of the constraints, if there are any.
    pub fn name_for(board: &Board) -> String {
        board.problem().journal_name()
    }

    /// Does only this share of the units.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Skips the units that these other journals hold when the job is opened. Their records are not copied, but they
    /// count when it comes to conflicts and redos.
    pub fn after(mut self, journals: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.after.extend(journals.into_iter().map(Into::into));
        self
    }

    /// Does only these units, whether or not they were done before. The new records supersede all ordinary ones, and
    /// those of earlier redos in this journal and the ones that it comes [`after`](Self::after). But a value that two
    /// separate runs agree on yields only to two separate redos. A value that no record has yet is computed twice.
    ///
    /// If the journal has an unfinished redo of the same units, this finishes it.
    pub fn redo(mut self, units: impl IntoIterator<Item = usize>) -> Self {
        self.redo.extend(units);
        self
    }

    /// Does the same for every unit that is in conflict, in this journal and the ones that it comes after.
    pub fn redo_disputes(self) -> Self {
        Self { redoes_disputes: true, ..self }
    }

    pub(super) fn is_redo(&self) -> bool {
        !self.redo.is_empty() || self.redoes_disputes
    }

    /// A hash of the units to redo. The same redo must finish if it was stopped, and start afresh if it was not, which
    /// its records alone cannot tell.
    pub(super) fn redo_mark(&self) -> String {
        format!("{:016x}", self.redo.iter().fold(0, |hash, &unit| hash::mix(hash ^ unit as u64)))
    }

    /// The fields of a start line that say what the job is.
    pub(super) fn fields(&self) -> String {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let redo = if self.redo.is_empty() { String::new() } else { format!(" redo={}", self.redo_mark()) };
        format!("shard={shard} deal={}{redo}", shard.seed)
    }
}

impl Options {
    /// The journal in the working folder that a count of this board should keep, as the `nqueens` command does: if the
    /// count may take an hour of one core, or if that journal is there already. Give it to [`Job::new`].
    ///
    /// ```
    /// use nqueens::{Board, Options};
    ///
    /// assert_eq!(Options::new().default_journal(&Board::new(26)?)?, Some("nqueens-26.journal".into()));
    /// assert_eq!(Options::new().default_journal(&Board::new(16)?)?, None);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn default_journal(&self, board: &Board) -> Result<Option<PathBuf>> {
        let path = PathBuf::from(Job::name_for(board) + ".journal");
        let is_kept = path.exists() || self.is_long((self.chosen_plan(board)?.seconds)(board.problem()));
        Ok(is_kept.then_some(path))
    }

    /// Whether work that is guessed to take so many seconds needs a journal. What never ends is refused instead.
    pub(crate) fn is_long(&self, seconds: f64) -> bool {
        let cost = if self.chosen_kernel() == Kernel::Portable { PORTABLE_COST } else { 1.0 };
        (LONG_SECONDS..f64::INFINITY).contains(&(cost * seconds))
    }
}
