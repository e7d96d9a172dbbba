//! The solutions by square, from one search that visits them all.

use std::ops::ControlFlow;

use super::frontier::Frontier;
use super::lister::solutions;
use super::model::{Order, Region, Tree};
use super::plan::PrefixPlan;
use super::steering::{Leaf, LeafSize, for_each_leaf};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::Work;
use crate::problem::Problem;
use crate::simd::Isa;

/// Units that each give a number for every square. Their sum, over the plan's divisor, becomes the true table once each
/// square is given the mean of its images under the problem's symmetries.
pub(crate) struct SquareTally(PrefixPlan);

impl SquareTally {
    pub fn new(problem: &Problem) -> Self {
        // Unlike the plan `tightest-1`, this keeps the board the way up that it was given.
        let unturned = || Tree { order: Order::TightestFirst, ..Tree::whole(Region::new(problem)) };
        let is_plain = problem.is_unconstrained() || problem.is_ruled_out_by_size();
        Self(PrefixPlan::of(if is_plain { Tree::new(problem) } else { unturned() }))
    }

    pub fn plan(&self) -> &dyn Work {
        &self.0
    }

    /// For each square in reading order, the worth of a unit's solutions with a queen on it.
    pub fn evaluate(&self, unit: usize, isa: Isa, cancel: &Cancel) -> Result<Vec<u128>> {
        let (branch, size) = (self.0.unit(unit), self.0.tree.size());
        let sector = self.0.tree.sector(&branch.prefix);
        // A table for each number of ties. Entries go up one at a time, so they cannot wrap.
        let mut tables = vec![vec![0u64; size * size]; 1 + sector.ties.len()];
        let mut frontier = Frontier::new(isa);
        let _ = for_each_leaf(branch.region, LeafSize::FOR_TALLY, cancel, &mut |leaf: Leaf| {
            let placements = frontier.placements(&leaf.region, cancel)?;
            for solution in solutions(leaf, placements) {
                let columns = solution.columns();
                let ties = sector.ties.iter().filter(|&&(row, column)| usize::from(columns[row]) == column);
                let table = &mut tables[ties.count()];
                columns.iter().enumerate().for_each(|(row, &column)| table[row * size + usize::from(column)] += 1);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let worth = |square: usize| {
            tables.iter().zip(1..).map(|(table, sharers)| u128::from(table[square]) * (sector.worth / sharers)).sum()
        };
        Ok((0..size * size).map(worth).collect())
    }
}
