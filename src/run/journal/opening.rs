//! Opens a job: locks its journal, and settles on its plan.

use std::path::Path;

use super::format::Header;
use super::job::Job;
use super::ledger::{Ledger, read_all};
use super::open::Journal;
use super::reader::Contents;
use super::writer::LockedFile;
use crate::error::{Error, FileFault, InFile, Result};
use crate::plan::Work;
use crate::problem::Board;
use crate::run::options::Options;
use crate::run::registry::newest_plan;
use crate::run::scheduler::Scheduler;
use crate::run::shard::Shard;
use crate::terms::Engine;

impl Job {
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
        let scheduler = Scheduler::new(options, plan.as_ref())?;

        let mut file = file.map_or_else(|| LockedFile::create(path, options), Ok).in_file(path)?;
        contents.report(path, options);
        file.mend(&contents, &header).in_file(path)?;
        let own = Ledger::new(header, vec![(path.to_owned(), contents)])?;
        let share = self.shard.unwrap_or(Shard::WHOLE).units(plan.as_ref());
        Ok(Journal { job: self.clone(), options: options.clone(), engine, plan, scheduler, file, share, own, others })
    }
}

type Planned = (Engine, Box<dyn Work>, Header);

fn new_plan(board: &Board, options: &Options) -> Planned {
    let engine = options.chosen_engine(board);
    let plan = newest_plan(engine, board.problem());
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
