//! Boards: a size, and the squares that queens may use.

use crate::error::{Error, Result};

/// The side of the largest board.
pub const MAX_SIZE: usize = 32;

/// A problem to solve: the size of the board, and the squares that each row's queen may use.
///
/// ```
/// let board = nqueens::Board::new(8)?;
/// assert_eq!(board.size(), 8);
/// assert!(board.is_free());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    allowed: Vec<u32>,
}

impl Board {
    /// A board with no constraints.
    pub fn new(size: usize) -> Result<Self> {
        if size > MAX_SIZE {
            return Err(Error::Size(size));
        }
        Ok(Self { allowed: vec![low_bits(size); size] })
    }

    /// A board with these masks, one for each row.
    pub(crate) fn from_allowed(allowed: &[u32]) -> Result<Self> {
        let mut board = Self::new(allowed.len())?;
        board.allowed.iter_mut().zip(allowed).for_each(|(row, mask)| *row &= mask);
        Ok(board)
    }

    /// The number of rows, columns and queens.
    pub fn size(&self) -> usize {
        self.allowed.len()
    }

    /// Whether the board has no constraints.
    pub fn is_free(&self) -> bool {
        self.allowed.iter().all(|&row| row == low_bits(self.size()))
    }

    /// For each row from the top, the columns that its queen may use; bit 0 is the leftmost. A placed queen is the
    /// only square of its row, and the squares that it attacks are cleared.
    pub(crate) fn allowed(&self) -> &[u32] {
        &self.allowed
    }
}

/// A mask of the lowest `count` bits, for a count up to 32.
pub(crate) const fn low_bits(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}
