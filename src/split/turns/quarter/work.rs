//! One thread's evaluation of a unit's pairings.

use super::pairing::Pairing;
use super::plan::QuarterTurnPlan;
use super::reference;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Crew, Memory, Outcome, Task, Work, Worker};
use crate::simd::Isa;
use crate::timing::Timing;

impl QuarterTurnPlan {
    /// Roughly how long one core takes, fitted from N = 44 to 64.
    pub fn expected_seconds(size: usize) -> f64 {
        if size % 4 < 2 { 0.15 * 10.5f64.powi(size as i32 / 4 - 11) } else { 0.0 }
    }

    /// Each pair stands for two orbits of four queens.
    fn solutions(&self, pairing: Pairing, cancel: &Cancel) -> Result<u128> {
        Ok(u128::from(pairing.completions(cancel)?) << (self.size / 4))
    }
}

impl Work for QuarterTurnPlan {
    fn piece(&self, unit: usize, pick: u64) -> String {
        format!("partners {:?}", self.witness(unit, pick))
    }

    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128> {
        reference::solutions(self.size, &self.witness(unit, pick), cancel)
    }

    fn memory(&self) -> Memory {
        Memory { least: 0, most: 0 }
    }

    fn worker(&self, _isa: Isa, _memory: u64) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

/// The search has no buffers.
impl Worker for &QuarterTurnPlan {
    fn evaluate_with(&mut self, task: Task, pick: u64, _: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        let value = |partners: &[u8]| self.solutions(self.pairing(partners), cancel);
        Ok(Outcome { value: value(self.partners(task.unit))?, witness: value(&self.witness(task.unit, pick))? })
    }

    /// No unit takes much more than a second, so each is timed whole.
    fn time(&mut self, unit: usize, _: &mut Timing, cancel: &Cancel) -> Result<()> {
        self.evaluate(Task::whole(unit), 0, cancel).map(drop)
    }
}
