//! Counts that run from start to end in one call.

use std::time::{Duration, Instant};

use super::exact::{exact_quotient, sum};
use super::options::Options;
use super::scheduler::{Processors, Scheduler};
use crate::error::Result;
use crate::plan::Work;
use crate::problem::Board;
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
        Ok(Count {
            value,
            engine,
            kernel: self.chosen_kernel(),
            processors: scheduler.processors,
            elapsed: began.elapsed(),
        })
    }
}
