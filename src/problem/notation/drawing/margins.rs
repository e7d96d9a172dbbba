//! Accounts for the lines above and below a drawing. Each must be plain text, which could not be a part of a board.

use std::collections::BTreeMap;

use super::alphabet::{Alphabet, is_banner};
use super::labels::is_file_labels;
use crate::error::GridError;
use crate::problem::notation::rows::LEAST_USUAL_SIZE;
use crate::problem::notation::text::{Line, is_separator};

/// The lines from the first row to the last.
pub(super) fn between<'a, 'b>(lines: &'a [Line<'b>], is_row: impl Fn(Line) -> bool) -> &'a [Line<'b>] {
    match (lines.iter().position(|&line| is_row(line)), lines.iter().rposition(|&line| is_row(line))) {
        (Some(first), Some(last)) => &lines[first..=last],
        _ => &[],
    }
}

/// The error for a row with a slip in it, which passes for text and so leaves a drawing that is not square.
pub(super) fn slip(lines: &[Line], alphabet: Alphabet) -> Option<GridError> {
    let is_row = |line: Line| {
        let is_like_row = is_half_cells(alphabet.part(line).inner, alphabet) || is_like_table_row(line);
        is_like_row && !line.is_prose() && !is_file_labels(line)
    };
    lines.iter().filter(|&&line| is_row(line)).find_map(|&line| alphabet.unknown_character(line, true))
}

pub(super) fn check(above: &[Line], below: &[Line], alphabet: Alphabet, size: usize) -> Result<(), GridError> {
    let lines = above.iter().map(|&line| (line, false)).chain(below.iter().map(|&line| (line, true)));
    let mut lines_by_width = BTreeMap::new();
    for (line, is_below) in lines.filter(|&(line, _)| !line.is_blank() && !line.is_rule() && !is_file_labels(line)) {
        // Several lines of one width and no words are a board, in whatever signs.
        let width = line.marks().count();
        let alike = lines_by_width.entry(width).or_insert(0);
        *alike += usize::from(!line.is_prose());
        let is_board = width >= 3 && *alike >= width.min(LEAST_USUAL_SIZE);
        let is_row = is_like_row(line, alphabet, size) || is_below && is_like_part_of_row(line, alphabet);
        if is_board || is_like_table_row(line) && size < LEAST_USUAL_SIZE || is_row && !is_banner(line) {
            return Err(GridError::second_board(line.number));
        }
    }
    Ok(())
}

fn is_half_cells(line: Line, alphabet: Alphabet) -> bool {
    2 * line.marks().filter(|&c| alphabet.is_cell(c)).count() >= line.marks().count().max(1)
}

/// Whether a line is a row, or would be one of this board but for a slip, a label, a remark or its alphabet.
fn is_like_row(line: Line, alphabet: Alphabet, size: usize) -> bool {
    if alphabet.is_row(line) {
        return alphabet == Alphabet::Signs || line.text.trim().parse() != Ok(size);
    }
    let has_slip = |line: Line| {
        let is_plain = line.text.contains(['.', '_']) || alphabet == Alphabet::Digits;
        line.marks().count() == size && is_plain && !line.is_prose() && is_half_cells(line, alphabet)
    };
    let holds_row = |alphabet: Alphabet| {
        let runs = line.text.split(|c| !alphabet.is_cell(c) && !is_separator(c)).map(|text| Line { text, ..line });
        // Leader dots and the hashes of a heading are one word, of one sign.
        let is_ornament = |run: Line| run.words().count() == 1 && run.marks().min() == run.marks().max();
        runs.filter(|&run| !is_ornament(run)).any(|run| run.marks().count() == size && run.text.contains(['.', '0']))
    };
    size >= LEAST_USUAL_SIZE
        && (has_slip(line)
            || has_slip(alphabet.part(line).inner)
            || holds_row(alphabet)
            || [Alphabet::Signs, Alphabet::Digits]
                .into_iter()
                .any(|any| any.is_row(line) && line.marks().count() == size))
}

fn is_like_part_of_row(line: Line, alphabet: Alphabet) -> bool {
    alphabet == Alphabet::Signs && !line.is_prose() && line.marks().count() >= 3 && is_half_cells(line, alphabet)
}

/// Whether a line is cut into fields of one character at most, like a row of a table in signs that are not known.
fn is_like_table_row(line: Line) -> bool {
    let has_fields = [',', ';', '\t', '|'].into_iter().any(|delimiter| line.text.matches(delimiter).count() >= 3);
    has_fields
        && line.words().all(|word| word.chars().count() == 1)
        && line.marks().any(|c| !c.is_ascii_digit())
        && !line.is_rule()
        && !line.is_prose()
}
