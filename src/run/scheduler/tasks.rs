//! Cuts units into tasks for the threads, and puts their outcomes together again.

use std::collections::HashMap;
use std::slice;
use std::time::Duration;

use super::processors::Processors;
use crate::plan::{Outcome, Task, Work};

/// A task is at most a thread's share of the work that is left, over this. Weights are only rough, so a task may take
/// twice as long as expected without holding up the end.
const TASKS_LEFT_PER_THREAD: u128 = 2;

/// No task need be less than a thread's share of all the work, over this. Tasks repeat some of their unit's preparation.
const MAX_TASKS_PER_THREAD: u128 = 12;

/// A unit that has been evaluated, by this run or by one that a journal tells of.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Record {
    pub unit: usize,
    pub outcome: Outcome,
    /// The sum of its threads' times.
    pub time: Duration,
    /// 0 for an ordinary record. A redo takes the round after the latest.
    pub round: u32,
}

/// The sum of some units' weights.
pub(crate) fn weight(plan: &dyn Work, units: &[usize]) -> u128 {
    units.iter().map(|&unit| u128::from(plan.weight(unit))).sum()
}

/// The tasks of some units, in order. Where the plan cuts them, they get smaller towards the end, so that the
/// threads finish together.
///
/// A unit goes either to the CPU or to the devices, whichever first has no task left.
pub(super) struct TaskQueue<'a> {
    plan: &'a dyn Work,
    processors: &'a Processors,
    units: slice::Iter<'a, usize>,
    total: u128,
    left: u128,
    /// The next task for the CPU, and that for the devices.
    next: [Option<Task>; 2],
}

impl<'a> TaskQueue<'a> {
    pub fn new(plan: &'a dyn Work, units: &'a [usize], processors: &'a Processors) -> Self {
        let total = weight(plan, units);
        let mut queue = Self { plan, processors, units: units.iter(), total, left: total, next: [None; 2] };
        // The heaviest unit is the devices', however slowly their threads start.
        if processors.feeders() > 0 {
            queue.next[1] = queue.cut_unit(true);
        }
        queue
    }

    /// The next task for the thread with this number.
    pub fn next_for(&mut self, thread: usize) -> Option<Task> {
        let is_feeder = self.processors.is_feeder(thread);
        let task = self.next[usize::from(is_feeder)].or_else(|| self.cut_unit(is_feeder))?;
        self.next[usize::from(is_feeder)] = Some(Task { index: task.index + 1, ..task }).filter(|it| it.index < it.of);
        Some(task)
    }

    /// The first task of the next unit.
    fn cut_unit(&mut self, is_for_devices: bool) -> Option<Task> {
        let unit = *self.units.next()?;
        let threads = if is_for_devices { self.processors.feeders() } else { self.processors.threads };
        let weight = u128::from(self.plan.weight(unit));
        let room = (self.left / TASKS_LEFT_PER_THREAD).max(self.total / MAX_TASKS_PER_THREAD).max(1);
        let wanted = if threads == 1 { 1 } else { (weight * threads as u128).div_ceil(room) as usize };
        self.left -= weight;
        Some(Task { unit, index: 0, of: if is_for_devices { wanted } else { self.plan.tasks(unit, wanted) } })
    }
}

/// The most threads that can work on a unit at once, in a run on `threads`.
pub(crate) fn room_in(plan: &dyn Work, unit: usize, threads: usize) -> usize {
    plan.tasks(unit, threads) * plan.crew_size(unit)
}

/// How many of `threads` could find work in a plan at once.
pub(crate) fn most_busy(plan: &dyn Work, threads: usize) -> usize {
    let add = |busy: usize, unit| Some(busy + room_in(plan, unit, threads)).filter(|&busy| busy < threads);
    (0..plan.units()).try_fold(0, add).unwrap_or(threads).max(1)
}

/// The units of which some tasks are done, each with their number.
#[derive(Default)]
pub(crate) struct InFlight(HashMap<usize, (usize, Record)>);

impl InFlight {
    /// Books a task. Returns its unit if that was the last of them.
    pub fn add(&mut self, task: Task, outcome: Outcome, time: Duration) -> Option<Record> {
        let (done, mut sum) = self.0.remove(&task.unit).unwrap_or((0, Record { unit: task.unit, ..Record::default() }));
        sum.outcome += outcome;
        sum.time += time;
        if done + 1 == task.of {
            return Some(sum);
        }
        self.0.insert(task.unit, (done + 1, sum));
        None
    }
}
