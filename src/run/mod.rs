//! From a problem to a total: the registry of plans, threads, progress, estimates, shards, journals and audits.
//!
//! May import: `split`, `backtrack`, `published`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`, `error`,
//! `types`.

mod audit;
mod classes;
mod columns;
mod count;
mod devices;
mod estimate;
mod exact;
mod journal;
mod limits;
mod list;
mod machine;
mod notice;
mod options;
mod partial;
mod progress;
mod projection;
mod registry;
mod scheduler;
mod shard;
mod squares;
#[cfg(test)]
mod tests;

pub use audit::{Audit, Basis, Coverage, Difference, Sample};
pub use classes::Classes;
pub use count::{Count, count};
pub use estimate::Estimate;
pub use journal::{Job, Journal, Ledger, Source, Sum};
pub use machine::Machine;
pub use notice::Notice;
pub use options::Options;
pub use progress::Progress;
pub use shard::Shard;
