//! Puts solutions in order.
//!
//! The frontier finds solutions in no useful order. So a plain depth-first [`Walk`] cuts the board, in order, into
//! regions with few solutions, and a [`Lister`] finds each one's solutions with the kernel and sorts them.
//!
//! On a constrained board, each cut by the top row repeats the work on the tight lines below it. So the walk cuts only
//! where it must, and the steering searches each region for a solution first. Where no line is much tighter than the
//! top row and solutions are rare, that search would be repeated at every level, so it has a limit.

use super::frontier::{Frontier, Placement};
use super::model::{Line, Region, bits};
use super::steering::{Forecast, Leaf, LeafSize, leaves};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::{Solution, Turn};
use crate::simd::Isa;

/// A region that rooks could fill in about this many ways holds a few thousand solutions, and fills the vectors.
/// A limit on rows alone would leave them nearly empty on big boards, where few squares of each row are open.
const MAX_ROOK_PLACEMENTS: f64 = 3e7;

/// The same for semi-queens, which survive far more often.
const MAX_SEMI_ROOK_PLACEMENTS: f64 = 1e5;

/// A constrained region is listed at once if its forecast is within this many solutions. It mostly has fewer.
const FEW_SOLUTIONS: f64 = 4e3;

/// The same where a cut would waste work, because some line has under half the choices of the top row.
const FEW_SOLUTIONS_IF_TIGHT: f64 = 1e6;

/// Symmetric solutions are listed at once where this many rows are left. They take well under a millisecond.
const FEW_SYMMETRIC_ROWS: u32 = 14;

/// A region that turns out to have more solutions than this is cut after all. They take 4 MB.
const MAX_HELD: usize = 1 << 17;

/// A batch has at most this many solutions, so that its text stays small.
const MAX_IN_BATCH: usize = 1 << 13;

/// The leaves that a search for one solution may visit at first, in a region with no tight line. The limit grows by half
/// whenever it is reached, so that only a few dead ends are ever entered.
const FIRST_MAX_LEAVES: usize = 16;

/// A depth-first search through the upper rows of a board, or of a stretch of it.
pub(crate) struct Walk {
    /// Solutions that come before all the regions, the last first.
    found: Vec<Solution>,
    /// What is left, the last region first.
    ahead: Vec<Region>,
    /// See [`FIRST_MAX_LEAVES`].
    max_leaves: usize,
}

impl Walk {
    /// A walk through regions that follow each other.
    pub fn new(mut regions: Vec<Region>) -> Self {
        regions.reverse();
        Self { found: Vec::new(), ahead: regions, max_leaves: FIRST_MAX_LEAVES }
    }

    pub fn is_over(&self) -> bool {
        self.found.is_empty() && self.ahead.is_empty()
    }
}

/// The first row without a queen, in a region that has one.
fn top_row(region: &Region) -> Line {
    Line::row(region, region.unplaced().trailing_zeros() as usize)
}

/// What is listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListingKind {
    Free,
    /// The least solution of each class of a free board.
    Unique,
    Constrained,
    /// The solutions of a free board that a turn leaves unchanged. The walk alone finds them.
    Symmetric(Turn),
}

/// The buffers that turn walks into solutions.
pub(crate) struct Lister {
    frontier: Frontier<{ Placement::WORDS }>,
    kind: ListingKind,
}

impl Lister {
    pub fn new(isa: Isa, kind: ListingKind) -> Self {
        Self { frontier: Frontier::new(isa), kind }
    }

    /// A lister of the same solutions, with buffers of its own.
    pub fn fork(&self, isa: Isa) -> Self {
        Self::new(isa, self.kind)
    }

    /// Takes a stretch off the front of a walk: the small regions among its next `steps` nodes. A search for one solution
    /// may take any time, so what comes before it does not wait for it.
    pub fn cut(&mut self, walk: &mut Walk, steps: usize, cancel: &Cancel) -> Result<Walk> {
        let (found, mut small) = (std::mem::take(&mut walk.found), Vec::new());
        for _ in 0..steps {
            if !(found.is_empty() && small.is_empty()) && self.searches_next(walk) {
                break;
            }
            small.extend(self.step(walk, cancel)?);
        }
        Ok(Walk { found, ..Walk::new(small) })
    }

    /// Whether the next step of a walk has to search for a solution.
    fn searches_next(&self, walk: &Walk) -> bool {
        self.kind == ListingKind::Constrained
            && walk.ahead.last().and_then(|next| next.settled()).is_some_and(|next| !has_few_solutions(&next))
    }

    /// The next solutions of a walk, from up to `steps` nodes. Dead ends count, so there may be none.
    pub fn list(&mut self, walk: &mut Walk, steps: usize, cancel: &Cancel) -> Result<Vec<Solution>> {
        let mut batch = Vec::new();
        for _ in 0..steps {
            if walk.found.is_empty()
                && let Some(region) = self.step(walk, cancel)?
            {
                match self.gather(region, cancel)? {
                    Some(found) => walk.found = found,
                    None => self.enter(&region, &mut walk.ahead),
                }
            }
            let kept = walk.found.len().saturating_sub(MAX_IN_BATCH - batch.len());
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
        let is_constrained = self.kind == ListingKind::Constrained;
        let is_last_cut = match self.kind {
            ListingKind::Free | ListingKind::Unique => is_small(&region),
            ListingKind::Constrained => has_few_solutions(&region),
            ListingKind::Symmetric(_) => region.unplaced().count_ones() <= FEW_SYMMETRIC_ROWS,
        };
        if is_last_cut {
            return Ok(Some(region));
        }
        if !is_constrained || self.may_have_solution(region, &mut walk.max_leaves, cancel)? {
            self.enter(&region, &mut walk.ahead);
        }
        Ok(None)
    }

    /// Goes on with the parts that a settled region's top row cuts it into.
    fn enter(&self, region: &Region, ahead: &mut Vec<Region>) {
        let turn = if let ListingKind::Symmetric(turn) = self.kind { Some(turn) } else { None };
        top_row(region).push_parts(region, turn, ahead);
    }

    fn may_have_solution(&mut self, region: Region, max_leaves: &mut usize, cancel: &Cancel) -> Result<bool> {
        let is_limited = !is_tight(&region, &region.transposed());
        for (seen, leaf) in leaves(region, LeafSize::FOR_ONE_SOLUTION, cancel).enumerate() {
            if is_limited && seen == *max_leaves {
                *max_leaves += *max_leaves / 2;
                return Ok(true);
            }
            if !self.frontier.placements(&leaf?.region, cancel)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A small region's solutions, the last first, unless there are too many after all.
    fn gather(&mut self, region: Region, cancel: &Cancel) -> Result<Option<Vec<Solution>>> {
        let mut found = Vec::new();
        match self.kind {
            ListingKind::Free | ListingKind::Unique => {
                let mut placements = self.frontier.placements(&region, cancel)?;
                placements.sort_unstable();
                let all = Leaf::unturned(region).solutions(placements).rev();
                found.extend(all.filter(|solution| self.kind == ListingKind::Free || solution.is_least_of_class()));
            }
            ListingKind::Constrained => {
                for leaf in leaves(region, LeafSize::FOR_ALL_SOLUTIONS, cancel) {
                    let leaf = leaf?;
                    let placements = self.frontier.placements(&leaf.region, cancel)?;
                    if found.len() + placements.len() > MAX_HELD {
                        return Ok(None);
                    }
                    found.extend(leaf.solutions(placements));
                }
                found.sort_unstable_by(|a, b| b.cmp(a));
            }
            ListingKind::Symmetric(_) => {
                let mut ahead = vec![region];
                while let Some(part) = ahead.pop() {
                    match part.settled() {
                        Some(part) if part.unplaced() == 0 => found.push(Leaf::unturned(part).placed_queens()),
                        Some(part) => self.enter(&part, &mut ahead),
                        None => {}
                    }
                }
                found.reverse();
            }
        }
        Ok(Some(found))
    }
}

/// Whether a settled part of a free board can be listed at once: its solutions fit in a placement, and are not too many.
fn is_small(region: &Region) -> bool {
    let levels = region.unplaced().count_ones();
    let shares = bits(region.unplaced()).map(|row| f64::from(region.rows()[row].count_ones()) / f64::from(levels));
    let rook_placements = shares.zip(1..).map(|(share, columns_left)| share * f64::from(columns_left));
    let most = if region.variant().is_mirror_symmetric() { MAX_ROOK_PLACEMENTS } else { MAX_SEMI_ROOK_PLACEMENTS };
    levels as usize <= Placement::LEVELS && rook_placements.product::<f64>() <= most
}

/// Whether a settled part of a constrained board is worth trying to list at once.
fn has_few_solutions(region: &Region) -> bool {
    let transposed = region.transposed();
    let solutions = Forecast::new(region).solutions.min(Forecast::new(&transposed).solutions);
    solutions <= if is_tight(region, &transposed) { FEW_SOLUTIONS_IF_TIGHT } else { FEW_SOLUTIONS }
}

/// Whether some line of a settled region has under half the choices of the top row.
fn is_tight(region: &Region, transposed: &Region) -> bool {
    Line::tightest(region, transposed).is_some_and(|line| 2 * line.choices() < top_row(region).choices())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backtrack::tests::free;
    use crate::types::Variant;

    #[test]
    fn a_stretch_is_cut_off_before_the_next_search() {
        let (small, large) = (Region::new(&free(6)), Region::new(&free(32)));
        let mut lister = Lister::new(Isa::fastest(), ListingKind::Constrained);
        let mut walk = Walk::new(vec![small, small, large]);
        let stretch = lister.cut(&mut walk, 100, &Cancel::new()).unwrap();
        assert_eq!((stretch.ahead.len(), walk.ahead.len()), (2, 1));
    }

    #[test]
    fn a_search_is_given_up_only_where_no_line_is_tight() {
        // An even torus has no solution, but only a long search shows it.
        let loose = Region::new(&free(16).with_variant(Variant::Torus));
        let mut tight = loose;
        tight.close(15, !0b11);
        let mut lister = Lister::new(Isa::fastest(), ListingKind::Constrained);
        for (region, expected) in [(loose, (true, 3)), (tight, (false, 2))] {
            let mut max_leaves = 2;
            let is_entered = lister.may_have_solution(region, &mut max_leaves, &Cancel::new()).unwrap();
            assert_eq!((is_entered, max_leaves), expected);
        }
    }
}
