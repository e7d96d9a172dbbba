//! Audits of ColorSplit's checkpoint files.

use std::path::Path;
use std::time::{Duration, Instant};

use super::checkpoint_file::{self, Chunk, chunks_with_work};
use super::findings::{Audit, Basis, Difference};
use super::sample::{Sample, until};
use crate::error::Result;
use crate::plan::Plan;
use crate::published::Sequence;
use crate::run::exact::sum;
use crate::run::file::TextFile;
use crate::run::options::Options;
use crate::run::scheduler::Scheduler;
use crate::split::Listed;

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
    /// let audit = Options::new().audit_checkpoints(&[path], None, &Sample::new(0, Duration::from_secs(60)))?;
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
            lines.extend(checkpoint_file::read(text?, size, self)?);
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
        if until(began, budget).is_break() {
            return Ok(None);
        }
        let plan = Listed::chunk(chunk.size, chunk.index)?;
        let (scheduler, mut values) = (Scheduler::new(self, &plan)?, Vec::new());
        scheduler.evaluate(&plan, &Vec::from_iter(0..plan.units()), |_, finished| {
            values.extend(finished.iter().map(|unit| unit.outcome.value));
            Ok(until(began, budget))
        })?;
        (values.len() == plan.units()).then(|| sum(values)).transpose()
    }
}

/// Of one chunk's lines, the first that disagrees with the first of all.
fn rival(lines: &[Chunk]) -> Option<&Chunk> {
    lines.iter().find(|line| line.sum != lines[0].sum)
}

fn difference(line: &Chunk, other: u128, basis: Basis) -> Difference {
    Difference::new(format!("chunk {}", line.index), line.place.clone(), line.sum, other, basis)
}

/// Compares the chunks of one size with the published total, if they are all there and none is in conflict.
fn wrong_total(chunks: &[&[Chunk]]) -> Result<Option<Difference>> {
    let Chunk { size, ref place, .. } = chunks[0][0];
    let present = chunks.iter().filter(|lines| lines[0].index < chunks_with_work(size)).count();
    if present < chunks_with_work(size) || chunks.iter().any(|lines| rival(lines).is_some()) {
        return Ok(None);
    }
    let total = sum(chunks.iter().map(|lines| lines[0].sum))?;
    let other = Sequence::Solutions.value(size).filter(|&published| published != total);
    Ok(other.map(|published| Difference::new(format!("Q({size})"), place.clone(), total, published, Basis::Published)))
}
