//! `nqueens info` and `completions`: what a count can use on this machine, and what a shell can complete.

use std::io::{self, Write};

use bytesize::ByteSize;
use clap_complete::Shell;
use nqueens::{Kernel, Machine, OpenClDevice};
use serde::Serialize;

use crate::exit::Status;
use crate::output::console::Console;
use crate::output::text::{joined, labelled};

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

fn device_report(OpenClDevice { number, name, driver, is_gpu, lacks, .. }: OpenClDevice) -> DeviceReport {
    DeviceReport { number, name, driver, gpu: is_gpu, lacks }
}

fn device_line(OpenClDevice { number, name, driver, is_gpu, lacks, .. }: &OpenClDevice) -> String {
    let kind = if *is_gpu { "GPU" } else { "not a GPU" };
    let flaw = lacks.map(|lack| format!("; cannot count, since it lacks {lack}")).unwrap_or_default();
    format!("opencl:{number} {name} ({kind}; {driver}{flaw})")
}

pub fn info(console: Console) -> anyhow::Result<Status> {
    let (version, cpu, threads, memory) =
        (env!("CARGO_PKG_VERSION"), Machine::cpu(), Machine::threads(), Machine::memory());
    let best = Kernel::best().name();
    let kernels = Vec::from_iter(Kernel::ALL.iter().filter(|kernel| kernel.is_supported()).map(|kernel| kernel.name()));
    let devices = Machine::devices();
    let facts = [
        ("version", version.into()),
        ("cpu", cpu.clone()),
        ("kernels", format!("{} ({best} by default)", kernels.join(", "))),
        ("threads", threads.to_string()),
        ("memory", memory.map_or("unknown".into(), |bytes| format!("{} free", ByteSize(bytes)))),
    ];
    let facts = labelled(2, facts.into_iter().chain(devices.is_empty().then(|| ("opencl", "no device".into()))));
    let text = joined([facts].into_iter().chain(devices.iter().map(device_line)), "\n");
    let devices = devices.into_iter().map(device_report).collect();
    let json = Report { version, cpu, kernel: best, kernels, threads, memory_bytes: memory, devices };
    console.result(text, json)?;
    Ok(Status::Done)
}

/// Prints the script for `program`, the description of the whole command line.
pub fn completions(shell: Shell, mut program: clap::Command) -> anyhow::Result<Status> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "nqueens", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}
