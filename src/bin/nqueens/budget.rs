//! The memory budget of a command that makes several counts. If it is too small, the command refuses before the first,
//! and names a minimum that does for all.

use nqueens::{Error, Machine, Options};

/// What a thread of the command's own takes beside its count: two stacks, and the allocator's pages.
const THREAD_BYTES: u64 = 4 << 20;

/// No count needs this much on one thread, so such a budget is not worth the planning that a check takes.
const PLENTY: u64 = 1 << 30;

/// The smallest budget in which every stage runs. None does any work, since each is refused a budget of nothing.
pub fn least<S, T>(stages: impl Iterator<Item = S>, run: impl Fn(S, &Options) -> anyhow::Result<T>) -> u64 {
    let nothing = Options::new().memory(0);
    let need = |stage| match run(stage, &nothing).err()?.downcast_ref() {
        Some(&Error::Memory { least, .. }) => Some(least),
        _ => None,
    };
    stages.filter_map(need).max().unwrap_or(0)
}

/// Refuses a budget that is below the least.
pub fn check(budget: Option<u64>, least: impl FnOnce() -> u64) -> Result<(), Error> {
    match budget.filter(|&budget| budget < PLENTY).map(|budget| (budget, least())) {
        Some((budget, least)) if budget < least => Err(Error::Memory { budget, least }),
        _ => Ok(()),
    }
}

/// The budget of each of some threads that count at once and on their own, and need `least` each.
pub fn for_each_of(threads: usize, budget: Option<u64>, least: u64) -> Result<Option<u64>, Error> {
    let share = |(budget, overhead): (u64, u64)| {
        let each = (budget / threads as u64).checked_sub(overhead).filter(|&each| each >= least);
        each.ok_or(Error::Memory { budget, least: (least + overhead) * threads as u64 })
    };
    // Half is left, since each count in its turn asks how much is free.
    let budgets = [Machine::memory().map(|free| (free / 2, THREAD_BYTES)), budget.map(|budget| (budget, 0))];
    let shares = budgets.into_iter().flatten().map(share).collect::<Result<Vec<_>, _>>()?;
    Ok(shares.into_iter().min())
}
