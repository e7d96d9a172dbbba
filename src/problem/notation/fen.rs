//! Reads a position in Forsyth-Edwards notation, of any size: `8/8/8/3Q4/1Q6/8/8/8 w - - 0 1`.

use std::iter;

use super::rows::{self, Row};
use super::text::Line;
use crate::error::{GridError, Result};
use crate::problem::board::Board;
use crate::terms::MAX_SIZE;

/// The characters of the fields after the position: the side to move, castling, en passant and the two clocks.
const FIELDS: [&str; 5] = ["wb", "-KQkq", "-abcdefgh36", "0123456789", "0123456789"];

/// The words from the position on, which a tag may precede.
fn fields(line: Line<'_>) -> impl Iterator<Item = &str> {
    line.words().skip_while(|word| word.trim_end_matches(':').eq_ignore_ascii_case("fen"))
}

/// A date has slashes too, but at most three parts, and they do not make a square.
pub(super) fn is_position(line: Line) -> bool {
    let is_in_position = |c: char| c.is_ascii_digit() || "/kqrbnpKQRBNP".contains(c);
    let position = fields(line).next().filter(|word| word.chars().all(is_in_position) && word.contains(|c| c != '/'));
    match position.map_or(0, |word| word.matches('/').count()) {
        0 => false,
        1 | 2 => read(line).is_ok(),
        _ => true,
    }
}

pub(super) fn read(line: Line) -> Result<Board> {
    let mut fields = fields(line);
    let ranks = fields.next().unwrap_or_default().split('/');
    let rows: Vec<Row> = ranks.map(|rank| row(line.number, rank)).collect::<Result<_, _>>()?;
    let is_field =
        |index: usize, word: &str| FIELDS.get(index).is_some_and(|set| word.chars().all(|c| set.contains(c)));
    if !fields.enumerate().all(|(index, word)| is_field(index, word)) {
        let cause = "only the fields of FEN may follow the position, as in w - - 0 1";
        return Err(GridError::malformed(line.number, cause).into());
    }
    rows::board(&rows)
}

fn row(line: usize, rank: &str) -> Result<Row, GridError> {
    let mut cells = Vec::new();
    for run in rank.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let (gap, piece) = run.split_at(run.find(|c: char| !c.is_ascii_digit()).unwrap_or(run.len()));
        if !gap.is_empty() {
            let free = gap.parse().ok().filter(|&free| free <= MAX_SIZE && !gap.starts_with('0'));
            let cause = || GridError::malformed(line, format!("a run of free squares must be from 1 to {MAX_SIZE}"));
            cells.extend(iter::repeat_n('.', free.ok_or_else(cause)?));
        }
        if !["", "Q", "q"].contains(&piece) {
            return Err(GridError::malformed(line, format!("{piece:?} is not a queen, the only piece allowed")));
        }
        cells.extend(piece.chars());
    }
    Ok(Row::new(line, cells))
}
