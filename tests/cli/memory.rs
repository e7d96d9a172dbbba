//! Runs that have too little memory.

use crate::sandbox::{Ran, Sandbox};

#[test]
fn the_minimum_that_a_refusal_names_is_enough() {
    let sandbox = Sandbox::new();
    let least_for = |line: &str| {
        let refusal = sandbox.run(&format!("{line} --memory 1K")).refuses(2).stderr;
        format!("--memory '{}'", refusal.split_once("at least ").unwrap().1.trim())
    };
    for line in [
        "count 15 --engine split",
        "count 8..17",
        "count 32..37 --symmetric quarter",
        "count 13 --by-first-column --engine backtrack",
        "list 6",
        "verify A000170 --up-to 12",
    ] {
        sandbox.run(&format!("{line} {}", least_for(line))).exits(0);
    }
    sandbox.stress(&format!("--threads 3 {}", least_for("bench --stress 1s --threads 3"))).1.exits(0);
}

#[test]
fn the_limit_of_a_slurm_job_holds_whatever_the_budget() {
    let sandbox = Sandbox::new();
    let run = |share: &str, mib: &str| -> Ran {
        let mut command = sandbox.command("15 --engine split --threads 8 --memory 1G");
        command.env(format!("SLURM_MEM_PER_{share}"), mib).env("SLURM_GPUS_ON_NODE", "6").output().unwrap().into()
    };
    run("NODE", "8").refuses(2).says("batch job leaves too little memory");
    run("NODE", "48").prints("2279184").says("limits the number of threads");
    run("GPU", "8").prints("2279184").says("limits the number of threads");
}

#[cfg(target_os = "linux")]
fn under_ulimit(limit: &str, line: &str) -> Ran {
    let script = format!("ulimit {limit}; exec \"$0\" {line}");
    std::process::Command::new("sh").args(["-c", &script, crate::sandbox::BINARY]).output().unwrap().into()
}

#[cfg(target_os = "linux")]
#[test]
fn threads_with_many_small_buffers_keep_within_a_limit_on_addresses() {
    for limit in ["-v 100000", "-d 100000"] {
        under_ulimit(limit, "24 --symmetric half -t 8").prints("11675080");
        under_ulimit(limit, "16 --variant semi -t 8").prints("38027715185");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_limit_on_addresses_a_run_fits_or_refuses() {
    let run = |mib: u32, line: &str| under_ulimit(&format!("-v {}", mib << 10), &format!("{line} --threads 200"));
    for (line, result) in [("16 --engine split", "14772512"), ("14", "365596"), ("list 4 --format perm --limit 1", "")]
    {
        for mib in [40, 60, 100, 250, 1100] {
            let ran = run(mib, line);
            if mib >= 250 || ran.status.success() {
                assert!(ran.exits(0).stdout.starts_with(result));
            } else {
                ran.refuses(2).says("memory");
            }
        }
    }
}
