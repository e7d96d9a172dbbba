//! Appends the lines of one run, so that a crash at any moment leaves a journal that resumes.

use std::time::{Duration, Instant};

use super::format::{Header, Line, Record, Seal};
use super::job::Job;
use super::locked_file::LockedFile;
use super::start::describe;
use crate::error::FileFault;
use crate::run::options::Options;
use crate::run::scheduler::Processors;

/// The most work that a power cut can undo. Waiting for the disk more often would burden a shared file system.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// The longest silence of a run that is alive. A unit may take hours, and a dead worker must stand out sooner.
const CLOCK_EVERY: Duration = Duration::from_secs(55);

pub(super) struct Writer<'a> {
    file: &'a mut LockedFile,
    options: &'a Options,
    seal: Seal,
    began: Instant,
    written: Instant,
    synced: Instant,
    has_unsynced_lines: bool,
}

impl<'a> Writer<'a> {
    /// Records that a run of a job begins, and what it runs on.
    pub fn start(
        file: &'a mut LockedFile,
        header: &Header,
        job: &Job,
        processors: &Processors,
        options: &'a Options,
    ) -> Result<Self, FileFault> {
        let (now, (_, seal)) = (Instant::now(), header.line());
        file.keep_in_place(options)?;
        file.append(&seal.line(Line::Start(&describe(job, processors, options))))?;
        Ok(Self { file, options, seal, began: now, written: now, synced: now, has_unsynced_lines: false })
    }

    /// Hands the records to the system at once, where they outlast the process. Call it often, even with none.
    pub fn append(&mut self, records: impl Iterator<Item = Record>) -> Result<(), FileFault> {
        let lines: String = records.map(|record| self.seal.line(Line::Unit(record))).collect();
        if !lines.is_empty() || self.written.elapsed() >= CLOCK_EVERY {
            self.file.append(&format!("{lines}{}", self.clock()))?;
            (self.written, self.has_unsynced_lines) = (Instant::now(), true);
        }
        if self.synced.elapsed() >= SYNC_EVERY {
            self.file.keep_in_place(self.options)?;
            if std::mem::take(&mut self.has_unsynced_lines) {
                self.file.sync()?;
            }
            self.synced = Instant::now();
        }
        Ok(())
    }

    /// Records the run's whole wall time, and waits for the disk.
    pub fn close(self) -> Result<(), FileFault> {
        self.file.append(&self.clock())?;
        self.file.sync()?;
        self.file.keep_in_place(self.options)
    }

    fn clock(&self) -> String {
        self.seal.line(Line::Clock(self.began.elapsed()))
    }
}
