//! `nqueens info`: what a count can use on this machine.

use bytesize::ByteSize;
use nqueens::{Kernel, Machine};
use serde::Serialize;

use crate::console::Console;
use crate::exit::Status;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    console: Console,
}

/// The result as JSON.
#[derive(Serialize)]
struct Report {
    version: &'static str,
    cpu: String,
    kernel: &'static str,
    kernels: Vec<&'static str>,
    threads: usize,
    memory_bytes: Option<u64>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (version, cpu, threads, memory) =
        (env!("CARGO_PKG_VERSION"), Machine::cpu(), Machine::threads(), Machine::memory());
    let best = Kernel::best().name();
    let kernels = Vec::from_iter(Kernel::ALL.iter().filter(|kernel| kernel.is_supported()).map(|kernel| kernel.name()));
    let text = [
        format!("version  {version}"),
        format!("cpu      {cpu}"),
        format!("kernels  {} ({best} by default)", kernels.join(", ")),
        format!("threads  {threads}"),
        format!("memory   {}", memory.map_or("unknown".into(), |bytes| format!("{} free", ByteSize(bytes)))),
    ];
    let json = Report { version, cpu, kernel: best, kernels, threads, memory_bytes: memory };
    args.console.result(text.join("\n"), json)?;
    Ok(Status::Done)
}
