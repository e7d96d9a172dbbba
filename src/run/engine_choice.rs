//! The choice between the engines.

use crate::problem::Board;
use crate::terms::Engine;
use crate::{backtrack, split};

impl Engine {
    /// The engine that is expected to count this board soonest. The choice is the same on every machine.
    pub fn best_for(board: &Board) -> Self {
        let split_wins = Self::Split.expected_seconds(board) < Self::Backtrack.expected_seconds(board);
        if split_wins { Self::Split } else { Self::Backtrack }
    }

    /// A quick guess at the seconds that one typical core needs for this board, good enough to compare amounts of work.
    /// [`Options::estimate`](crate::Options::estimate) measures the real time.
    pub fn expected_seconds(self, board: &Board) -> f64 {
        match self {
            Self::Split => split::expected_seconds(board.problem()),
            Self::Backtrack => backtrack::expected_seconds(board.problem()),
        }
    }
}
