//! The cost of a count, from a timed sample of its units.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::machine::Machine;
use super::notice::Notice;
use super::options::Options;
use super::projection::{Draws, Projection, Times};
use super::scheduler::{Scheduler, default_budget};
use super::shard::Shard;
use crate::error::Result;
use crate::hash;
use crate::plan::Work;
use crate::problem::Board;
use crate::timing::Timing;
use crate::types::{Device, Engine, Kernel, OpenClDevice};

/// One unit may take this share of the budget, so that each thread times a good number of them.
const ALLOWANCE: f64 = 1.0 / 24.0;

/// After this many times its budget, an estimate makes do with what it has. That leaves its threads time to stop.
const PATIENCE: f64 = 1.5;

/// Nor does it give up sooner than this, so that a tiny budget on a busy machine still gets its sample.
const LEAST_PATIENCE: Duration = Duration::from_millis(700);

/// What a count would cost on this kind of machine.
///
/// ```
/// use std::time::Duration;
///
/// use nqueens::{Board, Engine, Options};
///
/// let options = Options::new().engine(Engine::Backtrack).threads(1);
/// let estimate = |size| options.estimate(&Board::new(size)?, Duration::from_millis(200));
///
/// // Both were sampled for as long, but ten more queens are some billion times the work.
/// let (small, big) = (estimate(14)?, estimate(24)?);
/// assert!(big.core_seconds > 1e6 * small.core_seconds);
/// assert!(0 < big.sampled && big.sampled < big.units);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Estimate {
    /// The time on one core, or on the first device if the CPU does not count.
    pub core_seconds: f64,
    /// The low end of an interval of about 95% around that.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// The time on `threads` threads that are each as fast as those that took the sample, with the `devices`.
    pub wall_seconds: f64,
    /// The most bytes that the count holds on those threads.
    pub memory: u64,
    /// The threads that the count would have.
    pub threads: usize,
    /// The OpenCL devices that it would have.
    pub devices: Vec<OpenClDevice>,
    /// The engine that was timed.
    pub engine: Engine,
    /// The kernel that was timed.
    pub kernel: Kernel,
    /// The number of units in the count, or in its shard.
    pub units: usize,
    /// How many of them were timed, in whole or in part.
    pub sampled: usize,
}

impl Options {
    /// Times a sample of a count's real work for about `budget`, planning included.
    ///
    /// If that is too short for a sound estimate, it goes on, with [`Notice::OverBudget`]. On the CPU it still ends
    /// within twice the budget, or about a second if that is longer, with [`Notice::FewSamples`] and a wide interval.
    ///
    /// The options may name more threads than this machine has, up to [`MAX_ESTIMATE_THREADS`](crate::MAX_ESTIMATE_THREADS),
    /// to see what a bigger one would do. Unless they limit memory, that one is taken to have as much for each thread as
    /// this one.
    pub fn estimate(&self, board: &Board, budget: Duration) -> Result<Estimate> {
        self.estimate_shard(board, Shard::WHOLE, budget)
    }

    /// The same for one shard of the count, from a sample of its own units.
    pub fn estimate_shard(&self, board: &Board, shard: Shard, budget: Duration) -> Result<Estimate> {
        let plan = self.chosen_plan(board)?;
        let guess = (plan.seconds)(board.problem()) / shard.count as f64;
        self.estimate_plan(plan.engine, || (plan.make)(board.problem()), shard, guess, budget)
    }

    /// The `guess` at the core time stands in if no unit can be timed.
    pub(super) fn estimate_plan(
        &self,
        engine: Engine,
        plan: impl FnOnce() -> Box<dyn Work>,
        shard: Shard,
        guess: f64,
        budget: Duration,
    ) -> Result<Estimate> {
        let (began, timing) = (Instant::now(), Timing::sampling(budget, 0));
        let plan = plan();
        let (plan, units) = (plan.as_ref(), shard.units(plan.as_ref()));
        let planning = timing.read().as_secs_f64();
        let scheduler = Scheduler::new(&self.with_memory_to_scale()?, plan)?;

        // The CPU and the devices are timed in turn, and their speeds add up.
        let (draws, parts, mut projections) = (Draws::new(plan, &units), scheduler.parts(), Vec::new());
        for (turn, part) in (1..).zip(&parts) {
            let share = budget / parts.len() as u32;
            let times = self.time_units(part, plan, &draws, (began, share * turn), share.mul_f64(ALLOWANCE))?;
            if !draws.are_enough(&times) {
                self.notify(&Notice::FewSamples(times.len()));
            }
            projections.push(draws.project(plan, &times, part.processors.threads, guess));
        }
        let speed: f64 = projections.iter().map(|projection| projection.wall.recip()).sum();
        let Projection { work, spread, sampled, .. } = projections[0];

        let core_seconds = planning + work;
        Ok(Estimate {
            core_seconds,
            low: core_seconds / spread,
            high: core_seconds * spread,
            wall_seconds: planning + speed.recip(),
            memory: scheduler.peak_memory(plan),
            threads: scheduler.processors.threads,
            devices: scheduler.processors.devices,
            engine,
            kernel: self.chosen_kernel(),
            units: units.len(),
            sampled,
        })
    }

    fn with_memory_to_scale(&self) -> Result<Self> {
        let mut options = self.clone();
        options.is_projected = true;
        let scale = options.chosen_threads()?.div_ceil(Machine::threads()) as u64;
        let memory = self.memory.or_else(|| Some(default_budget()?.saturating_mul(scale)));
        Ok(memory.into_iter().fold(options, Self::memory))
    }

    /// Times the units that were drawn, each once and in order, until the budget is spent.
    fn time_units(
        &self,
        scheduler: &Scheduler,
        plan: &dyn Work,
        draws: &Draws,
        (began, budget): (Instant, Duration),
        allowance: Duration,
    ) -> Result<Times> {
        let (mut times, mut has_warned) = (Times::new(), false);
        let mut scheduler = scheduler.limited_to(Machine::threads());
        if scheduler.processors.devices.is_empty() {
            let options = self.clone().device(Device::Cpu).threads(scheduler.threads);
            scheduler = Scheduler::new(&options.memory(scheduler.peak_memory(plan)), plan)?;
        }
        // The guess that stands in for a sample knows nothing of devices, which must first build their kernels.
        let patience = (budget.as_secs_f64() * PATIENCE).max(LEAST_PATIENCE.as_secs_f64());
        let must_end = || scheduler.processors.devices.is_empty() && began.elapsed().as_secs_f64() >= patience;
        scheduler.spread_on_workers(
            plan,
            &draws.distinct(),
            |worker, &unit, cancel| {
                let is_wanted = began.elapsed() < budget || draws.needed().contains(&unit);
                let mut timing = Timing::sampling(allowance, hash::pick(unit));
                is_wanted.then(|| worker.time(unit, &mut timing, cancel).map(|()| (unit, timing.read()))).transpose()
            },
            |batch| {
                times.extend(batch.into_iter().flatten());
                if began.elapsed() < budget {
                    return Ok(ControlFlow::Continue(()));
                }
                if draws.are_enough(&times) || must_end() {
                    return Ok(ControlFlow::Break(()));
                }
                if !std::mem::replace(&mut has_warned, true) {
                    self.notify(&Notice::OverBudget);
                }
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(times)
    }
}
