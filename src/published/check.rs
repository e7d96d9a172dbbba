//! Compares results with what others have published, and with what symmetry demands.
//!
//! ```
//! use nqueens::Board;
//! use nqueens::published::check::{self, Verdict};
//!
//! assert!(matches!(check::total(&Board::new(8)?, 92)[..], [Verdict::Agrees(_)]));
//! assert!(matches!(check::total(&Board::new(8)?, 100)[..], [Verdict::Differs(_)]));
//! assert!(matches!(check::total(&Board::new(31)?, 0)[0], Verdict::Unknown(_)));
//! # Ok::<(), nqueens::Error>(())
//! ```

use super::tables::{self, Sequence};
use crate::problem::Board;

const UNKNOWN: &str = "this program knows no published value for this problem, so the total is compared with none";

/// What a check found, as a sentence that claims no more than the check can catch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The result passes.
    Agrees(String),
    /// There is nothing to compare the result with.
    Unknown(String),
    /// The result is wrong.
    Differs(String),
}

/// Every check on a board's number of solutions. The first is the comparison with the published value.
pub fn total(board: &Board, total: u128) -> Vec<Verdict> {
    let published = Sequence::of(board).and_then(|sequence| term(sequence, board.size(), &[total]));
    // Beside a published value, a check of a remainder has nothing to say unless it fails.
    let symmetry = symmetry(board, total).filter(|it| published.is_none() || matches!(it, Verdict::Differs(_)));
    [published.unwrap_or_else(|| Verdict::Unknown(UNKNOWN.into()))].into_iter().chain(symmetry).collect()
}

/// Compares the numbers for one board size with a sequence, if it goes that far.
pub fn term(sequence: Sequence, size: usize, computed: &[u128]) -> Option<Verdict> {
    let source = if sequence.is_reported(size) {
        format!("the value reported for Q({size}), which is not yet in the OEIS")
    } else {
        // That sequence numbers the odd sizes from 0.
        let index = if sequence == Sequence::TorusSemi { size / 2 } else { size };
        format!("the published value, OEIS {sequence}({index})")
    };
    Some(compare(computed, sequence.row(size)?, &source))
}

/// The same, if the sequence is about this board. For superqueens, [`Sequence::Unique`] stands for their own classes.
pub fn term_of(board: &Board, sequence: Sequence, computed: &[u128]) -> Option<Verdict> {
    let is_super = sequence == Sequence::Unique && Sequence::SuperUnique.applies_to(board);
    let sequence = if is_super { Sequence::SuperUnique } else { sequence };
    term(sequence, board.size(), computed).filter(|_| sequence.applies_to(board))
}

/// Compares a board's solutions by the column of the first row's queen with the published ones, if there are any.
pub fn first_row(board: &Board, row: &[u128]) -> Option<Verdict> {
    term_of(board, Sequence::ByFirstColumn, row)
}

/// Compares a chunk's sum with ColorSplit's, if that is recorded.
pub fn chunk(size: usize, chunk: usize, computed: u128) -> Option<Verdict> {
    Some(compare(&[computed], &[tables::chunk(size, chunk)?], "the sum that ColorSplit published"))
}

/// Tests a total against the published symmetric counts, which reach further than the published totals, or
/// against the parity that symmetry gives semi-queens.
fn symmetry(board: &Board, total: u128) -> Option<Verdict> {
    let (size, is_semi) = (board.size(), Sequence::Semi.applies_to(board));
    let (rule, modulus, rest) = if is_semi {
        ("every count of semi-queens is odd", 2, 1)
    } else if size > 1 && Sequence::HalfTurn.applies_to(board) {
        let fixed = Sequence::HalfTurn.value(size)? + 2 * Sequence::QuarterTurn.value(size)?;
        ("Q + half-turn count + 2 * quarter-turn count = 0 (mod 8)", 8, fixed)
    } else {
        return None;
    };
    if !(total % modulus + rest).is_multiple_of(modulus) {
        return Some(Verdict::Differs(format!("{total} fails the symmetry check: {rule}")));
    }
    // On an odd board every unit is a multiple of 8, so a total that has lost one would pass too.
    let note = format!("passes the symmetry check, which misses any error that is a multiple of {modulus}: {rule}");
    (is_semi || size % 2 == 0).then_some(Verdict::Agrees(note))
}

fn compare(computed: &[u128], published: &[u128], source: &str) -> Verdict {
    let listed = |numbers: &[u128]| Vec::from_iter(numbers.iter().map(u128::to_string)).join(",");
    if computed == published {
        Verdict::Agrees(format!("matches {source}"))
    } else {
        Verdict::Differs(format!("{} does not match {source}: {}", listed(computed), listed(published)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn totals_that_are_only_reported_say_so() {
        for (size, is_reported) in [(27, false), (28, true), (29, true)] {
            let verdict = term(Sequence::Solutions, size, Sequence::Solutions.row(size).unwrap());
            assert!(
                matches!(verdict, Some(Verdict::Agrees(note)) if note.contains("not yet in the OEIS") == is_reported)
            );
        }
        assert_eq!(term(Sequence::Solutions, 30, &[1]), None);
    }

    #[test]
    fn beyond_the_published_totals_seven_in_eight_fail_and_only_an_even_board_claims_a_pass() {
        for size in 30..=32 {
            let verdicts = Vec::from_iter((0..8).flat_map(|sum| total(&Board::new(size).unwrap(), sum)));
            let count = |is_kind: fn(&&Verdict) -> bool| verdicts.iter().filter(is_kind).count();
            assert_eq!(count(|it| matches!(it, Verdict::Unknown(_))), 8);
            assert_eq!(count(|it| matches!(it, Verdict::Differs(_))), 7);
            assert_eq!(count(|it| matches!(it, Verdict::Agrees(_))), 1 - size % 2);
        }
        assert_eq!(symmetry(&Board::new(1).unwrap(), 1), None);
    }
}
