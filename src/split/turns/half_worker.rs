//! One thread's evaluation of the half turn's cells.

use super::fold::HalfTurnPlan;
use super::half::FoldCounter;
use super::reference;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Crew, Memory, Outcome, Task, Work, Worker};
use crate::simd::Isa;
use crate::timing::Timing;

/// A task has at least this many cells, those of no worth included.
const MIN_TASK: u64 = 64;

/// A cell with this many fixed lines takes a fraction of a second. For each further one, a projection halves the
/// share of a cell that it times.
const MAX_TIMED_WHOLE: usize = 5;

impl HalfTurnPlan {
    /// Roughly how long one core takes, fitted from N = 28 to 36. An odd board has far fewer cells of any worth.
    pub fn expected_seconds(size: usize) -> f64 {
        let at_16_lines = if size.is_multiple_of(2) { 12.0 } else { 5.0 };
        at_16_lines * 6.8f64.powi(size as i32 / 2 - 16)
    }
}

impl Work for HalfTurnPlan {
    fn piece(&self, unit: usize, pick: u64) -> String {
        match self.witness(unit, pick) {
            Some(cell) => format!("cell of rows {:#x} and fixed columns {:#x}", cell.rows, cell.columns),
            None => "no cell".into(),
        }
    }

    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128> {
        let Some(cell) = self.witness(unit, pick) else { return Ok(0) };
        Ok(self.fold.worth(cell) * reference::cell_solutions(self.fold, cell, cancel)?)
    }

    /// The reference takes too long over a cell.
    fn recount(&self, _: usize, _: u64, _: Isa, _: &Cancel) -> Result<Option<u128>> {
        Ok(None)
    }

    fn tasks(&self, _unit: usize, wanted: usize) -> usize {
        wanted.min((self.unit_len() / MIN_TASK) as usize).max(1)
    }

    fn memory(&self) -> Memory {
        Memory::exactly(FoldCounter::bytes(self.fold) as u64)
    }

    fn worker(&self, isa: Isa, _memory: u64) -> Box<dyn Worker + '_> {
        Box::new(HalfTurnWorker { plan: self, isa, counter: FoldCounter::new(self.fold, isa) })
    }
}

struct HalfTurnWorker<'a> {
    plan: &'a HalfTurnPlan,
    isa: Isa,
    counter: FoldCounter,
}

impl Worker for HalfTurnWorker<'_> {
    /// The unit's cells are dealt to its tasks in turn, and each is a job.
    fn evaluate_with(&mut self, task: Task, pick: u64, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        let (plan, isa, witness) = (self.plan, self.isa, self.plan.witness(task.unit, pick));
        let count = |counter: &mut FoldCounter, job: usize| {
            cancel.check()?;
            let cell = plan.cell(task.unit, task.index as u64 + job as u64 * task.of as u64);
            let worth = plan.fold.worth(cell);
            let value = if worth == 0 { 0 } else { worth * counter.solutions(cell, 1, cancel)? };
            Ok(Outcome { value, witness: if witness == Some(cell) { value } else { 0 } })
        };
        let jobs = plan.unit_len().saturating_sub(task.index as u64).div_ceil(task.of as u64) as usize;
        crew.expect(1.0 / task.of as f64);
        crew.share_in(jobs, &mut self.counter, || FoldCounter::new(plan.fold, isa), count)
    }

    fn time(&mut self, unit: usize, timing: &mut Timing, cancel: &Cancel) -> Result<()> {
        let (plan, stride) = (self.plan, 1 << self.plan.fold.fixed().len().saturating_sub(MAX_TIMED_WHOLE));
        let (len, mut has_timed) = (plan.unit_len() as usize, false);
        let first = timing.turning(len);
        timing.work_through(len, |_, mut done| {
            // A step is not over until some real work has been timed.
            let start = done;
            while done == start || !has_timed && done < len {
                let cell = plan.cell(unit, (first + done) as u64);
                has_timed |= plan.fold.worth(cell) > 0 && self.counter.solutions(cell, stride, cancel).map(|_| true)?;
                done += 1;
            }
            Ok(done - start)
        })?;
        timing.set(timing.read().mul_f64(stride as f64));
        Ok(())
    }
}
