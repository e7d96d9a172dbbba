//! Reads the notations that give a position on one line: FEN, a permutation and a JSON object.

use std::iter;

use serde::Deserialize;

use super::captions;
use super::drawing::{self, MIN_USUAL_SIZE};
use super::rows::Row;
use super::signs::{Alphabet, Signs};
use super::text::{self, Line, Pattern, is_separator, pattern, words};
use crate::error::{GridError, Result};
use crate::problem::board::Board;
use crate::types::{MAX_SIZE, Square};

/// The board of the first line that is a FEN position or a whole permutation. A small one must be alone in its file, as
/// it could be a date or a count, and so must `1 2 3 4`, which could be labels. Two numbers could always be a square.
pub(super) fn read(lines: &[Line]) -> Option<Result<Board>> {
    let is_alone = lines.iter().filter(|line| !text::is_blank(line.text)).count() == 1;
    let is_plain = |numbers: &[usize]| numbers.len() >= MIN_USUAL_SIZE && !drawing::is_run(numbers);
    let (index, board) = lines.iter().enumerate().find_map(|(index, &line)| {
        let fen = fen(line).filter(|(ranks, board)| *ranks >= MIN_USUAL_SIZE || is_alone && board.is_ok());
        let listed = numbers(line.text).filter(|it| is_plain(it) || is_alone && it.len() != 2);
        Some((index, fen.map(|(_, board)| board).or_else(|| permutation(&listed?))?))
    })?;
    Some(board.and_then(|board| {
        captions::check(&lines[..index], &lines[index + 1..], &board, None)?;
        Ok(board)
    }))
}

/// A flat list of numbers. One kind of separator parts them, so that pairs are none.
fn numbers(text: &str) -> Option<Vec<usize>> {
    let text = text.trim_matches(|c| is_separator(c) || "(){}".contains(c));
    let gaps = text.split(|c: char| c.is_ascii_digit()).filter(|gap| !gap.is_empty());
    let gaps = Vec::from_iter(gaps.map(|gap| gap.trim_matches(' ')));
    let is_flat = gaps.iter().all(|gap| *gap == gaps[0] && gap.chars().all(is_separator)) && !text.is_empty();
    words(text).map(|word| word.parse().ok()).collect::<Option<_>>().filter(|_| is_flat)
}

/// The board with a queen in these columns, top row first, if each comes once. The least shows where they count from.
fn permutation(columns: &[usize]) -> Option<Result<Board>> {
    let (size, origin) = (columns.len(), usize::from(!columns.contains(&0)));
    let mut sorted = columns.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(origin..origin + size).then(|| {
        let mut board = Board::new(size)?;
        for (rank, column) in columns.iter().rev().enumerate() {
            board.place(Square::new(column - origin, rank))?;
        }
        Ok(board)
    })
}

/// The number of ranks and the board, if the line starts as Forsyth-Edwards notation does, perhaps after a tag.
fn fen(line: Line) -> Option<(usize, Result<Board>)> {
    static FIELDS: Pattern = pattern!(r"^([wb]( [-KQkq]+( [-a-h36]+( \d+){0,2})?)?)?$");
    let mut words = words(line.text).skip_while(|word| word.trim_end_matches(':').eq_ignore_ascii_case("fen"));
    let is_position = |word: &&str| word.chars().all(|c| c.is_ascii_digit() || "/kqrbnpKQRBNP".contains(c));
    let position = words.next().filter(is_position).filter(|word| word.trim_matches('/').contains('/'))?;
    let board = || {
        if !FIELDS.is_match(&Vec::from_iter(words).join(" ")) {
            let cause = "only the fields of FEN may follow the position, as in w - - 0 1";
            return Err(GridError::malformed(line.number, cause).into());
        }
        let rows: Vec<Row> = position.split('/').map(|rank| fen_rank(line.number, rank)).collect::<Result<_, _>>()?;
        drawing::board(&rows, Alphabet::grid(&Signs::default()))
    };
    Some((position.split('/').count(), board()))
}

fn fen_rank(line: usize, rank: &str) -> Result<Row, GridError> {
    let mut cells = Vec::new();
    for run in rank.split_inclusive(['Q', 'q']) {
        let gap = run.trim_end_matches(['Q', 'q']);
        let free = gap.parse().ok().filter(|&free| free <= MAX_SIZE && !gap.starts_with('0'));
        let cause = || format!("a rank of FEN may hold only queens, and runs of 1 to {MAX_SIZE} free squares");
        let free = free.or(gap.is_empty().then_some(0)).ok_or_else(|| GridError::malformed(line, cause()))?;
        cells.extend(iter::repeat_n('.', free).chain(run[gap.len()..].chars()));
    }
    Ok(Row { line, cells })
}

/// A solution as `list --format jsonl` writes it. Its fields state one board up to three times, and must agree.
pub(super) fn object(text: &str, signs: &Signs) -> Result<Board> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Object {
        n: Option<usize>,
        columns: Option<Vec<usize>>,
        board: Option<Vec<String>>,
    }
    let line = text.lines().take_while(|line| line.trim().is_empty()).count() + 1;
    let refusal =
        |line, cause: &str| GridError::malformed(line, format!("{cause}; give one line of list --format jsonl"));
    let object: Object = serde_json::from_str(text).map_err(|cause| refusal(cause.line(), &cause.to_string()))?;
    let list = |columns: Vec<usize>| permutation(&columns).ok_or_else(|| refusal(line, "a column is missing"))?;
    let draw = |rows: Vec<String>| {
        let rows = Vec::from_iter(rows.iter().map(|row| Row { line, cells: row.chars().collect() }));
        drawing::board(&rows, Alphabet::grid(signs))
    };
    let cause = match (object.board.map(draw).transpose()?, object.columns.map(list).transpose()?) {
        (Some(drawn), Some(listed)) if drawn != listed => "\"columns\" and \"board\" disagree",
        (Some(board), _) | (_, Some(board)) if object.n.is_none_or(|size| size == board.size()) => return Ok(board),
        (None, None) => "the object has neither \"columns\" nor \"board\"",
        _ => "\"n\" is not the size of the board",
    };
    Err(refusal(line, cause).into())
}
