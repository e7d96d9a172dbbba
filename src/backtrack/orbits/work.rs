//! One thread's evaluation of symmetric prefixes.

use super::plan::OrbitPlan;
use super::prefix::Prefix;
use super::reference;
use super::search::OrbitSearch;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::plan::{Crew, JobRunner, Memory, Outcome, Task, Work, Worker};
use crate::problem::Turn;
use crate::simd::Isa;
use crate::timing::Timing;

/// A projection times prefixes with this many orbits left to place, which take about a millisecond.
const TIMED_ORBITS: usize = 8;

/// A unit with more orbits left than this may take seconds. It is cut into jobs, two rows further down.
const MAX_WHOLE_ORBITS: usize = 12;

impl OrbitPlan {
    /// The undecided rows that so many orbits take.
    fn rows_of(&self, orbits: usize) -> usize {
        orbits * if self.turn == Turn::Half { 2 } else { 4 }
    }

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

    fn recount(&self, unit: usize, pick: u64, _: Isa, cancel: &Cancel) -> Result<Option<u128>> {
        self.reference(unit, pick, cancel).map(Some)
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
    fn evaluate_with(&mut self, task: Task, pick: u64, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        let plan = self.plan;
        if !plan.turn.can_fill(plan.size) {
            return Ok(Outcome::default());
        }
        let count =
            &|search: &mut OrbitSearch, prefix: &Prefix| search.count(prefix, cancel).map(|it| prefix.worth() * it);
        let whole = plan.prefix(plan.columns(task.unit));
        let jobs = if whole.undecided() > plan.rows_of(MAX_WHOLE_ORBITS) { whole.grandchildren() } else { vec![whole] };
        let job = &|search: &mut OrbitSearch, job: usize| Ok(Outcome { value: count(search, &jobs[job])?, witness: 0 });
        crew.expect(1.0);
        let outcome = crew.share(jobs.len(), &mut |number| job(&mut self.search, number), &|| -> Box<JobRunner> {
            let mut search = OrbitSearch::new(plan.size, plan.turn);
            Box::new(move |number| job(&mut search, number))
        })?;
        Ok(Outcome { witness: count(&mut self.search, &plan.prefix(&plan.witness(task.unit, pick)))?, ..outcome })
    }

    fn time(&mut self, unit: usize, timing: &mut Timing, cancel: &Cancel) -> Result<()> {
        let whole = self.plan.prefix(self.plan.columns(unit));
        if !self.plan.turn.can_fill(self.plan.size) {
            return Ok(());
        }
        timing.project(|seed| {
            let (mut sample, mut stands_for) = (whole.clone(), 1.0);
            while sample.undecided() > self.plan.rows_of(TIMED_ORBITS)
                && let Some((_, choices)) = sample.extend_by(hash::next(seed))
            {
                stands_for *= choices as f64;
            }
            self.search.count(&sample, cancel).map(|_| stands_for)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Plan;

    #[test]
    fn the_jobs_of_a_unit_add_up_to_it() {
        for (size, turn) in [(12, Turn::Half), (13, Turn::Half), (20, Turn::Quarter), (21, Turn::Quarter)] {
            let (plan, search) = (OrbitPlan::new(size, turn), OrbitSearch::new(size, turn));
            let count = |prefix: &Prefix| search.count(prefix, &Cancel::new()).unwrap();
            let units = Vec::from_iter((0..plan.units()).map(|unit| plan.prefix(plan.columns(unit))));
            assert!(units.iter().any(|unit| count(unit) > 0));
            for unit in units {
                assert_eq!(unit.grandchildren().iter().map(count).sum::<u128>(), count(&unit));
            }
        }
    }
}
