//! The backtracker: a row-by-row search, run as a vector frontier.
//!
//! Everything that narrows a search (constraints, symmetry, the prefix of a unit) is a [`region::Region`]: a mask of
//! open squares for each row. The kernel in [`frontier`] counts or lists the solutions of any region.

mod course;
mod estimate;
mod frontier;
mod listing;
mod plan;
mod reference;
mod region;
mod symmetry;
#[cfg(test)]
mod tests;
mod trail;
mod tree;
mod turn;
mod worker;

pub use listing::{Solutions, boards, solutions, unique_solutions};
pub use turn::Turn;

use self::plan::PrefixPlan;
use self::tree::Tree;
use crate::board::Board;
use crate::plan::Plan;

/// The plan that counts a board's solutions.
pub(crate) fn plan(board: &Board) -> Box<dyn Plan> {
    Box::new(PrefixPlan::new(Tree::new(board)))
}

/// The plan that counts the solutions that a turn leaves unchanged, on a free board of a valid size.
pub(crate) fn symmetric_plan(size: usize, turn: Turn) -> Box<dyn Plan> {
    Box::new(PrefixPlan::new(Tree::symmetric(size, turn)))
}

/// The rough core time of a board's plan. It depends on the board alone, and takes milliseconds at most.
pub(crate) fn expected_seconds(board: &Board) -> f64 {
    let tree = Tree::new(board);
    tree.roots().map(|root| estimate::seconds(&tree, &root)).sum()
}
