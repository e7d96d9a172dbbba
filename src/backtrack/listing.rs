//! Solutions in lexicographic order.

use std::iter::FusedIterator;
use std::vec;

use super::lister::{Lister, ListingKind, Walk};
use super::model::{Region, Tree};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::{Board, Problem, Solution, Turn};
use crate::simd::Isa;
use crate::types::Variant;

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
///
/// # Panics
///
/// If the board is [symmetric](Board::symmetric), and too big for a [`Solution`] or of another variant.
/// [`symmetric_solutions`] gives an error instead.
pub fn solutions(board: &Board) -> Solutions {
    if let Some(turn) = board.turn() {
        assert_eq!(board.variant(), Variant::Queens, "only ordinary queens have symmetric boards");
        return symmetric_solutions(board.size(), turn).expect("a listed board is no bigger than a solution");
    }
    let problem = board.problem();
    let kind = if problem.is_unconstrained() { ListingKind::Free } else { ListingKind::Constrained };
    Solutions::new(Vec::from_iter((!problem.is_ruled_out_by_size()).then(|| Region::new(problem))), kind)
}

/// The least solution of each class that turns and reflections make on a free board, in lexicographic order.
///
/// ```
/// assert_eq!(nqueens::unique_solutions(8)?.count(), 12);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn unique_solutions(size: usize) -> Result<Solutions> {
    unique_solutions_of(&Board::new(size)?)
}

/// The same for any board that [has classes](Board::check_classes), such as one of superqueens.
pub fn unique_solutions_of(board: &Board) -> Result<Solutions> {
    board.check_classes()?;
    // The sectors are in lexicographic order, and hold the least board of every class.
    let sectors = Tree::new(board.problem()).sectors;
    Ok(Solutions::new(sectors.iter().map(|sector| sector.region).collect(), ListingKind::Unique))
}

/// The solutions of a free board that a turn leaves unchanged, in lexicographic order.
///
/// ```
/// assert_eq!(nqueens::symmetric_solutions(12, nqueens::Turn::Quarter)?.count(), 8);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn symmetric_solutions(size: usize, turn: Turn) -> Result<Solutions> {
    Ok(unchanged_by(turn, &Problem::free(size)?))
}

/// The same for a problem that the turn leaves unchanged.
pub(crate) fn unchanged_by(turn: Turn, problem: &Problem) -> Solutions {
    let (size, free) = (problem.size(), Region::new(problem));
    let mut region = free;
    let squares = (0..size).flat_map(|row| (0..size).map(move |column| (row, column)));
    for (row, column) in squares.filter(|&(row, column)| !free.with_orbit(turn, row, column).is_live()) {
        region.close(row, 1 << column);
    }
    Solutions::new(Vec::from_iter(turn.can_fill(size).then_some(region)), ListingKind::Symmetric(turn))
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

/// The lazy iterator that [`solutions`], [`unique_solutions`] and [`symmetric_solutions`] return.
#[must_use = "iterators are lazy"]
#[derive(derive_more::Debug)]
#[debug("Solutions {{ .. }}")]
pub struct Solutions {
    /// Found, and not yet handed out.
    pub(crate) ready: vec::IntoIter<Solution>,
    pub(crate) walk: Walk,
    pub(crate) lister: Lister,
}

impl Solutions {
    fn new(regions: Vec<Region>, kind: ListingKind) -> Self {
        Self { ready: Vec::new().into_iter(), walk: Walk::new(regions), lister: Lister::new(Isa::fastest(), kind) }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        while self.ready.len() == 0 && !self.walk.is_over() {
            let found = self.lister.list(&mut self.walk, 1, &Cancel::new());
            self.ready = found.expect("nobody else holds the flag").into_iter();
        }
        self.ready.next()
    }
}

impl FusedIterator for Solutions {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::backtrack::tests::*;
    use crate::{oracle, seeded};

    #[test]
    fn free_boards_equal_the_oracle() {
        (0..=10).for_each(|size| _ = assert_listed_in_order_on_every_kernel(&free(size)));
    }

    #[test]
    fn boards_too_large_for_one_placement_equal_the_oracle() {
        assert_listed_in_order_on_every_kernel(&nearly_full(0xC0FF_0C03));
        assert_listed_in_order_on_every_kernel(&nearly_full(0xFFFC_0000));
    }

    #[test]
    fn a_board_with_tight_lines_is_listed_in_order_any_way_up() {
        for image in images(&with_tight_rows(12, 0xE00, 4)) {
            assert_listed_in_order_on_every_kernel(&image);
        }
    }

    #[test]
    fn more_solutions_than_are_held_at_once_keep_their_order() {
        let mut rows = [u32::MAX; 14];
        rows[13] = 0x3F0;
        let listed = Vec::from_iter(solutions(&Board::of(Problem::from_allowed(&rows).unwrap())));
        let is_allowed = |solution: &Solution| rows[13] >> solution.columns()[13] & 1 == 1;
        assert!(listed.len() > 1 << 17);
        assert!(listed.into_iter().eq(solutions(&Board::new(14).unwrap()).filter(is_allowed)));
    }

    #[test]
    fn a_dead_end_in_the_last_rows_is_seen_from_the_top() {
        // Five rows share four columns.
        let rows = Vec::from_iter((0..32).map(|row| if row < 27 { u32::MAX } else { 0x0101_0101 }));
        for image in images(&Problem::from_allowed(&rows).unwrap()) {
            assert_eq!(solutions(&Board::of(image)).next(), None);
        }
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
        let superqueens = (9..=12).map(|size| (size, Variant::Super));
        for (size, variant) in (0..=10).map(|size| (size, Variant::Queens)).chain(superqueens) {
            let given = Board::new(size).unwrap().with_variant(variant);
            let turned = |board: &Vec<usize>| {
                Some((0..size).map(|row| size - 1 - board.iter().position(|&column| column == row).unwrap()).collect())
            };
            let mut expected = oracle::solutions(given.problem());
            expected.retain(|board| {
                let mut turns = std::iter::successors(Some(board.clone()), turned).take(4);
                turns.all(|image| *board <= image && board.iter().le(image.iter().rev()))
            });
            assert_eq!(columns(unique_solutions_of(&given).unwrap()), expected, "N = {size}");
        }
        assert_eq!(unique_solutions(13).unwrap().count(), 9233);
    }

    #[test]
    fn symmetric_solutions_are_those_that_the_turn_leaves_unchanged() {
        for (size, &turn) in (0..=12).flat_map(|size| Turn::ALL.iter().map(move |turn| (size, turn))) {
            let mut expected = oracle::solutions(&free(size));
            expected.retain(|board| (0..size).all(|row| turn.orbit(size, row, board[row]).all(|(r, c)| board[r] == c)));
            assert_eq!(columns(solutions(&Board::symmetric(size, turn).unwrap())), expected, "N = {size}, {turn}");
        }
        for (size, turn) in [(16, Turn::Half), (17, Turn::Half), (20, Turn::Quarter), (21, Turn::Quarter)] {
            let listed = Vec::from_iter(symmetric_solutions(size, turn).unwrap());
            assert!(listed.is_sorted_by(|a, b| a < b));
            assert_eq!(listed.len() as u128, crate::Options::new().symmetric(size, turn).unwrap().value());
        }
    }

    #[test]
    fn an_oversized_board_is_refused() {
        assert!(matches!(boards(33), Err(crate::Error::Size(33))));
        assert!(matches!(unique_solutions(33), Err(crate::Error::Size(33))));
    }
}
