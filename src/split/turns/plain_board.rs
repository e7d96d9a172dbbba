//! The whole board, square by square, for the reference evaluators. It knows nothing of folding.

use crate::problem::Turn;
use crate::types::MAX_SYMMETRIC_SIZE;

/// The rows, columns and diagonals that hold a queen.
pub(super) struct PlainBoard {
    pub size: usize,
    turn: Turn,
    is_held: [[bool; 2 * MAX_SYMMETRIC_SIZE]; 4],
}

impl PlainBoard {
    /// An empty board, but for the queen that an odd one must have in its centre.
    pub fn new(size: usize, turn: Turn) -> Self {
        let mut board = Self { size, turn, is_held: [[false; _]; _] };
        if size % 2 == 1 {
            board.set((size / 2, size / 2), true);
        }
        board
    }

    /// The upper row, and the left column, of a line.
    pub fn index_of(&self, line: usize) -> usize {
        self.size / 2 - 1 - line
    }

    /// The line of a row or a column other than the middle one.
    pub fn line_of(&self, index: usize) -> usize {
        self.index_of(index.min(self.size - 1 - index))
    }

    pub fn has_queen(&self, row: usize) -> bool {
        self.is_held[0][row]
    }

    /// What `then` makes of the board with a queen on this square and on its turned images, if they may all stand.
    pub fn with_orbit<T>(&mut self, row: usize, column: usize, then: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (turn, size) = (self.turn, self.size);
        let mut placed = 0;
        let all_stand = turn.orbit(size, row, column).all(|square| {
            let is_free = self.is_held.iter().zip(self.through(square)).all(|(is_held, index)| !is_held[index]);
            if is_free {
                self.set(square, true);
                placed += 1;
            }
            is_free
        });
        let made = all_stand.then(|| then(self));
        turn.orbit(size, row, column).take(placed).for_each(|square| self.set(square, false));
        made
    }

    fn through(&self, (row, column): (usize, usize)) -> [usize; 4] {
        [row, column, row + column, self.size + row - column]
    }

    fn set(&mut self, square: (usize, usize), is_queen: bool) {
        let indices = self.through(square);
        self.is_held.iter_mut().zip(indices).for_each(|(is_held, index)| is_held[index] = is_queen);
    }
}
