//! What the library has to say beside its results.

use std::fmt;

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
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewerThreads(threads) => write!(f, "the memory budget limits the number of threads to {threads}"),
        }
    }
}
