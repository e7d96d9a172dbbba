//! The steps from the rows of a drawing to a board.

use std::collections::BTreeSet;

use super::captions;
use super::rows::{Layout, Row, Style};
use super::signs::{Alphabet, BLANK, Cell, Signs};
use super::text::{self, Line, is_blank, is_rule, marks, words};
use crate::error::{GridError, Result};
use crate::problem::board::Board;
use crate::types::Square;

/// The least size above 1 that has a solution. A smaller board is more likely an accident than what was meant.
pub(super) const MIN_USUAL_SIZE: usize = 4;

pub(super) fn read(lines: &[Line], signs: &Signs) -> Result<Board> {
    // 1. Find the rows.
    let style = Style::of(lines, signs);
    let Some([above, body, below]) = style.split(lines) else {
        let cause = "there is no board here; draw one, list each column of a solution once, or give the size and pass \
            squares with --queens and --blocked";
        let is_numbers = |line: &Line| !line.text.contains(['.', '_', 'Q']) && line.text.contains(char::is_numeric);
        let stray = style.stray_sign(&Vec::from_iter(lines.iter().copied().filter(|line| !is_numbers(line))), 2);
        let text = lines.iter().find(|line| !is_blank(line.text)).map(|line| GridError::malformed(line.number, cause));
        return Err(stray.or(text).unwrap_or(GridError::Empty).into());
    };
    if let Some(&line) = body.iter().find(|&&line| style.row(line).is_none() && !is_rule(line.text)) {
        let cause = "this stands among the rows, and is none; keep one board in a file, and any text outside it";
        let first = |stray| style.stray_sign(above, marks(line.text).count()).unwrap_or(stray);
        return Err(style.stray_sign(&[line], 1).map_or(GridError::malformed(line.number, cause), first).into());
    }
    let (layout, mut rows) = style.cut(body);
    let ranks = Vec::from_iter(body.iter().filter_map(|&line| style.row(line)?.0));
    let (line, around) = (rows.first().ok_or(GridError::Empty)?.line, [above, below].concat());

    // 2. Tell blank cells from padding.
    let is_free_sign = |&sign: &char| sign != BLANK && style.alphabet.cell(sign) == Some(Cell::Free);
    if rows.iter().any(|row| row.cells.iter().any(is_free_sign)) {
        rows = without_padding(&rows).ok_or(GridError::EmptyCells { line })?;
    } else if ranks.is_empty() && has_no_sure_edge(layout, &rows, body, &around) {
        return Err(style.stray_sign(&around, rows[0].cells.len()).unwrap_or(GridError::EmptyCells { line }).into());
    }
    let size = rows.len();
    check_square(&rows).map_err(|error| style.stray_sign(&around, rows[0].cells.len()).unwrap_or(error))?;

    // 3. With letters for the files, put each square where the labels name it. Numbers alone just count.
    if !ranks.is_empty() && (ranks.len() != size || !is_run(&ranks)) {
        let cause = format!("the labels of the rows that start here must run from {size} to 1, or from 1 to {size}");
        return Err(GridError::malformed(line, cause).into());
    }
    let letters = both_ways((0..size).map(|file| Square::new(file, 0).to_string().replace('1', "")));
    let numbers = [0..size, 1..size + 1].map(|run| both_ways(run.map(|number| number.to_string()))).concat();
    let files = letters.iter().find(|files| around.iter().any(|line| has_labels(line.text, files)));
    if files.is_some_and(|files| *files != letters[0]) {
        rows.iter_mut().for_each(|row| row.cells.reverse());
    }
    if files.is_some() && ranks.starts_with(&[1, 2]) {
        rows.reverse();
    }

    // 4. Read the signs, and account for every other line.
    let board = board(&rows, style.alphabet)?;
    let is_text = |line: &Line| !files.into_iter().chain(&numbers).any(|labels| has_labels(line.text, labels));
    let [above, below] = [above, below].map(|lines| Vec::from_iter(lines.iter().copied().filter(is_text)));
    let (has_queen, barred) = (board.queens().len() > 0, board.blocked().len());
    let is_unsure = barred > 0 && (!has_queen || 2 * barred > size * size) && !style.alphabet.is_stated(Cell::Barred);
    let is_matrix = *signs == Signs::default() && style.alphabet.cell('1').is_some();
    let legend = is_unsure.then_some(&captions::BARRED_LEGEND).or(is_matrix.then_some(&captions::MATRIX_LEGEND));
    captions::check(&above, &below, &board, legend)?;
    Ok(board)
}

/// The rows without wholly blank rows and columns, unless the signs may just mark a few squares of a square table.
fn without_padding(rows: &[Row]) -> Option<Vec<Row>> {
    let filled = rows.iter().flat_map(|row| (0..row.cells.len()).filter(|&column| row.cells[column] != BLANK));
    let filled = BTreeSet::from_iter(filled);
    let inner = Vec::from_iter(rows.iter().filter(|row| !is_empty(row)).map(|row| {
        let cells = row.cells.iter().enumerate().filter(|(column, _)| filled.contains(column));
        Row { cells: cells.map(|(_, &cell)| cell).collect(), ..*row }
    }));
    let is_sparse = inner.len() < MIN_USUAL_SIZE || inner.iter().any(|row| row.cells.contains(&BLANK));
    (!is_sparse || inner == rows || check_square(rows).is_err()).then_some(inner)
}

/// Whether a drawing with blanks for its free squares could end elsewhere. Spaces and trimmed tabs leave no trace of a
/// blank row, and a title in a cell of the table may have blank rows to itself.
fn has_no_sure_edge(layout: Layout, rows: &[Row], body: &[Line], around: &[Line]) -> bool {
    let is_trimmed = layout == Layout::Table('\t') && !rows.iter().any(|row| row.cells.ends_with(&[BLANK]));
    match layout {
        _ if is_trimmed || layout == Layout::Grid => body.iter().any(|line| is_blank(line.text)),
        Layout::Table(delimiter) if is_empty(&rows[0]) || is_empty(&rows[rows.len() - 1]) => {
            let mut in_table = around.iter().filter(|line| line.text.matches(delimiter).count() + 1 >= rows.len());
            in_table.any(|line| is_blank(line.text) || text::is_prose(line.text))
        }
        _ => layout == Layout::Array && rows.len() == 1 && is_empty(&rows[0]),
    }
}

fn is_empty(row: &Row) -> bool {
    row.cells.iter().all(|&cell| cell == BLANK)
}

/// Labels run together, from the left and from the right.
fn both_ways(labels: impl DoubleEndedIterator<Item = String> + Clone) -> [String; 2] {
    [labels.clone().collect(), labels.rev().collect()]
}

/// Whether a line is these labels, perhaps after a heading for the ranks.
fn has_labels(text: &str, labels: &str) -> bool {
    let is_heading = |word: &str| labels.len() >= MIN_USUAL_SIZE && !word.contains(|c: char| c.is_ascii_digit());
    let skipped = 0..=usize::from(words(text).next().is_some_and(is_heading));
    skipped.into_iter().any(|count| String::from_iter(words(text).skip(count)).eq_ignore_ascii_case(labels))
}

/// Whether numbers count up from 0 or 1, or down to it.
pub(super) fn is_run(numbers: &[usize]) -> bool {
    let runs = [0, 1].map(|first| first..first + numbers.len());
    runs.into_iter().any(|run| numbers.iter().copied().eq(run.clone()) || numbers.iter().copied().eq(run.rev()))
}

fn check_square(rows: &[Row]) -> Result<(), GridError> {
    // The length that a row should have: that of a square grid if any row has it, or else the median.
    let (height, mut lengths) = (rows.len(), Vec::from_iter(rows.iter().map(|row| row.cells.len())));
    lengths.sort_unstable();
    let expected = if height == 0 || lengths.contains(&height) { height } else { lengths[height / 2] };
    match (1..).zip(rows).find(|(_, row)| row.cells.len() != expected) {
        Some((row, odd)) => Err(GridError::Ragged { line: odd.line, row, cells: odd.cells.len(), expected }),
        None if height != expected => Err(GridError::NotSquare { line: rows[0].line, rows: height, columns: expected }),
        None => Ok(()),
    }
}

/// The board of these rows, top rank first, unless their signs could mean another.
pub(super) fn board(rows: &[Row], alphabet: Alphabet) -> Result<Board> {
    check_square(rows)?;
    let (size, line) = (rows.len(), rows.iter().map(|row| row.line).min().unwrap_or(1));
    let mut board = Board::new(size)?;
    let cells = Vec::from_iter(rows.iter().flat_map(|row| row.cells.iter().copied()));
    for (index, &sign) in cells.iter().enumerate() {
        let square = Square::new(index % size, size - 1 - index / size);
        let unknown = || GridError::malformed(line, format!("unknown character {sign:?}; state it with --signs"));
        match alphabet.cell(sign).ok_or_else(unknown)? {
            Cell::Queen => board.place(square)?,
            Cell::Barred => board.block(square)?,
            Cell::Free => {}
        }
    }
    let ambiguity = alphabet.other_convention(&cells, &board);
    ambiguity.map_or(Ok(board), |cause| Err(GridError::Ambiguous { line, cause }.into()))
}
