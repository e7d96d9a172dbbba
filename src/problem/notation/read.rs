//! Turns a file into a board.

use std::io::Read;

use super::grid::Cell;
use super::{grid, text};
use crate::error::Result;
use crate::problem::board::Board;
use crate::terms::Square;

impl Board {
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
}
