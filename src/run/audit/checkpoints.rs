//! Audits of ColorSplit's checkpoint files.

use std::path::Path;
use std::time::{Duration, Instant};

use super::checkpoint_file;
use super::checkpoint_file::Chunk;
use super::findings::{Audit, Difference};
use super::sample::{Sample, until};
use crate::error::Result;
use crate::plan::Plan;
use crate::run::exact::sum;
use crate::run::options::Options;
use crate::run::scheduler::Scheduler;
use crate::split::Listed;

/// Roughly the solutions that one core counts in a second on a big board, which tells the cost of a chunk.
const SOLUTIONS_PER_SECOND: f64 = 1e9;

impl Options {
    /// Checks a sample of the chunks in ColorSplit's checkpoint files, whose lines are `<chunk> <sum> <milliseconds> ok`.
    /// Without a `size`, each file's is taken from its name.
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
        let began = Instant::now();
        let mut lines = Vec::new();
        for path in paths {
            lines.extend(checkpoint_file::read(path.as_ref(), size, self)?);
        }
        lines.sort_by_key(|line| (line.size, line.index));
        let chunks = Vec::from_iter(lines.chunk_by(|a, b| (a.size, a.index) == (b.size, b.index)));
        let whole = chunks.iter().map(|lines| lines[0].sum as f64).sum();

        let mut audit = Audit { present: chunks.len(), ..Audit::default() };
        let mut drawn = sample.draw(chunks, |lines| lines[0].sum as f64 / SOLUTIONS_PER_SECOND);
        // Half of a whole checkpoint may be void, and would crowd all else out of a sample.
        drawn.sort_by_key(|lines| lines.iter().all(Chunk::is_void));
        for lines in drawn.into_iter().take(sample.limit) {
            let Some(computed) = self.chunk_in_time(&lines[0], began, sample.budget)? else { break };
            audit.by_engine.add(lines[0].sum, whole);
            audit.differences.extend(lines.iter().filter(|line| line.sum != computed).map(|line| Difference {
                subject: format!("chunk {}", line.index),
                place: line.place.clone(),
                recorded: line.sum,
                computed,
                by_reference: false,
            }));
        }
        Ok(audit)
    }

    fn chunk_in_time(&self, chunk: &Chunk, began: Instant, budget: Duration) -> Result<Option<u128>> {
        if until(began, budget).is_break() {
            return Ok(None);
        }
        let plan = Listed::chunk(chunk.size, chunk.index)?;
        let (scheduler, mut values) = (Scheduler::new(self, &plan)?, Vec::new());
        scheduler.spread(
            &Vec::from_iter(0..plan.units()),
            || scheduler.worker(&plan),
            |worker, &unit, cancel| Ok(Scheduler::evaluate(worker.as_mut(), unit, cancel)?.outcome.value),
            |batch| {
                values.extend(batch);
                Ok(until(began, budget))
            },
        )?;
        (values.len() == plan.units()).then(|| sum(values)).transpose()
    }
}
