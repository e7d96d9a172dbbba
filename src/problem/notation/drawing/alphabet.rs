//! The characters that cells are written in, and the lines that are made of them.

use crate::error::GridError;
use crate::problem::notation::rows::{self, BLANK, Cell, LEAST_USUAL_SIZE, Row};
use crate::problem::notation::text::{Line, is_separator};

/// A drawing keeps to one alphabet, so that a digit is either a cell or a label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alphabet {
    /// `Q`, `X`, `.` and the like.
    Signs,
    /// 1 for a queen and 0 for a free square.
    Digits,
}

/// A line, parted into the numbers at its ends and what lies between.
pub(super) struct Labelled<'a> {
    pub left: Option<usize>,
    pub inner: Line<'a>,
    pub right: Option<usize>,
}

impl Labelled<'_> {
    /// The label, if there is one or two that agree.
    pub fn label(&self) -> Option<usize> {
        self.left.or(self.right).filter(|&label| self.right.is_none_or(|right| right == label))
    }
}

impl Alphabet {
    pub fn of(lines: &[Line]) -> Self {
        let rows = |alphabet: Self, least: usize| lines.iter().filter(|&&line| alphabet.width(line) >= least).count();
        let signs = lines.iter().filter(|&&line| Self::Signs.is_drawn(line)).count();
        let digits = rows(Self::Digits, 3);
        if digits > signs || signs == 0 && rows(Self::Digits, 1) > 0 { Self::Digits } else { Self::Signs }
    }

    pub fn is_cell(self, character: char) -> bool {
        character != BLANK && Cell::new(character).is_some() && character.is_ascii_digit() == (self == Self::Digits)
    }

    /// Whether the line has nothing but cells and separators.
    pub fn is_clean(self, line: Line) -> bool {
        line.marks().all(|c| self.is_cell(c))
    }

    /// Whether it also has a cell.
    pub fn is_row(self, line: Line) -> bool {
        self.is_clean(line) && !line.is_blank()
    }

    /// Whether it is a row with or without a label. `8x8` is none.
    pub fn is_drawn(self, line: Line) -> bool {
        let width = self.width(line);
        self.is_row(line) || width >= 2 || width == 1 && line.text.matches(is_separator).count() > 2
    }

    /// The number of cells in a row with or without a label, and 0 for any other line.
    pub fn width(self, line: Line) -> usize {
        let row = [line, self.part(line).inner].into_iter().find(|&row| self.is_clean(row));
        row.map_or(0, |row| row.marks().count())
    }

    /// A matrix has labels only on the left, as its last cell could pass for one.
    pub fn part(self, line: Line<'_>) -> Labelled<'_> {
        let label = |digits: &str| digits.parse().ok().filter(|_| digits.len() <= 2);
        let start = line.text.trim_start_matches(is_separator);
        let after = start.trim_start_matches(|c: char| c.is_ascii_digit());
        let left = label(&start[..start.len() - after.len()]);
        let text = if left.is_some() { after.strip_prefix([':', ')', '"']).unwrap_or(after) } else { line.text };
        let end = text.trim_end_matches(is_separator);
        let before = end.trim_end_matches(|c: char| c.is_ascii_digit());
        let right = label(&end[before.len()..]).filter(|_| self == Self::Signs);
        Labelled {
            left,
            inner: Line {
                text: if right.is_some() { before.strip_suffix('"').unwrap_or(before) } else { text },
                ..line
            },
            right,
        }
    }

    /// Whether most rows have a label. If not, a line such as `8x8` is a title.
    pub fn has_labels(self, lines: &[Line], is_row: impl Fn(Line) -> bool) -> bool {
        let is_labelled = |line: Line| self.part(line).label().is_some() && is_row(self.part(line).inner);
        let labelled = lines.iter().filter(|&&line| is_labelled(line) && !is_row(line)).count();
        labelled >= 2 && labelled > lines.iter().filter(|&&line| is_row(line) && !is_labelled(line)).count()
    }

    /// The error for the first character of a line, past any label, that is neither a cell nor a separator.
    pub fn unknown_character(self, line: Line, has_label: bool) -> Option<GridError> {
        let is_known = |c: char| self.is_cell(c) || is_separator(c) || has_label && c.is_ascii_digit();
        let (column, found) = (1..).zip(line.text.chars()).find(|&(_, c)| !is_known(c))?;
        Some(match self {
            Self::Signs => GridError::UnknownCharacter { line: line.number, column, found },
            Self::Digits => GridError::malformed(
                line.number,
                format!("unknown character {found:?} in column {column}; a matrix holds 1 (a queen) and 0 (free)"),
            ),
        })
    }

    /// The error for a line that stands among the rows, and is none.
    pub fn stray(self, line: Line, has_label: bool) -> GridError {
        let cause = "this line stands among the rows, but its label or separators are not like theirs";
        self.unknown_character(line, has_label).unwrap_or_else(|| GridError::malformed(line.number, cause))
    }
}

/// Whether a line is all `*` or all `_`, which may be a row or an ornament.
pub(super) fn is_banner(line: Line) -> bool {
    !line.is_blank() && ['*', '_'].into_iter().any(|sign| line.marks().all(|c| c == sign))
}

/// Refuses a square drawing in which `#` or `*` may well be shading, a frame or a free square.
pub(super) fn check_signs(rows: &[Row]) -> Result<(), GridError> {
    let (size, line) = (rows.len(), rows[0].line);
    let on_colour = |colour: usize| {
        let cells = rows::cells(rows).enumerate().filter(move |(index, _)| (index / size + index % size) % 2 == colour);
        cells.map(|(_, cell)| cell)
    };
    let is_free = |cell: char| Cell::new(cell) == Some(Cell::Free);
    let shades = |sign: char, colour: usize| {
        on_colour(colour).filter(|&cell| cell == sign).count() * 4 > size * size
            && !on_colour(colour).any(is_free)
            && on_colour(1 - colour).all(|cell| cell != sign)
    };
    if size >= LEAST_USUAL_SIZE && ['#', '*'].into_iter().any(|sign| shades(sign, 0) || shades(sign, 1)) {
        let cause = "the chequered pattern could be shading or barred squares; write . for free ones, and X for barred";
        return Err(GridError::Ambiguous { line, cause });
    }
    let is_frame = |sign: char| {
        let sides = rows.iter().flat_map(|row| [&row.cells[0], &row.cells[size - 1]]);
        sides.chain(&rows[0].cells).chain(&rows[size - 1].cells).all(|&cell| cell == sign)
    };
    if ['#', '*'].into_iter().any(is_frame) && rows::cells(rows).any(|cell| Cell::new(cell) != Some(Cell::Barred)) {
        let cause = "the border could be a frame or barred squares; remove a frame, and write X for barred";
        return Err(GridError::Ambiguous { line, cause });
    }
    let queens = rows::cells(rows).filter(|&cell| Cell::new(cell) == Some(Cell::Queen)).count();
    if (1..size).contains(&queens) && rows::cells(rows).any(|cell| cell == '*') && !rows::cells(rows).any(is_free) {
        let cause = "no square is free, so * could mean free or barred; write . for free ones, and X for barred";
        return Err(GridError::Ambiguous { line, cause });
    }
    Ok(())
}
