//! The colour split for semi-queens, which tests no pairs of parts at all.
//!
//! A semi-queen has one diagonal, so a part's key is a small subset of N diagonals, and there are few enough keys to
//! list them all. A *table* says for each key how many parts of Y it matches, for a stripe of Y's labels side by side.
//! A stripe of a matrix's row is then the sum of the table's rows for the keys in one bucket of X.
//!
//! May import: `split::cpu`, `split::plan`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `error`,
//! `types`.

mod buckets;
mod key_order;
mod rectangle;
mod table;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use worker::{expected_seconds, memory, tasks, worker};
