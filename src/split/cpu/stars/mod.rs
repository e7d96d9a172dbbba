//! The star search: a placement that lacks two queens is made once, and finished for many row sets and column sets.
//!
//! It takes one odd half of the rows with all its even halves. `docs/method.md` explains why that pays. From the top:
//!
//! ```text
//! sky.rs       for each odd star, for each even star: count their block; check some cells by the cell search
//! cover.rs       gather the halves of the columns into stars, and the sets of rows into a tree
//! block.rs       tally each colour for each member of a star, and multiply the counts
//! tally.rs         walk the tree, and finish the partials of each leaf with two queens
//! partials.rs        add one row to lists of keys
//! table.rs           keep the counts
//! ```
//!
//! It shares no counting code with the cell search, which checks it.
//!
//! May import: `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`, `error`.

mod block;
mod cover;
mod partials;
mod sky;
mod table;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use sky::{Probe, StarCounter, applies_to, memory};
