//! Journals: one checksummed line for each finished unit. `docs/journal.md` specifies the format.

mod dispute;
mod format;
mod job;
mod ledger;
mod open;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use dispute::{Claim, Dispute};
pub use job::Job;
pub use ledger::Ledger;
pub(super) use ledger::{Entry, distinct};
pub use open::{Journal, Sum};
