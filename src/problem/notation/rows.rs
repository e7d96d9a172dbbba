//! Rows of cells, top rank first, and the board that they make.

use crate::error::{GridError, Result};
use crate::problem::board::Board;
use crate::terms::Square;

/// A cell with nothing in it.
pub(super) const BLANK: char = ' ';

/// The least size above 1 that has a solution. A smaller board is more likely an accident than what was meant.
pub(super) const LEAST_USUAL_SIZE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Free,
    Queen,
    Barred,
}

impl Cell {
    pub fn new(character: char) -> Option<Self> {
        match character {
            '.' | '·' | '_' | '0' | BLANK => Some(Self::Free),
            'Q' | 'q' | '♕' | '♛' | '1' => Some(Self::Queen),
            'X' | 'x' | '#' | '*' => Some(Self::Barred),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Row {
    pub line: usize,
    /// The number that stands beside the row.
    pub label: Option<usize>,
    /// The cells as they are written.
    pub cells: Vec<char>,
}

impl Row {
    pub fn new(line: usize, cells: impl IntoIterator<Item = char>) -> Self {
        Self { line, label: None, cells: Vec::from_iter(cells) }
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|&cell| cell == BLANK)
    }
}

pub(super) fn cells(rows: &[Row]) -> impl Iterator<Item = char> {
    rows.iter().flat_map(|row| row.cells.iter().copied())
}

/// Whether any free square has a sign, and is not just left blank.
pub(super) fn has_free_sign(rows: &[Row]) -> bool {
    cells(rows).any(|cell| cell != BLANK && Cell::new(cell) == Some(Cell::Free))
}

pub(super) fn board(rows: &[Row]) -> Result<Board> {
    check_square(rows)?;
    let mut board = Board::new(rows.len())?;
    for (rank, row) in rows.iter().rev().enumerate() {
        for (file, &cell) in row.cells.iter().enumerate() {
            match Cell::new(cell).expect("the readers let only cells into a row") {
                Cell::Queen => board.place(Square::new(file, rank))?,
                Cell::Barred => board.block(Square::new(file, rank))?,
                Cell::Free => {}
            }
        }
    }
    Ok(board)
}

pub(super) fn check_square(rows: &[Row]) -> Result<(), GridError> {
    let first = rows.first().ok_or(GridError::Empty)?;
    let expected = usual_length(rows);
    if let Some((row, odd)) = (1..).zip(rows).find(|(_, row)| row.cells.len() != expected) {
        return Err(GridError::Ragged { line: odd.line, row, cells: odd.cells.len(), expected });
    }
    if rows.len() != expected {
        return Err(GridError::NotSquare { line: first.line, rows: rows.len(), columns: expected });
    }
    Ok(())
}

/// The length that a row should have: that of a square grid if any row has it, or else the median.
fn usual_length(rows: &[Row]) -> usize {
    let mut lengths: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
    lengths.sort_unstable();
    if lengths.contains(&rows.len()) { rows.len() } else { lengths[lengths.len() / 2] }
}
