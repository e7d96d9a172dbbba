//! The cost of a count, from a timed sample of its units.
//!
//! Weights are only roughly proportional to time. So units are drawn in proportion to their weight, and the mean time
//! per weight of the sample is scaled up to the weight of the plan. The draws fall on ever finer even grids over the
//! units, so the sample is stratified from the heaviest to the lightest wherever the budget ends it.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::machine::Machine;
use super::notice::Notice;
use super::options::Options;
use super::registry::chosen_plan;
use super::scheduler::{Scheduler, default_budget};
use crate::error::Result;
use crate::hash;
use crate::plan::Work;
use crate::problem::Board;
use crate::terms::{Device, Engine, Kernel, OpenClDevice};

/// With fewer draws there is no telling how good the estimate is, so these are timed whatever the budget.
const LEAST_DRAWS: usize = 8;

/// More draws would not make up for the noise of the machine.
const MOST_DRAWS: usize = 4096;

/// One unit may take this share of the budget, so that each thread times a good number of them.
const ALLOWANCE: f64 = 1.0 / 24.0;

/// How far the pace of a machine over hours may differ from that over seconds, as a share.
const MACHINE_NOISE: f64 = 0.08;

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
    /// The number of units in the count.
    pub units: usize,
    /// How many of them were timed, in whole or in part.
    pub sampled: usize,
}

impl Options {
    /// Times a sample of a count's real work for about `budget`. If that is too short for any estimate, it goes on, with
    /// [`Notice::OverBudget`].
    ///
    /// The options may name more threads than this machine has, to see what a bigger one would do. Unless they
    /// limit memory, that one is taken to have as much for each thread as this one.
    pub fn estimate(&self, board: &Board, budget: Duration) -> Result<Estimate> {
        let engine = self.chosen_engine(board)?;
        self.estimate_plan(engine, || chosen_plan(engine, board.problem()), budget)
    }

    pub(super) fn estimate_plan(
        &self,
        engine: Engine,
        plan: impl FnOnce() -> Box<dyn Work>,
        budget: Duration,
    ) -> Result<Estimate> {
        let began = Instant::now();
        let plan = plan();
        let (plan, planning) = (plan.as_ref(), began.elapsed().as_secs_f64());
        let scheduler = Scheduler::new(&self.with_memory_to_scale()?, plan)?;

        // The parts of the crew are timed in turn, and their speeds add up.
        let (draws, parts, mut projections) = (draws(plan), scheduler.parts(), Vec::new());
        for (turn, part) in (1..).zip(&parts) {
            let share = budget / parts.len() as u32;
            let times = self.time_units(part, plan, &draws, (began, share * turn), share.mul_f64(ALLOWANCE))?;
            projections.push(Projection::new(plan, &draws, &times, part.crew.threads));
        }
        let speed: f64 = projections.iter().map(|projection| projection.wall.recip()).sum();
        let Projection { work, error, sampled, .. } = projections[0];

        let (core_seconds, spread) = (planning + work, 1.0 + (2.0 * error).hypot(MACHINE_NOISE));
        Ok(Estimate {
            core_seconds,
            low: core_seconds / spread,
            high: core_seconds * spread,
            wall_seconds: planning + speed.recip(),
            memory: scheduler.peak_memory(plan),
            threads: scheduler.crew.threads,
            devices: scheduler.crew.devices,
            engine,
            kernel: self.chosen_kernel(),
            units: plan.units(),
            sampled,
        })
    }

    fn with_memory_to_scale(&self) -> Result<Self> {
        let scale = self.chosen_threads()?.div_ceil(Machine::threads()) as u64;
        let memory = self.memory.or_else(|| Some(default_budget()?.saturating_mul(scale)));
        let mut options = memory.into_iter().fold(self.clone(), Self::memory);
        options.is_projected = true;
        Ok(options)
    }

    /// Times the units that were drawn, each once and in order, until the budget is spent.
    fn time_units(
        &self,
        scheduler: &Scheduler,
        plan: &dyn Work,
        draws: &[usize],
        (began, budget): (Instant, Duration),
        allowance: Duration,
    ) -> Result<HashMap<usize, Duration>> {
        let mut seen = HashSet::new();
        let units = Vec::from_iter(draws.iter().copied().filter(|&unit| seen.insert(unit)));
        let (mut times, mut has_warned) = (HashMap::new(), false);
        let mut scheduler = scheduler.limited_to(Machine::threads());
        if scheduler.crew.devices.is_empty() {
            let options = self.clone().device(Device::Cpu).threads(scheduler.threads);
            scheduler = Scheduler::new(&options.memory(scheduler.peak_memory(plan)), plan)?;
        }
        scheduler.spread_on_workers(
            plan,
            &units,
            |worker, &unit, cancel| Ok((unit, worker.time(unit, hash::pick(unit), allowance, cancel)?)),
            |batch| {
                times.extend(batch);
                if began.elapsed() < budget {
                    return Ok(ControlFlow::Continue(()));
                }
                if draws.iter().take(LEAST_DRAWS).all(|unit| times.contains_key(unit)) {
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

/// The seconds that the CPU or one device would take for a whole plan.
#[derive(Clone, Copy)]
struct Projection {
    /// On one core, or on the device.
    work: f64,
    /// The standard error of that, as a share of it.
    error: f64,
    wall: f64,
    sampled: usize,
}

impl Projection {
    /// From the times of units on one of these threads, or on a device if there are none.
    fn new(plan: &dyn Work, draws: &[usize], times: &HashMap<usize, Duration>, threads: usize) -> Self {
        let timed = |&unit: &usize| Some((unit, times.get(&unit)?.as_secs_f64() / plan.weight(unit) as f64));
        let (pace, error) = mean_and_error(draws.iter().map_while(timed).collect());
        let work = pace * (0..plan.units()).map(|unit| plan.weight(unit) as f64).sum::<f64>();
        let heaviest_unit = if plan.units() == 0 { 0.0 } else { pace * plan.weight(0) as f64 };
        let longest_unit = times.values().map(Duration::as_secs_f64).fold(heaviest_unit, f64::max).min(work);
        Self { work, error, wall: longest_unit.max(work / threads.max(1) as f64), sampled: times.len() }
    }
}

/// Units drawn in proportion to their weight, by van der Corput's sequence with a fixed seed for its shift.
fn draws(plan: &dyn Work) -> Vec<usize> {
    let running_sum = |sum: &mut f64, unit| {
        *sum += plan.weight(unit) as f64;
        Some(*sum)
    };
    let ends = Vec::from_iter((0..plan.units()).scan(0.0, running_sum));
    let Some((total, inner_ends)) = ends.split_last() else { return Vec::new() };
    let point = |draw: usize| hash::fraction((draw as u64).reverse_bits().wrapping_add(hash::mix(0))) * total;
    (0..MOST_DRAWS).map(point).map(|point| inner_ends.partition_point(|&end| end <= point)).collect()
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
