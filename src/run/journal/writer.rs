//! Writes journals: a run's lines, so that a crash at any moment leaves a file that resumes, and a whole merged one.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::format::{CRASHED, Header, Line, Seal};
use super::ledger::Ledger;
use super::locked_file::{LockedFile, is_same_file};
use super::reader::{TextFile, header_of};
use super::records::{OWN, Records, wall_times};
use super::runs::UNNAMED;
use crate::error::{Error, FileFault, InFile, Result};
use crate::run::feedback::Notice;
use crate::run::options::Options;
use crate::run::scheduler::{Processors, Record};

/// The most work that a power cut can undo. Waiting for the disk more often would burden a shared file system.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// The longest silence of a run that is alive. A unit may take hours, and a dead worker must stand out sooner.
const CLOCK_EVERY: Duration = Duration::from_secs(55);

/// One run, which appends to a journal.
pub(crate) struct Writer<'a> {
    file: &'a mut LockedFile,
    records: &'a Records,
    options: &'a Options,
    seal: Seal,
    began: Instant,
    written: Instant,
    synced: Instant,
}

impl<'a> Writer<'a> {
    pub(super) fn new(file: &'a mut LockedFile, header: &Header, records: &'a Records, options: &'a Options) -> Self {
        let (now, (_, seal)) = (Instant::now(), header.line());
        Self { file, records, options, seal, began: now, written: now, synced: now }
    }

    /// Records the start of a run, lets it work, and records how it ends. `task` has the fields that say what it does.
    pub(super) fn run<T>(
        mut self,
        task: &str,
        processors: &Processors,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (path, runs) = (self.path(), &self.records.runs);
        let start = runs.new_start(task, self.options.chosen_kernel(), processors);
        self.file.keep_in_place(self.options).in_file(path)?;
        self.file.append(&self.seal.line(Line::Start(&start))).in_file(path)?;
        if let Some(callback) = self.options.on_run.as_ref().filter(|_| processors.devices.is_empty()) {
            callback(path, CRASHED);
        }
        match work(&mut self) {
            // After a failed write, another could turn a torn last line into a damaged one.
            failed @ Err(Error::File { .. }) => failed,
            ended => {
                let failure = ended.as_ref().err().and_then(|error| runs.new_failure(&start, error));
                match self.close(failure.as_deref()) {
                    // Nothing may hide a failed check, least of all where the journal does not show it.
                    Err(_) if failure.is_some() => ended,
                    closed => closed.in_file(path).and(ended),
                }
            }
        }
    }

    /// Hands the records to the system at once, where they outlast the process. Call it often, even with none.
    pub fn append(&mut self, records: impl IntoIterator<Item = Record>) -> Result<()> {
        let path = self.path();
        let lines: String = records.into_iter().map(|record| self.seal.line(Line::Unit(record))).collect();
        if !lines.is_empty() || self.written.elapsed() >= CLOCK_EVERY {
            self.file.append(&(lines + &self.clock())).in_file(path)?;
            self.written = Instant::now();
        }
        if self.synced.elapsed() >= SYNC_EVERY {
            self.file.keep_in_place(self.options).in_file(path)?;
            if self.written >= self.synced {
                self.file.sync().in_file(path)?;
            }
            self.synced = Instant::now();
        }
        Ok(())
    }

    fn close(&mut self, failure: Option<&str>) -> Result<(), FileFault> {
        let failure = failure.map(|text| self.seal.line(Line::Failed(text))).unwrap_or_default();
        self.file.append(&(failure + &self.clock()))?;
        self.file.sync()?;
        self.file.keep_in_place(self.options)
    }

    fn clock(&self) -> String {
        self.seal.line(Line::Clock(self.began.elapsed()))
    }

    fn path(&self) -> &'a Path {
        &self.records.files[OWN].path
    }
}

/// Makes a run on a journal whose header is no released plan's, so that nothing takes its sum for a total.
///
/// The `work` must count again what is in conflict. There is no result while a conflict remains.
pub(crate) fn with_journal<T>(
    path: &Path,
    header: &Header,
    processors: &Processors,
    options: &Options,
    work: impl FnOnce(&Records, &mut Writer) -> Result<T>,
) -> Result<T> {
    let file = LockedFile::open(path, options).transpose().unwrap_or_else(|| LockedFile::create(path, options));
    let (mut file, mut records) = (file.in_file(path)?, Records::default());
    file.load(path, header, &mut records, options)?;
    records.disputes().take(1).for_each(|first| options.notify(&Notice::Recounted(first)));
    let writer = Writer::new(&mut file, header, &records, options);
    let value = writer.run("shard=0/1 deal=0", processors, |writer| work(&records, writer))?;
    file.load(path, header, &mut records, &Options::new())?;
    records.disputes().next().map_or(Ok(value), |dispute| Err(Error::Dispute(dispute)))
}

/// Gives each of some journals the failures that the others record, since those of different boards are never read
/// together. One that cannot be read is left for its own count to report.
pub(crate) fn share_failures(paths: &[PathBuf], options: &Options) -> Result<()> {
    let read = |path: &PathBuf| {
        let (mut text, mut records) = (TextFile::open(path).ok()?, Records::default());
        let header = header_of(&mut text).ok()??;
        records.read(OWN, text, Some(&header), &Options::new()).ok()?;
        Some((path.clone(), header, records.runs.failures))
    };
    let journals = Vec::from_iter(paths.iter().filter_map(read));
    let all = BTreeSet::from_iter(journals.iter().flat_map(|(_, _, failures)| failures.keys()));
    for (path, header, own) in &journals {
        let (_, seal) = header.line();
        let lacking = all.iter().filter(|&&failure| !own.contains_key(failure));
        let lines = String::from_iter(lacking.map(|failure| seal.line(Line::Failed(failure))));
        if !lines.is_empty()
            && let Some(mut file) = LockedFile::open(path, options).in_file(path)?
        {
            file.load(path, header, &mut Records::default(), &Options::new())?;
            file.append(&lines).in_file(path)?;
        }
    }
    Ok(())
}

impl Ledger {
    /// Writes one journal that is fit to publish. It has every run, vote and failure once, with opaque ids in place of
    /// host names, and no line that is damaged or void.
    ///
    /// If the file exists it must be a journal of the same count that no run is writing, and its records are kept too.
    /// The result is the ledger of all that the file then holds, conflicts included.
    pub fn merge_into(mut self, path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let silent = Options::new().cancel(options.cancel.clone());
        let files = self.records.files.iter().enumerate();
        let mut readings = Vec::from_iter(files.filter(|(_, file)| is_same_file(&file.path, path)).map(|file| file.0));
        let file = match LockedFile::open(path, options).in_file(path)? {
            Some(mut file) => {
                // The file's damage has been reported if it is one of those that were read.
                let (number, reading) = (self.records.files.len(), if readings.is_empty() { options } else { &silent });
                self.records.read(number, file.text(path).in_file(path)?, Some(&self.header), reading)?;
                self.records.settle(reading);
                self.records.units().for_each(|votes| self.records.report_changes(votes, number, options));
                readings.push(number);
                file
            }
            None => LockedFile::create(path, options).in_file(path)?,
        };
        file.replace(path, |out| self.write_lines(out, path, options))?;

        // A conflict names its lines, and those of this file have moved.
        if self.records.disputed().next().is_some() {
            for number in readings {
                self.records.read(number, TextFile::open(path)?, Some(&self.header), &silent)?;
            }
            self.records.settle(&silent);
        }
        Ok(self)
    }

    fn write_lines(&self, out: &mut dyn Write, path: &Path, options: &Options) -> Result<()> {
        let (runs, (header, seal)) = (&self.records.runs, self.header.line());
        let (all, mut entries) = (|| self.records.units().flat_map(|votes| votes.0), Vec::new());
        entries.try_reserve_exact(all().count()).map_err(std::io::Error::from).in_file(path)?;
        entries.extend(all());
        entries.sort_unstable_by_key(|entry| (entry.run(), entry.unit(), entry.round(), entry.line()));
        let mut times = Vec::from_iter(wall_times(&self.records.files));
        times.sort_by_key(|&(run, _)| runs.start(run).0);

        let lines_of = |(run, time): (usize, Duration)| {
            let own =
                entries[entries.partition_point(|it| it.run() < run)..].iter().take_while(move |it| it.run() == run);
            let start = (run != UNNAMED).then_some(Line::Start(runs.start(run).0));
            let clock = (run != UNNAMED || !time.is_zero()).then_some(Line::Clock(time));
            start.into_iter().chain(own.map(|entry| Line::Unit(entry.record()))).chain(clock)
        };
        out.write_all(header.as_bytes()).in_file(path)?;
        for line in runs.failures.keys().map(|text| Line::Failed(text)).chain(times.into_iter().flat_map(lines_of)) {
            options.cancel.check()?;
            out.write_all(seal.line(line).as_bytes()).in_file(path)?;
        }
        Ok(())
    }
}
