//! Reads a solution as `list --format perm` writes it: the column of each row's queen, from 1, top row first.

use std::cmp::Reverse;

use super::drawing::is_file_labels;
use super::text::Line;
use crate::error::{GridError, Result};
use crate::problem::board::Board;
use crate::terms::Square;

/// The longest line of numbers, as a size or a total may stand on another.
pub(super) fn find<'a>(lines: &[Line<'a>]) -> Option<Line<'a>> {
    let is_alone = lines.iter().filter(|line| !line.is_blank()).count() == 1;
    let numbers = lines.iter().copied().filter(|&line| is_numbers(line));
    // Among other lines, `1 2 3 4` labels a drawing whose signs are not known.
    numbers.min_by_key(|line| Reverse(line.words().count())).filter(|&line| is_alone || !is_file_labels(line))
}

fn is_numbers(line: Line) -> bool {
    !line.is_blank() && line.marks().all(|c| c.is_ascii_digit())
}

pub(super) fn read(line: Line) -> Result<Board> {
    let columns = Vec::from_iter(line.words().map(|word| word.parse().unwrap_or(0)));
    board(line.number, &columns)
}

/// Each column must come once. Anything else may count from 0, or be some other list of numbers.
pub(super) fn board(line: usize, columns: &[usize]) -> Result<Board> {
    let size = columns.len();
    let mut board = Board::new(size)?;
    if let Some(missing) = (1..=size).find(|column| !columns.contains(column)) {
        let cause = format!("a list of columns must hold each of 1 to {size} once, and {missing} is missing");
        return Err(GridError::malformed(line, cause).into());
    }
    columns.iter().rev().enumerate().try_for_each(|(rank, column)| board.place(Square::new(column - 1, rank)))?;
    Ok(board)
}
