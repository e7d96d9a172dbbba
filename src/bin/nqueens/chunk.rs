//! `nqueens chunk`: one of the partial sums that ColorSplit publishes.

use nqueens::published::check;
use serde::Serialize;

use crate::answer::Answer;
use crate::args::{self, DeviceChoice, Resources};
use crate::console::Console;
use crate::exit::Status;

#[derive(clap::Args)]
pub struct Args {
    /// The board size, from 12 to 32
    #[arg(value_name = "N", value_parser = args::size, allow_negative_numbers = true)]
    size: usize,

    /// The chunk, from 0 to 4095
    #[arg(value_name = "J", allow_negative_numbers = true)]
    chunk: usize,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    device: DeviceChoice,

    #[command(flatten)]
    console: Console,
}

/// The result as JSON.
#[derive(Serialize)]
struct Report {
    n: usize,
    chunk: usize,
    sum: String,
}

pub fn run(Args { size, chunk, resources, device, console }: Args) -> anyhow::Result<Status> {
    let count = console.with_progress(device.apply(resources.options())).chunk(size, chunk)?;
    Answer::new(count.value(), Report { n: size, chunk, sum: count.value().to_string() })
        .checked(check::chunk(size, chunk, count.value()))
        .made_by(&count, count.elapsed())
        .print(console)
}
