//! Reads the lines of journals and checkpoints, whichever system saved them.

use std::io;
use std::path::Path;

use crate::error::FileFault;

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextLine<'a> {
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
pub(crate) fn lines(bytes: &[u8]) -> impl Iterator<Item = TextLine<'_>> {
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
pub(crate) fn read_if(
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
pub(crate) fn open(path: &Path) -> Result<std::fs::File, FileFault> {
    if path.is_dir() {
        return Err(FileFault::Unreadable(io::ErrorKind::IsADirectory.into()));
    }
    std::fs::File::open(path).map_err(FileFault::Unreadable)
}
