//! Results that are derived from several counts: `classes` under symmetry, solutions by `columns` and by `squares`, and
//! the terms of the published `sequences`.
//!
//! May import: `run`, `backtrack`, `published`, `plan`, `problem`, `error`, `types`.

mod classes;
mod columns;
mod sequences;
mod squares;

pub use classes::Classes;
