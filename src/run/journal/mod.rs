//! Journals: one checksummed line for each finished unit. `docs/journal.md` specifies the format.
//!
//! `format` has the lines, and `runs` says who wrote them and who has failed a check. `reader` adds each file to the
//! `records`, which keep them in a `table` and hold the vote among them. `ledger` is the one way from there to a total.
//!
//! A `job` says what a count is to do, and `count` does it. The `writer` adds to its `locked_file`, or replaces that.
//!
//! May import: `run`, `published`, `plan`, `cancel`, `problem`, `hash`, `error`, `types`.

mod count;
mod format;
mod job;
mod ledger;
mod locked_file;
mod reader;
mod records;
mod runs;
mod table;
#[cfg(test)]
mod tests;
mod writer;

pub use count::{Journal, Sum};
pub(crate) use format::{Header, TALLY_PREFIX};
pub use job::Job;
pub use ledger::{Ledger, Source};
pub(crate) use reader::{TextFile, header_of};
pub(crate) use records::{Records, Votes};
pub(crate) use table::Entry;
pub(crate) use writer::{Writer, share_failures, with_journal};
