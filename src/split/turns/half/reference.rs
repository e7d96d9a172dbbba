//! The plain evaluator that audits check the search with. It has no masks of squares, no bound and no symmetry.

use std::collections::HashMap;

use super::cell::{Cell, Fold};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::Turn;
use crate::split::turns::plain_board::PlainBoard;

/// The solutions of a cell.
pub(super) fn solutions(fold: Fold, cell: Cell, cancel: &Cancel) -> Result<u128> {
    let (even, odd) = (placements(fold, 0, cell, cancel)?, placements(fold, 1, fold.complement(cell), cancel)?);
    let all: u64 = fold.loose().map(|line| 1 << line).sum();
    Ok(even.iter().map(|(loose, count)| count * odd.get(&(all - loose)).unwrap_or(&0)).sum())
}

/// The numbers of one colour's placements, by their loose column lines.
pub(super) fn placements(fold: Fold, colour: usize, cell: Cell, cancel: &Cancel) -> Result<HashMap<u64, u128>> {
    let rows = Vec::from_iter((0..fold.lines()).filter(|line| cell.rows >> line & 1 == 1));
    let mut search = Search { fold, colour, cancel, counts: HashMap::new() };
    search.extend(&mut PlainBoard::new(fold.size, Turn::Half), &rows, cell.columns, 0)?;
    Ok(search.counts)
}

struct Search<'a> {
    fold: Fold,
    colour: usize,
    cancel: &'a Cancel,
    counts: HashMap<u64, u128>,
}

impl Search<'_> {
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
