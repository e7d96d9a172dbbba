//! Reads a table, where a delimiter ends each cell and so a cell may be blank: CSV, TSV, ruled boards and Markdown.

use super::alphabet::{Alphabet, is_banner};
use super::{blanks, margins};
use crate::error::GridError;
use crate::problem::notation::rows::{BLANK, Row};
use crate::problem::notation::text::Line;

const BAR: char = '|';

#[derive(Clone, Copy)]
pub(super) struct Table {
    delimiter: char,
    alphabet: Alphabet,
}

impl Table {
    /// The table with the most rows, among those whose delimiter never has two cells to a field.
    pub fn find(lines: &[Line], alphabet: Alphabet) -> Option<Self> {
        let tables = ['\t', ',', ';', BAR].map(|delimiter| Self { delimiter, alphabet });
        let sized = tables.into_iter().map(|table| (table.height(lines), table));
        sized.filter(|&(height, _)| height > 0).max_by_key(|&(height, _)| height).map(|(_, table)| table)
    }

    fn height(self, lines: &[Line]) -> usize {
        let has_labels = self.has_labels(lines);
        let inner = lines.iter().map(|&line| if has_labels { self.alphabet.part(line).inner } else { line });
        let is_crowded =
            |line: Line| line.text.split(self.delimiter).any(|text| Line { text, ..line }.marks().count() > 1);
        let (mut height, mut banners) = (0, 0);
        for line in inner.filter(|&line| self.alphabet.is_clean(line)) {
            match (is_crowded(line), is_banner(line) || line.text.trim().parse::<u8>().is_ok()) {
                (true, false) => return 0,
                (true, true) => banners += 1,
                (false, _) => height += usize::from(self.is_row(line)),
            }
        }
        if height > banners.max(1) { height } else { 0 }
    }

    fn is_row(self, line: Line) -> bool {
        line.text.contains(self.delimiter) && self.alphabet.is_clean(line)
    }

    fn has_labels(self, lines: &[Line]) -> bool {
        self.alphabet.has_labels(lines, |line| self.is_row(line))
    }

    pub fn rows(self, lines: &[Line]) -> Result<Vec<Row>, GridError> {
        let has_labels = self.has_labels(lines);
        let is_drawn = |line: Line<'_>| {
            let parts = self.alphabet.part(line);
            if has_labels { parts.label().is_some() && self.is_row(parts.inner) } else { self.is_row(line) }
        };
        let body = margins::between(lines, is_drawn);
        if let Some(&line) = body.iter().find(|&&line| !is_drawn(line) && !line.is_blank() && !line.is_rule()) {
            return Err(self.alphabet.stray(line, has_labels));
        }
        let drawn = Vec::from_iter(body.iter().copied().filter(|&line| is_drawn(line)));
        let inner = drawn.iter().map(|&line| if has_labels { self.alphabet.part(line).inner } else { line });
        let inner = Vec::from_iter(inner);
        let mut rows = if self.delimiter == BAR { ruled(&inner) } else { self.separated(&inner)? };
        if has_labels {
            drawn.iter().zip(&mut rows).for_each(|(&line, row)| self.label(row, line));
        } else {
            drop_blank_header(&mut rows, body);
            rows = blanks::without_padding(rows);
        }
        blanks::check_no_trimmed_rows(&rows, lines)?;
        Ok(rows)
    }

    fn separated(self, lines: &[Line]) -> Result<Vec<Row>, GridError> {
        let text = String::from_iter(lines.iter().flat_map(|line| [line.text, "\n"]));
        let mut format = csv::ReaderBuilder::new();
        let reader =
            format.delimiter(self.delimiter as u8).has_headers(false).flexible(true).from_reader(text.as_bytes());
        let rows = lines.iter().zip(reader.into_records()).map(|(&line, record)| match record {
            Ok(fields) if !fields.as_slice().contains('\n') => Ok(row(line, &fields)),
            _ => Err(GridError::malformed(line.number, "a quote is not closed")),
        });
        rows.collect()
    }

    /// Gives a row its label. Between commas, the label's field is left as a blank cell, which goes.
    fn label(self, row: &mut Row, line: Line) {
        let parts = self.alphabet.part(line);
        row.label = parts.label();
        if self.delimiter != BAR {
            if parts.left.is_some() && row.cells.first() == Some(&BLANK) {
                row.cells.remove(0);
            }
            row.cells.pop_if(|cell| parts.right.is_some() && *cell == BLANK);
        }
    }
}

fn row<'a>(line: Line, fields: impl IntoIterator<Item = &'a str>) -> Row {
    let cells = fields.into_iter().map(|text| Line { number: line.number, text });
    Row::new(line.number, cells.flat_map(|field| field.marks().chain(field.is_blank().then_some(BLANK))))
}

/// What lies beyond an outer bar is no cell. A board with bars only between its cells has none.
fn ruled(lines: &[Line]) -> Vec<Row> {
    let mut rows = Vec::from_iter(lines.iter().map(|&line| row(line, line.text.split(BAR))));
    let has_no_outer_bars = rows.iter().all(|row| row.cells.len() == rows.len())
        && lines.iter().all(|line| !line.text.starts_with(BAR) && !line.text.ends_with(BAR));
    if !has_no_outer_bars {
        if rows.iter().all(|row| row.cells.first() == Some(&BLANK)) {
            rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
        }
        if rows.iter().all(|row| row.cells.last() == Some(&BLANK)) {
            rows.iter_mut().for_each(|row| _ = row.cells.pop());
        }
    }
    rows
}

/// Markdown demands a header above its one rule. If that is blank and one row too many, it is no rank.
fn drop_blank_header(rows: &mut Vec<Row>, body: &[Line]) {
    let rules = body.iter().enumerate().filter(|(_, line)| line.is_rule()).map(|(index, _)| index);
    if rules.eq([1]) && rows[0].is_blank() && rows.len() == rows[0].cells.len() + 1 {
        rows.remove(0);
    }
}
