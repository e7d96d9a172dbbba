//! Journals: one checksummed line for each finished unit. `docs/journal.md` specifies the format.
//!
//! `format` has the lines. `reader` puts one file's records in a `table`, and `records` is what several files say
//! between them. `ledger` is the one way from there to a total, and `compact` writes a ledger as one file.
//! `source` describes each of its files, from the `start` lines.
//!
//! A `job` says what a count is to do. `opening` makes of it an `open` journal, which adds to its `locked_file` through
//! a `writer`. `redo` works out what a stopped redo has left.
//!
//! May import: `run`, `published`, `plan`, `cancel`, `problem`, `hash`, `error`, `terms`.

mod compact;
mod format;
mod job;
mod ledger;
mod locked_file;
mod open;
mod opening;
mod reader;
mod records;
mod redo;
mod source;
mod start;
mod table;
#[cfg(test)]
mod tests;
mod writer;

pub use job::Job;
pub use ledger::Ledger;
pub use open::{Journal, Sum};
pub(crate) use reader::header_of;
pub use source::Source;
pub(crate) use table::Entry;
