//! Reads a board drawn as a grid.
//!
//! The reader is lenient about everything between the cells and strict about the cells, so that a file either means
//! what it seems to or is refused with the place of the fault.

use crate::error::GridError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Free,
    Queen,
    Barred,
}

impl Cell {
    fn new(character: char) -> Option<Self> {
        match character {
            '.' => Some(Self::Free),
            'Q' | 'q' => Some(Self::Queen),
            'X' | 'x' | '#' => Some(Self::Barred),
            _ => None,
        }
    }
}

fn is_cell(character: char) -> bool {
    Cell::new(character).is_some()
}

fn is_separator(character: char) -> bool {
    // The last two are a zero-width space, from web pages, and the end-of-file mark of DOS.
    character.is_whitespace() || ",;|[]\"'`“”‘’\u{200b}\u{1a}".contains(character)
}

fn is_unknown(character: char) -> bool {
    !is_cell(character) && !is_separator(character)
}

struct Row {
    line: usize,
    cells: Vec<Cell>,
}

/// The rows of a square grid, top rank first. Lines of other text may come before it, as a title.
pub(super) fn parse(text: &str) -> Result<Vec<Vec<Cell>>, GridError> {
    let from_first = |is_start: fn(&str) -> bool| parse_after(text, text.lines().position(is_start).unwrap_or(0));
    // A first row with a slip in it passes for a title. The second try fails at the slip, which is the better error.
    from_first(starts_grid).or_else(|_| from_first(|line| starts_grid(line) || is_half_cells(line)))
}

fn starts_grid(line: &str) -> bool {
    line.contains(|c| is_cell(c) || c == '[') && !line.contains(is_unknown)
}

fn is_half_cells(line: &str) -> bool {
    line.matches(is_cell).count() >= line.matches(is_unknown).count().max(1)
}

fn parse_after(text: &str, title_lines: usize) -> Result<Vec<Vec<Cell>>, GridError> {
    let body: Vec<&str> = text.lines().skip(title_lines).collect();
    let rows = rows(&body, title_lines + 1)?;
    check_no_empty_cells(&body, title_lines + 1)?;
    check_square(&rows)?;
    Ok(rows.into_iter().map(|row| row.cells).collect())
}

/// The characters that end a row, which depend on the grid's form.
fn row_ends(body: &[&str]) -> &'static str {
    let is_array = body.first().is_some_and(|line| line.trim_start().starts_with('['));
    let mut items = body.iter().flat_map(|line| line.split(','));
    if !is_array {
        "\n"
    } else if items.any(|item| item.matches(is_cell).count() > 1) {
        ",]\n" // an array of rows, as LeetCode has it
    } else {
        "]" // an array of arrays of cells
    }
}

fn rows(body: &[&str], first_line: usize) -> Result<Vec<Row>, GridError> {
    let row_ends = row_ends(body);
    let mut rows = Vec::new();
    let mut open: Option<Row> = None;
    for (line, text) in (first_line..).zip(body) {
        for (column, found) in (1..).zip(text.chars().chain(['\n'])) {
            if let Some(cell) = Cell::new(found) {
                open.get_or_insert(Row { line, cells: Vec::new() }).cells.push(cell);
            } else if row_ends.contains(found) {
                rows.extend(open.take());
            } else if is_unknown(found) {
                return Err(GridError::UnknownCharacter { line, column, found });
            }
        }
    }
    rows.extend(open);
    Ok(rows)
}

/// Without this, a spreadsheet that is blank but for one `Q` would be read as a board of size 1.
fn check_no_empty_cells(body: &[&str], first_line: usize) -> Result<(), GridError> {
    let has_gap = |line: &&str| line.contains(is_cell) && [",,", ";;", "\t\t"].iter().any(|gap| line.contains(gap));
    match body.iter().position(has_gap) {
        Some(index) if !body.iter().any(|line| line.contains('.')) => {
            Err(GridError::EmptyCells { line: first_line + index })
        }
        _ => Ok(()),
    }
}

fn check_square(rows: &[Row]) -> Result<(), GridError> {
    let first = rows.first().ok_or(GridError::Empty)?;
    let expected = usual_length(rows);
    if let Some((row, odd)) = (1..).zip(rows).find(|(_, row)| row.cells.len() != expected) {
        return Err(GridError::Ragged { line: odd.line, row, cells: odd.cells.len(), expected });
    }
    if rows.len() != expected {
        return Err(GridError::NotSquare { line: first.line, rows: rows.len(), columns: expected });
    }
    Ok(())
}

/// The length that a row should have: that of a square grid if any row has it, or else the median.
fn usual_length(rows: &[Row]) -> usize {
    let mut lengths: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
    lengths.sort_unstable();
    if lengths.contains(&rows.len()) { rows.len() } else { lengths[lengths.len() / 2] }
}
