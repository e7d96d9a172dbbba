//! A sheet of chessboards. Lengths are in squares.

use std::io::{self, Write};

use nqueens::Solution;

use crate::svg::{self, INK};

/// Enough for every solution up to size 10. Viewers crawl on many more.
pub const MAX_BOARDS: usize = 1000;

const PIXELS_PER_SQUARE: usize = 24;

/// A sheet is at most this wide, which fits a screen.
const MAX_WIDTH: usize = 72;

/// The space around a board. Its number, ranks and files go there.
const MARGIN: usize = 1;

const LIGHT: &str = "#f0d9b5";
const DARK: &str = "#b58863";

/// A crown on a square of 100 by 100. It is drawn, since not every font has a chess queen.
const QUEEN: &str = concat!(
    r#"<path d="M26 72 14 32 34 53 37 23 50 51 63 23 66 53 86 32 74 72zM24 77h52v9H24z"/>"#,
    r#"<circle cx="14" cy="30" r="6"/><circle cx="37" cy="20" r="6"/>"#,
    r#"<circle cx="63" cy="20" r="6"/><circle cx="86" cy="30" r="6"/>"#,
);

/// Writes the boards in reading order, on a sheet that is as near square as its width allows.
pub fn write(out: &mut impl Write, size: usize, boards: &[Solution]) -> io::Result<()> {
    let pitch = size + 2 * MARGIN;
    let across = (boards.len().saturating_sub(1).isqrt() + 1).min(MAX_WIDTH / pitch);
    let (width, height) = (across * pitch, boards.len().div_ceil(across).max(1) * pitch);
    svg::open(out, &format!("Solutions of the {size}-queens problem"), [width, height], PIXELS_PER_SQUARE)?;
    definitions(out, size)?;
    for (index, solution) in boards.iter().enumerate() {
        let (x, y) = (MARGIN + index % across * pitch, MARGIN + index / across * pitch);
        write!(out, r#"<g transform="translate({x} {y})" fill="{INK}">"#)?;
        board(out, index + 1, solution)?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")?;
    out.flush()
}

/// The queen, and the empty board with its ranks and files. The bottom left square is dark.
fn definitions(out: &mut impl Write, size: usize) -> io::Result<()> {
    write!(out, r#"<defs><g id="queen" transform="scale(.01)">{QUEEN}</g>"#)?;
    write!(out, r#"<g id="board"><rect width="{size}" height="{size}" fill="{LIGHT}"/><path fill="{DARK}" d=""#)?;
    for row in 0..size {
        for column in ((size - 1 - row) % 2..size).step_by(2) {
            write!(out, "M{column} {row}h1v1h-1z")?;
        }
    }
    write!(out, r#""/>"#)?;
    svg::coordinates(out, size)?;
    writeln!(out, "</g></defs>")
}

fn board(out: &mut impl Write, number: usize, solution: &Solution) -> io::Result<()> {
    svg::label(out, &number.to_string(), [0.0, -0.35], 0.5, "start")?;
    write!(out, r##"<use href="#board"/>"##)?;
    let mut queens = solution.columns().iter().enumerate();
    queens.try_for_each(|(row, column)| write!(out, r##"<use href="#queen" x="{column}" y="{row}"/>"##))
}
