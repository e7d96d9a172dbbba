//! Recomputes a seeded sample of someone's results.
//!
//! `journals` and `checkpoints` audit the two kinds of file. `sample` says what is recomputed, and what came of it.
//!
//! May import: `run`, `split`, `published`, `plan`, `cancel`, `problem`, `hash`, `error`, `types`.

mod checkpoints;
mod journals;
mod sample;

pub use sample::{Audit, Basis, Coverage, Difference, Sample};
