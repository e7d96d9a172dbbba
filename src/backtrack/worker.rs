//! One thread's evaluation of prefixes.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::cost::Dice;
use super::kernel::Frontier;
use super::model::{Branch, Order};
use super::plan::PrefixPlan;
use super::steering::{Leaf, LeafSize, for_each_leaf};
use super::{cost, reference};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Memory, Outcome, Task, Work, Worker};
use crate::simd::Isa;

/// A projection aims to spread its time over this many branches.
const SAMPLES: f64 = 64.0;

/// In a branch with less work than this, in seconds, the vectors run too empty to stand for a whole unit.
const LEAST_SAMPLE: f64 = 2e-3;

enum Counter {
    Free(Frontier<0>),
    Constrained(Frontier<0>),
}

pub(crate) struct PrefixWorker<'a> {
    plan: &'a PrefixPlan,
    counter: Counter,
}

impl<'a> PrefixWorker<'a> {
    pub fn new(plan: &'a PrefixPlan, isa: Isa) -> Self {
        let frontier = Frontier::new(isa);
        let counter = if plan.tree.is_constrained() { Counter::Constrained(frontier) } else { Counter::Free(frontier) };
        Self { plan, counter }
    }

    /// The most that a worker holds.
    pub fn bytes(size: usize) -> u64 {
        (size * Frontier::<0>::LEVEL_BYTES) as u64
    }

    /// The worth of the solutions under a branch.
    pub fn value(&mut self, branch: &Branch, cancel: &Cancel) -> Result<u128> {
        cancel.check()?;
        let sector = self.plan.tree.sector(&branch.prefix);
        match &mut self.counter {
            Counter::Free(frontier) => (sector.cases(branch.region))
                .map(|case| Ok(case.value(frontier.count(&case.region, case.last_tie, cancel)?)))
                .sum(),
            Counter::Constrained(frontier) => {
                let mut solutions = 0;
                let mut count = |leaf: Leaf| {
                    solutions += frontier.count(&leaf.region, 0, cancel)?.all;
                    Ok(ControlFlow::Continue(()))
                };
                for_each_leaf(branch.region, LeafSize::FOR_ALL_SOLUTIONS, cancel, &mut count)
                    .map(|_| sector.worth * solutions)
            }
        }
    }

    /// A random branch under this one that stands for at least `share` like it, unless the tree ends first, and the
    /// number that it does stand for.
    fn sample(&self, mut branch: Branch, share: f64, dice: &mut Dice) -> (Branch, f64) {
        let mut stands_for = 1.0;
        while stands_for < share
            && let Some(line) = self.plan.tree.next_line(&branch)
            && let Some(square) = dice.square_of(line)
        {
            stands_for *= line.choices() as f64;
            branch = self.plan.tree.child(branch, square);
        }
        (branch, stands_for)
    }
}

impl Worker for PrefixWorker<'_> {
    fn evaluate(&mut self, task: Task, pick: u64, cancel: &Cancel) -> Result<Outcome> {
        let unit = self.plan.unit(task.unit);
        Ok(Outcome { value: self.value(&unit, cancel)?, witness: self.value(&self.plan.witness(unit, pick), cancel)? })
    }

    fn time(&mut self, unit: usize, seed: u64, allowance: Duration, cancel: &Cancel) -> Result<Duration> {
        let branch = self.plan.unit(unit);
        let expected = cost::seconds(&self.plan.tree, &branch);
        let sample_seconds = (allowance.as_secs_f64() / SAMPLES).max(LEAST_SAMPLE);
        let start = Instant::now();
        if expected <= allowance.as_secs_f64().max(sample_seconds) {
            self.evaluate(Task::whole(unit), seed, cancel)?;
            return Ok(start.elapsed());
        }
        let mut dice = Dice::new(seed);
        let (mut projected, mut samples) = (0.0, 0.0);
        while samples == 0.0 || start.elapsed() < allowance {
            let (sample, stands_for) = self.sample(branch, expected / sample_seconds, &mut dice);
            let began = Instant::now();
            self.value(&sample, cancel)?;
            projected += began.elapsed().as_secs_f64() * stands_for;
            samples += 1.0;
        }
        Ok(Duration::try_from_secs_f64(projected / samples).unwrap_or(Duration::MAX))
    }
}

impl Work for PrefixPlan {
    fn piece(&self, unit: usize, pick: u64) -> String {
        let piece = self.witness(self.unit(unit), pick).prefix;
        match self.tree.order {
            Order::TopDown => format!("prefix {:?}", Vec::from_iter(piece.queens().map(|(_, column)| column))),
            Order::TightestFirst => format!("prefix {:?}", Vec::from_iter(piece.queens())),
        }
    }

    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128> {
        let piece = self.witness(self.unit(unit), pick).prefix;
        reference::value(self.tree.sector(&piece), &Vec::from_iter(piece.queens()), cancel)
    }

    fn memory(&self) -> Memory {
        let bytes = PrefixWorker::bytes(self.tree.size());
        Memory { least: bytes, most: bytes }
    }

    fn worker(&self, isa: Isa, _memory: u64) -> Box<dyn Worker + '_> {
        Box::new(PrefixWorker::new(self, isa))
    }
}
