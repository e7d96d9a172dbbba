//! Knuth's estimate of the size of a search: follow random paths, and multiply the choices on the way.

use super::model::{Branch, Region, Tree, bits};
use crate::hash;
use crate::problem::{Problem, Turn};

/// The time of a node as the paths count them, fitted to the AVX-512 kernel at 2.6 GHz. AVX2 takes 1.7 times as long.
const FRONTIER_NODE_SECONDS: f64 = 0.5e-9;

/// The same for the scalar search of symmetric solutions.
const ORBIT_NODE_SECONDS: f64 = 8e-9;

/// Paths for each undecided row, shared among the sectors. A free board comes within about a third.
const PATHS_PER_ROW: usize = 48;

/// Seeded random choices.
pub(crate) struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The position of a random set bit.
    pub fn bit_of(&mut self, mask: u32) -> Option<usize> {
        bits(mask).nth((((hash::next(&mut self.0) >> 32) * u64::from(mask.count_ones())) >> 32) as usize)
    }
}

/// The rough core time of a problem. It depends on the problem alone, and takes milliseconds at most.
pub(crate) fn expected_seconds(problem: &Problem) -> f64 {
    let tree = Tree::new(problem);
    tree.roots().map(|root| seconds(&tree, &root)).sum()
}

/// The rough core time of a branch. The same branch always gets the same answer.
pub(crate) fn seconds(tree: &Tree, branch: &Branch) -> f64 {
    let Some(region) = branch.region.settled() else { return 0.0 };
    let paths = 1 + PATHS_PER_ROW * region.undecided() / tree.sectors.len();
    let mut dice = Dice::new(0);
    let nodes = (0..paths).map(|_| nodes_by_one_path(region, tree.turn, &mut dice)).sum::<f64>() / paths as f64;
    nodes * if tree.turn.is_some() { ORBIT_NODE_SECONDS } else { FRONTIER_NODE_SECONDS }
}

fn nodes_by_one_path(mut region: Region, turn: Option<Turn>, dice: &mut Dice) -> f64 {
    let (mut width, mut nodes) = (1.0, 0.0);
    while let Some(row) = bits(region.unplaced()).next()
        && let Some(column) = dice.bit_of(region.rows()[row])
    {
        width *= f64::from(region.rows()[row].count_ones());
        nodes += width;
        region.place_orbit(turn, row, column);
        if !region.is_live() {
            break;
        }
    }
    nodes
}
