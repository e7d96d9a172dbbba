//! Checks that the text around a board neither contradicts it nor adds to it.

use super::rows::LEAST_USUAL_SIZE;
use super::text::Line;
use super::{drawing, fen, jsonl, permutation};
use crate::error::GridError;
use crate::problem::board::Board;
use crate::terms::Square;

/// The starts of the words that bring in a list of constraints.
const KEYWORDS: [&str; 4] = ["queen", "block", "barred", "forbid"];

/// The most marks in a caption that just states a number, such as `N = 8`.
const MOST_IN_TAG: usize = 6;

/// Only plain text may stand around a board that takes one line.
pub(super) fn check_plain(lines: &[Line], board: &Board) -> Result<(), GridError> {
    let is_text = |line: Line| {
        let is_short = line.marks().count() <= MOST_IN_TAG && line.words().count() <= 3;
        let is_number = line.marks().any(|c| c.is_ascii_digit()) && !line.text.contains(['Q', 'q']);
        let is_tag = is_short && is_number && board.size() >= LEAST_USUAL_SIZE;
        let is_board = jsonl::is_start(line.text) || fen::is_position(line) || line.text.matches('/').count() >= 7;
        line.is_blank() || line.is_rule() || (line.is_prose() || is_tag) && !is_board
    };
    lines.iter().find(|&&line| !is_text(line)).map_or(Ok(()), |line| Err(GridError::second_board(line.number)))
}

pub(super) fn check_agree(lines: &[Line], board: &Board) -> Result<(), GridError> {
    for &line in lines {
        if is_other_board(line, board) {
            return Err(GridError::second_board(line.number));
        }
        if adds_constraints(line, board) {
            let cause = "this names a square that is free on the board; put it on the board, or remove the line";
            return Err(GridError::Ambiguous { line: line.number, cause });
        }
    }
    Ok(())
}

/// Programs often print a board twice, as a drawing and on one line. The two must then agree.
fn is_other_board(line: Line, board: &Board) -> bool {
    let has_the_queens = |other: Board| other.size() == board.size() && other.queens().eq(board.queens());
    // Tutorials list a solution by rows or by columns, and from either end.
    let is_solution = |other: &Board| other.size() == board.size() && board.queens().len() == board.size();
    if jsonl::is_start(line.text) {
        line.text.contains('[') && !jsonl::read(line.text).is_ok_and(has_the_queens)
    } else if fen::is_position(line) {
        !fen::read(line).is_ok_and(has_the_queens)
    } else {
        let listed = permutation::read(line).ok().filter(|_| !drawing::is_file_labels(line));
        listed.is_some_and(|other| other.size() >= LEAST_USUAL_SIZE && !is_solution(&other))
    }
}

/// Whether a line such as `blocked: a1, c3` says more than the board does. `A4` or `Queens, sheet A4` is a title.
fn adds_constraints(line: Line, board: &Board) -> bool {
    let words = line.text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words.map(str::to_lowercase));
    let on_board = |word: &String| word.parse::<Square>().ok().filter(|it| it.file().max(it.rank()) < board.size());
    let is_free = |square: Square| !board.queens().chain(board.blocked()).any(|taken| taken == square);
    let is_keyword = |word: &String| KEYWORDS.iter().any(|start| word.starts_with(start));
    let is_filler =
        |word: &String| ["on", "at", "and", "is", "are", "square", "squares", "also"].contains(&word.as_str());
    let mut after_keyword =
        words.iter().skip_while(|word| !is_keyword(word)).filter(|it| !is_keyword(it) && !is_filler(it));
    let is_list = words.len() > 1 && words.iter().all(|word| on_board(word).is_some());
    let is_stated = after_keyword.next().and_then(on_board).is_some()
        || words.last().is_some_and(is_keyword) && on_board(&words[0]).is_some();
    (is_list || is_stated) && words.iter().filter_map(on_board).any(is_free)
}
