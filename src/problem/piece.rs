//! The piece that is placed.

use crate::terms::Square;

/// What stands once in each row and each column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Queen,
}

impl Piece {
    /// Whether pieces on these two squares attack each other.
    pub fn attacks(self, a: Square, b: Square) -> bool {
        let (across, up) = (a.file().abs_diff(b.file()), a.rank().abs_diff(b.rank()));
        match self {
            Self::Queen => a != b && (across == 0 || up == 0 || across == up),
        }
    }

    /// Whether its attacks look the same in a mirror.
    pub fn is_mirror_symmetric(self) -> bool {
        match self {
            Self::Queen => true,
        }
    }
}
