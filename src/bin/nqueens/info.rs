//! `nqueens info`: what a count can use on this machine.

use bytesize::ByteSize;
use nqueens::{Kernel, Machine, OpenClDevice};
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
    devices: Vec<DeviceReport>,
}

#[derive(Serialize)]
struct DeviceReport {
    number: usize,
    name: String,
    driver: String,
    gpu: bool,
    lacks: Option<&'static str>,
}

impl From<OpenClDevice> for DeviceReport {
    fn from(OpenClDevice { number, name, driver, is_gpu, lacks, .. }: OpenClDevice) -> Self {
        Self { number, name, driver, gpu: is_gpu, lacks }
    }
}

fn device_line(OpenClDevice { number, name, driver, is_gpu, lacks, .. }: &OpenClDevice) -> String {
    let kind = if *is_gpu { "GPU" } else { "not a GPU" };
    let flaw = lacks.map(|lack| format!("; cannot count, since it lacks {lack}")).unwrap_or_default();
    format!("opencl:{number} {name} ({kind}; {driver}{flaw})")
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (version, cpu, threads, memory) =
        (env!("CARGO_PKG_VERSION"), Machine::cpu(), Machine::threads(), Machine::memory());
    let best = Kernel::best().name();
    let kernels = Vec::from_iter(Kernel::ALL.iter().filter(|kernel| kernel.is_supported()).map(|kernel| kernel.name()));
    let mut text = vec![
        format!("version  {version}"),
        format!("cpu      {cpu}"),
        format!("kernels  {} ({best} by default)", kernels.join(", ")),
        format!("threads  {threads}"),
        format!("memory   {}", memory.map_or("unknown".into(), |bytes| format!("{} free", ByteSize(bytes)))),
    ];
    let devices = Machine::devices();
    text.extend(devices.iter().map(device_line));
    text.extend(devices.is_empty().then(|| "opencl   no device".into()));
    let devices = devices.into_iter().map(DeviceReport::from).collect();
    let json = Report { version, cpu, kernel: best, kernels, threads, memory_bytes: memory, devices };
    args.console.result(text.join("\n"), json)?;
    Ok(Status::Done)
}
