//! Recomputes a seeded sample of someone's results.
//!
//! `journals` and `checkpoints` audit the two kinds of file, and `files` tells them apart. `checkpoint_file` reads the
//! second kind. `sample` says what is recomputed, and `findings` what came of it.
//!
//! May import: `run`, `split`, `published`, `plan`, `cancel`, `problem`, `hash`, `error`, `terms`.

mod checkpoint_file;
mod checkpoints;
mod files;
mod findings;
mod journals;
mod sample;

pub use findings::{Audit, Basis, Coverage, Difference};
pub use sample::Sample;
