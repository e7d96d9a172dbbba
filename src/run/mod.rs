//! From a problem to a total.
//!
//! `options` say how to run on the `machine`, and where `feedback` goes. The `registry` gives a plan, and the `scheduler`
//! works on it, or on a `shard` of it: for a `count`, a `list` or an `estimate`, in a `journal`, or for an `audit`.
//! `derived` has what is made of several counts.
//!
//! May import: `split`, `backtrack`, `published`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`, `error`,
//! `types`.

mod audit;
mod count;
mod derived;
mod estimate;
mod feedback;
mod journal;
mod list;
mod machine;
mod options;
mod registry;
mod scheduler;
mod shard;
#[cfg(test)]
mod tests;

pub use audit::{Audit, Basis, Coverage, Difference, Sample};
pub use count::{Count, count};
pub use derived::Classes;
pub use estimate::Estimate;
pub use feedback::{Notice, Progress};
pub use journal::{Job, Journal, Ledger, Source, Sum};
pub use machine::Machine;
pub use options::Options;
pub use shard::Shard;
