//! Single terms of the colour split's sum, which other programs can check.

use std::time::Instant;

use super::count::Count;
use super::options::Options;
use super::scheduler::Processors;
use crate::error::Result;
use crate::plan::Work;
use crate::split::{Halves, Listed, RowSetPlan};
use crate::types::{Engine, Kernel};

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
        self.by_reference(&Listed::row_set(size, set)?)
    }

    /// The sum of the values of the leaders with one odd half: a mask in which bit `i` is row `2i + 1`. It is a unit of
    /// the plan `split-2`, or all the slices of one.
    ///
    /// ```
    /// let options = nqueens::Options::new();
    /// assert_eq!(options.half(13, 0b000111)?.value(), options.half_reference(13, 0b000111)?.value());
    /// assert!(options.half(13, 0b111000).is_err(), "its mirror image stands for it");
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn half(&self, size: usize, half: u32) -> Result<Count> {
        self.count_plan(Engine::Split, || Ok(Box::new(Halves::one(size, half)?)))
    }

    /// The same value as [`half`](Self::half), by the slow search of [`row_set_reference`](Self::row_set_reference).
    pub fn half_reference(&self, size: usize, half: u32) -> Result<Count> {
        self.by_reference(&Halves::one(size, half)?)
    }

    fn by_reference(&self, plan: &impl RowSetPlan) -> Result<Count> {
        let began = Instant::now();
        let pieces = (0..plan.units()).flat_map(|unit| (0..plan.row_sets(unit).len()).map(move |pick| (unit, pick)));
        let value = pieces.map(|(unit, pick)| plan.reference(unit, pick as u64, &self.cancel)).sum::<Result<_>>()?;
        Ok(Count {
            value,
            engine: Engine::Split,
            kernel: Kernel::Portable,
            processors: Processors::of(1),
            elapsed: began.elapsed(),
        })
    }
}
