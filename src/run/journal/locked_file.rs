//! A journal's file, held by one writer.
//!
//! A lock keeps out other runs, but not `rm`, `mv` or `cp`. Writes to a file that has lost its name would succeed, and be
//! lost. So the writer checks that the file is as it left it, and that the path still leads there.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::format::Header;
use super::reader::TextFile;
use super::records::{FileSummary, OWN, Records, Tail};
use crate::error::{FileFault, InFile, Result};
use crate::run::feedback::Notice;
use crate::run::options::Options;

/// The bytes that tell one file from another of the same length. They take in the checksum of a line with a time in it.
const LAST_BYTES: u64 = 64;

/// Windows's error for a file that another program has open, and does not share.
const SHARING_VIOLATION: i32 = 32;

/// A journal's file, which no other run can write while this exists.
#[derive(Debug)]
pub(super) struct LockedFile {
    file: File,
    /// Absolute, since the working folder may change.
    path: PathBuf,
    ending: Ending,
}

/// Where a file ends, and with what.
#[derive(Debug)]
struct Ending {
    length: u64,
    bytes: Vec<u8>,
}

impl Ending {
    fn of(mut file: &File) -> io::Result<Self> {
        let (length, mut bytes) = (file.metadata()?.len(), Vec::new());
        file.seek(SeekFrom::Start(length.saturating_sub(LAST_BYTES)))?;
        file.take(LAST_BYTES).read_to_end(&mut bytes)?;
        Ok(Self { length, bytes })
    }

    fn extend(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.bytes.extend(bytes);
        self.bytes.drain(..self.bytes.len().saturating_sub(LAST_BYTES as usize));
    }
}

impl LockedFile {
    /// Opens the file, if there is one.
    pub fn open(path: &Path, options: &Options) -> Result<Option<Self>, FileFault> {
        match for_writing().open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(_) if path.is_dir() => Err(FileFault::NotAJournal),
            opened => Self::lock(opened, path, options).map(Some),
        }
    }

    /// Makes a file where there was none a moment ago, or at the far end of a symbolic link.
    pub fn create(path: &Path, options: &Options) -> Result<Self, FileFault> {
        let locked = Self::lock(for_writing().create(true).open(path), path, options)?;
        if locked.ending.length > 0 {
            return Err(FileFault::Busy);
        }
        sync_folder_of(path);
        Ok(locked)
    }

    fn lock(opened: io::Result<File>, path: &Path, options: &Options) -> Result<Self, FileFault> {
        let file = match opened {
            Err(error) if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) => Err(FileFault::Busy)?,
            opened => opened?,
        };
        if !file.metadata()?.is_file() {
            return Err(FileFault::NotAJournal);
        }
        if !cfg!(windows) {
            heed_lock(file.try_lock(), path, options)?;
        }
        let locked = Self { ending: Ending::of(&file)?, file, path: std::path::absolute(path)? };
        // A merge may have put a new file in place between the opening and the lock.
        if locked.is_in_place()? { Ok(locked) } else { Err(FileFault::Busy) }
    }

    /// The file from its start, under the name that messages are to use.
    pub fn text(&mut self, name: &Path) -> io::Result<TextFile> {
        self.file.rewind()?;
        Ok(TextFile::new(name, self.file.try_clone()?))
    }

    /// Reads the file afresh as a run's own journal, and mends it.
    pub fn load(&mut self, name: &Path, header: &Header, records: &mut Records, options: &Options) -> Result<()> {
        let read = records.read(OWN, self.text(name).in_file(name)?, Some(header), options);
        records.settle(options);
        read.and_then(|()| self.mend(&records.files[OWN], header).in_file(name))
    }

    /// Leaves the file with a header and whole lines only, given what it holds now.
    pub fn mend(&mut self, summary: &FileSummary, header: &Header) -> Result<(), FileFault> {
        match summary.tail {
            Tail::Clean => {}
            Tail::Unended => self.append("\n")?,
            Tail::Torn(offset) => {
                self.expect_unaltered()?;
                self.file.set_len(offset)?;
                self.ending = Ending::of(&self.file)?;
            }
        }
        if !summary.has_header {
            self.append(&header.line().0)?;
            self.sync()?;
        }
        Ok(())
    }

    pub fn append(&mut self, text: &str) -> Result<(), FileFault> {
        self.expect_unaltered()?;
        self.file.seek(SeekFrom::End(0))?;
        if let Err(error) = self.file.write_all(text.as_bytes()) {
            self.ending = Ending::of(&self.file)?;
            return Err(error.into());
        }
        self.ending.extend(text.as_bytes());
        Ok(())
    }

    /// Waits for the disk.
    pub fn sync(&self) -> io::Result<()> {
        sync(&self.file)
    }

    /// Makes sure that the path leads to all that was written. A file that was deleted is written afresh. If another has
    /// taken its place, that is left alone, and the work is saved beside it.
    pub fn keep_in_place(&mut self, options: &Options) -> Result<(), FileFault> {
        self.expect_unaltered()?;
        let fresh = match self.is_in_place() {
            Ok(true) => return Ok(()),
            Ok(false) => None,
            Err(error) if error.kind() == ErrorKind::NotFound => Self::create(&self.path, options).ok(),
            Err(error) => return Err(error.into()),
        };
        let Some(mut fresh) = fresh else { return Err(FileFault::Replaced(self.save_beside().ok())) };
        self.copy_to(&mut fresh.file)?;
        fresh.ending = Ending::of(&fresh.file)?;
        *self = fresh;
        options.notify(&Notice::Rewritten(self.path.clone()));
        Ok(())
    }

    /// Puts a whole new file in this one's place at one stroke, so that a failure leaves the old one as it was. An empty
    /// one, which only held the name, is then removed.
    pub fn replace(self, name: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let target = fs::canonicalize(&self.path).in_file(name)?;
        let is_still_ours = || match self.is_in_place()? {
            true => self.expect_unaltered(),
            false => Err(FileFault::Replaced(None)),
        };
        let write_draft = || {
            let mut draft = BufWriter::new(self.draft_beside(&target, ".tmp").in_file(name)?);
            write(&mut draft)?;
            let draft = draft.into_inner().map_err(io::Error::from).in_file(name)?;
            sync(draft.as_file()).in_file(name)?;
            is_still_ours().in_file(name)?;
            draft.into_temp_path().keep().map_err(io::Error::from).in_file(name)
        };
        let draft = write_draft().inspect_err(|_| {
            if self.ending.length == 0 && is_still_ours().is_ok() {
                let _ = fs::remove_file(&target);
            }
        })?;
        // Windows replaces an open file only on some file systems, and never for tempfile's `persist`.
        let mut renamed = fs::rename(&draft, &target);
        if cfg!(windows) && renamed.is_err() {
            drop(self);
            renamed = fs::rename(&draft, &target);
        }
        sync_folder_of(&target);
        renamed.inspect_err(|_| drop(fs::remove_file(&draft))).in_file(name)
    }

    fn is_in_place(&self) -> io::Result<bool> {
        Ok(fs::metadata(&self.path)?.is_file()
            && Handle::from_path(&self.path)? == Handle::from_file(self.file.try_clone()?)?)
    }

    fn expect_unaltered(&self) -> Result<(), FileFault> {
        let Ending { length, bytes } = Ending::of(&self.file)?;
        if length == self.ending.length && bytes == self.ending.bytes { Ok(()) } else { Err(FileFault::Altered) }
    }

    fn save_beside(&mut self) -> io::Result<PathBuf> {
        let mut copy = self.draft_beside(&self.path, ".saved")?;
        self.copy_to(copy.as_file_mut())?;
        Ok(copy.keep()?.1)
    }

    /// A new file in the folder of `path`, with this one's permissions where the file system has any.
    fn draft_beside(&self, path: &Path, suffix: &str) -> io::Result<NamedTempFile> {
        let folder = path.parent().unwrap_or(path);
        let draft = tempfile::Builder::new().prefix("nqueens-").suffix(suffix).tempfile_in(folder)?;
        let _ = draft.as_file().set_permissions(self.file.metadata()?.permissions());
        Ok(draft)
    }

    fn copy_to(&mut self, other: &mut File) -> io::Result<()> {
        self.file.rewind()?;
        io::copy(&mut self.file, other)?;
        sync(other)
    }
}

/// On Windows a lock would shut out readers too, so there the file is opened for one writer at a time.
fn for_writing() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).write(true);
    // FILE_SHARE_READ and FILE_SHARE_DELETE, without FILE_SHARE_WRITE.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1 | 4);
    options
}

/// Refuses a file that another run has locked, but only warns if the file system has no locks.
pub(super) fn heed_lock(attempt: Result<(), TryLockError>, path: &Path, options: &Options) -> Result<(), FileFault> {
    match attempt {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(FileFault::Busy),
        Err(TryLockError::Error(_)) => options.notify(&Notice::NoLock(path.to_owned())),
    }
    Ok(())
}

/// Whether two paths name one journal. A pipe is not opened to find out, since that would use it up.
pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// Makes a new name outlast a power cut, on the systems that need it and allow it.
fn sync_folder_of(path: &Path) {
    let _ = File::open(path.with_file_name(".")).and_then(|folder| sync(&folder));
}

fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_data();
    #[cfg(unix)]
    let synced = synced.or_else(|error| sync_plainly(file, error));
    synced
}

/// On macOS Rust asks for `F_FULLFSYNC`, which SMB, WebDAV and others refuse, each with its own error. Any other failure
/// stands, since a second try may report success for data that the first has lost.
#[cfg(unix)]
fn sync_plainly(file: &File, refusal: io::Error) -> io::Result<()> {
    use rustix::io::{Errno, retry_on_intr};
    match Errno::from_io_error(&refusal) {
        Some(Errno::NOTSUP | Errno::INVAL | Errno::NOTTY) => Ok(retry_on_intr(|| rustix::fs::fsync(file))?),
        _ => Err(refusal),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn only_a_sync_that_is_not_supported_is_tried_another_way() {
        let file = tempfile::tempfile().unwrap();
        let is_mended = |error: Errno| sync_plainly(&file, error.into()).is_ok();
        assert_eq!([Errno::NOTSUP, Errno::INVAL, Errno::NOTTY].map(is_mended), [true; 3]);
        assert_eq!([Errno::IO, Errno::NOSPC].map(is_mended), [false; 2]);
    }
}
