//! The names of the two engines.

use std::fmt;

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

    /// The name in lower case, as the command line spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Split => "split",
            Self::Backtrack => "backtrack",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
