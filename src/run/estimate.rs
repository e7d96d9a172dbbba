//! The cost of a count, from a timed sample of its units.
//!
//! Weights are only roughly proportional to time. So units are drawn in proportion to their weight, and the mean time
//! per weight of the sample is scaled up to the weight of the work. The draws fall on ever finer even grids over the
//! units, so the sample is stratified from the heaviest to the lightest wherever the budget ends it.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::feedback::Notice;
use super::machine::Machine;
use super::options::Options;
use super::scheduler::{Scheduler, default_budget, room_in};
use super::shard::Shard;
use crate::error::Result;
use crate::hash;
use crate::plan::Work;
use crate::problem::Board;
use crate::timing::Timing;
use crate::types::{Device, Engine, Kernel, OpenClDevice};

/// One unit may take this share of the budget, so that each thread times a good number of them.
const ALLOWANCE: f64 = 1.0 / 24.0;

/// A shard of only a few units gives them this share between them, since no other units even out their errors.
const FEW_UNITS_SHARE: f64 = 0.8;

/// After this many times its budget, an estimate makes do with what it has. That leaves its threads time to stop.
const PATIENCE: f64 = 1.5;

/// Nor does it give up sooner than this, so that a tiny budget on a busy machine still gets its sample.
const MIN_PATIENCE: Duration = Duration::from_millis(700);

/// What a count would cost on this kind of machine.
///
/// ```
/// use std::time::Duration;
///
/// use nqueens::{Board, Engine, Options};
///
/// let options = Options::new().engine(Engine::Backtrack).threads(1);
/// let estimate = options.estimate(&Board::new(24)?, Duration::from_millis(200))?;
/// println!("{:.0} hours, from {} of {} units", estimate.core_seconds / 3600.0, estimate.sampled, estimate.units);
/// assert!(estimate.low < estimate.core_seconds && estimate.core_seconds < estimate.high);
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
        let chosen = self.chosen_plan(board)?;
        let guess = (chosen.seconds)(board.problem()) / shard.count as f64;
        let (began, timing) = (Instant::now(), Timing::sampling(budget, 0));
        let plan = (chosen.make)(board.problem());
        let units = shard.units(plan.as_ref());
        self.estimate_units(chosen.engine, plan.as_ref(), &units, timing.read().as_secs_f64(), guess, (began, budget))
    }

    /// The `planning` took so many seconds. The `guess` at the core time stands in if no unit can be timed.
    pub(super) fn estimate_units(
        &self,
        engine: Engine,
        plan: &dyn Work,
        units: &[usize],
        planning: f64,
        guess: f64,
        (began, budget): (Instant, Duration),
    ) -> Result<Estimate> {
        let scheduler = Scheduler::new(&self.with_memory_to_scale()?, plan)?;

        // The CPU and the devices are timed in turn, and their speeds add up.
        let (draws, parts, mut projections) = (Draws::new(plan, units), scheduler.parts(), Vec::new());
        for (turn, part) in (1..).zip(&parts) {
            let share = budget / parts.len() as u32;
            let allowance = share.mul_f64(ALLOWANCE.max(FEW_UNITS_SHARE / units.len().max(1) as f64));
            let times = self.time_units(part, plan, &draws, (began, share * turn), allowance)?;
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
        let mut scheduler = scheduler.clone();
        if scheduler.processors.devices.is_empty() {
            scheduler.threads = scheduler.threads.min(Machine::threads());
            let options = self.clone().device(Device::Cpu).threads(scheduler.threads);
            scheduler = Scheduler::new(&options.memory(scheduler.peak_memory(plan)), plan)?;
        }
        // The guess that stands in for a sample knows nothing of devices, which must first build their kernels.
        let patience = (budget.as_secs_f64() * PATIENCE).max(MIN_PATIENCE.as_secs_f64());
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

/// With fewer draws there is no telling from the sample how good it is.
const MIN_DRAWS: usize = 8;

/// More draws would not make up for the noise of the machine.
const MAX_DRAWS: usize = 4096;

/// How far the pace of a machine over hours may differ from that over seconds, as a share.
const MACHINE_NOISE: f64 = 0.08;

/// The factor by which a projection from too few draws is taken to be out, either way.
const ROUGH_SPREAD: f64 = 3.0;

/// The same for a guess from no draw at all.
const GUESS_SPREAD: f64 = 10.0;

/// The time that each of some units took.
pub(super) type Times = HashMap<usize, Duration>;

/// Units drawn in proportion to their weight, by van der Corput's sequence with a fixed seed for its shift.
pub(super) struct Draws {
    drawn: Vec<usize>,
    /// The heaviest of all the units that they are drawn from.
    heaviest: Option<usize>,
    /// The weight of all those.
    weight: f64,
}

impl Draws {
    /// From these units of a plan, which are in order.
    pub fn new(plan: &dyn Work, units: &[usize]) -> Self {
        let running_sum = |sum: &mut f64, &unit| {
            *sum += plan.weight(unit) as f64;
            Some(*sum)
        };
        let ends = Vec::from_iter(units.iter().scan(0.0, running_sum));
        let weight = ends.last().copied().unwrap_or(0.0);
        let point = |draw: usize| hash::fraction((draw as u64).reverse_bits().wrapping_add(hash::mix(0))) * weight;
        let unit_at = |point| units.get(ends.partition_point(|&end| end <= point)).or(units.last()).copied();
        Self {
            drawn: (0..MAX_DRAWS).map(point).filter_map(unit_at).collect(),
            heaviest: units.first().copied(),
            weight,
        }
    }

    /// The units to time, each once and in order.
    pub fn distinct(&self) -> Vec<usize> {
        let mut seen = HashSet::new();
        self.drawn.iter().copied().filter(|&unit| seen.insert(unit)).collect()
    }

    /// Those that a sound projection needs.
    pub fn needed(&self) -> &[usize] {
        &self.drawn[..self.drawn.len().min(MIN_DRAWS)]
    }

    pub fn are_enough(&self, times: &Times) -> bool {
        self.needed().iter().all(|unit| times.contains_key(unit))
    }

    /// From the times of units on one of these threads, or on a device if there are none. With no times, the work is
    /// taken to be the `guess`.
    pub fn project(&self, plan: &dyn Work, times: &Times, threads: usize, guess: f64) -> Projection {
        let timed = |&unit: &usize| Some((unit, times.get(&unit)?.as_secs_f64() / plan.weight(unit) as f64));
        let (pace, spread) = if self.are_enough(times) {
            let (pace, error) = mean_and_error(self.drawn.iter().map_while(timed).collect());
            (pace, 1.0 + (2.0 * error).hypot(MACHINE_NOISE))
        } else if times.is_empty() {
            (guess / self.weight, GUESS_SPREAD)
        } else {
            (mean_and_error(self.drawn.iter().filter_map(timed).collect()).0, ROUGH_SPREAD)
        };
        let (work, threads) = (pace * self.weight, threads.max(1));

        // Threads share a unit only as far as its tasks and their crews have room.
        let heaviest = self.heaviest.map(|unit| (unit, pace * plan.weight(unit) as f64));
        let seconds = times.iter().map(|(&unit, time)| (unit, time.as_secs_f64())).chain(heaviest);
        let longest_task = seconds.map(|(unit, time)| time / room_in(plan, unit, threads) as f64).fold(0.0, f64::max);
        Projection { work, spread, wall: longest_task.clamp(work / threads as f64, work), sampled: times.len() }
    }
}

/// The seconds that the CPU or one device would take for all the work.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// On one core, or on the device.
    pub work: f64,
    /// The factor by which that may be out, either way.
    pub spread: f64,
    pub wall: f64,
    pub sampled: usize,
}

/// The mean of a sample of units' paces, and its standard error as a share of it.
///
/// Stratifying removes the trend from heavy units to light ones, so the error comes from the differences of neighbours.
fn mean_and_error(mut sample: Vec<(usize, f64)>) -> (f64, f64) {
    sample.sort_by_key(|&(unit, _)| unit);
    let size = sample.len() as f64;
    let total: f64 = sample.iter().map(|(_, pace)| pace).sum();
    if total == 0.0 {
        return (0.0, 0.0);
    }
    let squares: f64 = sample.windows(2).map(|pair| (pair[0].1 - pair[1].1).powi(2)).sum();
    let variance = squares / (2.0 * (size - 1.0).max(1.0));
    (total / size, (variance * size).sqrt() / total)
}
