//! The plain evaluators that audits check the two turns with. They put queens on the whole board, square by square, and
//! have no masks of squares and no bound.

use std::collections::HashMap;

use super::fold::{Fold, FoldCell};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::Turn;
use crate::types::MAX_SYMMETRIC_SIZE;

/// The whole board, which knows nothing of folding: the rows, columns and diagonals that hold a queen.
struct PlainBoard {
    size: usize,
    turn: Turn,
    is_held: [[bool; 2 * MAX_SYMMETRIC_SIZE]; 4],
}

impl PlainBoard {
    /// An empty board, but for the queen that an odd one must have in its centre.
    fn new(size: usize, turn: Turn) -> Self {
        let mut board = Self { size, turn, is_held: [[false; _]; _] };
        if size % 2 == 1 {
            board.set((size / 2, size / 2), true);
        }
        board
    }

    /// The upper row, and the left column, of a line.
    fn index_of(&self, line: usize) -> usize {
        self.size / 2 - 1 - line
    }

    /// The line of a row or a column other than the middle one.
    fn line_of(&self, index: usize) -> usize {
        self.index_of(index.min(self.size - 1 - index))
    }

    fn has_queen(&self, row: usize) -> bool {
        self.is_held[0][row]
    }

    /// What `then` makes of the board with a queen on this square and on its turned images, if they may all stand.
    fn with_orbit<T>(&mut self, row: usize, column: usize, then: impl FnOnce(&mut Self) -> T) -> Option<T> {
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

/// The solutions of a cell of the half turn.
pub(super) fn cell_solutions(fold: Fold, cell: FoldCell, cancel: &Cancel) -> Result<u128> {
    let (even, odd) = (placements(fold, 0, cell, cancel)?, placements(fold, 1, fold.complement(cell), cancel)?);
    let all: u64 = fold.loose().map(|line| 1 << line).sum();
    Ok(even.iter().map(|(loose, count)| count * odd.get(&(all - loose)).unwrap_or(&0)).sum())
}

/// The numbers of one colour's placements, by their loose column lines.
pub(super) fn placements(fold: Fold, colour: usize, cell: FoldCell, cancel: &Cancel) -> Result<HashMap<u64, u128>> {
    let rows = Vec::from_iter((0..fold.lines()).filter(|line| cell.rows >> line & 1 == 1));
    let mut search = PlainHalfSearch { fold, colour, cancel, counts: HashMap::new() };
    search.extend(&mut PlainBoard::new(fold.size, Turn::Half), &rows, cell.columns, 0)?;
    Ok(search.counts)
}

struct PlainHalfSearch<'a> {
    fold: Fold,
    colour: usize,
    cancel: &'a Cancel,
    counts: HashMap<u64, u128>,
}

impl PlainHalfSearch<'_> {
    /// Fills some row lines, which must take the `wanted` ones of the fixed column lines.
    fn extend(&mut self, board: &mut PlainBoard, rows: &[usize], wanted: u32, loose: u64) -> Result<()> {
        if wanted.count_ones() as usize > rows.len() {
            return Ok(());
        }
        let Some((&row, later)) = rows.split_first() else {
            *self.counts.entry(loose).or_default() += 1;
            return Ok(());
        };
        self.cancel.check()?;
        let (size, row) = (board.size, board.index_of(row));
        for column in ((row + self.colour) % 2..size).step_by(2).filter(|column| 2 * column + 1 != size) {
            let line = board.line_of(column);
            let (wanted, loose) = match line.checked_sub(self.fold.fixed().start) {
                None => (wanted, loose | 1 << line),
                Some(fixed) if wanted >> fixed & 1 == 1 => (wanted - (1 << fixed), loose),
                Some(_) => continue,
            };
            board.with_orbit(row, column, |board| self.extend(board, later, wanted, loose)).transpose()?;
        }
        Ok(())
    }
}

/// The quarter turn's solutions that give these partners to their first lines.
pub(super) fn paired_solutions(size: usize, partners: &[u8], cancel: &Cancel) -> Result<u128> {
    extend(&mut PlainBoard::new(size, Turn::Quarter), partners, cancel)
}

fn extend(board: &mut PlainBoard, partners: &[u8], cancel: &Cancel) -> Result<u128> {
    let Some(row) = (0..board.size / 2).rfind(|&row| !board.has_queen(row)) else { return Ok(1) };
    cancel.check()?;
    if let Some((&partner, later)) = partners.split_first() {
        // Visiting both images of the given pairs too would take minutes on the biggest boards.
        let one_image = board.with_orbit(row, board.index_of(partner.into()), |board| extend(board, later, cancel));
        return Ok(2 * one_image.unwrap_or(Ok(0))?);
    }
    (0..board.size).filter_map(|column| board.with_orbit(row, column, |board| extend(board, &[], cancel))).sum()
}
