//! What each journal of a ledger says of the worker that writes it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::SystemTime;

use super::ledger::Ledger;
use super::reader::Contents;
use super::start::Start;
use crate::run::shard::Shard;

/// One journal of a [`Ledger`], and its last run. What the journal does not say is `None`.
///
/// ```
/// use nqueens::{Board, Job, Ledger, Options, Shard};
///
/// # let folder = tempfile::tempdir()?;
/// let (path, shard, options) = (folder.path().join("12.journal"), Shard::new(1, 4)?, Options::new());
/// Job::new(&path).shard(shard).open(&Board::new(12)?, &options)?.finish()?;
/// let source = &Ledger::read(&[path], &options)?.sources()[0];
/// assert_eq!((source.shard, source.missing), (Some(shard), Some(0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The file.
    pub path: PathBuf,
    /// The number of units that it holds.
    pub done: usize,
    /// The share that its last run was to do.
    pub shard: Option<Shard>,
    /// The deal of that share.
    pub deal: Option<u64>,
    /// The number of units of that share which no journal of the ledger holds.
    pub missing: Option<usize>,
    /// The name of the machine.
    pub host: Option<String>,
    /// The name of its CPU.
    pub cpu: Option<String>,
    /// When the run last wrote, by that machine's clock. A run that is at work writes at least once a minute.
    pub last_write: Option<SystemTime>,
}

impl Ledger {
    /// The journals, in the order in which they were given.
    pub fn sources(&self) -> Vec<Source> {
        // A deal takes a pass over all of the units, and a thousand journals may share it.
        let (mut deals, is_whole) = (HashMap::new(), self.missing() == 0);
        let mut missing = |shard: Shard| {
            let of_deal = deals.entry((shard.count, shard.seed));
            let of_deal =
                of_deal.or_insert_with(|| if is_whole { HashMap::new() } else { self.missing_by_share(shard) });
            of_deal.get(&shard.index).copied().unwrap_or(0)
        };
        let source = |file: &Contents| {
            let run = file.runs.last().expect("there is a run from the start");
            let start = Start(run.start.as_deref().unwrap_or_default());
            Source {
                path: file.path.clone(),
                done: file.units,
                shard: start.shard(),
                deal: start.shard().map(|shard| shard.seed),
                missing: start.shard().map(&mut missing),
                host: start.host().map(String::from),
                cpu: start.cpu().map(String::from),
                last_write: start.time().and_then(|time| time.checked_add(run.wall_time)),
            }
        };
        self.records.files.iter().map(source).collect()
    }

    fn missing_by_share(&self, shard: Shard) -> HashMap<usize, usize> {
        let mut missing = HashMap::new();
        for (_, share) in shard.deal_out(self.plan()).filter(|&(unit, _)| !self.records.holds(unit)) {
            *missing.entry(share).or_default() += 1;
        }
        missing
    }
}
