//! Tells blanks that are free squares from blanks that are padding, or refuses to.

use crate::error::GridError;
use crate::problem::notation::rows::{self, BLANK, LEAST_USUAL_SIZE, Row};
use crate::problem::notation::text::Line;

/// Blanks are padding if they fill whole rows and columns, and the free squares have a sign. Else they are free squares.
pub(super) fn without_padding(rows: Vec<Row>) -> Vec<Row> {
    let filled = |row: &Row| Vec::from_iter((0..row.cells.len()).filter(|&column| row.cells[column] != BLANK));
    let mut inner = Vec::from_iter(rows.iter().filter(|row| !row.is_blank()).cloned());
    let Some(columns) = inner.first().map(filled) else { return rows };
    let is_block = inner.iter().all(|row| filled(row) == columns);
    // A few dots in a large square table mark some of its squares.
    let is_speck = inner.len() < LEAST_USUAL_SIZE && rows.len() > 2 * inner.len() && rows::check_square(&rows).is_ok();
    // With no blank row, a square block is all that can be meant, as when each line ends with a comma.
    let is_whole = inner.len() == rows.len() && inner.len() >= LEAST_USUAL_SIZE && columns.len() == inner.len();
    if !is_block || is_speck || !(rows::has_free_sign(&rows) || is_whole) {
        return rows;
    }
    inner.iter_mut().for_each(|row| row.cells.retain(|&cell| cell != BLANK));
    inner
}

/// A grid with spaces for its free squares loses its blank rows, and what is left may happen to be square.
pub(super) fn check_no_blank_rows(rows: &[Row], lines: &[Line]) -> Result<(), GridError> {
    let indent = |row: &Row| lines[row.line - 1].text.find(|c| row.cells.contains(&c));
    let shape = |row: &Row| (indent(row), lines[row.line - 1].text.trim_end().chars().count());
    if rows::has_free_sign(rows)
        || rows.len() >= LEAST_USUAL_SIZE && rows.iter().all(|row| shape(row) == shape(&rows[0]))
    {
        return Ok(());
    }
    let blank = Vec::from_iter(lines.iter().filter(|line| line.is_blank() && !line.text.starts_with("```")));
    let is_like_row = |line: &&Line| line.text.chars().count() > rows.len();
    let has_gaps = |row: &Row| lines[row.line - 1].text.matches([',', ';', '\t', '|']).count() > row.cells.len() + 1;
    let could_be_larger = rows.iter().any(has_gaps)
        || blank.iter().any(is_like_row)
        || !blank.is_empty() && rows.len() + blank.len() >= LEAST_USUAL_SIZE;
    match rows.first() {
        Some(first) if could_be_larger => Err(GridError::EmptyCells { line: first.line }),
        _ => Ok(()),
    }
}

/// An editor that trims the ends of lines leaves nothing of a blank row of tabs, and the same may happen.
pub(super) fn check_no_trimmed_rows(rows: &[Row], lines: &[Line]) -> Result<(), GridError> {
    let is_trimmed = |row: &Row| row.cells.last() != Some(&BLANK) && lines[row.line - 1].text.contains('\t');
    if rows.iter().all(is_trimmed) && rows::cells(rows).any(|cell| cell == BLANK) {
        let has_empty_lines = lines.iter().filter(|line| line.text.is_empty()).count() >= 2;
        if has_empty_lines || rows.len() < LEAST_USUAL_SIZE && lines.len() > rows.len() {
            return Err(GridError::EmptyCells { line: rows[0].line });
        }
    }
    Ok(())
}

/// A table with blank cells that is not square may be padded, or may have lost its blank ends. Nothing tells which.
pub(super) fn explain(error: GridError, rows: &[Row]) -> GridError {
    match error {
        GridError::NotSquare { line, rows: height, columns } if rows::cells(rows).any(|cell| cell == BLANK) => {
            let shape = format!("the grid that starts here is not square: it is {height} high and {columns} wide");
            GridError::malformed(line, shape + ", blank cells included; write a . on each free square")
        }
        _ => error,
    }
}
