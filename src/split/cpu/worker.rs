//! One thread's evaluation of tasks.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use super::cells::CellCounter;
use super::extrapolation::Extrapolation;
use super::joins::{Batch, Limits, Workspace};
use super::method::{Method, memory};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Alone, Crew, Outcome, Task, Worker};
use crate::simd::{Isa, Simd, dispatch};
use crate::split::model::{CellLabels, Class, RowSet, cut};
use crate::split::plan::{RowSetPlan, picked};

/// A prime above any unit's number of cells. Steps of this length visit each cell once, in an order that mixes cheap
/// and costly ones, so any stretch of it is a fair share of the unit.
const CELL_STEP: u64 = 2_654_435_761;

/// Picks the method for a class.
pub(crate) type Rule = fn(Class, Isa) -> Method;

/// A worker that holds at most this many bytes.
pub(crate) fn worker(units: &dyn RowSetPlan, rule: Rule, isa: Isa, bytes: u64) -> Box<dyn Worker + '_> {
    let limits = Limits::new(bytes.min(memory(units.problem()).most) as usize);
    dispatch!(isa, simd => {
        Box::new(SplitWorker { units, rule, isa, simd, limits, space: None, counter: None, labels: HashMap::new() })
    })
}

/// It holds the buffers of one method at a time.
struct SplitWorker<'a, S: Simd> {
    units: &'a dyn RowSetPlan,
    rule: Rule,
    isa: Isa,
    simd: S,
    limits: Limits,
    space: Option<Workspace<S>>,
    counter: Option<CellCounter<S>>,
    /// By the size of the class.
    labels: HashMap<usize, CellLabels<'a>>,
}

/// A task, with what both methods need to know of it.
struct Input<'a, 'c> {
    task: Task,
    class: Class<'a>,
    /// Those of the whole unit.
    sets: Vec<RowSet>,
    witness: RowSet,
    cancel: &'c Cancel,
}

impl<'a, S: Simd> SplitWorker<'a, S> {
    fn run(
        &mut self,
        task: Task,
        pick: u64,
        timing: &mut Extrapolation,
        crew: &dyn Crew,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let (problem, outline) = (self.units.problem(), self.units.outline(task.unit));
        let sets = self.units.row_sets(task.unit);
        let input =
            Input { task, class: Class::new(problem, outline.size), witness: picked(&sets, pick), sets, cancel };
        match (self.rule)(input.class, self.isa) {
            Method::Joins => self.join(input, timing, crew),
            Method::Cells => self.search(input, timing),
        }
    }

    /// The unit's families are dealt to its tasks in turn.
    fn join(&mut self, input: Input, timing: &mut Extrapolation, crew: &dyn Crew) -> Result<Outcome> {
        let Input { task, class, mut sets, witness, cancel } = input;
        self.counter = None;
        let space = self.space.get_or_insert_with(Workspace::new);
        let families = BTreeSet::from_iter(sets.iter().map(|set| set.even));
        let own = BTreeSet::from_iter(families.into_iter().skip(task.index).step_by(task.of));
        sets.retain(|set| own.contains(&set.even));

        let halves = Vec::from_iter(sets.chunk_by(|a, b| a.odd == b.odd));
        let bands = Vec::from_iter(cut(0..halves.len(), self.limits.halves(class)));
        let mut outcome = Outcome::default();
        timing.work_through(bands.len(), |timing, done| {
            let sets = halves[bands[done].clone()].concat();
            let batch = Batch { witness: Some(witness), ..Batch::new(self.simd, class, &sets, self.limits, cancel) };
            outcome += batch.evaluate(space, timing, crew)?.outcome;
            Ok(1)
        })?;
        Ok(outcome)
    }

    /// Each task takes a stretch of the unit's cells.
    fn search(&mut self, input: Input<'a, '_>, timing: &mut Extrapolation) -> Result<Outcome> {
        let Input { task, class, sets, witness, cancel } = input;
        self.space = None;
        let counter = self.counter.get_or_insert_with(|| CellCounter::new(self.simd));
        let labels = self.labels.entry(sets[0].odd.count_ones() as usize).or_insert_with(|| CellLabels::new(class));
        let cells = labels.cells(&sets);
        let len = cells.len() as u64;
        let [first, end] = [task.index, task.index + 1].map(|index| index as u64 * len / task.of as u64);
        let start = first + timing.turning(cells.len()) as u64;

        let mut outcome = Outcome::default();
        timing.work_through((end - first) as usize, |_, done| {
            // A sample's step is not over until it has met some real work.
            let number = |step: u64| ((start + step) * CELL_STEP % len) as usize;
            let left = (done as u64..end - first).map(|step| cells.get(number(step)));
            let Some((skipped, cell)) = left.enumerate().find_map(|(skipped, cell)| Some((skipped, cell?))) else {
                return Ok((end - first) as usize - done);
            };
            cancel.check()?;
            let value = counter.value(cell, cancel)?;
            outcome += Outcome { value, witness: if cell.set == witness { value } else { 0 } };
            Ok(skipped + 1)
        })?;
        Ok(outcome)
    }
}

impl<S: Simd> Worker for SplitWorker<'_, S> {
    fn evaluate(&mut self, task: Task, pick: u64, cancel: &Cancel) -> Result<Outcome> {
        self.evaluate_with(task, pick, &Alone, cancel)
    }

    fn evaluate_with(&mut self, task: Task, pick: u64, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        self.run(task, pick, &mut Extrapolation::unlimited(), crew, cancel)
    }

    fn time(&mut self, unit: usize, seed: u64, allowance: Duration, cancel: &Cancel) -> Result<Duration> {
        let mut timing = Extrapolation::sampling(allowance, seed);
        self.run(Task::whole(unit), seed, &mut timing, &Alone, cancel)?;
        Ok(timing.read())
    }
}
