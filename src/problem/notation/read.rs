//! Turns a file into a board, by the reader of its notation.

use std::io::Read;
use std::str::FromStr;

use super::text::{self, Line};
use super::{asp, captions, csplib, drawing, fen, jsonl, permutation};
use crate::error::{Error, Result};
use crate::problem::board::Board;

impl Board {
    /// Reads a board file, in UTF-8 or UTF-16.
    ///
    /// The plainest is a grid, top rank first: `Q` is a queen, `X`, `#` or `*` a barred square, and `.` or `_` a free
    /// one. It may have a frame, labels, a title and a footer. Also read are CSV, TSV, Markdown and ruled tables, arrays,
    /// 0/1 matrices, FEN, CSPLib's problems 79 and 80, ASP facts, and a line of `nqueens list` as `perm` or `jsonl`.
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
        let text = text::read(source)?;
        let (lines, code) = (text::lines(&text), text::without_fences(&text));
        if jsonl::is_start(&code) {
            jsonl::read(&code)
        } else if lines.iter().copied().any(asp::is_fact) {
            asp::read(&code)
        } else if csplib::is_parameter_file(&lines) {
            csplib::read(&text::lines(&code))
        } else if drawing::has_rows(&lines) {
            let board = drawing::read(&lines)?;
            captions::check_agree(&lines, &board)?;
            Ok(board)
        } else if let Some(&line) = lines.iter().find(|&&line| fen::is_position(line)) {
            captioned(fen::read(line)?, line, &lines)
        } else if let Some(line) = permutation::find(&lines) {
            captioned(permutation::read(line)?, line, &lines)
        } else {
            Err(drawing::why_no_rows(&lines).into())
        }
    }
}

/// Reads any text that [`Board::read`] does, and so what a board is displayed as.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes())
    }
}

/// The board of one line, if the others are only a title and a footer.
fn captioned(board: Board, own: Line, lines: &[Line]) -> Result<Board> {
    let others = Vec::from_iter(lines.iter().copied().filter(|line| line.number != own.number));
    captions::check_plain(&others, &board)?;
    captions::check_agree(&others, &board)?;
    Ok(board)
}
