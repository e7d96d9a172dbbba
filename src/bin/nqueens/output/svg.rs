//! The pictures: a sheet of chessboards, and a heat map. Lengths are in squares.

use std::fmt::Display;

use nqueens::{Solution, Square};

const INK: &str = "#1f1b18";

/// Enough for every solution up to size 10. Viewers crawl on many more.
pub const MAX_BOARDS: usize = 1000;

const SHEET_PIXELS_PER_SQUARE: usize = 24;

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

/// The boards in reading order, on a sheet that is as near square as its width allows.
pub fn sheet(size: usize, boards: &[Solution]) -> String {
    let pitch = size + 2 * MARGIN;
    let across = (boards.len().saturating_sub(1).isqrt() + 1).min(MAX_WIDTH / pitch);
    let (width, height) = (across * pitch, boards.len().div_ceil(across).max(1) * pitch);
    let mut svg = begin(&format!("Solutions of the {size}-queens problem"), [width, height], SHEET_PIXELS_PER_SQUARE);
    svg += &format!("<defs>{}</defs>\n", definitions(size));
    for (index, solution) in boards.iter().enumerate() {
        let (x, y) = (MARGIN + index % across * pitch, MARGIN + index / across * pitch);
        let number = label(index + 1, [0.0, -0.35], 0.5, "start");
        svg += &format!(r##"<g transform="translate({x} {y})" fill="{INK}">{number}<use href="#board"/>"##);
        let queens = solution.columns().iter().enumerate();
        svg.extend(queens.map(|(row, column)| format!(r##"<use href="#queen" x="{column}" y="{row}"/>"##)));
        svg += "</g>\n";
    }
    svg + "</svg>"
}

/// The queen, and the empty board with its ranks and files. The bottom left square is dark.
fn definitions(size: usize) -> String {
    let dark = |row| ((size - 1 - row) % 2..size).step_by(2).map(move |column| format!("M{column} {row}h1v1h-1z"));
    let dark = format!(r#"<path fill="{DARK}" d="{}"/>"#, String::from_iter((0..size).flat_map(dark)));
    let board = format!(r#"<rect width="{size}" height="{size}" fill="{LIGHT}"/>{dark}{}"#, coordinates(size));
    format!(r#"<g id="queen" transform="scale(.01)">{QUEEN}</g><g id="board">{board}</g>"#)
}

const MAP_PIXELS_PER_SQUARE: usize = 44;

/// From the fewest solutions to the most. They darken steadily, so the order holds in grey and for any colour vision.
const RAMP: [[u8; 3]; 4] = [[255, 247, 217], [250, 184, 92], [208, 72, 40], [88, 16, 40]];

/// From this share of the ramp on, white text reads better.
const DARK_FROM: f64 = 0.58;

/// A count with more digits does not fit its square. Every square has its count as a tooltip.
const MAX_DIGITS: usize = 7;

const TITLE_SIZE: f64 = 0.34;
const LEGEND_SIZE: f64 = 0.3;

/// The width of a digit, and about that of a letter, over its height.
const DIGIT_WIDTH: f64 = 0.64;

/// A heat map of the rows, given from the top, with a legend on their right.
pub fn heat_map(rows: &[Vec<u128>]) -> String {
    let (size, counts) = (rows.len(), || rows.iter().flatten().copied());
    let (least, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
    let digits = most.to_string().len();
    let title = format!("Solutions with a queen on each square, of {} in all", rows[0].iter().sum::<u128>());
    let widths = [
        size as f64 + 1.1 + digits as f64 * LEGEND_SIZE * DIGIT_WIDTH,
        title.len() as f64 * TITLE_SIZE * DIGIT_WIDTH * 0.85,
    ];
    let mut svg = begin(&title, [1 + widths[0].max(widths[1]).ceil() as usize, size + 2], MAP_PIXELS_PER_SQUARE);
    let title = label(title, [0.0, -0.45], TITLE_SIZE, "start");
    svg += &format!(r#"<g transform="translate(1 1)" fill="{INK}">{title}{}"#, coordinates(size));
    for (y, row) in rows.iter().enumerate() {
        for (x, &count) in row.iter().enumerate() {
            let (square, share) = (Square::new(x, size - 1 - y), (count - least) as f64 / (most - least).max(1) as f64);
            svg += &format!(r#"<rect x="{x}" y="{y}" width="1" height="1" fill="{}""#, colour(share));
            svg += &format!(r#" stroke="white" stroke-width=".02"><title>{square}: {count}</title></rect>"#);
            if digits <= MAX_DIGITS {
                let (middle, height) = ([x as f64 + 0.5, y as f64 + 0.5], 0.9 / (digits.max(4) as f64 * DIGIT_WIDTH));
                let ink = if share < DARK_FROM { INK } else { "white" };
                svg +=
                    &format!(r#"<g fill="{ink}" pointer-events="none">{}</g>"#, label(count, middle, height, "middle"));
            }
        }
        svg += "\n";
    }
    svg + &legend(size as f64, least, most) + "</g>\n</svg>"
}

/// A bar as high as the board, marked with the counts at its ends and, where there is room, between them.
fn legend(size: f64, least: u128, most: u128) -> String {
    let mut svg = String::from(r#"<g id="legend"><linearGradient id="ramp" x1="0" y1="1" x2="0" y2="0">"#);
    for stop in 0..if least < most { RAMP.len() } else { 1 } {
        let share = stop as f64 / (RAMP.len() - 1) as f64;
        svg += &format!(r#"<stop offset="{share:.3}" stop-color="{}"/>"#, colour(share));
    }
    svg += &format!(r#"</linearGradient><rect x="{}" width=".4" height="{size}" fill="url(#ramp)"/>"#, size + 0.4);
    let steps = (most - least).min(size as u128).min(4);
    for step in 0..=steps {
        let above = (most - least) * step / steps.max(1);
        let y = size * (1.0 - above as f64 / (most - least).max(1) as f64);
        svg += &label(least + above, [size + 0.9, y], LEGEND_SIZE, "start");
    }
    svg + "</g>"
}

/// The colour at a share of the ramp, from 0 to 1.
fn colour(share: f64) -> String {
    let place = share * (RAMP.len() - 1) as f64;
    let stop = (place as usize).min(RAMP.len() - 2);
    let [red, green, blue] = std::array::from_fn(|channel| {
        let (from, to) = (f64::from(RAMP[stop][channel]), f64::from(RAMP[stop + 1][channel]));
        (from + (to - from) * (place - stop as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The height of the letters and numbers beside a board.
const COORDINATE_SIZE: f64 = 0.4;

/// Begins a picture on a white ground.
fn begin(title: &str, [width, height]: [usize; 2], pixels_per_square: usize) -> String {
    let pixels = format!(r#"width="{}" height="{}""#, width * pixels_per_square, height * pixels_per_square);
    let root = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {pixels} viewBox="0 0 {width} {height}">"#);
    let ground = format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#);
    format!("{root}\n<title>{title}</title>\n{ground}\n")
}

/// Text of our own, which needs no escapes. It is centred on `y`, and `anchor` says which part of it is at `x`.
fn label(text: impl Display, [x, y]: [f64; 2], size: f64, anchor: &str) -> String {
    // Scaled, since renderers space a font badly when its size is under one unit.
    let [x, y, size] = [x, y + 0.35 * size, size].map(|length| (100.0 * length).round());
    let style = format!(r#"font-size="{size}" font-family="sans-serif" text-anchor="{anchor}""#);
    format!(r#"<text transform="scale(.01)" x="{x}" y="{y}" {style}>{text}</text>"#)
}

/// The ranks to the left of a board at the origin, and the files below it.
fn coordinates(size: usize) -> String {
    String::from_iter((0..size).map(|line| {
        let (name, middle, edge) = (Square::new(line, line).to_string(), line as f64 + 0.5, size as f64);
        let (file, rank) = name.split_at(name.trim_end_matches(char::is_numeric).len());
        label(file, [middle, edge + 0.3], COORDINATE_SIZE, "middle")
            + &label(rank, [-0.12, edge - middle], COORDINATE_SIZE, "end")
    }))
}
