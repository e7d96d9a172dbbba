//! The choice between the engines.

use super::registry;
use crate::problem::Board;
use crate::terms::Engine;

impl Engine {
    /// The engine that is expected to count this board soonest. The choice is the same on every machine.
    pub fn best_for(board: &Board) -> Self {
        // Folding wins wherever a count takes any time at all.
        if board.turn().is_some() { Self::Split } else { Self::best_for_all(std::slice::from_ref(board)) }
    }

    /// The one engine that is expected to count all these boards soonest.
    pub(super) fn best_for_all(boards: &[Board]) -> Self {
        let seconds = |engine: Self| boards.iter().map(|board| engine.expected_seconds(board)).sum::<f64>();
        if seconds(Self::Split) < seconds(Self::Backtrack) { Self::Split } else { Self::Backtrack }
    }

    /// A quick guess at the seconds that one typical core needs for this board, good enough to compare amounts of work.
    /// [`Options::estimate`](crate::Options::estimate) measures the real time. It is infinite for a variant that
    /// the engine cannot count.
    pub fn expected_seconds(self, board: &Board) -> f64 {
        registry::expected_seconds(self, board.problem())
    }
}
