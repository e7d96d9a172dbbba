//! The cell search: a vector frontier finds the placements of each colour of one cell at a time.
//!
//! It tests no pair of parts that fails early, and its tables stay in the cache, so it gains on the joins as N grows.
//!
//! May import: `split::frontier`, `split::model`, `cancel`, `simd`, `error`.

mod counter;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use counter::{CellCounter, applies_to};
