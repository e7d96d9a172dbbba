//! Compares results with what others have published. A match is a note; a mismatch is an error that no option hides.

use nqueens::Board;
use nqueens::published::{self, Sequence};

use crate::console::{self, Console};
use crate::exit::Status;
use crate::phrase::joined;

/// What a comparison found, as a sentence.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Agrees(String),
    Differs(String),
}

impl Verdict {
    pub fn announce(&self, console: Console) -> Status {
        match self {
            Self::Agrees(note) => {
                console.note(note);
                Status::Done
            }
            Self::Differs(fault) => {
                console::error(format_args!("WRONG RESULT: {fault}"));
                Status::Failed
            }
        }
    }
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

/// Compares a board's number of solutions with the published one, if there is one.
pub fn solutions(board: &Board, total: u128) -> Option<Verdict> {
    term(Sequence::of(board)?, board.size(), &[total])
}

/// The same for its solutions by the column of the first row's queen.
pub fn first_row(board: &Board, row: &[u128]) -> Option<Verdict> {
    term(Sequence::ByFirstColumn, board.size(), row).filter(|_| Sequence::ByFirstColumn.applies_to(board))
}

/// Compares a chunk's sum with ColorSplit's, if that is recorded.
pub fn chunk(size: usize, chunk: usize, computed: u128) -> Option<Verdict> {
    Some(compare(&[computed], &[published::chunk(size, chunk)?], "the sum that ColorSplit published"))
}

/// Tests a total against the published symmetric counts, which reach further than the published totals, or
/// against the parity that symmetry gives semi-queens.
pub fn symmetry(board: &Board, solutions: u128) -> Option<Verdict> {
    if Sequence::Semi.applies_to(board) {
        return Some(by_rule(solutions, "every count of semi-queens is odd", solutions % 2 == 1));
    }
    let size = Sequence::HalfTurn.applies_to(board).then_some(board.size())?;
    let fixed = Sequence::HalfTurn.value(size)? + 2 * Sequence::QuarterTurn.value(size)?;
    let rule = "Q + half-turn count + 2 * quarter-turn count = 0 (mod 8)";
    (size > 1).then(|| by_rule(solutions, rule, (solutions % 8 + fixed).is_multiple_of(8)))
}

fn by_rule(solutions: u128, rule: &str, holds: bool) -> Verdict {
    if holds {
        Verdict::Agrees(format!("passes the symmetry check: {rule}"))
    } else {
        Verdict::Differs(format!("{solutions} fails the symmetry check: {rule}"))
    }
}

fn compare(computed: &[u128], published: &[u128], source: &str) -> Verdict {
    if computed == published {
        Verdict::Agrees(format!("matches {source}"))
    } else {
        Verdict::Differs(format!("{} does not match {source}: {}", joined(computed, ","), joined(published, ",")))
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
    fn one_total_in_eight_passes_the_symmetry_check_beyond_the_published_ones() {
        for board in (30..=32).map(|size| Board::new(size).unwrap()) {
            assert_eq!((0..8).filter(|&total| matches!(symmetry(&board, total), Some(Verdict::Agrees(_)))).count(), 1);
        }
        assert_eq!(symmetry(&Board::new(1).unwrap(), 1), None);
    }
}
