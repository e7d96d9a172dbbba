//! One thread's evaluation of a unit's cells.

use std::time::{Duration, Instant};

use super::counter::Counter;
use super::plan::HalfTurnPlan;
use super::reference;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Memory, Outcome, Task, Work, Worker};
use crate::simd::Isa;

/// A task has at least this many cells, those of no worth included.
const LEAST_TASK: u64 = 64;

/// A cell with this many fixed lines takes a fraction of a second. For each further one, a projection halves the
/// share of a cell that it times.
const MOST_TIMED_WHOLE: usize = 5;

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
        Ok(self.fold.worth(cell) * reference::solutions(self.fold, cell, cancel)?)
    }

    fn tasks(&self, _unit: usize, wanted: usize) -> usize {
        wanted.min((self.unit_len() / LEAST_TASK) as usize).max(1)
    }

    fn memory(&self) -> Memory {
        let bytes = Counter::bytes(self.fold) as u64;
        Memory { least: bytes, most: bytes }
    }

    fn worker(&self, isa: Isa, _memory: u64) -> Box<dyn Worker + '_> {
        Box::new(CellWorker { plan: self, counter: Counter::new(self.fold, isa) })
    }
}

struct CellWorker<'a> {
    plan: &'a HalfTurnPlan,
    counter: Counter,
}

impl Worker for CellWorker<'_> {
    fn evaluate(&mut self, task: Task, pick: u64, cancel: &Cancel) -> Result<Outcome> {
        let (mut outcome, witness) = (Outcome::default(), self.plan.witness(task.unit, pick));
        for cell in self.plan.cells(task.unit, 0).skip(task.index).step_by(task.of) {
            cancel.check()?;
            let value = self.plan.fold.worth(cell) * self.counter.solutions(cell, 1, cancel)?;
            outcome += Outcome { value, witness: if witness == Some(cell) { value } else { 0 } };
        }
        Ok(outcome)
    }

    fn time(&mut self, unit: usize, seed: u64, allowance: Duration, cancel: &Cancel) -> Result<Duration> {
        let stride = 1 << self.plan.fold.fixed().len().saturating_sub(MOST_TIMED_WHOLE);
        let (plan, began, len) = (self.plan, Instant::now(), self.plan.unit_len());
        let mut has_timed = false;
        for step in 0..len {
            if has_timed && began.elapsed() >= allowance {
                return Ok(began.elapsed().mul_f64(stride as f64 * len as f64 / step as f64));
            }
            let cell = plan.cell(unit, seed % len + step);
            if plan.fold.worth(cell) > 0 {
                self.counter.solutions(cell, stride, cancel)?;
                has_timed = true;
            }
        }
        Ok(began.elapsed().mul_f64(stride as f64))
    }
}
