//! The memory budget, and how it is shared among threads.

use super::tasks::most_busy;
use crate::error::{Error, Result};
use crate::plan::{Memory, Work};
use crate::run::machine::Machine;
use crate::run::notice::Notice;
use crate::run::options::Options;

/// Any machine has this much to spare, so a run that needs no more does not spend time on asking.
const MODEST_MEMORY: u64 = 32 << 20;

/// The share of the free memory that a run takes at most, unless it is told otherwise.
const DEFAULT_MEMORY_SHARE: f64 = 0.8;

/// About what the plan and the list of work hold for each unit. It adds up on the biggest boards.
pub(crate) const BYTES_PER_UNIT: u64 = 64;

/// The threads that a run can have within its budget, and the bytes for each.
pub(crate) fn share_out(options: &Options, plan: &dyn Work) -> Result<(usize, u64)> {
    let (wanted, need) = (options.chosen_threads()?, plan.memory());
    let busy = most_busy(plan, wanted);
    let ample = need.most * busy as u64 + shared_bytes(plan);
    let default = || if ample <= MODEST_MEMORY { None } else { default_budget() };
    let budget = options.memory.or_else(default).unwrap_or(ample);
    let (fitting, memory) = divide(budget, shared_bytes(plan), need, busy)?;
    if fitting < busy {
        options.notify(&Notice::FewerThreads(fitting));
    }
    Ok((if fitting < busy { fitting } else { wanted }, memory))
}

/// The bytes that a run takes at most on this machine, unless it is told otherwise.
pub(crate) fn default_budget() -> Option<u64> {
    Machine::memory().map(|free| (free as f64 * DEFAULT_MEMORY_SHARE) as u64)
}

/// The bytes that all threads share.
pub(crate) fn shared_bytes(plan: &dyn Work) -> u64 {
    plan.units() as u64 * BYTES_PER_UNIT
}

/// How many of `threads` fit in a budget beside the `shared` bytes, and the bytes for each.
fn divide(budget: u64, shared: u64, need: Memory, threads: usize) -> Result<(usize, u64)> {
    let room = budget.saturating_sub(shared);
    match room.checked_div(need.least).unwrap_or(u64::MAX).min(threads as u64) {
        0 => Err(Error::Memory { budget, least: shared + need.least }),
        fitting => Ok((fitting as usize, need.most.min(room / fitting))),
    }
}
