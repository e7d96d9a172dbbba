//! The memory budget, and how it is shared among threads and among the calls of a series.

use std::error::Error as StdError;
use std::iter::successors;

use crate::error::{Error, Result};
use crate::plan::{Memory, Work};
use crate::run::feedback::Notice;
use crate::run::machine::{Limits, Machine};
use crate::run::options::Options;

/// Any machine or job has this much to spare, so a run that needs no more does not spend time on asking.
const MODEST_MEMORY: u64 = 4 << 20;

/// The share of the free memory that a run takes at most, unless it is told otherwise. Under a limit it never takes more.
const MEMORY_SHARE: f64 = 0.8;

/// The same for free addresses, of which an allocator needs more: it rounds blocks up, and moves those that grow.
const ADDRESS_SHARE: f64 = 0.5;

/// What a thread is charged against that share for its stack of 2 MiB, and the small blocks that no plan counts.
const THREAD_ADDRESSES: u64 = 3 << 20;

/// What a thread is charged for the same against a limit on memory, where only the bytes that it touches count.
const THREAD_MEMORY: u64 = 512 << 10;

/// What a caller's own thread takes beside its count: two stacks, and the allocator's pages.
const CALLER_BYTES: u64 = 4 << 20;

/// No count needs this much on one thread, so such a budget is not worth the planning that a check takes.
const PLENTY: u64 = 1 << 30;

/// About what the plan and the list of work hold for each unit. It adds up on the biggest boards.
pub(crate) const BYTES_PER_UNIT: u64 = 64;

impl Options {
    /// Refuses, before the first of a series of calls, a [budget](Self::memory) that is too small for any of them. The
    /// [`Error::Memory`] names a minimum that does for all.
    ///
    /// `call` is tried on each stage with a budget of nothing, so it does no work. Any other error that it has is left
    /// for the real call to find.
    ///
    /// ```
    /// use nqueens::{Board, Error, Options};
    ///
    /// let count = |size, options: &Options| options.count(&Board::new(size)?);
    /// let Err(Error::Memory { least, .. }) = Options::new().memory(1000).check_memory(8..=16, count) else { panic!() };
    /// assert!(Options::new().memory(least - 1).check_memory(8..=16, count).is_err());
    /// assert_eq!(count(16, &Options::new().memory(least))?.value(), 14_772_512);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn check_memory<S, T, E: AsRef<dyn StdError>>(
        &self,
        stages: impl IntoIterator<Item = S>,
        call: impl Fn(S, &Self) -> Result<T, E>,
    ) -> Result<()> {
        match self.memory.filter(|&budget| budget < PLENTY).map(|budget| (budget, self.least_for(stages, call))) {
            Some((budget, least)) if budget < least => Err(Error::Memory { budget, least }),
            _ => Ok(()),
        }
    }

    /// The options for each of several `callers` that make such calls at once. They share this budget, and what the
    /// machine has free. Shares that are too small are refused as by [`check_memory`](Self::check_memory).
    pub fn divide_memory<S, T, E: AsRef<dyn StdError>>(
        mut self,
        callers: usize,
        stages: impl IntoIterator<Item = S>,
        call: impl Fn(S, &Self) -> Result<T, E>,
    ) -> Result<Self> {
        let (least, callers) = (self.least_for(stages, call), callers.max(1) as u64);
        let each = |(budget, overhead): (u64, u64)| {
            let each = (budget / callers).checked_sub(overhead).filter(|&each| each >= least);
            each.ok_or(Error::Memory { budget, least: (least + overhead).saturating_mul(callers) })
        };
        // Half is left, since each call in its turn asks how much is free.
        let budgets = [Machine::memory().map(|free| (free / 2, CALLER_BYTES)), self.memory.map(|budget| (budget, 0))];
        self.memory = budgets.into_iter().flatten().map(each).collect::<Result<Vec<_>>>()?.into_iter().min();
        Ok(self)
    }

    /// The smallest budget in which every stage runs.
    pub(crate) fn least_for<S, T, E: AsRef<dyn StdError>>(
        &self,
        stages: impl IntoIterator<Item = S>,
        call: impl Fn(S, &Self) -> Result<T, E>,
    ) -> u64 {
        let nothing = self.clone().memory(0).on_progress(|_| {}).on_notice(|_| {});
        let need = |stage| {
            let error = call(stage, &nothing).err()?;
            match successors(Some(error.as_ref()), |&error| error.source()).find_map(|error| error.downcast_ref())? {
                &Error::Memory { least, .. } => Some(least),
                _ => None,
            }
        };
        stages.into_iter().filter_map(need).max().unwrap_or(0)
    }
}

/// Lets a function take this error and those that wrap it, such as `Box<dyn Error>`, alike.
impl AsRef<dyn StdError> for Error {
    fn as_ref(&self) -> &(dyn StdError + 'static) {
        self
    }
}

/// Bytes that a run must keep within.
struct Budget {
    bytes: u64,
    /// What each thread takes from them before it holds anything.
    overhead: u64,
    /// The limit on the process that they come from, if they do.
    limit: Option<&'static str>,
}

impl Budget {
    /// All that hold for a run which could use `ample` bytes.
    fn all(options: &Options, ample: u64) -> impl Iterator<Item = Self> {
        let limits = (!options.is_projected).then(Limits::of_this_process);
        let addresses = limits.as_ref().and_then(Limits::addresses).map(|room| Self {
            bytes: share(room, ADDRESS_SHARE),
            overhead: THREAD_ADDRESSES,
            limit: Some("the limit on address space (ulimit -v or -d)"),
        });
        let is_large = ample > MODEST_MEMORY;
        let memory = limits.filter(|_| is_large).and_then(|limits| limits.memory()).map(|room| Self {
            bytes: share(room, MEMORY_SHARE),
            overhead: THREAD_MEMORY,
            limit: Some("the limit of the container or batch job"),
        });
        let default = || is_large.then(Machine::available_memory)?.map(|free| share(free, MEMORY_SHARE));
        let own = options.memory.or_else(default).map(|bytes| Self { bytes, overhead: 0, limit: None });
        [addresses, memory, own].into_iter().flatten()
    }

    /// The threads that fit beside the `shared` bytes, if each holds `held`.
    fn threads(&self, shared: u64, held: u64) -> u64 {
        self.bytes.checked_sub(shared).map_or(0, |room| room.checked_div(held + self.overhead).unwrap_or(u64::MAX))
    }
}

fn share(bytes: u64, share: f64) -> u64 {
    (bytes as f64 * share) as u64
}

/// How many of `threads` fit in every budget beside the `shared` bytes, and the bytes for each.
pub(crate) fn fit(options: &Options, shared: u64, need: Memory, threads: usize) -> Result<(usize, u64)> {
    let budgets = Vec::from_iter(Budget::all(options, shared + (need.most + THREAD_MEMORY) * threads as u64));
    if let Some(short) = budgets.iter().find(|budget| budget.threads(shared, need.least) == 0) {
        short.limit.inspect(|limit| options.notify(&Notice::MemoryLimit(limit)));
        return Err(Error::Memory { budget: short.bytes, least: shared + need.least + short.overhead });
    }
    let fitting = budgets.iter().map(|budget| budget.threads(shared, need.least)).fold(threads as u64, u64::min);
    if fitting < threads as u64 {
        options.notify(&Notice::FewerThreads(fitting as usize));
    }
    let each =
        budgets.iter().map(|budget| (budget.bytes.saturating_sub(shared) / fitting).saturating_sub(budget.overhead));
    Ok((fitting as usize, each.fold(need.most, u64::min)))
}

/// The bytes that a run takes at most on this machine, unless it is told otherwise.
pub(crate) fn default_budget() -> Option<u64> {
    Machine::memory().map(|free| share(free, MEMORY_SHARE))
}

/// The bytes that all threads share.
pub(crate) fn shared_bytes(plan: &dyn Work) -> u64 {
    plan.units() as u64 * BYTES_PER_UNIT
}

/// The smallest budget in which a plan runs.
pub(crate) fn least_memory(plan: &dyn Work) -> u64 {
    shared_bytes(plan) + plan.memory().least
}
