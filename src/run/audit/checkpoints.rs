//! Reads and audits ColorSplit's checkpoint files, whose lines are `<chunk> <sum> <milliseconds> ok`.

use std::path::Path;
use std::time::{Duration, Instant};

use super::sample::{Audit, Basis, Difference, Sample, within};
use crate::error::{FileFault, InFile, Result};
use crate::plan::Plan;
use crate::published::Sequence;
use crate::run::count::sum;
use crate::run::feedback::Notice;
use crate::run::journal::TextFile;
use crate::run::options::Options;
use crate::run::scheduler::Scheduler;
use crate::split::Listed;
use crate::types::Place;

/// The number of chunks in a count.
const CHUNKS: usize = 4096;

/// The most bytes of a torn line: a few blocks of a disk. A longer one is not from a crash, and may never end.
const MAX_TORN_BYTES: usize = 1 << 15;

/// Roughly the solutions that one core counts in a second on a big board, which tells the cost of a chunk.
const SOLUTIONS_PER_SECOND: f64 = 1e9;

impl Options {
    /// Checks a sample of the chunks in ColorSplit's checkpoint files, whose lines are `<chunk> <sum> <milliseconds> ok`.
    /// Without a `size`, each file's is taken from its name.
    ///
    /// Whatever the sample, two sums for one chunk are a difference, and so is a whole count whose total is not the
    /// published one.
    ///
    /// ```
    /// use std::time::Duration;
    /// use nqueens::{Options, Sample};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("colorsplit_n25.ckpt");
    /// std::fs::write(&path, "4063 385 12 ok\n")?;
    /// let audit = Options::new().audit_checkpoints(&[path], None, &Sample::new(0, Duration::MAX))?;
    /// assert_eq!(audit.differences[0].computed, 384);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn audit_checkpoints(&self, paths: &[impl AsRef<Path>], size: Option<usize>, sample: &Sample) -> Result<Audit> {
        self.audit_checkpoint_files(paths.iter().map(|path| TextFile::open(path.as_ref())), size, sample)
    }

    pub(super) fn audit_checkpoint_files(
        &self,
        files: impl Iterator<Item = Result<TextFile>>,
        size: Option<usize>,
        sample: &Sample,
    ) -> Result<Audit> {
        let began = Instant::now();
        let mut lines = Vec::new();
        for text in files {
            lines.extend(read(text?, size, self)?);
        }
        lines.sort_by_key(|line| (line.size, line.index));
        let chunks = Vec::from_iter(lines.chunk_by(|a, b| (a.size, a.index) == (b.size, b.index)));
        let whole = chunks.iter().map(|lines| lines[0].sum as f64).sum();

        let mut audit = Audit { is_of_checkpoints: true, present: chunks.len(), ..Audit::default() };
        for count in chunks.chunk_by(|a, b| a[0].size == b[0].size) {
            audit.differences.extend(wrong_total(count)?);
        }
        let seconds = |lines: &&[Chunk]| lines[0].sum as f64 / SOLUTIONS_PER_SECOND;
        let mut drawn = sample.draw(chunks, seconds);
        // Conflicts go first if they fit. Half of a whole checkpoint may be void, and would crowd all else out.
        let is_urgent = |lines: &&[Chunk]| rival(lines).is_some() && seconds(lines) <= sample.affordable_seconds();
        drawn.sort_by_key(|lines| (!is_urgent(lines), lines.iter().all(Chunk::is_void)));
        for lines in drawn.iter().take(sample.limit) {
            let Some(computed) = self.chunk_in_time(&lines[0], began, sample.budget)? else { break };
            audit.by_engine.add(lines[0].sum, whole);
            let wrong = lines.iter().filter(|line| line.sum != computed);
            audit.differences.extend(wrong.map(|line| difference(line, computed, Basis::Engine)));
        }
        for lines in &drawn[audit.by_engine.checked..] {
            let conflict = |other: &Chunk| difference(&lines[0], other.sum, Basis::Record(other.place.clone()));
            audit.differences.extend(rival(lines).map(conflict));
        }
        Ok(audit)
    }

    fn chunk_in_time(&self, chunk: &Chunk, began: Instant, budget: Duration) -> Result<Option<u128>> {
        if within(began, budget).is_break() {
            return Ok(None);
        }
        let plan = Listed::chunk(chunk.size, chunk.index)?;
        let (scheduler, mut values) = (Scheduler::new(self, &plan)?, Vec::new());
        scheduler.evaluate(&plan, &Vec::from_iter(0..plan.units()), None, |finished| {
            values.extend(finished.iter().map(|unit| unit.outcome.value));
            Ok(within(began, budget))
        })?;
        (values.len() == plan.units()).then(|| sum(values)).transpose()
    }
}

/// Of one chunk's lines, the first that disagrees with the first of all.
fn rival(lines: &[Chunk]) -> Option<&Chunk> {
    lines.iter().find(|line| line.sum != lines[0].sum)
}

fn difference(line: &Chunk, computed: u128, basis: Basis) -> Difference {
    let subject = format!("chunk {}", line.index);
    Difference { subject, place: line.place.clone(), recorded: line.sum, computed, basis }
}

/// Compares the chunks of one size with the published total, if they are all there and none is in conflict.
fn wrong_total(chunks: &[&[Chunk]]) -> Result<Option<Difference>> {
    let Chunk { size, ref place, .. } = chunks[0][0];
    let present = chunks.iter().filter(|lines| lines[0].index < chunks_with_work(size)).count();
    if present < chunks_with_work(size) || chunks.iter().any(|lines| rival(lines).is_some()) {
        return Ok(None);
    }
    let (subject, recorded) = (format!("Q({size})"), sum(chunks.iter().map(|lines| lines[0].sum))?);
    let other = Sequence::Solutions.value(size).filter(|&published| published != recorded);
    Ok(other.map(|computed| Difference { subject, place: place.clone(), recorded, computed, basis: Basis::Published }))
}

/// What a checkpoint says of one chunk.
struct Chunk {
    size: usize,
    index: usize,
    sum: u128,
    place: Place,
}

impl Chunk {
    /// Whether this is the zero of a chunk with no row sets.
    fn is_void(&self) -> bool {
        self.sum == 0 && self.index >= chunks_with_work(self.size)
    }
}

/// The chunks from this number up hold no row sets. On an even board, an orbit holds the complement of each of its
/// members, so the least one lacks the top row.
fn chunks_with_work(size: usize) -> usize {
    if size.is_multiple_of(2) { CHUNKS / 2 } else { CHUNKS }
}

/// Reads a checkpoint for a board of the given size, or else of the size in its name.
fn read(mut text: TextFile, size: Option<usize>, options: &Options) -> Result<Vec<Chunk>> {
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
    line.len() <= MAX_TORN_BYTES
        && line.iter().all(|byte| b"0123456789. \tok\0".contains(byte))
        && fields(line).is_none_or(|(index, _)| index > 9999)
}

/// The 28 of `colorsplit_n28.ckpt`.
fn size_in_name(path: &Path) -> Option<usize> {
    let mut words = path.file_name()?.to_str()?.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.find_map(|word| word.strip_prefix(['n', 'N'])?.parse().ok())
}
