//! Counts on an OpenCL device, which is PoCL on a machine with no card.

mod counts;
mod faults;
mod refusals;

use std::io::Write;
use std::sync::LazyLock;

use crate::sandbox::Sandbox;

const Q16: &str = "14772512";
const Q17: &str = "95815104";

/// The name of the first device that can count. Without one, the test is skipped, unless `NQUEENS_NEED_OPENCL` is set.
fn device() -> Option<&'static str> {
    static FIRST: LazyLock<Option<String>> = LazyLock::new(|| {
        let info = Sandbox::new().run("info --json").json();
        let able = info["devices"].as_array().unwrap().iter().find(|device| device["lacks"].is_null())?;
        Some(format!("opencl:{}", able["number"]))
    });
    if FIRST.is_none() {
        assert!(std::env::var_os("NQUEENS_NEED_OPENCL").is_none(), "there is no OpenCL device");
        // The test harness would swallow `eprintln`.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let line = format!("skipped {test}: there is no OpenCL device, such as pocl-opencl-icd's\n");
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    FIRST.as_deref()
}

/// The unit, value and witness of each record in a journal, sorted.
fn records(sandbox: &Sandbox, journal: &str) -> Vec<[u128; 3]> {
    let text = sandbox.read(journal);
    let words = text.lines().filter_map(|line| Some(Vec::from_iter(line.strip_prefix("unit ")?.split(' '))));
    let mut records = Vec::from_iter(words.map(|words| [0, 1, 2].map(|place| words[place].parse().unwrap())));
    records.sort_unstable();
    records
}
