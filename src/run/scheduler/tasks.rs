//! Cuts units into tasks for the threads, and puts their outcomes together again.

use std::collections::HashMap;
use std::time::Duration;

use crate::plan::{Outcome, Task, Work};

/// A task is at most a thread's share of the work that is left, over this. Weights are only rough, so a task may take
/// twice as long as expected without holding up the end.
const TASKS_LEFT_PER_THREAD: u128 = 2;

/// No task need be less than a thread's share of all the work, over this. Tasks repeat some of their unit's preparation.
const MOST_TASKS_PER_THREAD: u128 = 12;

/// A unit that has been evaluated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finished {
    pub unit: usize,
    pub outcome: Outcome,
    /// The sum of its tasks' times.
    pub time: Duration,
}

/// The sum of some units' weights.
pub(crate) fn weight(plan: &dyn Work, units: &[usize]) -> u128 {
    units.iter().map(|&unit| u128::from(plan.weight(unit))).sum()
}

/// The tasks of these units, in order. They get smaller towards the end, so that the threads finish together.
pub(crate) fn cut(plan: &dyn Work, units: &[usize], threads: usize) -> impl Iterator<Item = Task> + Send {
    let total = weight(plan, units);
    let mut left = total;
    units.iter().flat_map(move |&unit| {
        let weight = u128::from(plan.weight(unit));
        let room = (left / TASKS_LEFT_PER_THREAD).max(total / MOST_TASKS_PER_THREAD).max(1);
        let wanted = if threads == 1 { 1 } else { (weight * threads as u128).div_ceil(room) as usize };
        left -= weight;
        let of = plan.tasks(unit, wanted);
        (0..of).map(move |index| Task { unit, index, of })
    })
}

/// How many of `threads` could find work in a plan at once.
pub(crate) fn most_busy(plan: &dyn Work, threads: usize) -> usize {
    let tasks = (0..plan.units().min(threads)).map(|unit| plan.tasks(unit, threads));
    tasks.sum::<usize>().clamp(1, threads)
}

/// The units of which some tasks are done, each with their number.
#[derive(Default)]
pub(crate) struct InFlight(HashMap<usize, (usize, Finished)>);

impl InFlight {
    /// Books a task. Returns its unit if that was the last of them.
    pub fn add(&mut self, task: Task, outcome: Outcome, time: Duration) -> Option<Finished> {
        let nothing = Finished { unit: task.unit, outcome: Outcome::default(), time: Duration::ZERO };
        let (done, mut sum) = self.0.remove(&task.unit).unwrap_or((0, nothing));
        sum.outcome += outcome;
        sum.time += time;
        if done + 1 == task.of {
            return Some(sum);
        }
        self.0.insert(task.unit, (done + 1, sum));
        None
    }
}
