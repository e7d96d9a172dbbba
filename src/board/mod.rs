//! Boards: a size, and the squares that queens may use.

mod grid;
mod solution;
mod square;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeSet;
use std::fmt;
use std::io::Read;

use grid::Cell;
pub use grid::GridError;
pub use solution::Solution;
pub use square::Square;

use crate::error::{Error, Result};

/// The side of the largest board.
pub const MAX_SIZE: usize = 32;

/// A problem to solve: the size of the board, the queens that already stand on it, and the squares that are barred.
///
/// ```
/// let mut board = nqueens::Board::new(8)?;
/// assert!(board.is_free());
///
/// board.place("b4".parse()?)?;
/// board.block("a1".parse()?)?;
/// assert!(!board.is_free());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    allowed: Vec<u32>,
    queens: BTreeSet<Square>,
    blocked: BTreeSet<Square>,
}

impl Board {
    /// A board with no constraints.
    pub fn new(size: usize) -> Result<Self> {
        if size > MAX_SIZE {
            return Err(Error::Size(size));
        }
        Ok(Self { allowed: vec![low_bits(size); size], queens: BTreeSet::new(), blocked: BTreeSet::new() })
    }

    /// Reads a grid, top rank first: `Q` is a queen, `X` or `#` a barred square, and `.` a free one.
    ///
    /// Case, line ends, blank lines, a title, and spaces, commas or tabs between the cells make no difference. The text
    /// may be UTF-8 or UTF-16, and the rows may be an array of strings, as on LeetCode. A source far longer than any
    /// board is refused without being read to its end.
    ///
    /// ```
    /// use nqueens::Board;
    ///
    /// let drawn = Board::read("A puzzle\n.Q..\n....\n....\nX...\n".as_bytes())?;
    /// assert_eq!(drawn, Board::read(r##"[".Q..", "....", "....", "#..."]"##.as_bytes())?);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn read(source: impl Read) -> Result<Self> {
        let rows = grid::parse(&text::read(source)?)?;
        let mut board = Self::new(rows.len())?;
        for (rank, cells) in rows.iter().rev().enumerate() {
            for (file, cell) in cells.iter().enumerate() {
                match cell {
                    Cell::Queen => board.place(Square::new(file, rank))?,
                    Cell::Barred => board.block(Square::new(file, rank))?,
                    Cell::Free => {}
                }
            }
        }
        Ok(board)
    }

    /// A board with these masks, one for each row.
    pub(crate) fn from_allowed(allowed: &[u32]) -> Result<Self> {
        let mut board = Self::new(allowed.len())?;
        board.allowed.iter_mut().zip(allowed).for_each(|(row, mask)| *row &= mask);
        Ok(board)
    }

    /// Puts a queen on a square, so that only the solutions with that queen count.
    ///
    /// It fails only for a square off the board. A queen that is attacked or barred leaves no solution, and
    /// [`conflicts`](Self::conflicts) names it.
    pub fn place(&mut self, queen: Square) -> Result<()> {
        self.check_holds(queen)?;
        self.queens.insert(queen);
        let size = self.size();
        let squares = (0..size).flat_map(|file| (0..size).map(move |rank| Square::new(file, rank)));
        squares.filter(|&square| queen.attacks(square)).for_each(|square| self.clear(square));
        Ok(())
    }

    /// Bars a square, so that only the solutions with no queen there count. It fails for a square off the board.
    pub fn block(&mut self, square: Square) -> Result<()> {
        self.check_holds(square)?;
        self.blocked.insert(square);
        self.clear(square);
        Ok(())
    }

    /// The number of rows, columns and queens.
    pub fn size(&self) -> usize {
        self.allowed.len()
    }

    /// Whether the board has no constraints.
    pub fn is_free(&self) -> bool {
        self.allowed.iter().all(|&row| row == low_bits(self.size()))
    }

    /// The constraints that contradict each other outright. A board with any has no solution.
    ///
    /// ```
    /// let mut board = nqueens::Board::new(8)?;
    /// board.place("a1".parse()?)?;
    /// board.place("c3".parse()?)?;
    /// assert_eq!(board.conflicts()[0].to_string(), "the queens on a1 and c3 attack each other");
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn conflicts(&self) -> Vec<Conflict> {
        let pairs = self.queens.iter().flat_map(|&a| self.queens.range(a..).map(move |&b| (a, b)));
        let attacks = pairs.filter(|&(a, b)| a.attacks(b)).map(|(a, b)| Conflict::Attack(a, b));
        attacks.chain(self.queens.intersection(&self.blocked).copied().map(Conflict::Barred)).collect()
    }

    /// For each row from the top, the columns that its queen may use; bit 0 is the leftmost. A placed queen is the
    /// only square of its row, and the squares that it attacks are cleared.
    pub(crate) fn allowed(&self) -> &[u32] {
        &self.allowed
    }

    fn check_holds(&self, square: Square) -> Result<()> {
        let size = self.size();
        if square.file() < size && square.rank() < size { Ok(()) } else { Err(Error::OffBoard { square, size }) }
    }

    fn clear(&mut self, square: Square) {
        let row = self.size() - 1 - square.rank();
        self.allowed[row] &= !(1 << square.file());
    }
}

/// Why a placed queen cannot stand where it does. See [`Board::conflicts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conflict {
    /// Two queens attack each other.
    Attack(Square, Square),
    /// A queen stands on a barred square.
    Barred(Square),
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attack(a, b) => write!(f, "the queens on {a} and {b} attack each other"),
            Self::Barred(square) => write!(f, "the queen on {square} stands on a barred square"),
        }
    }
}

/// A mask of the lowest `count` bits, for a count up to 32.
pub(crate) const fn low_bits(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}
