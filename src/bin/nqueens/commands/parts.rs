//! `nqueens chunk`, `rowset` and `half`: single terms of the colour split's sum, which other programs can check.

use nqueens::published::check;
use serde::Serialize;

use crate::args::{self, Setup};
use crate::exit::Status;
use crate::results::answer::Answer;

#[derive(clap::Args)]
pub struct ChunkArgs {
    /// The board size, from 12 to 32
    #[arg(value_name = "N", value_parser = args::size, allow_negative_numbers = true)]
    size: usize,

    /// The chunk, from 0 to 4095
    #[arg(value_name = "J", allow_negative_numbers = true)]
    chunk: usize,

    #[command(flatten)]
    setup: Setup,
}

/// A chunk as JSON.
#[derive(Serialize)]
struct ChunkReport {
    n: usize,
    chunk: usize,
    sum: String,
}

pub fn chunk(ChunkArgs { size, chunk, setup }: ChunkArgs) -> anyhow::Result<Status> {
    let count = setup.options().chunk(size, chunk)?;
    Answer::new(count.value(), ChunkReport { n: size, chunk, sum: count.value().to_string() })
        .checked(check::chunk(size, chunk, count.value()))
        .made_by(&count, count.elapsed())
        .print(setup.console)
}

#[derive(clap::Args)]
pub struct RowsArgs {
    /// The board size, from 0 to 32
    #[arg(value_name = "N", value_parser = args::size, allow_negative_numbers = true)]
    size: usize,

    /// The rows whose queens stand on even squares, as a mask in hexadecimal. From row 0 at the top, bit i is row i for
    /// `rowset`, and row 2i+1 for `half`
    #[arg(value_name = "HEX", value_parser = mask, allow_negative_numbers = true)]
    set: u32,

    /// Use the plain depth-first evaluator, which shares no code with the engine
    #[arg(long, conflicts_with = "device")]
    reference: bool,

    #[command(flatten)]
    setup: Setup,
}

fn mask(text: &str) -> Result<u32, String> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    u32::from_str_radix(digits, 16).map_err(|_| "expected up to 8 hexadecimal digits, such as 6c79e".into())
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Rows {
    RowSet(String),
    Half(String),
}

/// A row set or a half as JSON.
#[derive(Serialize)]
struct RowsReport {
    n: usize,
    #[serde(flatten)]
    rows: Rows,
    value: String,
    reference: bool,
}

pub fn rows(RowsArgs { size, set, reference, setup }: RowsArgs, is_half: bool) -> anyhow::Result<Status> {
    let options = setup.options();
    let count = match (is_half, reference) {
        (false, false) => options.row_set(size, set),
        (false, true) => options.row_set_reference(size, set),
        (true, false) => options.half(size, set),
        (true, true) => options.half_reference(size, set),
    }?;
    let (value, rows) = (count.value(), if is_half { Rows::Half } else { Rows::RowSet }(format!("{set:x}")));
    let json = RowsReport { n: size, rows, value: value.to_string(), reference };
    Answer::new(value, json).made_by(&count, count.elapsed()).print(setup.console)
}
