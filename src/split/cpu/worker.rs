//! One thread's evaluation of units.

use std::collections::BTreeSet;
use std::time::Duration;

use super::extrapolation::Extrapolation;
use super::joins::{Batch, Limits, Workspace};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Memory, Outcome, Task, Worker};
use crate::problem::Problem;
use crate::simd::{Isa, Simd, dispatch};
use crate::split::model::{Class, cut};
use crate::split::plan::{Outline, RowSetPlan, picked};

/// What a worker needs. The least covers the fixed buffers, the sources, and one label's buckets, none of which can be
/// sliced.
pub(crate) fn memory(problem: &Problem) -> Memory {
    let (least, most) = match problem.size() {
        ..=22 => (8, 52),
        23..=26 => (24, 384),
        27..=29 => (96, 384),
        _ => (384, 384),
    };
    Memory { least: least << 20, most: most << 20 }
}

/// The number of tasks for a unit.
pub(crate) fn tasks(_problem: &Problem, outline: Outline, wanted: usize) -> usize {
    wanted.min(outline.families)
}

/// A worker that holds at most this many bytes.
pub(crate) fn worker(units: &dyn RowSetPlan, isa: Isa, bytes: u64) -> Box<dyn Worker + '_> {
    let limits = Limits::new(bytes.min(memory(units.problem()).most) as usize);
    dispatch!(isa, simd => Box::new(SplitWorker { units, simd, limits, space: Workspace::new() }))
}

struct SplitWorker<'a, S: Simd> {
    units: &'a dyn RowSetPlan,
    simd: S,
    limits: Limits,
    space: Workspace<S>,
}

impl<S: Simd> SplitWorker<'_, S> {
    fn run(
        &mut self,
        task: Task,
        witness: Option<u64>,
        timing: &mut Extrapolation,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let mut sets = self.units.row_sets(task.unit);
        let class = Class::new(self.units.problem(), sets[0].odd.count_ones() as usize);
        let witness = witness.map(|pick| picked(&sets, pick));
        let families = BTreeSet::from_iter(sets.iter().map(|set| set.even));
        let own = BTreeSet::from_iter(families.into_iter().skip(task.index).step_by(task.of));
        sets.retain(|set| own.contains(&set.even));
        let halves: Vec<_> = sets.chunk_by(|a, b| a.odd == b.odd).collect();
        let (bands, mut outcome) =
            (Vec::from_iter(cut(0..halves.len(), self.limits.halves(class))), Outcome::default());
        timing.work_through(bands.len(), |timing, done| {
            let sets = halves[bands[done].clone()].concat();
            let batch = Batch { witness, ..Batch::new(self.simd, class, &sets, self.limits, cancel) };
            outcome += batch.evaluate(&mut self.space, timing)?.outcome;
            Ok(1)
        })?;
        Ok(outcome)
    }
}

impl<S: Simd> Worker for SplitWorker<'_, S> {
    fn evaluate(&mut self, task: Task, pick: u64, cancel: &Cancel) -> Result<Outcome> {
        self.run(task, Some(pick), &mut Extrapolation::unlimited(), cancel)
    }

    fn time(&mut self, unit: usize, seed: u64, allowance: Duration, cancel: &Cancel) -> Result<Duration> {
        let mut timing = Extrapolation::sampling(allowance, seed);
        self.run(Task::whole(unit), None, &mut timing, cancel)?;
        Ok(timing.read())
    }
}
