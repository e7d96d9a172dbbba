//! The memory budget, and how it is shared among threads.

use super::tasks::most_busy;
use crate::error::{Error, Result};
use crate::plan::{Memory, Work};
use crate::run::limits::Limits;
use crate::run::machine::Machine;
use crate::run::notice::Notice;
use crate::run::options::Options;

/// Any machine or job has this much to spare, so a run that needs no more does not spend time on asking.
const MODEST_MEMORY: u64 = 4 << 20;

/// The share of the free memory that a run takes at most, unless it is told otherwise. Under a limit it never takes more.
const MEMORY_SHARE: f64 = 0.8;

/// The same for free addresses, of which an allocator needs more: it rounds blocks up, and moves those that grow.
const ADDRESS_SHARE: f64 = 0.5;

/// What a thread is charged against that share for its stack of 2 MiB, and the allocator's pages that only it can use.
const THREAD_ADDRESSES: u64 = 3 << 20;

/// What a thread is charged for the same against a limit on memory, where only the bytes that it touches count.
const THREAD_MEMORY: u64 = 512 << 10;

/// About what the plan and the list of work hold for each unit. It adds up on the biggest boards.
pub(crate) const BYTES_PER_UNIT: u64 = 64;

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
        self.bytes.saturating_sub(shared).checked_div(held + self.overhead).unwrap_or(u64::MAX)
    }
}

fn share(bytes: u64, share: f64) -> u64 {
    (bytes as f64 * share) as u64
}

/// The threads that a run can have within its budget beside what devices hold, and the bytes for each.
pub(crate) fn share_out(options: &Options, plan: &dyn Work, for_devices: u64) -> Result<(usize, u64)> {
    let wanted = options.chosen_threads()?;
    let busy = most_busy(plan, wanted);
    let (fitting, memory) = fit(options, shared_bytes(plan) + for_devices, plan.memory(), busy)?;
    Ok((if fitting < busy { fitting } else { wanted }, memory))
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
