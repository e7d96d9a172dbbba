//! Recomputes a seeded sample of someone's results.
//!
//! May import: `run`, `split`, `published`, `plan`, `cancel`, `problem`, `hash`, `error`, `terms`.

mod checkpoint_file;
mod checkpoints;
mod findings;
mod journals;
mod sample;

pub use findings::{Audit, Coverage, Difference};
pub use sample::Sample;
