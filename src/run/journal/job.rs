//! Counts that keep a journal, so that they can stop, resume, and be shared among machines.

use std::path::{Path, PathBuf};

use super::Journal;
use super::format::Header;
use super::ledger::{Ledger, read_all};
use super::reader::Contents;
use super::writer::LockedFile;
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::run::crew::Crew;
use crate::run::fault::InFile;
use crate::run::{Engine, FileFault, Options, Shard};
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
    pub(super) path: PathBuf,
    pub(super) shard: Option<Shard>,
    after: Vec<PathBuf>,
    pub(super) redo: Vec<usize>,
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
