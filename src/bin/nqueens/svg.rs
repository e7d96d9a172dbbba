//! What the pictures share. Lengths are in squares.

use std::io::{self, Write};

use nqueens::Square;

pub const INK: &str = "#1f1b18";

/// The height of the letters and numbers beside a board.
const COORDINATE_SIZE: f64 = 0.4;

/// Opens a picture on a white ground.
pub fn open(
    out: &mut impl Write,
    title: &str,
    [width, height]: [usize; 2],
    pixels_per_square: usize,
) -> io::Result<()> {
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {width} {height}">"#,
        width * pixels_per_square,
        height * pixels_per_square,
    )?;
    writeln!(out, "<title>{title}</title>")?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)
}

/// Text of our own, which needs no escapes. It is centred on `y`, and `anchor` says which part of it is at `x`.
pub fn label(out: &mut impl Write, text: &str, [x, y]: [f64; 2], size: f64, anchor: &str) -> io::Result<()> {
    // Scaled, since renderers space a font badly when its size is under one unit.
    let [x, y, size] = [x, y + 0.35 * size, size].map(|length| (100.0 * length).round());
    write!(out, r#"<text transform="scale(.01)" x="{x}" y="{y}" font-size="{size}" font-family="sans-serif""#)?;
    write!(out, r#" text-anchor="{anchor}">{text}</text>"#)
}

/// The ranks to the left of a board at the origin, and the files below it.
pub fn coordinates(out: &mut impl Write, size: usize) -> io::Result<()> {
    (0..size).try_for_each(|line| {
        let (name, middle, edge) = (Square::new(line, line).to_string(), line as f64 + 0.5, size as f64);
        let (file, rank) = name.split_at(name.trim_end_matches(char::is_numeric).len());
        label(out, file, [middle, edge + 0.3], COORDINATE_SIZE, "middle")?;
        label(out, rank, [-0.12, edge - middle], COORDINATE_SIZE, "end")
    })
}
