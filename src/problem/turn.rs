//! The turns that can leave a solution unchanged.

use std::fmt;

/// A turn of the board about its centre.
///
/// ```
/// use nqueens::{Options, Turn};
///
/// assert_eq!(Options::new().symmetric(8, Turn::Half)?.value(), 4);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// By 180 degrees. The solutions that it leaves unchanged include those of a quarter turn.
    Half,
    /// By 90 degrees.
    Quarter,
}

impl Turn {
    /// Both turns.
    pub const ALL: &[Self] = &[Self::Half, Self::Quarter];

    /// The name in lower case, as the command line and journals spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Half => "half",
            Self::Quarter => "quarter",
        }
    }

    /// Whether whole orbits of queens, and perhaps one in the centre, can come to this many.
    pub(crate) fn can_fill(self, size: usize) -> bool {
        self == Self::Half || size % 4 < 2
    }

    /// The rows and columns that the turn takes a square through, itself first.
    pub(crate) fn orbit(self, size: usize, row: usize, column: usize) -> impl Iterator<Item = (usize, usize)> {
        let turned = move |(row, column): (usize, usize)| match self {
            Self::Half => (size - 1 - row, size - 1 - column),
            Self::Quarter => (column, size - 1 - row),
        };
        let start = (row, column);
        std::iter::successors(Some(start), move |&square| Some(turned(square)).filter(|&next| next != start))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
