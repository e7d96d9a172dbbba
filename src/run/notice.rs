//! What the library has to say beside its results.

use std::fmt;
use std::path::PathBuf;

use crate::terms::Place;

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
    /// A line of a journal fails its checksum, and is left out.
    DamagedLine(Place),
    /// The last line of a file was cut short, and is left out.
    TornLine(Place),
    /// The file system cannot lock this journal, so a second writer would go unnoticed.
    NoLock(PathBuf),
    /// An estimate needs longer than its budget.
    OverBudget,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewerThreads(threads) => write!(f, "the memory budget limits the number of threads to {threads}"),
            Self::DamagedLine(place) => write!(f, "{place} is damaged, and is left out"),
            Self::TornLine(place) => write!(f, "{place} was cut short, and is dropped"),
            Self::NoLock(path) => {
                write!(f, "the file system cannot lock {}, so take care that no other run writes it", path.display())
            }
            Self::OverBudget => write!(f, "this board needs longer than the budget for even a rough estimate"),
        }
    }
}
