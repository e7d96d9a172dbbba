//! ColorSplit's checkpoint files, whose lines are `<chunk> <sum> <milliseconds> ok`.

use std::path::Path;

use crate::error::{FileFault, InFile, Result};
use crate::run::file::TextFile;
use crate::run::notice::Notice;
use crate::run::options::Options;
use crate::terms::Place;

/// The number of chunks in a count.
const CHUNKS: usize = 4096;

/// The most bytes of a torn line: a few blocks of a disk. A longer one is not from a crash, and may never end.
const LONGEST_TORN_LINE: usize = 1 << 15;

/// What a checkpoint says of one chunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chunk {
    pub size: usize,
    pub index: usize,
    pub sum: u128,
    pub place: Place,
}

impl Chunk {
    /// Whether this is the zero of a chunk with no row sets.
    pub fn is_void(&self) -> bool {
        self.sum == 0 && self.index >= chunks_with_work(self.size)
    }
}

/// The chunks from this number up hold no row sets. On an even board, an orbit holds the complement of each of its
/// members, so the least one lacks the top row.
pub(super) fn chunks_with_work(size: usize) -> usize {
    if size.is_multiple_of(2) { CHUNKS / 2 } else { CHUNKS }
}

/// Reads a checkpoint for a board of the given size, or else of the size in its name.
pub(super) fn read(mut text: TextFile, size: Option<usize>, options: &Options) -> Result<Vec<Chunk>> {
    let path = &text.path.clone();
    let (mut whole, mut torn) = (Vec::new(), Vec::new());
    while let Some(line) = text.next_line()? {
        options.cancel.check()?;
        match fields(line.text) {
            Some((index @ ..CHUNKS, sum)) => whole.push((index, sum, line.number)),
            _ if (line.is_unended || may_be_torn(line.text)) && torn.len() < CHUNKS => torn.push(line.number),
            _ => return Err(FileFault::NotACheckpoint(line.number)).in_file(path),
        }
    }
    if let ([], &[first, ..]) = (&whole[..], &torn[..]) {
        return Err(FileFault::NotACheckpoint(first)).in_file(path);
    }
    let size = size.or_else(|| size_in_name(path)).ok_or(FileFault::UnknownSize).in_file(path)?;
    torn.into_iter().for_each(|line| options.notify(&Notice::TornLine(text.place(line))));
    Ok(whole.into_iter().map(|(index, sum, line)| Chunk { size, index, sum, place: text.place(line) }).collect())
}

fn fields(line: &[u8]) -> Option<(usize, u128)> {
    let words = Vec::from_iter(str::from_utf8(line).ok()?.split_whitespace());
    let [index, sum, milliseconds, "ok"] = words[..] else { return None };
    milliseconds.parse::<f64>().ok()?;
    Some((index.parse().ok()?, sum.parse().ok()?))
}

/// Whether a crash could leave this: the start of a line or the zeros of an unwritten block, perhaps with the first line
/// of the next run joined on. A chunk of more than four digits is two that were joined.
fn may_be_torn(line: &[u8]) -> bool {
    line.len() <= LONGEST_TORN_LINE
        && line.iter().all(|byte| b"0123456789. \tok\0".contains(byte))
        && fields(line).is_none_or(|(index, _)| index > 9999)
}

/// The 28 of `colorsplit_n28.ckpt`.
fn size_in_name(path: &Path) -> Option<usize> {
    let mut words = path.file_name()?.to_str()?.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.find_map(|word| word.strip_prefix(['n', 'N'])?.parse().ok())
}
