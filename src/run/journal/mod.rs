//! Journals: one checksummed line for each finished unit. `docs/journal.md` specifies the format.
//!
//! May import: `run`, `published`, `plan`, `cancel`, `problem`, `hash`, `error`, `terms`.

mod format;
mod job;
mod ledger;
mod open;
mod opening;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use job::Job;
pub use ledger::Ledger;
pub(crate) use ledger::{Entry, distinct};
pub use open::{Journal, Sum};
