//! Opens a job: locks its journal, reads it with those that it comes after, and settles on its plan.

use std::io;

use super::format::Header;
use super::job::Job;
use super::ledger::{Ledger, Planned};
use super::locked_file::{LockedFile, is_same_file};
use super::open::{Journal, OWN};
use crate::error::{Error, FileFault, InFile, Result};
use crate::problem::Board;
use crate::run::file::TextFile;
use crate::run::options::Options;
use crate::run::scheduler::Scheduler;
use crate::run::shard::Shard;

impl Job {
    /// Locks the journal, or makes it, and works out what is left to do.
    ///
    /// The plan is that of the journal, or else of those that it comes after, or else the [options' own](Options::plan_for).
    /// A file that is refused, with [`Error::File`], is left untouched.
    pub fn open(&self, board: &Board, options: &Options) -> Result<Journal> {
        options.asked_plan(board)?;
        let path = self.path.as_path();
        let mut file = LockedFile::open(path, options).in_file(path)?;
        let own = file.as_mut().map_or(Ok(TextFile::new(path, io::empty())), |file| file.text(path).in_file(path));
        let others = self.after.iter().filter(|other| !is_same_file(other, path)).map(|other| TextFile::open(other));
        let adopt = |header| adopt(header, board, options);
        let ledger = Ledger::gather([own].into_iter().chain(others), adopt, || new_plan(board, options), options)?;

        if let Some(&unit) = self.redo.last().filter(|&&unit| unit >= ledger.units()) {
            return Err(Error::NoSuchUnit { unit, units: ledger.units() });
        }
        let scheduler = Scheduler::new(options, ledger.plan())?;
        let mut file = file.map_or_else(|| LockedFile::create(path, options), Ok).in_file(path)?;
        file.mend(&ledger.records.files[OWN], &ledger.planned.header).in_file(path)?;
        let share = self.shard.unwrap_or(Shard::WHOLE).units(ledger.plan());
        Ok(Journal { job: self.clone(), options: options.clone(), scheduler, file, share, ledger })
    }
}

fn new_plan(board: &Board, options: &Options) -> Result<Planned> {
    let chosen = options.chosen_plan(board)?;
    let plan = (chosen.make)(board.problem());
    Ok(Planned::new(Header::new(board, plan.as_ref()), chosen.engine, plan))
}

/// The plan of an existing journal, if that is for this board, and for any plan or engine that was asked for.
fn adopt(header: Header, board: &Board, options: &Options) -> Result<Planned, FileFault> {
    header.expect_board(board)?;
    if let Some(asked) = options.plan.clone().filter(|asked| *asked != header.plan) {
        return Err(FileFault::OtherPlan { found: header.plan, expected: asked });
    }
    let planned = Planned::of(header)?;
    match options.engine {
        Some(asked) if asked != planned.engine => Err(FileFault::OtherEngine { found: planned.engine, asked }),
        _ => Ok(planned),
    }
}
