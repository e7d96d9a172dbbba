//! Single terms of the colour split's sum, which other programs can check.

use std::time::Instant;

use super::count::Count;
use super::options::Options;
use super::scheduler::Processors;
use crate::error::Result;
use crate::plan::{Plan, Work};
use crate::split::Listed;
use crate::terms::{Engine, Kernel};

impl Options {
    /// One of the 4096 partial sums of Q(N) that ColorSplit defines, for N from 12 up.
    ///
    /// ```
    /// assert_eq!(nqueens::Options::new().chunk(25, 4063)?.value(), 384);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn chunk(&self, size: usize, chunk: usize) -> Result<Count> {
        self.count_plan(Engine::Split, || Ok(Box::new(Listed::chunk(size, chunk)?)))
    }

    /// The value of one row set: a mask of the rows whose queens stand on even squares, with bit 0 for the first row.
    ///
    /// ```
    /// let options = nqueens::Options::new();
    /// assert_eq!(options.row_set(12, 0x0f3)?.value(), options.row_set_reference(12, 0x0f3)?.value());
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn row_set(&self, size: usize, set: u32) -> Result<Count> {
        self.count_plan(Engine::Split, || Ok(Box::new(Listed::row_set(size, set)?)))
    }

    /// The same value as [`row_set`](Self::row_set), by a slow depth-first search that shares no code with the engine.
    pub fn row_set_reference(&self, size: usize, set: u32) -> Result<Count> {
        let began = Instant::now();
        let plan = Listed::row_set(size, set)?;
        let value = if plan.units() == 0 { 0 } else { plan.reference(0, 0, &self.cancel)? };
        Ok(Count {
            value,
            engine: Engine::Split,
            kernel: Kernel::Portable,
            processors: Processors::of(1),
            elapsed: began.elapsed(),
        })
    }
}
