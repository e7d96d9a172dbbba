//! Counts that keep a journal, so that they can stop, resume, and be shared among machines.

use std::path::PathBuf;

use crate::problem::Board;
use crate::run::shard::Shard;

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
    pub(super) redo: Vec<usize>,
    pub(super) redoes_disputes: bool,
}

impl Job {
    /// The whole count, with its journal at this path.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), shard: None, after: Vec::new(), redo: Vec::new(), redoes_disputes: false }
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
    /// those of earlier redos in this journal and the ones that it comes [`after`](Self::after).
    ///
    /// If the journal has an unfinished redo of the same units, this finishes it.
    pub fn redo(mut self, units: impl IntoIterator<Item = usize>) -> Self {
        self.redo.extend(units);
        self.redo.sort_unstable();
        self.redo.dedup();
        self
    }

    /// Does the same for every unit that is in conflict, in this journal and the ones that it comes after.
    pub fn redo_disputes(self) -> Self {
        Self { redoes_disputes: true, ..self }
    }

    pub(super) fn is_redo(&self) -> bool {
        !self.redo.is_empty() || self.redoes_disputes
    }
}
