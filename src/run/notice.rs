//! What the library has to say beside its results.

use std::fmt;
use std::path::PathBuf;

use crate::error::{Claim, DeviceRefusal, Failure};
use crate::types::Place;

/// Something that a person would want to know, but that does not stop the work. It displays as one sentence.
///
/// ```
/// let options = nqueens::Options::new().on_notice(|notice| eprintln!("warning: {notice}"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The memory budget has room for only this many threads, fewer than were asked for.
    FewerThreads(usize),
    /// The memory budget is too small because of a limit on the process, and [`Options::memory`](crate::Options::memory)
    /// cannot raise it. The limit is named.
    MemoryLimit(&'static str),
    /// A line of a journal fails its checksum, and is left out.
    DamagedLine(Place),
    /// A line was cut short by a crash, and is left out.
    TornLine(Place),
    /// The file system cannot lock this journal, so a second writer would go unnoticed.
    NoLock(PathBuf),
    /// An estimate needs longer than its budget.
    OverBudget,
    /// An estimate ran out of time with only this many units timed. With none, it is a guess from a formula.
    FewSamples(usize),
    /// A redo gave another result than the record that it supersedes. One of the two machines is faulty.
    #[non_exhaustive]
    Changed {
        /// The unit's number.
        unit: usize,
        /// What the superseded record says.
        old: Claim,
        /// The unit's value now.
        value: u128,
        /// Its witness now.
        witness: u128,
    },
    /// A journal records this failed check, and units are missing because of it or of another.
    Failed(Failure),
    /// This journal was deleted or moved during the run, and has been written afresh.
    Rewritten(PathBuf),
    /// Under [`Device::All`](crate::Device::All), no GPU takes part, for this reason.
    CpuAlone(DeviceRefusal),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewerThreads(threads) => write!(f, "the memory budget limits the number of threads to {threads}"),
            Self::MemoryLimit(limit) => write!(f, "{limit} leaves too little memory"),
            Self::DamagedLine(place) => write!(f, "{place} is damaged, and is left out"),
            Self::TornLine(place) => write!(f, "{place} was cut short, and is dropped"),
            Self::NoLock(path) => {
                write!(f, "the file system cannot lock {}, so take care that no other run writes it", path.display())
            }
            Self::Changed { unit, old, value, witness } => {
                if old.value == *value {
                    write!(f, "the witness of unit {unit} was {} and is now {witness}", old.witness)?;
                } else {
                    write!(f, "unit {unit} was {} and is now {value}", old.value)?;
                }
                write!(f, ": a redo supersedes {}, so one of the two machines is faulty", old.place)
            }
            Self::Failed(failure) => write!(f, "{failure}, so its work until then counts as missing"),
            Self::Rewritten(path) => write!(f, "{} was deleted or moved, and has been written afresh", path.display()),
            Self::CpuAlone(reason) => write!(f, "the CPU counts alone, because {reason}"),
            Self::OverBudget => write!(f, "this board needs longer than the budget for a sound estimate"),
            Self::FewSamples(0) => write!(f, "no unit could be timed, so this is only a guess: give a longer budget"),
            Self::FewSamples(_) => write!(f, "too few units could be timed, so this is rough: give a longer budget"),
        }
    }
}
