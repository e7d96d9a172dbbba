//! Knuth's estimate of the size of a search: follow random paths, and multiply the choices on the way.

use super::model::{Branch, Line, Region, Tree, bits};
use super::plan::PrefixPlan;
use super::steering::{LeafSize, Move};
use crate::hash;
use crate::problem::Problem;

/// The time of a node as the paths count them, fitted to the AVX-512 kernel at 2.6 GHz. AVX2 takes 1.7 times as long.
const FRONTIER_NODE_SECONDS: f64 = 0.5e-9;

/// The time to place one queen outside the kernel, and to choose the next move.
const STEERED_NODE_SECONDS: f64 = 0.4e-6;

/// What a call of the kernel costs beside its nodes.
const LEAF_SECONDS: f64 = 2e-6;

/// What a unit costs beside its search: its plan, its witness and its record.
const UNIT_SECONDS: f64 = 10e-6;

/// Paths for each undecided row of a constrained board. They take longer than a free board's, and differ less.
const STEERED_PATHS_PER_ROW: usize = 12;

/// Paths for each undecided row, shared among the sectors. A free board comes within about a third.
const PATHS_PER_ROW: usize = 48;

/// An open square of a line, drawn by a seed.
pub(super) fn random_square(line: Line, seed: &mut u64) -> Option<(usize, usize)> {
    line.squares().nth((((hash::next(seed) >> 32) * line.choices() as u64) >> 32) as usize)
}

/// The rough core time of [`PrefixPlan::new`]. It depends on the problem alone, and takes milliseconds at most.
pub(crate) fn expected_seconds(problem: &Problem) -> f64 {
    plan_seconds(&Tree::new(problem))
}

/// The same for [`PrefixPlan::tightest_first`].
pub(crate) fn tightest_first_seconds(problem: &Problem) -> f64 {
    plan_seconds(&Tree::tightest_first(problem))
}

fn plan_seconds(tree: &Tree) -> f64 {
    let of_root = |root| {
        if tree.is_constrained() {
            steered_mean(&tree.board, |seed| plan_seconds_by_one_path(tree, root, seed))
        } else {
            seconds(tree, &root)
        }
    };
    tree.roots().map(of_root).sum()
}

fn steered_mean(region: &Region, by_one_path: impl FnMut(&mut u64) -> f64) -> f64 {
    mean(1 + STEERED_PATHS_PER_ROW * region.undecided(), by_one_path)
}

fn mean(paths: usize, mut by_one_path: impl FnMut(&mut u64) -> f64) -> f64 {
    let mut seed = 0;
    (0..paths).map(|_| by_one_path(&mut seed)).sum::<f64>() / paths as f64
}

/// Follows a plan's order down to a unit, which is not free to choose its first lines, and the steering from there.
fn plan_seconds_by_one_path(tree: &Tree, mut branch: Branch, seed: &mut u64) -> f64 {
    let (enough, mut width, mut seconds) = (PrefixPlan::enough(tree), 1, 0.0);
    while !enough(branch.depth(), width)
        && let Some(line) = branch.next_line(tree.order)
    {
        width *= line.choices();
        seconds += width as f64 * STEERED_NODE_SECONDS;
        match random_square(line, seed).map(|square| branch.child(square)) {
            Some(child) if child.is_live(tree.order) => branch = child,
            _ => return seconds,
        }
    }
    seconds + width as f64 * (UNIT_SECONDS + steered_seconds_by_one_path(branch.region, seed))
}

fn steered_seconds_by_one_path(region: Region, seed: &mut u64) -> f64 {
    let Some(region) = region.settled() else { return 0.0 };
    match Move::best_for(&region, LeafSize::FOR_ALL_SOLUTIONS) {
        Move::Search(leaf) => LEAF_SECONDS + FRONTIER_NODE_SECONDS * nodes_by_one_path(leaf.region, seed),
        Move::Fill(line) => random_square(line, seed).map_or(0.0, |(row, column)| {
            let child = steered_seconds_by_one_path(region.with_queen(row, column), seed);
            line.choices() as f64 * (STEERED_NODE_SECONDS + child)
        }),
    }
}

/// The rough core time of a branch. The same branch always gets the same answer.
pub(crate) fn seconds(tree: &Tree, branch: &Branch) -> f64 {
    let Some(region) = branch.region.settled() else { return 0.0 };
    if tree.is_constrained() {
        return steered_mean(&region, |seed| steered_seconds_by_one_path(region, seed));
    }
    let paths = 1 + PATHS_PER_ROW * region.undecided() / tree.sectors.len();
    mean(paths, |seed| nodes_by_one_path(region, seed)) * FRONTIER_NODE_SECONDS
}

fn nodes_by_one_path(mut region: Region, seed: &mut u64) -> f64 {
    let (mut width, mut nodes) = (1.0, 0.0);
    while let Some(line) = bits(region.unplaced()).next().map(|row| Line::row(&region, row))
        && let Some((row, column)) = random_square(line, seed)
    {
        width *= line.choices() as f64;
        nodes += width;
        region.place(row, column);
        if !region.is_live() {
            break;
        }
    }
    nodes
}
