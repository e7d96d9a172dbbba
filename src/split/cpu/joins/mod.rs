//! The joins: row sets in batches, whose parts are matched bit lane by bit lane into a matrix of counts.
//!
//! May import: `split::cpu`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `error`.

mod balanced;
mod batch;
mod blocks;
mod dense;
mod evaluation;
mod layers;
mod lopsided;
mod matrix;
mod probes;
mod sparse;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use batch::{Batch, Limits, Workspace};
