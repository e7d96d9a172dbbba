//! Journals: one checksummed line for each finished unit. `docs/journal.md` specifies the format.

mod format;
mod job;
mod ledger;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use job::{Job, Journal, Sum};
pub use ledger::{Claim, Dispute, Ledger};
pub(super) use ledger::{Entry, distinct};
