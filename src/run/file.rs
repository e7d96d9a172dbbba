//! What journals and checkpoints have in common: lines of text, places in them, and the ways to be unusable.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use crate::{Engine, Error};

/// Why a journal or a checkpoint cannot be used. A file that is refused is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileFault {
    /// It cannot be opened for reading, most often because it is not there.
    #[error("cannot open it: {0}")]
    Unreadable(io::Error),

    /// Reading or writing failed, as on a full disk.
    #[error(transparent)]
    Io(#[from] io::Error),

    /// Another run is writing to it.
    #[error("another run is writing to this journal")]
    Busy,

    /// It does not begin as a journal does.
    #[error("this is not a journal")]
    NotAJournal,

    /// An editor or a shell has changed its encoding.
    #[error("this file is UTF-16; save it as ASCII or UTF-8")]
    Utf16,

    /// A later release wrote it, in this version of the format.
    #[error("this journal has format {0}, which needs a newer nqueens")]
    NewerFormat(u32),

    /// Its first line is damaged, so no other line can be checked.
    #[error("the journal's header is damaged; put back the first line from another journal of the same count")]
    DamagedHeader,

    /// It is for a board of another size.
    #[error("this journal is for another problem: N = {found}, not {expected}")]
    OtherSize {
        /// The journal's size.
        found: usize,
        /// The size of the problem at hand.
        expected: usize,
    },

    /// It is for a board of the same size with other constraints.
    #[error("this journal is for another problem: the constraints differ")]
    OtherConstraints,

    /// It was begun with another engine than the one that was asked for.
    #[error("this journal belongs to the {found} engine, so the {asked} engine needs one of its own")]
    OtherEngine {
        /// The journal's engine.
        found: Engine,
        /// The engine that was asked for.
        asked: Engine,
    },

    /// It is for the same board as the other journals, but another engine or another cut into units.
    #[error("this journal follows the plan {found}, not {expected}")]
    OtherPlan {
        /// The journal's plan.
        found: String,
        /// The plan that the other journals follow.
        expected: String,
    },

    /// This program has no plan with that name and fingerprint.
    #[error("this program has no plan {0} with this journal's fingerprint; a newer nqueens may have it")]
    UnknownPlan(String),

    /// A line of a ColorSplit checkpoint is malformed.
    #[error("line {0} is not `<chunk> <sum> <milliseconds> ok`, with a chunk from 0 to 4095")]
    NotACheckpoint(usize),

    /// A ColorSplit checkpoint's name does not give its board size.
    #[error("the board size is not in the name, as it is in colorsplit_n28.ckpt, so it must be given")]
    UnknownSize,
}

/// Names the file that a fault belongs to.
pub(super) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Into<FileFault>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, Error> {
        self.map_err(|fault| Error::File { path: path.to_owned(), fault: fault.into() })
    }
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}", self.path.display(), self.line)
    }
}

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(super) struct TextLine<'a> {
    /// Its number, from 1.
    pub number: usize,
    /// Where it starts in the file.
    pub offset: usize,
    /// Its bytes, without a byte-order mark or space at either end.
    pub text: &'a [u8],
    /// Whether it has a line end. If not, it is the last, and may have been cut short.
    pub ended: bool,
}

/// The lines of a file, whichever system's line ends it has.
pub(super) fn lines(bytes: &[u8]) -> impl Iterator<Item = TextLine<'_>> {
    let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (mut number, mut offset) = (1, 0);
    bytes.split_inclusive(is_end).filter_map(move |piece| {
        let text = piece.strip_prefix("\u{feff}".as_bytes()).unwrap_or(piece).trim_ascii();
        let line = TextLine { number, offset, text, ended: piece.last().is_some_and(is_end) };
        offset += piece.len();
        number += usize::from(!bytes[offset - 1..].starts_with(b"\r\n"));
        (!text.is_empty()).then_some(line)
    })
}

/// Reads a whole file, unless `check` refuses its first line. A huge file of another kind is thus refused at once.
pub(super) fn read_if(
    mut source: impl io::Read,
    check: impl FnOnce(TextLine) -> Result<(), FileFault>,
) -> Result<Vec<u8>, FileFault> {
    use io::Read;

    /// Far more than any first line needs.
    const HEAD: u64 = 1 << 16;

    let mut bytes = Vec::new();
    source.by_ref().take(HEAD).read_to_end(&mut bytes)?;
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes[..] {
        return Err(FileFault::Utf16);
    }
    lines(&bytes).next().map_or(Ok(()), check)?;
    source.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Opens a file that the user named as input.
pub(super) fn open(path: &Path) -> Result<std::fs::File, FileFault> {
    if path.is_dir() {
        return Err(FileFault::Unreadable(io::ErrorKind::IsADirectory.into()));
    }
    std::fs::File::open(path).map_err(FileFault::Unreadable)
}
