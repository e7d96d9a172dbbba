//! Finds the rows of a drawing among the lines of a file, and cuts them into cells.
//!
//! ```text
//! drawing = {text} row {row | rule} {text}
//! row     = [rank] cells [rank]
//! cells   = {sign | separator}            in a grid
//!         | [sign] {delimiter [sign]}     in a table, where a cell may be blank
//! ```
//!
//! An array is a drawing that opens with `[`. Its commas and brackets end the rows.

use std::collections::BTreeSet;

use super::signs::{Alphabet, BLANK, Signs};
use super::text::{self, DELIMITERS, Line, QUOTES, is_blank, is_rule, is_separator, marks};
use crate::error::GridError;

#[derive(Clone, PartialEq)]
pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<char>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Grid,
    Table(char),
    Array,
}

/// What all rows of a drawing share: the signs, and the sides on which a rank stands.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub alphabet: Alphabet<'a>,
    left: bool,
    right: bool,
}

impl<'a> Style<'a> {
    /// The style in which most lines are rows, and the plainest of equals. Ranks count only as far as they differ.
    pub fn of(lines: &[Line], signs: &'a Signs) -> Self {
        let sides = [(true, true), (false, true), (true, false), (false, false)];
        let styles = sides.map(|(left, right)| Alphabet::all(signs).map(|alphabet| Self { alphabet, left, right }));
        let height = |style: &Self| {
            let rows = lines.iter().filter(|line| !is_ornament(line.text)).filter_map(|&line| style.row(line));
            BTreeSet::from_iter(rows.map(|(rank, line)| rank.unwrap_or(line.number))).len()
        };
        styles.into_iter().flatten().max_by_key(height).expect("there are styles")
    }

    /// The rank of a row, and the part that holds its cells.
    pub fn row(self, line: Line<'_>) -> Option<(Option<usize>, Line<'_>)> {
        let number = |digits: &str| digits.parse().ok().filter(|_| digits.len() <= 2);
        let (mut text, mut rank) = (line.text, None);
        if self.left {
            let start = text.trim_start_matches(is_separator);
            let rest = start.trim_start_matches(|c: char| c.is_ascii_digit());
            rank = Some(number(&start[..start.len() - rest.len()])?);
            text = rest.strip_prefix([':', ')']).unwrap_or(rest);
        }
        if self.right {
            let end = text.trim_end_matches(is_separator);
            text = end.trim_end_matches(|c: char| c.is_ascii_digit());
            rank = Some(number(&end[text.len()..]).filter(|&right| rank.is_none_or(|left| left == right))?);
        }
        let width = marks(text).count().max(text.matches(DELIMITERS).count());
        let is_row = width > usize::from(rank.is_some()) && marks(text).all(|sign| self.alphabet.cell(sign).is_some());
        is_row.then_some((rank, Line { text, ..line }))
    }

    /// The lines above the drawing, in it and below it. It takes in the rules and blank lines that adjoin it.
    pub fn split<'b, 'c>(self, lines: &'b [Line<'c>]) -> Option<[&'b [Line<'c>]; 3]> {
        let rows = lines.iter().filter_map(|&line| Some(self.row(line)?.1));
        let model = rows.max_by_key(|row| (!is_ornament(row.text), marks(row.text).count(), row.text.len()))?;
        let width = (!model.text.contains(DELIMITERS)).then(|| marks(model.text).count());
        let is_drawn = |&line: &Line| match is_blank(line.text) {
            true => line.number == model.number || line.text.contains(['[', ']']),
            false => self.row(line).is_some() && (!is_ornament(line.text) || Some(marks(line.text).count()) == width),
        };
        let (first, last) = (lines.iter().position(is_drawn)?, lines.iter().rposition(is_drawn)?);
        let start = first - lines[..first].iter().rev().take_while(|line| is_rule(line.text)).count();
        let end = last + 1 + lines[last + 1..].iter().take_while(|line| is_rule(line.text)).count();
        Some([&lines[..start], &lines[start..end], &lines[end..]])
    }

    /// The rows of a drawing. It is a table if some delimiter cuts each into fields of one sign at most.
    pub fn cut(self, body: &[Line]) -> (Layout, Vec<Row>) {
        let drawn = Vec::from_iter(body.iter().filter_map(|&line| Some(self.row(line)?.1)));
        let opening = body.iter().find(|line| line.text.contains('[') || !is_rule(line.text));
        if !self.left && opening.is_some_and(|line| line.text.trim_start().starts_with('[')) {
            return (Layout::Array, array(body.iter().filter(|&&it| is_blank(it.text) || self.row(it).is_some())));
        }
        for delimiter in DELIMITERS {
            let (cut, whole): (Vec<Line>, Vec<Line>) = drawn.iter().partition(|line| line.text.contains(delimiter));
            let is_crowded = cut.iter().flat_map(|line| line.text.split(delimiter)).any(|it| marks(it).count() > 1);
            if !cut.is_empty() && !is_crowded && whole.iter().all(|line| is_blank(line.text)) {
                return (Layout::Table(delimiter), self.table(&cut, delimiter, body));
            }
        }
        (Layout::Grid, drawn.iter().map(|line| Row { line: line.number, cells: marks(line.text).collect() }).collect())
    }

    /// The fields of the ranks are no cells, nor is what lies beyond the outer bars.
    fn table(self, lines: &[Line], delimiter: char, body: &[Line]) -> Vec<Row> {
        let cells = |text: &str| text.split(delimiter).map(|field| marks(field).next().unwrap_or(BLANK)).collect();
        let mut rows = Vec::from_iter(lines.iter().map(|line| Row { line: line.number, cells: cells(line.text) }));
        let is_framed = delimiter == '|' && rows.iter().all(|it| it.cells[0] == BLANK && it.cells.ends_with(&[BLANK]));
        for Row { cells, .. } in &mut rows {
            cells.pop_if(|cell| *cell == BLANK && (is_framed || self.right));
            cells.drain(..usize::from(cells[0] == BLANK && (is_framed || self.left)));
        }
        // Markdown demands a header above its one rule. If that is blank and one row too many, it is no rank.
        let rules = body.iter().filter(|line| is_rule(line.text) && !is_blank(line.text) && line.text.contains('|'));
        let has_header = rules.map(|rule| rule.number).eq([rows[0].line + 1]) && rows.len() == rows[0].cells.len() + 1;
        rows.split_off(usize::from(has_header && is_blank(lines[0].text)))
    }

    /// The error for the first line that would be a row this wide, but for one or two kinds of character.
    pub fn stray_sign(self, lines: &[Line], width: usize) -> Option<GridError> {
        let is_rank = |c: char| c.is_ascii_digit() && (self.left || self.right);
        let is_unknown = |&c: &char| !is_separator(c) && !is_rank(c) && self.alphabet.cell(c).is_none();
        let mut drawn = lines.iter().filter(|line| !is_rule(line.text) && !text::is_prose(line.text));
        drawn.find_map(|&Line { number, text }| {
            let (column, found) = (1..).zip(text.chars()).find(|(_, c)| is_unknown(c))?;
            let is_wide = marks(text).count() + text.matches(DELIMITERS).count() >= width;
            let kinds = BTreeSet::from_iter(text.chars().filter(is_unknown)).len();
            (is_wide && kinds <= 2).then_some(GridError::UnknownCharacter { line: number, column, found })
        })
    }
}

/// Whether a line is a banner or a size, which only its width can tell from a row.
fn is_ornament(text: &str) -> bool {
    text::is_banner(text) || text.trim().len() <= 2 && text.trim().parse::<u8>().is_ok()
}

/// The rows of an array of rows, as on LeetCode, or of an array of arrays of cells.
fn array<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> Vec<Row> {
    let items = lines.flat_map(|line| line.text.split_inclusive([',', ']']).map(|item| (line.number, item)));
    let items = Vec::from_iter(items);
    let holds_rows = items.iter().any(|(_, item)| marks(item).count() > 1);
    let (mut rows, mut open) = (Vec::new(), None);
    for (line, item) in items {
        // Nothing between two commas or brackets is a blank cell, as in `[, Q, , ]` and `[[], [Q]]`.
        let is_left_out =
            !holds_rows && (item.contains('[') && item.ends_with([',', ']']) || open.is_some() && item.ends_with(','));
        if !is_blank(item) || item.contains(QUOTES) || is_left_out {
            let row = open.get_or_insert(Row { line, cells: Vec::new() });
            row.cells.extend(marks(item).chain(is_blank(item).then_some(BLANK)));
        }
        rows.extend(open.take_if(|_| holds_rows || item.ends_with(']')));
    }
    rows.into_iter().chain(open).collect()
}
