//! Puts solutions in order.
//!
//! The frontier finds solutions in no useful order. So a plain depth-first [`Walk`] cuts the board, in order, into
//! regions with few solutions, and a [`Lister`] finds each one's solutions with the kernel and sorts them.
//!
//! On a constrained board, each cut by the top row repeats the work on the tight lines below it. So the walk cuts only
//! where it must, and enters no region before the steering has found a solution in it.

use std::ops::ControlFlow;

use super::kernel::{Frontier, Placement};
use super::model::{Line, Orientation, Region, bits};
use super::steering::{Forecast, Leaf, LeafSize, for_each_leaf};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::Solution;
use crate::simd::Isa;

/// A region that rooks could fill in about this many ways holds a few thousand solutions, and fills the vectors.
/// A limit on rows alone would leave them nearly empty on big boards, where few squares of each row are open.
const MOST_ROOK_PLACEMENTS: f64 = 3e7;

/// The same for semi-queens, which survive far more often.
const MOST_SEMI_ROOK_PLACEMENTS: f64 = 1e5;

/// A constrained region is listed at once if its forecast is within this many solutions. It mostly has fewer.
const FEW_SOLUTIONS: f64 = 4e3;

/// The same where a cut would waste work, because some line has under half the choices of the top row.
const FEW_SOLUTIONS_IF_TIGHT: f64 = 1e6;

/// A region that turns out to have more solutions than this is cut after all. They take 4 MB.
const MOST_HELD: usize = 1 << 17;

/// A batch has at most this many solutions, so that its text stays small.
const MOST_IN_BATCH: usize = 1 << 13;

/// A depth-first search through the upper rows of a board, or of a stretch of it.
pub(crate) struct Walk {
    /// Solutions that come before all the regions, the last first.
    found: Vec<Solution>,
    /// What is left, the last region first.
    ahead: Vec<Region>,
}

impl Walk {
    /// A walk through regions that follow each other.
    pub fn new(mut regions: Vec<Region>) -> Self {
        regions.reverse();
        Self { found: Vec::new(), ahead: regions }
    }

    pub fn is_over(&self) -> bool {
        self.found.is_empty() && self.ahead.is_empty()
    }

    /// Goes on with the parts that a settled region's top row cuts it into.
    fn enter(&mut self, region: &Region) {
        let first = self.ahead.len();
        self.ahead.extend(top_row(region).squares().map(|(row, column)| region.with_queen(row, column)));
        self.ahead[first..].reverse();
    }
}

/// The first row without a queen, in a region that has one.
fn top_row(region: &Region) -> Line {
    Line::row(region, region.unplaced().trailing_zeros() as usize)
}

/// What is listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Free,
    /// The least solution of each class of a free board.
    Unique,
    Constrained,
}

/// The buffers that turn walks into solutions.
pub(crate) struct Lister {
    frontier: Frontier<{ Placement::WORDS }>,
    kind: Kind,
}

impl Lister {
    pub fn new(isa: Isa, kind: Kind) -> Self {
        Self { frontier: Frontier::new(isa), kind }
    }

    /// A lister of the same solutions, with buffers of its own.
    pub fn fork(&self, isa: Isa) -> Self {
        Self::new(isa, self.kind)
    }

    /// Takes a stretch off the front of a walk: the small regions among its next `steps` nodes.
    pub fn cut(&mut self, walk: &mut Walk, steps: usize, cancel: &Cancel) -> Result<Walk> {
        let small = (0..steps).filter_map(|_| self.step(walk, cancel).transpose()).collect::<Result<_>>()?;
        Ok(Walk { found: std::mem::take(&mut walk.found), ..Walk::new(small) })
    }

    /// The next solutions of a walk, from up to `steps` nodes. Dead ends count, so there may be none.
    pub fn list(&mut self, walk: &mut Walk, steps: usize, cancel: &Cancel) -> Result<Vec<Solution>> {
        let mut batch = Vec::new();
        for _ in 0..steps {
            if walk.found.is_empty()
                && let Some(region) = self.step(walk, cancel)?
            {
                match self.gather(&region, cancel)? {
                    Some(found) => walk.found = found,
                    None => walk.enter(&region),
                }
            }
            let kept = walk.found.len().saturating_sub(MOST_IN_BATCH - batch.len());
            batch.extend(walk.found.drain(kept..).rev());
            if kept > 0 {
                break;
            }
        }
        Ok(batch)
    }

    /// Visits one node, and gives its settled region if that is small enough to list at once.
    fn step(&mut self, walk: &mut Walk, cancel: &Cancel) -> Result<Option<Region>> {
        let Some(region) = walk.ahead.pop().and_then(Region::settled) else { return Ok(None) };
        let is_constrained = self.kind == Kind::Constrained;
        let is_last_cut = if is_constrained { has_few_solutions(&region) } else { is_small(&region) };
        if is_last_cut {
            return Ok(Some(region));
        }
        if !is_constrained || self.has_solution(region, cancel)? {
            walk.enter(&region);
        }
        Ok(None)
    }

    fn has_solution(&mut self, region: Region, cancel: &Cancel) -> Result<bool> {
        let mut look = |leaf: Leaf| {
            let is_dead = self.frontier.placements(&leaf.region, cancel)?.is_empty();
            Ok(if is_dead { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        Ok(for_each_leaf(region, LeafSize::FOR_ONE_SOLUTION, cancel, &mut look)?.is_break())
    }

    /// A small region's solutions, the last first, unless there are too many after all.
    fn gather(&mut self, region: &Region, cancel: &Cancel) -> Result<Option<Vec<Solution>>> {
        if self.kind != Kind::Constrained {
            let mut placements = self.frontier.placements(region, cancel)?;
            placements.sort_unstable();
            let all = solutions(Leaf { region: *region, orientation: Orientation::default() }, placements).rev();
            return Ok(Some(all.filter(|solution| self.kind == Kind::Free || solution.is_least_of_class()).collect()));
        }
        let mut found = Vec::new();
        let outcome = for_each_leaf(*region, LeafSize::FOR_ALL_SOLUTIONS, cancel, &mut |leaf| {
            let placements = self.frontier.placements(&leaf.region, cancel)?;
            if found.len() + placements.len() > MOST_HELD {
                return Ok(ControlFlow::Break(()));
            }
            found.extend(solutions(leaf, placements));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(outcome.is_continue().then(|| {
            found.sort_unstable_by(|a, b| b.cmp(a));
            found
        }))
    }
}

/// The solutions that a leaf's placements stand for, on the board as it was given.
fn solutions(leaf: Leaf, placements: Vec<Placement>) -> impl DoubleEndedIterator<Item = Solution> {
    let Leaf { region, orientation } = leaf;
    let set = move |solution: &mut Solution, (row, column)| {
        let (row, column) = orientation.source(region.size(), row, column);
        solution.set(row, column);
    };
    let mut solution = Solution::blank(region.size());
    let first_squares = region.rows().iter().map(|open| open.trailing_zeros() as usize).enumerate();
    first_squares.filter(|(row, _)| region.unplaced() >> row & 1 == 0).for_each(|queen| set(&mut solution, queen));
    placements.into_iter().map(move |placement| {
        bits(region.unplaced()).zip(placement.columns()).for_each(|queen| set(&mut solution, queen));
        solution
    })
}

/// Whether a settled part of a free board can be listed at once: its solutions fit in a placement, and are not too many.
fn is_small(region: &Region) -> bool {
    let levels = region.unplaced().count_ones();
    let shares = bits(region.unplaced()).map(|row| f64::from(region.rows()[row].count_ones()) / f64::from(levels));
    let rook_placements = shares.zip(1..).map(|(share, columns_left)| share * f64::from(columns_left));
    let most = if region.variant().is_mirror_symmetric() { MOST_ROOK_PLACEMENTS } else { MOST_SEMI_ROOK_PLACEMENTS };
    levels as usize <= Placement::LEVELS && rook_placements.product::<f64>() <= most
}

/// Whether a settled part of a constrained board is worth trying to list at once.
fn has_few_solutions(region: &Region) -> bool {
    let transposed = region.transposed();
    let is_tight =
        Line::tightest(region, &transposed).is_some_and(|line| 2 * line.choices() < top_row(region).choices());
    let solutions = Forecast::new(region).solutions.min(Forecast::new(&transposed).solutions);
    solutions <= if is_tight { FEW_SOLUTIONS_IF_TIGHT } else { FEW_SOLUTIONS }
}
