//! Counts that run from start to end in one call: of a whole board, or of one term of the colour split's sum, which
//! other programs can check.

use std::time::{Duration, Instant};

use super::options::Options;
use super::scheduler::{Processors, Scheduler};
use crate::error::{Error, Result};
use crate::plan::Work;
use crate::problem::Board;
use crate::split::{Halves, Listed, RowSetPlan};
use crate::types::{Engine, Kernel, OpenClDevice};

/// The number of ways to place `size` queens on a `size` by `size` board, counted on all threads.
///
/// ```
/// assert_eq!(nqueens::count(8)?, 92);
/// assert!(nqueens::count(33).is_err());
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn count(size: usize) -> Result<u128> {
    Ok(Options::new().count(&Board::new(size)?)?.value())
}

/// A result, and how it was reached.
///
/// ```
/// let count = nqueens::Options::new().threads(1).count(&nqueens::Board::new(8)?)?;
/// assert_eq!((count.value(), count.threads()), (92, 1));
/// println!("{} on {} in {:?}", count.engine(), count.kernel(), count.elapsed());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Count<T = u128> {
    pub(crate) value: T,
    pub(crate) engine: Engine,
    pub(crate) kernel: Kernel,
    pub(crate) processors: Processors,
    pub(crate) elapsed: Duration,
}

impl<T> Count<T> {
    /// What was counted.
    pub fn value(&self) -> T
    where
        T: Clone,
    {
        self.value.clone()
    }

    /// The engine that did the work.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The kernel that it ran on.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// The threads that could count on the CPU. A small board may have no work for some of them.
    pub fn threads(&self) -> usize {
        self.processors.threads
    }

    /// The OpenCL devices that it could use.
    pub fn devices(&self) -> &[OpenClDevice] {
        &self.processors.devices
    }

    /// The wall time of the call.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Derives another result from this one, and adds the time that takes.
    pub(crate) fn and_then<U>(self, derive: impl FnOnce(T) -> Result<U>) -> Result<Count<U>> {
        let began = Instant::now();
        let Self { value, engine, kernel, processors, elapsed } = self;
        Ok(Count { value: derive(value)?, engine, kernel, processors, elapsed: elapsed + began.elapsed() })
    }
}

impl Options {
    /// Counts the solutions of a board.
    ///
    /// ```
    /// let count = nqueens::Options::new().count(&nqueens::Board::new(12)?)?;
    /// assert_eq!(count.value(), 14_200);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn count(&self, board: &Board) -> Result<Count> {
        let plan = self.chosen_plan(board)?;
        self.count_plan(plan.engine, || Ok((plan.make)(board.problem())))
    }

    /// Makes a plan and evaluates all of it.
    pub(crate) fn count_plan(&self, engine: Engine, plan: impl FnOnce() -> Result<Box<dyn Work>>) -> Result<Count> {
        let began = Instant::now();
        let plan = plan()?;
        let scheduler = Scheduler::new(self, plan.as_ref())?;
        let mut total = 0;
        scheduler.evaluate_all(plan.as_ref(), &Vec::from_iter(0..plan.units()), &[], |batch| {
            total = sum(batch.iter().map(|finished| finished.outcome.value).chain([total]))?;
            Ok(())
        })?;
        let value = exact_quotient(total, plan.divisor())?;
        Ok(self.counted(value, engine, scheduler.processors, began))
    }

    /// A result that has just been reached under these options.
    pub(crate) fn counted<T>(&self, value: T, engine: Engine, processors: Processors, began: Instant) -> Count<T> {
        Count { value, engine, kernel: self.chosen_kernel(), processors, elapsed: began.elapsed() }
    }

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
        Ok(Count { kernel: Kernel::Portable, ..self.counted(value, Engine::Split, Processors::of(1), began) })
    }
}

/// Adds values. True ones cannot overflow, since Q(32) < 32! < 2^118, but those read from a file might.
pub(crate) fn sum(values: impl IntoIterator<Item = u128>) -> Result<u128> {
    values.into_iter().try_fold(0, u128::checked_add).ok_or(Error::Overflow)
}

/// Divides a sum that symmetry makes a multiple of `divisor`.
pub(crate) fn exact_quotient(sum: u128, divisor: u128) -> Result<u128> {
    if sum.is_multiple_of(divisor) { Ok(sum / divisor) } else { Err(Error::Remainder { sum, divisor }) }
}
