//! One thread's evaluation of prefixes: a free board's by cases, and a constrained one's by steering. A *tally*
//! visits their solutions, to count them by square.

use super::frontier::{Frontier, MarkedCount};
use super::model::{Branch, Order, Prefix, Region, Sector, Tree};
use super::plan::PrefixPlan;
use super::steering::{Leaf, LeafSize, leaves};
use super::{cost, reference};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::plan::{Crew, Memory, Outcome, Task, Work, Worker};
use crate::problem::Problem;
use crate::simd::Isa;
use crate::timing::Timing;

impl Sector {
    /// The worth of a part of this sector. It is cut into cases, by which of the ties hold a queen.
    ///
    /// One tie in the last row makes no case of its own, which would repeat the whole search above that row.
    fn value(&self, part: Region, frontier: &mut Frontier<0>, cancel: &Cancel) -> Result<u128> {
        let times = |square| self.ties.iter().filter(|&&tie| tie == square).count() as u128;
        let is_open = |region: &Region, (row, column): (usize, usize)| region.rows()[row] >> column & 1 == 1;
        let last = self.ties.iter().copied().find(|&tie| tie.0 + 1 == part.size() && is_open(&part, tie));
        let mut cases = vec![(part, 1)];
        for (index, &tie @ (row, column)) in self.ties.iter().enumerate() {
            if Some(tie) == last || self.ties[..index].contains(&tie) {
                continue;
            }
            for case in 0..cases.len() {
                let (region, shares) = cases[case];
                if is_open(&region, tie) {
                    cases[case].0.close(row, 1 << column);
                    cases.push((region.with_queen(row, column), shares + times(tie)));
                }
            }
        }
        let (last_tie, last_shares) = last.map_or((0, 0), |tie| (1 << tie.1, times(tie)));
        let value = |(region, shares): (Region, u128)| {
            let Some(region) = region.settled() else { return Ok(0) };
            let MarkedCount { all, marked } = frontier.count(&region, last_tie, cancel)?;
            Ok((all - marked) * (self.worth / shares) + marked * (self.worth / (shares + last_shares)))
        };
        cases.into_iter().map(value).sum()
    }
}

/// A projection aims to spread its time over this many branches.
const SAMPLES: f64 = 64.0;

/// In a branch with less work than this, in seconds, the vectors run too empty to stand for a whole unit.
const MIN_SAMPLE: f64 = 2e-3;

/// A unit is cut into jobs of about so many seconds, until there are this many.
const JOB_SECONDS: f64 = 0.2;
const ENOUGH_JOBS: usize = 256;

/// A unit with no more undecided rows than this is one job, since a guess at its time would cost a share of it.
const MAX_WHOLE_ROWS: usize = 14;

pub(crate) struct PrefixWorker<'a> {
    plan: &'a PrefixPlan,
    isa: Isa,
    frontier: Frontier<0>,
}

impl<'a> PrefixWorker<'a> {
    pub fn new(plan: &'a PrefixPlan, isa: Isa) -> Self {
        Self { plan, isa, frontier: Frontier::new(isa) }
    }

    /// The worth of the solutions under a branch.
    pub fn value(&mut self, branch: &Branch, cancel: &Cancel) -> Result<u128> {
        cancel.check()?;
        let sector = self.plan.tree.sector(&branch.prefix);
        if !self.plan.tree.is_constrained() {
            return sector.value(branch.region, &mut self.frontier, cancel);
        }
        let value = |leaf: Result<Leaf>| Ok(sector.worth * self.frontier.count(&leaf?.region, 0, cancel)?.all);
        leaves(branch.region, LeafSize::FOR_ALL_SOLUTIONS, cancel).map(value).sum()
    }

    /// Prefixes whose values add up to that of a unit: at least as many as are wanted, if it has them.
    fn jobs(&self, unit: &Branch, wanted: usize) -> Vec<Prefix> {
        let (tree, mut jobs) = (&self.plan.tree, vec![unit.prefix]);
        let order = if tree.is_constrained() { Order::TightestFirst } else { tree.order };
        tree.lengthen(&mut jobs, order, |_, jobs| jobs >= wanted);
        jobs
    }

    /// A random branch under this one that stands for at least `share` like it, unless the tree ends first, and the
    /// number that it does stand for.
    fn sample(&self, mut branch: Branch, share: f64, mut seed: u64) -> (Branch, f64) {
        let mut stands_for = 1.0;
        while stands_for < share
            && let Some(line) = branch.next_line(self.plan.tree.order)
            && let Some(square) = cost::random_square(line, &mut seed)
        {
            stands_for *= line.choices() as f64;
            branch = branch.child(square);
        }
        (branch, stands_for)
    }
}

impl Worker for PrefixWorker<'_> {
    fn evaluate_with(&mut self, task: Task, pick: u64, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        let (plan, isa, unit) = (self.plan, self.isa, self.plan.unit(task.unit));
        let seconds = if unit.region.undecided() > MAX_WHOLE_ROWS { cost::seconds(&plan.tree, &unit) } else { 0.0 };
        let wanted = ENOUGH_JOBS.min((seconds / JOB_SECONDS) as usize);
        let (jobs, witness) = (self.jobs(&unit, wanted), self.value(&plan.witness(unit, pick), cancel)?);
        if jobs.len() <= 1 {
            return Ok(Outcome { value: self.value(&unit, cancel)?, witness });
        }
        let job = |worker: &mut Self, job: usize| {
            Ok(Outcome { value: worker.value(&plan.tree.branch(&jobs[job]), cancel)?, witness: 0 })
        };
        crew.expect(1.0);
        Ok(Outcome { witness, ..crew.share_in(jobs.len(), self, || Self::new(plan, isa), job)? })
    }

    fn time(&mut self, unit: usize, timing: &mut Timing, cancel: &Cancel) -> Result<()> {
        let (branch, allowance) = (self.plan.unit(unit), timing.allowance().as_secs_f64());
        let (expected, sample_seconds) =
            (cost::seconds(&self.plan.tree, &branch), (allowance / SAMPLES).max(MIN_SAMPLE));
        timing.restart();
        if expected <= allowance.max(sample_seconds) {
            return self.evaluate(Task::whole(unit), hash::pick(unit), cancel).map(drop);
        }
        timing.project(|seed| {
            let (sample, stands_for) = self.sample(branch, expected / sample_seconds, hash::next(seed));
            self.value(&sample, cancel).map(|_| stands_for)
        })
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
        Memory::exactly((self.tree.size() * Frontier::<0>::LEVEL_BYTES) as u64)
    }

    fn worker(&self, isa: Isa, _memory: u64) -> Box<dyn Worker + '_> {
        Box::new(PrefixWorker::new(self, isa))
    }
}

impl PrefixPlan {
    /// Units that each give a number for every square. Their sum, over the plan's divisor, becomes the true table once
    /// each square is given the mean of its images under the problem's symmetries.
    pub fn for_tally(problem: &Problem) -> Self {
        // Unlike the plan `tightest-1`, this keeps the board the way up that it was given.
        let unturned = || Tree { order: Order::TightestFirst, ..Tree::whole(Region::new(problem)) };
        let is_plain = problem.is_unconstrained() || problem.is_ruled_out_by_size();
        Self::of(if is_plain { Tree::new(problem) } else { unturned() })
    }

    /// For each square in reading order, the worth of a unit's solutions with a queen on it.
    pub fn tally(&self, unit: usize, isa: Isa, cancel: &Cancel) -> Result<Vec<u128>> {
        let (branch, size) = (self.unit(unit), self.tree.size());
        let sector = self.tree.sector(&branch.prefix);
        // A table for each number of ties. Entries go up one at a time, so they cannot wrap.
        let mut tables = vec![vec![0u64; size * size]; 1 + sector.ties.len()];
        let mut frontier = Frontier::new(isa);
        for leaf in leaves(branch.region, LeafSize::FOR_TALLY, cancel) {
            let leaf = leaf?;
            let placements = frontier.placements(&leaf.region, cancel)?;
            for solution in leaf.solutions(placements) {
                let columns = solution.columns();
                let ties = sector.ties.iter().filter(|&&(row, column)| usize::from(columns[row]) == column);
                let table = &mut tables[ties.count()];
                columns.iter().enumerate().for_each(|(row, &column)| table[row * size + usize::from(column)] += 1);
            }
        }
        let worth = |square: usize| {
            tables.iter().zip(1..).map(|(table, sharers)| u128::from(table[square]) * (sector.worth / sharers)).sum()
        };
        Ok((0..size * size).map(worth).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Plan;
    use crate::types::Variant;

    #[test]
    fn jobs_add_up_to_their_unit() {
        let barred = Vec::from_iter((0..11).map(|row| !(0x21u32.rotate_left(3 * row % 11))));
        let boards = [Problem::free(10), Problem::free(11), Problem::from_allowed(&barred)].map(Result::unwrap);
        for problem in boards.iter().flat_map(|it| Variant::ALL.iter().map(|&variant| it.clone().with_variant(variant)))
        {
            let tightest = (!problem.is_unconstrained()).then(|| PrefixPlan::tightest_first(&problem));
            for plan in tightest.iter().chain([&PrefixPlan::new(&problem)]) {
                let (mut worker, cancel) = (PrefixWorker::new(plan, Isa::fastest()), Cancel::new());
                for (unit, wanted) in (0..plan.units()).map(|unit| plan.unit(unit)).zip([2, 30, 999].iter().cycle()) {
                    let branches = Vec::from_iter(worker.jobs(&unit, *wanted).iter().map(|it| plan.tree.branch(it)));
                    let sum: u128 = branches.iter().map(|branch| worker.value(branch, &cancel).unwrap()).sum();
                    assert_eq!(sum, worker.value(&unit, &cancel).unwrap(), "{problem:?}");
                }
            }
        }
    }
}
