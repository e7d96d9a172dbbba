//! `nqueens rowset` and `nqueens half`: the value of one row set of the colour split, or of all with one odd half.

use serde::Serialize;

use crate::answer::Answer;
use crate::args::{self, DeviceChoice, Resources};
use crate::console::Console;
use crate::exit::Status;

#[derive(clap::Args)]
pub struct Args {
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
    resources: Resources,

    #[command(flatten)]
    device: DeviceChoice,

    #[command(flatten)]
    console: Console,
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

/// The result as JSON.
#[derive(Serialize)]
struct Report {
    n: usize,
    #[serde(flatten)]
    rows: Rows,
    value: String,
    reference: bool,
}

pub fn run(Args { size, set, reference, resources, device, console }: Args, is_half: bool) -> anyhow::Result<Status> {
    let options = console.with_progress(device.apply(resources.options()));
    let count = match (is_half, reference) {
        (false, false) => options.row_set(size, set),
        (false, true) => options.row_set_reference(size, set),
        (true, false) => options.half(size, set),
        (true, true) => options.half_reference(size, set),
    }?;
    let (value, rows) = (count.value(), if is_half { Rows::Half } else { Rows::RowSet }(format!("{set:x}")));
    let json = Report { n: size, rows, value: value.to_string(), reference };
    Answer::new(value, json).made_by(&count, count.elapsed()).print(console)
}
