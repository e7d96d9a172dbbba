//! The matrix method: row sets in batches, whose parts are joined bit lane by bit lane into a matrix of counts.
//!
//! May import: `split::cpu`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `error`.

mod balanced;
mod batch;
mod dense;
mod diagonal_stats;
mod evaluation;
mod limits;
mod lopsided;
mod matrix;
mod planes;
mod sampling;
mod slab;
mod sparse;
mod tables;
#[cfg(test)]
mod tests;
mod weighting;
mod workspace;

pub(crate) use batch::Batch;
pub(crate) use limits::Limits;
pub(crate) use workspace::Workspace;
