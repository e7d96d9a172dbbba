//! One thread's evaluation of symmetric prefixes.

use std::time::{Duration, Instant};

use super::plan::OrbitPlan;
use super::reference;
use super::search::OrbitSearch;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::plan::{Memory, Outcome, Task, Work, Worker};
use crate::problem::Turn;
use crate::simd::Isa;

/// A projection times prefixes with this many orbits left to place, which take about a millisecond.
const TIMED_ORBITS: usize = 8;

impl OrbitPlan {
    /// Roughly how long one core takes, fitted from N = 22 to 25 for a half turn, and from 33 to 40 for a quarter.
    pub fn expected_seconds(size: usize, turn: Turn) -> f64 {
        match turn {
            _ if !turn.can_fill(size) => 0.0,
            Turn::Half => 2.3 * 3.2f64.powi(size as i32 - 24),
            Turn::Quarter => 0.3 * 1.9f64.powi(size as i32 - 36),
        }
    }
}

impl Work for OrbitPlan {
    fn piece(&self, unit: usize, pick: u64) -> String {
        format!("prefix {:?}", self.witness(unit, pick))
    }

    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128> {
        Ok(self.prefix(&[]).worth() * reference::solutions(self.size, self.turn, &self.witness(unit, pick), cancel)?)
    }

    fn memory(&self) -> Memory {
        let bytes = OrbitSearch::bytes(self.size) as u64;
        Memory { least: bytes, most: bytes }
    }

    fn worker(&self, _isa: Isa, _memory: u64) -> Box<dyn Worker + '_> {
        Box::new(OrbitWorker { plan: self, search: OrbitSearch::new(self.size, self.turn) })
    }
}

struct OrbitWorker<'a> {
    plan: &'a OrbitPlan,
    search: OrbitSearch,
}

impl Worker for OrbitWorker<'_> {
    fn evaluate(&mut self, task: Task, pick: u64, cancel: &Cancel) -> Result<Outcome> {
        if !self.plan.turn.can_fill(self.plan.size) {
            return Ok(Outcome { value: 0, witness: 0 });
        }
        let value = |columns: &[u8]| {
            let prefix = self.plan.prefix(columns);
            self.search.count(&prefix, cancel).map(|solutions| prefix.worth() * solutions)
        };
        Ok(Outcome {
            value: value(self.plan.columns(task.unit))?,
            witness: value(&self.plan.witness(task.unit, pick))?,
        })
    }

    /// Knuth's estimate: the times of random longer prefixes, each multiplied by the choices on the way to it.
    fn time(&mut self, unit: usize, mut seed: u64, allowance: Duration, cancel: &Cancel) -> Result<Duration> {
        let timed_rows = TIMED_ORBITS * if self.plan.turn == Turn::Half { 2 } else { 4 };
        let (start, whole) = (Instant::now(), self.plan.prefix(self.plan.columns(unit)));
        let (mut projected, mut samples) = (0.0, 0.0);
        while samples == 0.0 || whole.undecided() > timed_rows && start.elapsed() < allowance {
            let (mut sample, mut stands_for) = (whole.clone(), 1.0);
            while sample.undecided() > timed_rows
                && let Some((_, choices)) = sample.extend_by(hash::next(&mut seed))
            {
                stands_for *= choices as f64;
            }
            let began = Instant::now();
            self.search.count(&sample, cancel)?;
            projected += began.elapsed().as_secs_f64() * stands_for;
            samples += 1.0;
        }
        Ok(Duration::try_from_secs_f64(projected / samples).unwrap_or(Duration::MAX))
    }
}
