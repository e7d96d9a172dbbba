//! The two engines, and the choice between them.

use std::fmt;

use crate::plan::Plan;
use crate::{Board, backtrack, split};

/// A method of counting. The engines share no counting code, so each is a check on the other.
///
/// ```
/// use nqueens::{Board, Engine};
///
/// assert_eq!(Engine::best_for(&Board::new(20)?), Engine::Split);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The colour split, which multiplies the placements on light and dark squares. It wins on big, open boards.
    Split,
    /// The backtracker, which visits solutions. It wins on small or crowded boards.
    Backtrack,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Split, Self::Backtrack];

    /// The engine that is expected to count this board soonest. The choice is the same on every machine.
    pub fn best_for(board: &Board) -> Self {
        let split_wins = Self::Split.expected_seconds(board) < Self::Backtrack.expected_seconds(board);
        if split_wins { Self::Split } else { Self::Backtrack }
    }

    /// A quick guess at the seconds that one typical core needs for this board, good enough to compare amounts of work.
    /// [`Options::estimate`](crate::Options::estimate) measures the real time.
    pub fn expected_seconds(self, board: &Board) -> f64 {
        match self {
            Self::Split => split::expected_seconds(board),
            Self::Backtrack => backtrack::expected_seconds(board),
        }
    }

    /// The name in lower case, as the command line spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Split => "split",
            Self::Backtrack => "backtrack",
        }
    }

    /// The engine's newest plan for a board.
    pub(super) fn plan(self, board: &Board) -> Box<dyn Plan> {
        match self {
            Self::Split => split::plan(board),
            Self::Backtrack => backtrack::plan(board),
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
