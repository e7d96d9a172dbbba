//! Reads a solution as `list --format jsonl` writes it. Its fields state one board up to three times, and must agree.

use serde::Deserialize;

use super::permutation;
use super::rows::{self, Cell, Row};
use super::text::is_space;
use crate::error::{GridError, Result};
use crate::problem::board::Board;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Object {
    n: Option<usize>,
    columns: Option<Vec<usize>>,
    board: Option<Vec<String>>,
}

/// An object that ends on its first line and holds no list is just a title.
pub(super) fn is_start(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('{') else { return false };
    let is_title = rest.lines().next().is_some_and(|line| line.contains('}') && !line.contains('['));
    rest.trim_start().starts_with('"') && !is_title
}

pub(super) fn read(text: &str) -> Result<Board> {
    let line_at = |offset: usize| text[..text.len() - text[offset..].trim_start().len()].matches('\n').count() + 1;
    let line = line_at(0);
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Object>();
    let object = objects.next().ok_or(GridError::Empty)?;
    let object = object.map_err(|cause| GridError::malformed(cause.line(), cause.to_string()))?;
    if !text[objects.byte_offset()..].chars().all(is_space) {
        let cause = "more follows the first object; a file must hold just one board";
        return Err(GridError::Ambiguous { line: line_at(objects.byte_offset()), cause }.into());
    }
    let listed = object.columns.map(|columns| permutation::board(line, &columns)).transpose()?;
    let drawn = object.board.map(|rows| drawn(line, &rows)).transpose()?;
    let cause = match (drawn, listed) {
        (Some(drawn), Some(listed)) if drawn != listed => "\"columns\" and \"board\" disagree",
        (Some(board), _) | (_, Some(board)) if object.n.is_none_or(|size| size == board.size()) => return Ok(board),
        (None, None) => "the object has neither \"columns\" nor \"board\"",
        _ => "\"n\" is not the size of the board",
    };
    Err(GridError::malformed(line, cause).into())
}

fn drawn(line: usize, rows: &[String]) -> Result<Board> {
    if let Some(found) = rows.iter().flat_map(|row| row.chars()).find(|&c| Cell::new(c).is_none()) {
        return Err(GridError::malformed(line, format!("unknown character {found:?} in \"board\"")).into());
    }
    let rows = Vec::from_iter(rows.iter().map(|row| Row::new(line, row.chars())));
    if rows.is_empty() { Board::new(0) } else { rows::board(&rows) }
}
