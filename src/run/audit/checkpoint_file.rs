//! ColorSplit's checkpoint files, whose lines are `<chunk> <sum> <milliseconds> ok`.

use std::path::Path;

use crate::error::{FileFault, InFile, Result};
use crate::run::file;
use crate::run::file::TextLine;
use crate::run::notice::Notice;
use crate::run::options::Options;
use crate::terms::Place;

/// The number of chunks in a count.
const CHUNKS: usize = 4096;

/// What a checkpoint says of one chunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chunk {
    pub size: usize,
    pub index: usize,
    pub sum: u128,
    pub place: Place,
}

impl Chunk {
    /// Whether this is the zero of a chunk with no row sets. On an even board, an orbit holds the complement of each of
    /// its members, so the least one lacks the top row.
    pub fn is_void(&self) -> bool {
        self.sum == 0 && self.size.is_multiple_of(2) && self.index >= CHUNKS / 2
    }
}

/// Reads a checkpoint for a board of the given size, or else of the size in its name.
pub(crate) fn read(path: &Path, size: Option<usize>, options: &Options) -> Result<Vec<Chunk>> {
    let malformed = |line: TextLine| FileFault::NotACheckpoint(line.number);
    let check = |first: TextLine| fields(first).map(drop).ok_or_else(|| malformed(first));
    let bytes = file::open(path).and_then(|file| file::read_if(file, check)).in_file(path)?;
    let size = size.or_else(|| size_in_name(path)).ok_or(FileFault::UnknownSize).in_file(path)?;

    let mut chunks = Vec::new();
    for line in file::lines(&bytes) {
        let place = Place { path: path.to_owned(), line: line.number };
        match fields(line) {
            Some((index, sum)) => chunks.push(Chunk { size, index, sum, place }),
            None if line.ended => return Err(malformed(line)).in_file(path),
            None => options.notify(&Notice::TornLine(place)),
        }
    }
    Ok(chunks)
}

fn fields(line: TextLine) -> Option<(usize, u128)> {
    let words = Vec::from_iter(str::from_utf8(line.text).ok()?.split_whitespace());
    let [index, sum, milliseconds, "ok"] = words[..] else { return None };
    milliseconds.parse::<f64>().ok()?;
    Some((index.parse().ok().filter(|&index| index < CHUNKS)?, sum.parse().ok()?))
}

/// The 28 of `colorsplit_n28.ckpt`.
fn size_in_name(path: &Path) -> Option<usize> {
    let mut words = path.file_name()?.to_str()?.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.find_map(|word| word.strip_prefix(['n', 'N'])?.parse().ok())
}
