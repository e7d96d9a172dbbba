//! One thread's evaluation of tasks.

use std::collections::BTreeSet;

use super::cells::{self, CellCounter};
use super::joins::{Batch, Limits, Workspace};
use super::method::{Method, memory};
use super::stars::{Probe, StarCounter};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::plan::{Alone, Crew, Outcome, Task, Worker};
use crate::simd::{Isa, Simd, dispatch};
use crate::split::model::{Cell, CellLabels, Class, KnownLabels, Slice, UnitSets, cut};
use crate::split::plan::{Outline, RowSetPlan};
use crate::timing::Timing;

/// A prime above any unit's number of cells. Steps of this length visit each cell once, in an order that mixes cheap
/// and costly ones, so any stretch of it is a fair share of the unit.
const CELL_STEP: u64 = 2_654_435_761;

/// Picks the method for a unit.
pub(crate) type Rule = fn(Class, Outline, Isa) -> Method;

/// A worker that holds at most this many bytes.
pub(crate) fn worker(units: &dyn RowSetPlan, rule: Rule, isa: Isa, bytes: u64) -> Box<dyn Worker + '_> {
    let (limits, stars) = (Limits::new(bytes.min(memory(units).most) as usize), StarCounter::new(isa));
    dispatch!(isa, simd => {
        Box::new(SplitWorker { units, rule, isa, simd, limits, space: None, cells: None, stars, labels: Default::default() })
    })
}

/// Gives what a cell adds to the value of its row set, on a board from N = 16 up.
pub(crate) type CellValuer = Box<dyn FnMut(Cell, &Cancel) -> Result<u128>>;

/// For those who need a second opinion.
pub(crate) fn cell_valuer(isa: Isa) -> CellValuer {
    dispatch!(isa, simd => {
        let mut counter = CellCounter::new(simd);
        Box::new(move |cell: Cell, cancel: &Cancel| counter.value(cell, cancel))
    })
}

/// The value of a unit's witness by the cell search, if that applies.
pub(crate) fn by_cells(
    units: &dyn RowSetPlan,
    unit: usize,
    pick: u64,
    isa: Isa,
    cancel: &Cancel,
) -> Result<Option<u128>> {
    let unit = units.sets(unit, pick);
    if !cells::applies_to(unit.class) {
        return Ok(None);
    }
    let (labels, mut value) = (CellLabels::new(unit.class), cell_valuer(isa));
    let cells = labels.of_unit(&UnitSets { sets: vec![unit.witness], ..unit });
    (0..cells.len()).filter_map(|number| cells.get(number)).map(|cell| value(cell, cancel).map(Some)).sum()
}

/// Fails unless the cell search agrees with a probe of the stars.
pub(super) fn confirm(probe: &Probe, labels: &CellLabels, value: &mut CellValuer, cancel: &Cancel) -> Result<()> {
    let known = labels.cell(probe.set, probe.columns).map_or(Ok(0), |cell| value(cell, cancel))?;
    if known == probe.value {
        return Ok(());
    }
    let cell = format!("the cell of row set {:x} and label {:x}", probe.set.mask(), probe.columns);
    let evidence = format!("for {cell}, the star search has {} and the cell search {known}", probe.value);
    Err(Error::FailedCheck { evidence })
}

/// It holds the buffers of the joins, or those of the stars and of the cell search, which checks them.
struct SplitWorker<'a, S: Simd> {
    units: &'a dyn RowSetPlan,
    rule: Rule,
    isa: Isa,
    simd: S,
    limits: Limits,
    space: Option<Workspace<S>>,
    cells: Option<CellValuer>,
    stars: StarCounter,
    labels: KnownLabels<'a>,
}

impl<'a, S: Simd> SplitWorker<'a, S> {
    fn run(&mut self, task: Task, pick: u64, timing: &mut Timing, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        let (unit, outline) = (self.units.sets(task.unit, pick), self.units.outline(task.unit));
        let seconds = outline.half.map_or(0.0, |half| half.seconds);
        let method = (self.rule)(unit.class, outline, self.isa);
        self.space.take_if(|_| method != Method::Joins);
        match method {
            Method::Joins => self.join(&unit, task, timing, crew, cancel),
            Method::Cells => self.search_cells(&unit, task, timing, cancel),
            Method::Stars if timing.is_sampling() => {
                self.stars.time(&unit, seconds, timing, cancel).map(|()| Outcome::default())
            }
            Method::Stars => {
                let (outcome, probes) = self.stars.evaluate(&unit, seconds, task, crew, cancel)?;
                let (labels, value) = self.cell_search(unit.class);
                probes.iter().try_for_each(|probe| confirm(probe, labels, value, cancel)).map(|()| outcome)
            }
        }
    }

    /// The unit's families are dealt to its tasks in turn.
    fn join(
        &mut self,
        unit: &UnitSets,
        task: Task,
        timing: &mut Timing,
        crew: &dyn Crew,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        assert_eq!(unit.slice, Slice::WHOLE, "only big boards have slices, and the joins take none of those");
        let (class, witness, mut sets) = (unit.class, unit.witness, unit.sets.clone());
        self.cells = None;
        self.stars.rest();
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

    fn cell_search(&mut self, class: Class<'a>) -> (&CellLabels<'a>, &mut CellValuer) {
        (self.labels.of(class), self.cells.get_or_insert_with(|| cell_valuer(self.isa)))
    }

    /// Each task takes a stretch of the unit's cells.
    fn search_cells(
        &mut self,
        unit: &UnitSets<'a>,
        task: Task,
        timing: &mut Timing,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let (labels, value) = self.cell_search(unit.class);
        let (cells, witness) = (labels.of_unit(unit), unit.witness);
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
            let value = value(cell, cancel)?;
            outcome += Outcome { value, witness: if cell.set == witness { value } else { 0 } };
            Ok(skipped + 1)
        })?;
        Ok(outcome)
    }
}

impl<S: Simd> Worker for SplitWorker<'_, S> {
    fn evaluate_with(&mut self, task: Task, pick: u64, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        self.run(task, pick, &mut Timing::unlimited(), crew, cancel)
    }

    fn time(&mut self, unit: usize, timing: &mut Timing, cancel: &Cancel) -> Result<()> {
        self.run(Task::whole(unit), 0, timing, &Alone, cancel).map(drop)
    }
}
