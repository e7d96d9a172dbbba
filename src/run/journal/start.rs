//! The text of a start line: when a run began, on what, and with which share. No total depends on it.

use std::time::{Duration, SystemTime};

use super::job::Job;
use super::redo;
use crate::run::machine::Machine;
use crate::run::options::Options;
use crate::run::scheduler::Processors;
use crate::run::shard::Shard;

/// The text for a run of a job that begins now.
pub(super) fn describe(job: &Job, processors: &Processors, options: &Options) -> String {
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    let (version, kernel) = (env!("CARGO_PKG_VERSION"), options.chosen_kernel());
    let shard = job.shard.unwrap_or(Shard::WHOLE);
    let ascii = |text: String, filler| text.replace(|letter: char| !letter.is_ascii_graphic(), filler);

    let mut words = vec![format!("time={time} version={version} kernel={kernel} threads={}", processors.threads)];
    words.push(format!("shard={shard} deal={}", shard.seed));
    words.extend((!job.redo.is_empty()).then(|| redo::mark(&job.redo)));
    words.extend(
        processors.devices.iter().map(|it| format!("device=opencl:{}:{}", it.number, ascii(it.name.clone(), "_"))),
    );
    words.extend(sysinfo::System::host_name().map(|host| format!("host={}", ascii(host, "_"))));
    words.push(format!("cpu={}", ascii(Machine::cpu(), " ")));
    words.join(" ")
}

/// Such a text, from any writer. It may lack any field.
#[derive(Clone, Copy)]
pub(super) struct Start<'a>(pub &'a str);

impl<'a> Start<'a> {
    pub fn time(self) -> Option<SystemTime> {
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_micros(self.field("time=")?.parse().ok()?))
    }

    pub fn shard(self) -> Option<Shard> {
        Some(self.field("shard=")?.parse::<Shard>().ok()?.deal(self.field("deal=")?.parse().ok()?))
    }

    pub fn host(self) -> Option<&'a str> {
        self.field("host=")
    }

    pub fn cpu(self) -> Option<&'a str> {
        Some(self.0.split_once("cpu=")?.1)
    }

    fn field(self, name: &str) -> Option<&'a str> {
        self.0.split(' ').take_while(|word| !word.starts_with("cpu=")).find_map(|word| word.strip_prefix(name))
    }
}
