//! Reads a grid: a row on each line, with a sign for every square. What stands between the signs does not matter.

use super::alphabet::{Alphabet, is_banner};
use super::{blanks, margins};
use crate::error::GridError;
use crate::problem::notation::rows::Row;
use crate::problem::notation::text::Line;

pub(super) fn rows(lines: &[Line], alphabet: Alphabet) -> Result<Vec<Row>, GridError> {
    let is_wide = |line: Line| alphabet.is_clean(line) && line.marks().count() >= 2;
    let has_labels = alphabet.has_labels(lines, is_wide);
    let row = |line: Line| {
        if has_labels {
            let parts = alphabet.part(line);
            let label = parts.label().filter(|_| is_wide(parts.inner))?;
            Some(Row { label: Some(label), ..Row::new(line.number, parts.inner.marks()) })
        } else {
            alphabet.is_row(line).then(|| Row::new(line.number, line.marks()))
        }
    };
    let all = margins::between(lines, |line| row(line).is_some());
    let body = if has_labels { all } else { without_ornaments(all, alphabet) };
    let drawn = body.iter().filter(|line| !line.is_blank() && !line.is_rule());
    let rows = drawn.map(|&line| row(line).ok_or_else(|| alphabet.stray(line, has_labels)));
    let rows: Vec<Row> = rows.collect::<Result<_, _>>()?;
    blanks::check_no_blank_rows(&rows, lines)?;
    Ok(rows)
}

/// Leaves out banners and a size line, which look like rows, if the rest is square and cannot have such a row.
fn without_ornaments<'a, 'b>(body: &'a [Line<'b>], alphabet: Alphabet) -> &'a [Line<'b>] {
    let is_size = |line: Line| line.number == body[0].number && ["10", "11"].contains(&line.text.trim());
    let inner = margins::between(body, |line| alphabet.is_row(line) && !is_banner(line) && !is_size(line));
    let Some(first) = inner.first() else { return body };
    let size = first.marks().count();
    let is_in_use = |sign: char| {
        inner.iter().any(|line| line.text.contains(sign))
            && body.iter().any(|line| is_banner(*line) && line.text.contains(sign))
    };
    let is_square = inner.iter().filter(|&&line| alphabet.is_row(line)).count() == size;
    let fits_size = !is_size(body[0]) || body[0].text.trim().parse() == Ok(size);
    if is_square && fits_size && !is_in_use('*') && !is_in_use('_') { inner } else { body }
}
