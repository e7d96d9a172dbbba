//! `--by-square`: the solutions with a queen on each square, as a table or a heat map.

use std::io::{self, Write};

use anyhow::bail;
use nqueens::published::check;
use nqueens::{Board, Options, Square};
use serde::Serialize;

use crate::answer::Answer;
use crate::exit::Usage;
use crate::phrase::joined;
use crate::svg::{self, INK};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// A line of comma-separated counts for each row, top row first
    Csv,
    /// A heat map, with a legend
    Svg,
}

/// The JSON field that `--by-square` adds.
#[derive(Serialize)]
struct Report {
    by_square: Vec<Vec<String>>,
}

pub fn answer(board: &Board, format: Format, options: &Options) -> anyhow::Result<Answer> {
    if board.size() == 0 {
        bail!(Usage("--by-square needs a square, so the size must be at least 1".into()));
    }
    let count = options.by_square(board)?;
    let rows = count.value();
    let text = match format {
        Format::Csv => joined(rows.iter().map(|row| joined(row, ",")), "\n"),
        Format::Svg => {
            let mut picture = Vec::new();
            write_heat_map(&mut picture, &rows)?;
            String::from_utf8(picture)?
        }
    };
    Ok(Answer::solutions(board, rows[0].iter().sum())
        .shown_as(text)
        .with(Report { by_square: rows.iter().map(|row| row.iter().map(u128::to_string).collect()).collect() })
        .checked(check::first_row(board, &rows[0]))
        .made_by(&count, count.elapsed()))
}

/// The lengths of a heat map are in squares.
const PIXELS_PER_SQUARE: usize = 44;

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

/// Draws the rows, given from the top, with a legend on their right.
fn write_heat_map(out: &mut impl Write, rows: &[Vec<u128>]) -> io::Result<()> {
    let (size, counts) = (rows.len(), || rows.iter().flatten().copied());
    let (least, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
    let digits = most.to_string().len();
    let title = format!("Solutions with a queen on each square, of {} in all", rows[0].iter().sum::<u128>());
    let widths = [
        size as f64 + 1.1 + digits as f64 * LEGEND_SIZE * DIGIT_WIDTH,
        title.len() as f64 * TITLE_SIZE * DIGIT_WIDTH * 0.85,
    ];
    svg::open(out, &title, [1 + widths[0].max(widths[1]).ceil() as usize, size + 2], PIXELS_PER_SQUARE)?;
    write!(out, r#"<g transform="translate(1 1)" fill="{INK}">"#)?;
    svg::label(out, &title, [0.0, -0.45], TITLE_SIZE, "start")?;
    svg::coordinates(out, size)?;
    for (y, row) in rows.iter().enumerate() {
        for (x, &count) in row.iter().enumerate() {
            let (square, share) = (Square::new(x, size - 1 - y), (count - least) as f64 / (most - least).max(1) as f64);
            write!(out, r#"<rect x="{x}" y="{y}" width="1" height="1" fill="{}""#, colour(share))?;
            write!(out, r#" stroke="white" stroke-width=".02"><title>{square}: {count}</title></rect>"#)?;
            if digits <= MAX_DIGITS {
                let (middle, height) = ([x as f64 + 0.5, y as f64 + 0.5], 0.9 / (digits.max(4) as f64 * DIGIT_WIDTH));
                write!(out, r#"<g fill="{}" pointer-events="none">"#, if share < DARK_FROM { INK } else { "white" })?;
                svg::label(out, &count.to_string(), middle, height, "middle")?;
                write!(out, "</g>")?;
            }
        }
        writeln!(out)?;
    }
    legend(out, size as f64, least, most)?;
    write!(out, "</g>\n</svg>")
}

/// A bar as high as the board, marked with the counts at its ends and, where there is room, between them.
fn legend(out: &mut impl Write, size: f64, least: u128, most: u128) -> io::Result<()> {
    write!(out, r#"<g id="legend"><linearGradient id="ramp" x1="0" y1="1" x2="0" y2="0">"#)?;
    for stop in 0..if least < most { RAMP.len() } else { 1 } {
        let share = stop as f64 / (RAMP.len() - 1) as f64;
        write!(out, r#"<stop offset="{share:.3}" stop-color="{}"/>"#, colour(share))?;
    }
    write!(out, r#"</linearGradient><rect x="{}" width=".4" height="{size}" fill="url(#ramp)"/>"#, size + 0.4)?;
    let steps = (most - least).min(size as u128).min(4);
    for step in 0..=steps {
        let above = (most - least) * step / steps.max(1);
        let y = size * (1.0 - above as f64 / (most - least).max(1) as f64);
        svg::label(out, &(least + above).to_string(), [size + 0.9, y], LEGEND_SIZE, "start")?;
    }
    write!(out, "</g>")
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
