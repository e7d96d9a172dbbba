//! Recomputes a seeded sample of someone's results.

mod checkpoints;
mod findings;
mod journals;
mod sample;

pub use findings::{Audit, Coverage, Difference};
pub use sample::Sample;
