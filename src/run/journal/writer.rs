//! Writes journals so that a crash at any moment leaves one that resumes.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use super::format::{Header, Line, Record, Seal};
use super::reader::{Contents, Tail};
use crate::error::FileFault;
use crate::run::machine::Machine;
use crate::run::notice::Notice;
use crate::run::options::Options;
use crate::run::shard::Shard;

/// The most work that a power cut can undo. Waiting for the disk more often would burden a shared file system.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// A journal's file, which no other run can write while this exists.
#[derive(Debug)]
pub(crate) struct LockedFile(File);

impl LockedFile {
    /// Opens the file, if there is one.
    pub fn open(path: &Path, options: &Options) -> Result<Option<Self>, FileFault> {
        match OpenOptions::new().read(true).write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) if error.kind() == ErrorKind::IsADirectory => Err(FileFault::NotAJournal),
            file => Self::lock(file?, path, options).map(Some),
        }
    }

    /// Makes a file where there was none a moment ago, or at the far end of a symbolic link.
    pub fn create(path: &Path, options: &Options) -> Result<Self, FileFault> {
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        let file = Self::lock(file, path, options)?;
        if file.0.metadata()?.len() > 0 {
            return Err(FileFault::Busy);
        }
        sync_folder_of(path);
        Ok(file)
    }

    fn lock(file: File, path: &Path, options: &Options) -> Result<Self, FileFault> {
        if !file.metadata()?.is_file() {
            return Err(FileFault::NotAJournal);
        }
        heed_lock(file.try_lock(), path, options)?;
        Ok(Self(file))
    }

    pub fn read(&mut self) -> Result<Contents, FileFault> {
        self.0.rewind()?;
        Contents::read(&self.0)
    }

    /// Leaves the file with a header and whole lines only, given what it holds now.
    pub fn mend(&mut self, contents: &Contents, header: &Header) -> io::Result<()> {
        match contents.tail {
            Tail::Clean => {}
            Tail::Unended => self.append("\n")?,
            Tail::Torn { offset, .. } => self.0.set_len(offset)?,
        }
        if contents.header.is_none() {
            self.append(&header.line().0)?;
            self.0.sync_data()?;
        }
        Ok(())
    }

    fn append(&mut self, text: &str) -> io::Result<()> {
        self.0.seek(SeekFrom::End(0))?;
        self.0.write_all(text.as_bytes())
    }
}

/// Refuses a file that another run has locked, but only warns if the file system has no locks.
pub(crate) fn heed_lock(attempt: Result<(), TryLockError>, path: &Path, options: &Options) -> Result<(), FileFault> {
    match attempt {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(FileFault::Busy),
        Err(TryLockError::Error(_)) => options.notify(&Notice::NoLock(path.to_owned())),
    }
    Ok(())
}

/// Appends the lines of one run.
pub(crate) struct Writer<'a> {
    file: &'a mut LockedFile,
    seal: Seal,
    began: Instant,
    synced: Instant,
    has_unsynced_records: bool,
}

impl<'a> Writer<'a> {
    /// Records that a run begins, and what it runs on.
    pub fn start(file: &'a mut LockedFile, header: &Header, setting: Setting) -> io::Result<Self> {
        let (now, (_, seal)) = (Instant::now(), header.line());
        file.append(&seal.line(Line::Start(&setting.describe())))?;
        Ok(Self { file, seal, began: now, synced: now, has_unsynced_records: false })
    }

    /// Hands the records to the system at once, where they outlast the process. Call it often, even with none.
    pub fn append(&mut self, records: impl Iterator<Item = Record>) -> io::Result<()> {
        let lines: String = records.map(|record| self.seal.line(Line::Unit(record))).collect();
        if !lines.is_empty() {
            self.file.append(&(lines + &self.clock()))?;
            self.has_unsynced_records = true;
        }
        if self.has_unsynced_records && self.synced.elapsed() >= SYNC_EVERY {
            self.file.0.sync_data()?;
            (self.synced, self.has_unsynced_records) = (Instant::now(), false);
        }
        Ok(())
    }

    /// Records the run's whole wall time, and waits for the disk.
    pub fn close(self) -> io::Result<()> {
        self.file.append(&self.clock())?;
        self.file.0.sync_data()
    }

    fn clock(&self) -> String {
        self.seal.line(Line::Clock(self.began.elapsed()))
    }
}

/// What a run runs on.
pub(crate) struct Setting {
    pub kernel: crate::Kernel,
    pub threads: usize,
    pub shard: Shard,
}

impl Setting {
    fn describe(&self) -> String {
        let Self { kernel, threads, shard } = self;
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let (version, deal) = (env!("CARGO_PKG_VERSION"), shard.seed);
        let cpu = Machine::cpu().replace(|letter: char| !letter.is_ascii_graphic(), " ");
        format!("time={time} version={version} kernel={kernel} threads={threads} shard={shard} deal={deal} cpu={cpu}")
    }
}

/// Puts a whole file in place at one stroke, so that a failure leaves the old one as it was.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut file = File::create(&draft)?;
    let written = file.write_all(text.as_bytes()).and_then(|()| file.sync_all());
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))?;
    sync_folder_of(path);
    Ok(())
}

/// Makes a new name outlast a power cut, on the systems that need it and allow it.
fn sync_folder_of(path: &Path) {
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
}
