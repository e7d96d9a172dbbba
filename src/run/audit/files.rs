//! Audits of files that may be journals or checkpoints.

use std::path::Path;

use super::findings::Audit;
use super::sample::Sample;
use crate::error::{Error, FileFault, InFile, Result};
use crate::run::file::TextFile;
use crate::run::journal::{Ledger, header_of};
use crate::run::options::Options;

impl Options {
    /// Audits [journals](Self::audit) or [checkpoints](Self::audit_checkpoints), whichever the first file that is not
    /// empty is. Each file is read once, so it may be a pipe. Journals must be for `size`, if that is given.
    pub fn audit_files(&self, paths: &[impl AsRef<Path>], size: Option<usize>, sample: &Sample) -> Result<Audit> {
        let mut files = paths.iter().map(|path| TextFile::open(path.as_ref()));
        while let Some(mut first) = files.next().transpose()? {
            let found = match header_of(&mut first) {
                Ok(None) => continue,
                Ok(Some(header)) => header.board.size(),
                Err(Error::File { fault: FileFault::NotAJournal, .. }) => {
                    return self.audit_checkpoint_files([Ok(first)].into_iter().chain(files), size, sample);
                }
                Err(error) => return Err(error),
            };
            if let Some(expected) = size.filter(|&size| size != found) {
                return Err(FileFault::OtherSize { found, expected }).in_file(&first.path);
            }
            return self.audit(&Ledger::of_files([Ok(first)].into_iter().chain(files), self)?, sample);
        }
        Err(Error::NoJournal)
    }
}
