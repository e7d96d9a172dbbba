//! Writes a board so that it reads back the same.

use std::fmt;

use crate::problem::board::Board;
use crate::terms::Square;

/// A grid of `Q`, `X` and `.`, top rank first, which [`parse`](str::parse) turns back into the same board, but for
/// its [variant](Board::with_variant).
///
/// A grid cannot show a queen on a barred square, or a size of 0. Those boards are written as CSPLib's parameters.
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
        f.write_str(&grid(self).unwrap_or_else(|| parameters(self)))
    }
}

fn grid(board: &Board) -> Option<String> {
    let mut ranks = vec![vec!['.'; board.size()]; board.size()];
    for (square, sign) in board.queens().map(|it| (it, 'Q')).chain(board.blocked().map(|it| (it, 'X'))) {
        let cell = &mut ranks[square.rank()][square.file()];
        *cell = (*cell == '.').then_some(sign)?;
    }
    (board.size() > 0).then(|| Vec::from_iter(ranks.iter().rev().map(String::from_iter)).join("\n"))
}

fn parameters(board: &Board) -> String {
    let size = board.size();
    let pair = |origin: usize| move |square: Square| [size - 1 - square.rank() + origin, square.file() + origin];
    let (init, blocks) = (Vec::from_iter(board.queens().map(pair(0))), Vec::from_iter(board.blocked().map(pair(1))));
    format!("letting n = {size}\nletting init = {init:?}\nletting blocks = {blocks:?}")
}
