//! The steps from the lines of a drawing to a board.

use super::alphabet::{self, Alphabet};
use super::table::Table;
use super::{array, blanks, grid, labels, margins};
use crate::error::{GridError, Result};
use crate::problem::board::Board;
use crate::problem::notation::rows;
use crate::problem::notation::text::Line;

pub(in crate::problem::notation) fn has_rows(lines: &[Line]) -> bool {
    let alphabet = Alphabet::of(lines);
    lines.iter().any(|&line| alphabet.is_row(line) || alphabet.width(line) >= 2)
        || array::find(lines, alphabet).is_some()
        || Table::find(lines, alphabet).is_some()
}

/// The error for a file that is in no notation.
pub(in crate::problem::notation) fn why_no_rows(lines: &[Line]) -> GridError {
    let likely_rows = lines.iter().filter(|&&line| !line.is_prose() && !labels::is_file_labels(line));
    let first_unknown = || likely_rows.chain(lines).find_map(|&line| Alphabet::Signs.unknown_character(line, false));
    margins::slip(lines, Alphabet::Signs).or_else(first_unknown).unwrap_or(GridError::Empty)
}

pub(in crate::problem::notation) fn read(lines: &[Line]) -> Result<Board> {
    let alphabet = Alphabet::of(lines);
    let array = array::find(lines, alphabet);
    let mut rows = match (array, Table::find(lines, alphabet)) {
        (Some(body), _) => array::rows(body, alphabet)?,
        (None, Some(table)) => table.rows(lines)?,
        (None, None) => grid::rows(lines, alphabet).map_err(|error| match error {
            GridError::EmptyCells { .. } => margins::slip(lines, alphabet).unwrap_or(error),
            _ => error,
        })?,
    };
    let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return Err(why_no_rows(lines).into()) };
    let last_line = array.and_then(<[Line]>::last).map_or(last.line, |line| line.number);
    let (above, below) = (&lines[..first.line - 1], &lines[last_line..]);
    let around = [above, below].concat();
    rows::check_square(&rows)
        .map_err(|error| margins::slip(&around, alphabet).unwrap_or(blanks::explain(error, &rows)))?;
    alphabet::check_signs(&rows)?;
    labels::orient(&mut rows, &around)?;
    margins::check(above, below, alphabet, rows.len())?;
    rows::board(&rows)
}
