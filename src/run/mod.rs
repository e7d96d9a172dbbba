//! Everything above the engines: units on threads, progress, estimates, shards, journals and audits.

mod audit;
mod checkpoint;
mod classes;
mod columns;
mod count;
mod crew;
mod engine;
mod estimate;
mod fault;
mod file;
mod journal;
mod list;
mod machine;
mod notice;
mod options;
mod partial;
mod progress;
mod shard;
#[cfg(test)]
mod tests;

pub use audit::{Audit, Coverage, Difference, Sample};
pub use classes::Classes;
pub use count::{Count, count};
pub use engine::Engine;
pub use estimate::Estimate;
pub use fault::FileFault;
pub use file::Place;
pub use journal::{Claim, Dispute, Job, Journal, Ledger, Sum};
pub use machine::Machine;
pub use notice::Notice;
pub use options::{MAX_THREADS, Options};
pub use progress::Progress;
pub use shard::Shard;
