//! Evaluates units on the CPU.
//!
//! May import: `split::plan`, `split::model`, `plan`, `cancel`, `simd`, `problem`, `hash`, `error`.

mod cost;
#[cfg(test)]
mod crowded;
mod extrapolation;
mod joins;
mod parts;
mod worker;

pub(crate) use cost::expected_seconds;
pub(crate) use worker::{memory, tasks, worker};
