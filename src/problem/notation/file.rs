//! Reads a board by the reader of its notation, and writes one so that it reads back the same.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use super::signs::Signs;
use super::{drawing, position, statements, text};
use crate::error::{Error, Result};
use crate::problem::board::Board;
use crate::types::Square;

impl Board {
    /// Reads a board file, in UTF-8, or in UTF-16 with a byte-order mark.
    ///
    /// The plainest is a grid, top rank first: `Q` is a queen, `X`, `#` or `*` a barred square, and `.` or `_` a free
    /// one. It may have a frame, labels, a title and a footer. Also read are CSV, TSV, Markdown and ruled tables, arrays,
    /// 0/1 matrices, FEN, CSPLib's problems 79 and 80, ASP facts, a permutation, and a line of `nqueens list` as `jsonl`.
    ///
    /// A file that could mean more than one board is refused with the line and the cause, and a source far longer than
    /// any board without being read to its end.
    ///
    /// ```
    /// use nqueens::Board;
    ///
    /// let drawn = Board::read("A puzzle\n.Q..\n....\n....\nX...\n".as_bytes())?;
    /// assert_eq!(drawn, Board::read(r##"[".Q..", "....", "....", "#..."]"##.as_bytes())?);
    /// assert_eq!(drawn, Board::read(",Q,,\n,,,\n,,,\nX,,,\n".as_bytes())?);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn read(source: impl Read) -> Result<Self> {
        Self::read_with(source, &Signs::default())
    }

    /// Reads a board file as [`read`](Self::read) does, where a drawing is in these [`Signs`].
    pub fn read_with(source: impl Read, signs: &Signs) -> Result<Self> {
        let text = text::read(source)?;
        if text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
            return position::object(&text, signs);
        }
        let lines = text::lines(&text);
        statements::read(&text).or_else(|| position::read(&lines)).unwrap_or_else(|| drawing::read(&lines, signs))
    }
}

/// Reads any text that [`Board::read`] does, and so what a board is displayed as.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes())
    }
}

/// A grid of `Q`, `X` and `.`, top rank first, which [`parse`](str::parse) turns back into the same board, but for
/// its [variant](Board::with_variant).
///
/// A board whose grid would be refused, or that has a queen on a barred square, is written as CSPLib's parameters.
///
/// ```
/// let mut board = nqueens::Board::new(4)?;
/// board.place("b4".parse()?)?;
/// board.block("a1".parse()?)?;
/// assert_eq!(board.to_string(), ".Q..\n....\n....\nX...");
/// assert_eq!(board.to_string().parse::<nqueens::Board>()?, board);
/// # Ok::<(), nqueens::Error>(())
/// ```
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(grid) = grid(self).filter(|grid| !matches!(grid.parse::<Self>(), Err(Error::Grid(_)))) {
            return f.write_str(&grid);
        }
        let size = self.size();
        let pair = |origin: usize| move |square: Square| [size - 1 - square.rank() + origin, square.file() + origin];
        let (init, blocks) = (Vec::from_iter(self.queens().map(pair(0))), Vec::from_iter(self.blocked().map(pair(1))));
        write!(f, "letting n = {size}\nletting init = {init:?}\nletting blocks = {blocks:?}")
    }
}

fn grid(board: &Board) -> Option<String> {
    let mut ranks = vec![vec!['.'; board.size()]; board.size()];
    for (square, sign) in board.queens().map(|it| (it, 'Q')).chain(board.blocked().map(|it| (it, 'X'))) {
        let cell = &mut ranks[square.rank()][square.file()];
        *cell = (*cell == '.').then_some(sign)?;
    }
    Some(Vec::from_iter(ranks.iter().rev().map(String::from_iter)).join("\n"))
}
