//! The colour split for semi-queens, which tests no pairs of parts at all.
//!
//! A semi-queen has one diagonal, so a part's key is a small subset of N diagonals, and there are few enough keys to
//! list them all. A *table* says for each key how many parts of Y it matches, for a stripe of Y's labels side by side.
//!
//! ```text
//! for each stripe of the even labels:
//!     for each even half: make its table; for each bucket of each odd half, keep the sum of its keys' rows
//!     for each odd half:  make its table; for each bucket of each even half, multiply that sum by the kept one
//!     add up the products by their weights
//! ```
//!
//! May import: `split::cpu`, `split::plan`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `error`,
//! `types`.

mod buckets;
mod keys;
mod rectangle;
mod table;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use worker::{expected_seconds, memory, tasks, worker};
