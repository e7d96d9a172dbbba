//! Who wrote a record: runs, their machines, and the checks that those have failed.
//!
//! A run is known by its `start` line with the host's name made opaque, since `merge --output` writes it so. A merged
//! journal and its sources thus hold the same runs, and do not confirm each other.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, SystemTime};

use crate::error::{DeviceFault, Error, Failure, host_name};
use crate::hash;
use crate::run::machine::Machine;
use crate::run::scheduler::Processors;
use crate::run::shard::Shard;
use crate::types::{Kernel, OpenClDevice};

/// The run of the records whose `start` line is absent or damaged. They may be copies of any others.
pub(super) const UNNAMED: usize = 0;

/// The text of a `start` or `failed` line, from any writer. It may lack any field.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub &'a str);

impl<'a> Fields<'a> {
    /// The values of the fields that begin so. Those that run to the end of the line are left out.
    fn all(self, name: &str) -> impl Iterator<Item = &'a str> {
        let words = self.0.split(' ').take_while(|word| !word.starts_with("cpu=") && !word.starts_with("evidence="));
        words.filter_map(move |word| word.strip_prefix(name))
    }

    pub fn get(self, name: &str) -> Option<&'a str> {
        self.all(name).next()
    }

    /// A field that runs to the end of the line.
    pub fn last(self, name: &str) -> Option<&'a str> {
        Some(self.0.split_once(name)?.1)
    }

    /// The Unix time.
    pub fn time(self) -> Option<Duration> {
        self.get("time=")?.parse().ok().map(Duration::from_micros)
    }

    pub fn shard(self) -> Option<Shard> {
        Some(self.get("shard=")?.parse::<Shard>().ok()?.deal(self.get("deal=")?.parse().ok()?))
    }

    fn with_opaque_host(self) -> String {
        let word = |word: &str| word.strip_prefix("host=").map_or(word.into(), |it| format!("host={}", opaque(it)));
        Vec::from_iter(self.0.split(' ').map(word)).join(" ")
    }

    /// Whether this failure voids a run: one that began on its machine before it, and used its device if it has one.
    /// A run that names no machine may have been on any.
    fn voids(self, start: Fields) -> bool {
        start.get("host=").is_none_or(|host| self.get("host=") == Some(host))
            && self.time().is_none_or(|time| start.time() <= Some(time))
            && self
                .get("device=")
                .is_none_or(|device| start.0.is_empty() || start.all("device=").any(|used| used == device))
    }
}

/// The id that stands for a host's name. It has too few bits to be turned back into one.
fn opaque(host: &str) -> String {
    let hash = host.bytes().fold(0, |hash, byte| hash::mix(hash ^ u64::from(byte)));
    if host.starts_with('#') { host.into() } else { format!("#{:08x}", hash >> 32) }
}

/// The runs and failures of some journals, once each however many files repeat them. All texts have opaque hosts.
#[derive(Clone, Debug)]
pub(super) struct Runs {
    /// The start of each run, by its number.
    starts: Vec<String>,
    numbers: HashMap<String, usize>,
    pub failures: BTreeMap<String, Failure>,
}

impl Default for Runs {
    fn default() -> Self {
        Self { starts: vec![String::new()], numbers: HashMap::new(), failures: BTreeMap::new() }
    }
}

impl Runs {
    /// The number of the run with this start, which may be a new one.
    pub fn add_start(&mut self, start: Fields) -> usize {
        *self.numbers.entry(start.with_opaque_host()).or_insert_with_key(|text| {
            self.starts.push(text.clone());
            self.starts.len() - 1
        })
    }

    pub fn add_failure(&mut self, failed: Fields) {
        self.failures.entry(failed.with_opaque_host()).or_insert_with(|| Failure {
            host: failed.get("host=").unwrap_or_default().into(),
            device: failed.get("device=").map(String::from),
            evidence: failed.last("evidence=").unwrap_or_default().into(),
        });
    }

    /// Takes the machine of a run to have failed so long after its start.
    pub fn add_failure_of(&mut self, start: Fields, after: Duration, evidence: &str) {
        let place = start.time().zip(start.get("host="));
        let place = place.map(|(time, host)| format!("time={} host={host} ", time.saturating_add(after).as_micros()));
        self.add_failure(Fields(&format!("{}evidence={evidence}", place.unwrap_or_default())));
    }

    pub fn start(&self, run: usize) -> Fields<'_> {
        Fields(&self.starts[run])
    }

    /// Whether a failure casts doubt on a run, so that its records count for nothing.
    pub fn is_void(&self, run: usize) -> bool {
        self.failures.keys().any(|failed| Fields(failed).voids(self.start(run)))
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The start of a run on this machine that begins now. `task` has the fields that say what it is to do.
    pub fn new_start(&self, task: &str, kernel: Kernel, processors: &Processors) -> String {
        let (time, version) = (time_after(self.failures.keys()), env!("CARGO_PKG_VERSION"));
        let (threads, devices) = (processors.threads, String::from_iter(processors.devices.iter().map(device_field)));
        let (host, cpu) = (this_host(), ascii(&Machine::cpu(), " "));
        format!("time={time} version={version} kernel={kernel} threads={threads} {task} {devices}host={host} cpu={cpu}")
    }

    /// The text of a `failed` line, if the run with this start has ended in a failed check.
    pub fn new_failure(&self, start: &String, error: &Error) -> Option<String> {
        let (device, evidence) = match error {
            Error::FailedCheck { evidence } => (String::new(), evidence),
            Error::Device { device, fault: DeviceFault::Wrong { evidence, .. } } => (device_field(device), evidence),
            _ => return None,
        };
        let time = time_after(self.starts.iter().chain([start]));
        Some(format!("time={time} {device}host={} evidence={}", this_host(), ascii(evidence, " ")))
    }
}

/// Now, in microseconds, but after those of these lines that this machine wrote, should its clock have been set back.
fn time_after<'a>(texts: impl Iterator<Item = &'a String>) -> u128 {
    let (now, host) = (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), opaque(&this_host()));
    let own = texts.map(|text| Fields(text)).filter(|text| text.get("host=").is_some_and(|it| opaque(it) == host));
    own.filter_map(Fields::time).map(|time| time.as_micros() + 1).fold(now.as_micros(), u128::max)
}

fn this_host() -> String {
    ascii(&host_name(), "_")
}

fn device_field(device: &OpenClDevice) -> String {
    format!("device=opencl:{}:{} ", device.number, ascii(&device.name, "_"))
}

fn ascii(text: &str, filler: &str) -> String {
    text.replace(|letter: char| !letter.is_ascii_graphic(), filler)
}
