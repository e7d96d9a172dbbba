//! A result of `bench --json`, read back from a file. Those of every release can be read.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;

use super::runs::Runs;
use crate::exit::Usage;
use crate::phrase::joined;

/// Several times the longest result: the most runs on each thread count of a sweep.
const MAX_BYTES: u64 = 8 << 20;

/// A sweep up to the most threads has 26.
const MAX_TIMINGS: usize = 100;

#[derive(Deserialize)]
pub struct Saved {
    pub version: String,
    pub commit: Option<String>,
    pub workload: String,
    pub workload_version: usize,
    pub cpu: String,
    #[serde(default)]
    pub devices: Vec<String>,
    pub kernel: String,
    pub timings: Vec<SavedTiming>,
}

#[derive(Deserialize)]
pub struct SavedTiming {
    pub engine: String,
    pub n: usize,
    pub threads: usize,
    pub runs: Runs,
}

impl Saved {
    pub fn read(path: &Path) -> Result<Self, Usage> {
        let refuse = |cause: String| Usage(format!("{} is no result of `bench --json`: {cause}", path.display()));
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| Usage(format!("cannot read {}: {cause}", path.display())))? as u64 > MAX_BYTES {
            return Err(refuse(format!("it has more than {MAX_BYTES} bytes")));
        }
        // PowerShell saves a command's output as UTF-16, with a byte-order mark.
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let saved: Self = serde_json::from_str(&text).map_err(|cause| refuse(cause.to_string()))?;
        match saved.timings.len() {
            1..=MAX_TIMINGS => Ok(saved),
            timings => Err(refuse(format!("it has {timings} timings"))),
        }
    }

    /// The engines that were timed, in words.
    pub fn engines(&self) -> String {
        joined(BTreeSet::from_iter(self.timings.iter().map(|timing| &timing.engine)), " and ")
    }

    pub fn program(&self) -> String {
        program(&self.version, self.commit.as_deref())
    }

    pub fn hardware(&self) -> String {
        joined([&self.cpu].into_iter().chain(&self.devices), " with ")
    }

    /// The timings on the most threads, which make the score.
    pub fn scored(&self) -> impl Iterator<Item = &SavedTiming> {
        self.timings.iter().filter(|timing| timing.threads == self.most_threads())
    }

    pub fn most_threads(&self) -> usize {
        self.timings.iter().map(|timing| timing.threads).max().unwrap_or(0)
    }
}

/// A version of the program in words.
pub fn program(version: &str, commit: Option<&str>) -> String {
    format!("nqueens {version}{}", commit.map(|commit| format!(" ({commit})")).unwrap_or_default())
}
