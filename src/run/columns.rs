//! Solutions by the column of the first row's queen.

use std::time::Instant;

use super::count::Count;
use super::options::Options;
use crate::error::Result;
use crate::problem::Board;
use crate::terms::Square;

impl Options {
    /// Counts the solutions for each column of the first row's queen. On a free board this is a row of A059963.
    ///
    /// ```
    /// let row = nqueens::Options::new().by_first_column(&nqueens::Board::new(7)?)?.value();
    /// assert_eq!(row, [4, 7, 6, 6, 6, 7, 4]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn by_first_column(&self, board: &Board) -> Result<Count<Vec<u128>>> {
        let began = Instant::now();
        let size = board.size();
        let with_queen = |column| {
            let mut board = board.clone();
            board.place(Square::new(column, size - 1)).map(|()| board)
        };
        // A free board's right half mirrors its left.
        let counted = if board.problem().has_left_right_symmetry() { size.div_ceil(2) } else { size };
        let boards = (0..counted).map(with_queen).collect::<Result<Vec<_>>>()?;

        // One engine serves every column, and the one with the most work decides which.
        let engine = self.chosen_engine(boards.iter().max_by_key(|board| open_squares(board)).unwrap_or(board));
        let mut row = Vec::with_capacity(size);
        let mut threads = self.chosen_threads()?;
        for (column, board) in boards.iter().enumerate() {
            let count = self.for_stage(column, counted, began).engine(engine).count(board)?;
            threads = threads.min(count.threads());
            row.push(count.value());
        }
        for column in counted..size {
            row.push(row[size - 1 - column]);
        }
        Ok(Count { value: row, engine, kernel: self.chosen_kernel(), threads, elapsed: began.elapsed() })
    }
}

fn open_squares(board: &Board) -> u32 {
    board.problem().allowed().iter().map(|row| row.count_ones()).sum()
}
