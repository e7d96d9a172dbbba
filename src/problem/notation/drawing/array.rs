//! Reads an array as JSON, Python or NumPy print it: of rows, as on LeetCode, or of arrays of cells.

use super::alphabet::{Alphabet, is_banner};
use super::{blanks, margins};
use crate::error::GridError;
use crate::problem::notation::rows::{self, BLANK, Row};
use crate::problem::notation::text::{Line, is_separator};

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// The lines of the array, if the drawing is one.
pub(super) fn find<'a, 'b>(lines: &'a [Line<'b>], alphabet: Alphabet) -> Option<&'a [Line<'b>]> {
    let is_drawn = |line: Line| alphabet.is_row(line) && !is_banner(line);
    let is_part = |line: Line| is_drawn(line) || alphabet.is_clean(line) && line.text.contains(['[', ']']);
    let body = margins::between(lines, is_part);
    body.first()?.text.trim_start().starts_with('[').then_some(body)
}

pub(super) fn rows(body: &[Line], alphabet: Alphabet) -> Result<Vec<Row>, GridError> {
    if let Some(error) = body.iter().find_map(|&line| alphabet.unknown_character(line, false)) {
        return Err(error);
    }
    let mut items = body.iter().flat_map(|line| line.text.split(','));
    let holds_rows = items.any(|item| item.matches(|c| alphabet.is_cell(c)).count() > 1);
    let row_ends = if holds_rows { ",]\n" } else { "]" };
    let (mut rows, mut open) = (Vec::new(), None);
    let (mut is_quoted, mut has_cell) = (false, false);
    for line in body {
        for character in line.text.chars().chain(['\n']) {
            let mut push = |cell| open.get_or_insert_with(|| Row::new(line.number, [])).cells.push(cell);
            if !is_separator(character) {
                push(character);
                has_cell = true;
            } else if QUOTES.contains(&character) {
                is_quoted = true;
            } else if ",]".contains(character) {
                if is_quoted && !has_cell {
                    push(BLANK);
                }
                (is_quoted, has_cell) = (false, false);
            }
            if row_ends.contains(character) {
                rows.extend(open.take());
            }
        }
    }
    rows.extend(open);
    check_no_missing_items(body, &rows)?;
    Ok(blanks::without_padding(rows))
}

/// An item that is not even an empty string leaves no trace in the rows.
fn check_no_missing_items(body: &[Line], rows: &[Row]) -> Result<(), GridError> {
    let has_gap = |line: &&Line| {
        let text = line.text.replace(char::is_whitespace, "");
        [",,", "[,", "[]"].iter().any(|gap| text.contains(gap))
    };
    match body.iter().find(has_gap) {
        Some(line) if !rows.is_empty() && !rows::has_free_sign(rows) => {
            Err(GridError::EmptyCells { line: line.number })
        }
        _ => Ok(()),
    }
}
