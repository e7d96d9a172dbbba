//! Solutions in lexicographic order.
//!
//! The frontier finds solutions in no useful order. So a plain depth-first [`Walk`] cuts the board, in order, into
//! regions with little left to place, and a [`Lister`] finds each one's solutions with the kernel and sorts them.

use std::iter::FusedIterator;
use std::{fmt, vec};

use super::kernel::{Frontier, Placement};
use super::model::{Region, Tree, bits};
use crate::error::Result;
use crate::problem::{Board, Problem, Solution};
use crate::simd::Isa;

/// A region that rooks could fill in about this many ways holds a few thousand solutions, and fills the vectors.
/// A limit on rows alone would leave them nearly empty on big boards, where few squares of each row are open.
const MOST_ROOK_PLACEMENTS: f64 = 3e7;

/// Every solution of a board, in lexicographic order of columns, top row first.
///
/// The iterator works on the calling thread, a little at a time. [`Options::list`](crate::Options::list) runs it on
/// many threads.
///
/// ```
/// let mut board = nqueens::Board::new(8)?;
/// assert_eq!(nqueens::solutions(&board).count(), 92);
///
/// board.place("b4".parse()?)?;
/// board.place("d5".parse()?)?;
/// assert_eq!(nqueens::solutions(&board).count(), 2);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn solutions(board: &Board) -> Solutions {
    Solutions::new(vec![Region::new(board.problem())], false)
}

/// The least solution of each class that turns and reflections make on a free board, in lexicographic order.
///
/// ```
/// assert_eq!(nqueens::unique_solutions(8)?.count(), 12);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn unique_solutions(size: usize) -> Result<Solutions> {
    // The sectors are in lexicographic order, and hold the least board of every class.
    let sectors = Tree::new(&Problem::free(size)?).sectors;
    Ok(Solutions::new(sectors.iter().map(|sector| sector.region).collect(), true))
}

/// Every solution of a free board as rows of `.` and `Q`, as the classic exercise asks.
///
/// They are all held at once, which takes gigabytes from size 15 on. [`solutions`] holds next to nothing.
///
/// ```
/// assert_eq!(nqueens::boards(4)?, [[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn boards(size: usize) -> Result<Vec<Vec<String>>> {
    Ok(solutions(&Board::new(size)?).map(|solution| solution.rows()).collect())
}

/// The lazy iterator that [`solutions`] and [`unique_solutions`] return.
#[must_use = "iterators are lazy"]
pub struct Solutions {
    /// Found, and not yet handed out.
    pub(crate) ready: vec::IntoIter<Solution>,
    pub(crate) walk: Walk,
    pub(crate) lister: Lister,
}

impl Solutions {
    fn new(regions: Vec<Region>, unique: bool) -> Self {
        let isa = Isa::all().next().expect("the portable kernel runs anywhere");
        let lister = Lister { frontier: Frontier::new(isa), unique };
        Self { ready: Vec::new().into_iter(), walk: Walk { ahead: regions.into_iter().rev().collect() }, lister }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        while self.ready.len() == 0 {
            self.ready = self.lister.list(&self.walk.advance(1)?).into_iter();
        }
        self.ready.next()
    }
}

impl FusedIterator for Solutions {}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").finish_non_exhaustive()
    }
}

/// Settled regions that follow each other, each small enough to list at once.
pub(crate) struct Stretch(Vec<Region>);

/// A depth-first search through the upper rows.
pub(crate) struct Walk {
    /// What is left of the board, the last region first.
    ahead: Vec<Region>,
}

impl Walk {
    /// Visits up to `steps` nodes, unless the walk is over. Dead ends count, so a call never takes long.
    pub(crate) fn advance(&mut self, steps: usize) -> Option<Stretch> {
        self.ahead.last()?;
        Some(Stretch((0..steps).filter_map(|_| self.step()).collect()))
    }

    fn step(&mut self) -> Option<Region> {
        let region = self.ahead.pop()?.settled()?;
        if is_small(&region) {
            return Some(region);
        }
        let (row, first) = (region.unplaced().trailing_zeros() as usize, self.ahead.len());
        self.ahead.extend(bits(region.rows()[row]).map(|column| region.with_queen(row, column)));
        self.ahead[first..].reverse();
        None
    }
}

/// Whether a settled region can be listed at once: its solutions fit in a placement, and there are not too many.
fn is_small(region: &Region) -> bool {
    let levels = region.unplaced().count_ones();
    let shares = bits(region.unplaced()).map(|row| f64::from(region.rows()[row].count_ones()) / f64::from(levels));
    let rook_placements = shares.zip(1..).map(|(share, columns_left)| share * f64::from(columns_left));
    levels as usize <= Placement::LEVELS && rook_placements.product::<f64>() <= MOST_ROOK_PLACEMENTS
}

/// The buffers that turn stretches into solutions.
pub(crate) struct Lister {
    frontier: Frontier<{ Placement::WORDS }>,
    unique: bool,
}

impl Lister {
    /// A lister of the same solutions, with buffers of its own.
    pub(crate) fn fork(&self, isa: Isa) -> Self {
        Self { frontier: Frontier::new(isa), unique: self.unique }
    }

    pub(crate) fn list(&mut self, stretch: &Stretch) -> Vec<Solution> {
        let mut found = Vec::new();
        for region in &stretch.0 {
            let mut placements = self.frontier.placements(region);
            placements.sort_unstable();
            let mut solution = Solution::blank(region.size());
            region.rows().iter().enumerate().for_each(|(row, open)| solution.set(row, open.trailing_zeros() as usize));
            for placement in placements {
                bits(region.unplaced()).zip(placement.columns()).for_each(|(row, column)| solution.set(row, column));
                if !self.unique || solution.is_least_of_class() {
                    found.push(solution);
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::backtrack::tests::{constrained_boards, nearly_full};
    use crate::{oracle, seeded};

    fn columns(solutions: impl Iterator<Item = Solution>) -> Vec<Vec<usize>> {
        solutions.map(|solution| solution.columns().iter().map(|&column| column.into()).collect()).collect()
    }

    fn assert_listed_in_order_on_every_kernel(problem: &Problem) {
        let (board, expected) = (&Board::of(problem.clone()), oracle::solutions(problem));
        for isa in Isa::all() {
            let mut listing = solutions(board);
            listing.lister = listing.lister.fork(isa);
            assert_eq!(columns(listing), expected, "{board:?} on {isa:?}");
        }
    }

    #[test]
    fn free_boards_equal_the_oracle() {
        (0..=10).for_each(|size| assert_listed_in_order_on_every_kernel(&Problem::free(size).unwrap()));
    }

    #[test]
    fn boards_too_large_for_one_placement_equal_the_oracle() {
        assert_listed_in_order_on_every_kernel(&nearly_full(0xC0FF_0C03));
        assert_listed_in_order_on_every_kernel(&nearly_full(0xFFFC_0000));
    }

    proptest! {
        #![proptest_config(seeded::cases(200))]

        #[test]
        fn constrained_boards_equal_the_oracle(board in constrained_boards()) {
            assert_listed_in_order_on_every_kernel(&board);
        }
    }

    #[test]
    fn unique_solutions_are_the_least_of_each_class() {
        for size in 0..=10 {
            let turned = |board: &Vec<usize>| {
                Some((0..size).map(|row| size - 1 - board.iter().position(|&column| column == row).unwrap()).collect())
            };
            let mut expected = oracle::solutions(&Problem::free(size).unwrap());
            expected.retain(|board| {
                let mut turns = std::iter::successors(Some(board.clone()), turned).take(4);
                turns.all(|image| *board <= image && board.iter().le(image.iter().rev()))
            });
            assert_eq!(columns(unique_solutions(size).unwrap()), expected, "N = {size}");
        }
        assert_eq!(unique_solutions(13).unwrap().count(), 9233);
    }

    #[test]
    fn an_oversized_board_is_refused() {
        assert!(matches!(boards(33), Err(crate::Error::Size(33))));
        assert!(matches!(unique_solutions(33), Err(crate::Error::Size(33))));
    }
}
