//! `--by-square`: the solutions with a queen on each square.

use anyhow::bail;
use nqueens::published::check;
use nqueens::{Board, Options};
use serde::Serialize;

use super::heat_map;
use crate::answer::Answer;
use crate::exit::Usage;
use crate::phrase::joined;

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
            heat_map::write(&mut picture, &rows)?;
            String::from_utf8(picture)?
        }
    };
    Ok(Answer::solutions(board, rows[0].iter().sum())
        .shown_as(text)
        .with(Report { by_square: rows.iter().map(|row| row.iter().map(u128::to_string).collect()).collect() })
        .checked(check::first_row(board, &rows[0]))
        .made_by(&count, count.elapsed()))
}
