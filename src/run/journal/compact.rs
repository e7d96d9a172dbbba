//! Writes a ledger as one journal, with no repeated, superseded or damaged line.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use super::format::Line;
use super::ledger::Ledger;
use super::locked_file::{LockedFile, is_same_file};
use super::records::wall_times;
use super::table::Entry;
use crate::error::{Error, InFile, Result};
use crate::run::file::TextFile;
use crate::run::options::Options;

impl Ledger {
    /// Writes one journal with every run's start and time, but no repeated, superseded or damaged line.
    ///
    /// If the file exists it must be a journal of the same count that no run is writing, and its records are kept too.
    /// Should they bring a new conflict, both sides are written, and the result is [`Error::Dispute`].
    pub fn write(&self, path: impl AsRef<Path>, options: &Options) -> Result<()> {
        let merged = self.clone().merge_into(path, options)?.records;
        let new = merged.disputed().find(|entries| self.records.standing_of(entries[0].unit()).len() < 2);
        new.map_or(Ok(()), |entries| Err(Error::Dispute(merged.dispute(entries))))
    }

    /// Writes as [`write`](Self::write) does, and gives the ledger of all that the file then holds, conflicts included.
    pub fn merge_into(mut self, path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let silent = Options::new().cancel(options.cancel.clone());
        let files = self.records.files.iter().enumerate();
        let mut readings = Vec::from_iter(files.filter(|(_, file)| is_same_file(&file.path, path)).map(|file| file.0));
        let file = match LockedFile::open(path, options).in_file(path)? {
            Some(mut file) => {
                // The file's damage has been reported if it is one of those that were read.
                let (number, reading) = (self.records.files.len(), if readings.is_empty() { options } else { &silent });
                self.records.read(number, file.text(path).in_file(path)?, Some(&self.planned.header), reading)?;
                self.records.table.sort();
                self.records.report_changes(number, options);
                readings.push(number);
                file
            }
            None => LockedFile::create(path, options).in_file(path)?,
        };
        file.replace(path, |out| self.write_lines(out, path, options))?;

        // A conflict names its lines, and those of this file have moved.
        if self.records.disputed().next().is_some() {
            for number in readings {
                self.records.read(number, TextFile::open(path)?, Some(&self.planned.header), &silent)?;
            }
            self.records.table.sort();
        }
        Ok(self)
    }

    fn write_lines(&self, out: &mut dyn Write, path: &Path, options: &Options) -> Result<()> {
        let (files, runs) = (&self.records.files, wall_times(&self.records.files));
        let numbers: HashMap<_, usize> = runs.keys().copied().zip(0..).collect();
        let numbers_by_file = Vec::from_iter(
            files.iter().map(|file| Vec::from_iter(file.runs.iter().map(|run| numbers[&run.start.as_deref()]))),
        );
        let run_of = |entry: &Entry| numbers_by_file[entry.file()][files[entry.file()].run_at(entry.line())];
        let (mut lengths, mut entries_of_run) = (vec![0; runs.len()], vec![Vec::new(); runs.len()]);
        self.records.standing().flatten().for_each(|entry| lengths[run_of(entry)] += 1);
        for (entries, length) in entries_of_run.iter_mut().zip(lengths) {
            entries.try_reserve_exact(length).map_err(std::io::Error::from).in_file(path)?;
        }
        self.records.standing().flatten().for_each(|entry| entries_of_run[run_of(entry)].push(entry));

        let (header, seal) = self.planned.header.line();
        out.write_all(header.as_bytes()).in_file(path)?;
        for ((start, wall_time), entries) in runs.into_iter().zip(entries_of_run) {
            let clock = (start.is_some() || !wall_time.is_zero()).then_some(Line::Clock(wall_time));
            let records = entries.into_iter().map(|entry| Line::Unit(entry.record()));
            for line in start.map(Line::Start).into_iter().chain(records).chain(clock) {
                options.cancel.check()?;
                out.write_all(seal.line(line).as_bytes()).in_file(path)?;
            }
        }
        Ok(())
    }
}
